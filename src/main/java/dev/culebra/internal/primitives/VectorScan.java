package dev.culebra.internal.primitives;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.formula.graph.RunningFolds;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scans a vector that is in memory, from a second operand. On the host, a formula's own scan would
 * read so long a row twice.
 */
public record VectorScan(Program operator, int axis) implements Routine {
  private static final long LONG = 1 << 16;

  /** {@return the running folds along an axis, by this routine where it suits} */
  public static Node along(Node value, int axis, Node initial, Program operator) {
    boolean suits =
        value.operation() instanceof Operation.View(Region view)
            && view.isPacked()
            && view.count() == view.shape()[axis]
            && view.count() >= LONG;
    return suits
        ? Node.shaped(
            new VectorScan(operator, axis), value.kind(), value.shape(), Axes.NONE, value, initial)
        : RunningFolds.of(value, axis, initial, operator);
  }

  /** A GPU's primitive adds floats in double, and in an order that varies from run to run. */
  @Override
  public @Nullable Node chaining(Node own) {
    return own.kind().isIntegral()
        ? null
        : RunningFolds.of(own.operand(0), axis, own.operand(1), operator);
  }

  @Override
  public void run(Call call, List<Region> operands, List<Region> results) {
    PrimitiveFamily.on(call)
        .scan(
            operands.getFirst().flat(),
            operator.reportingTo(call),
            new Seed(true, operands.getLast().address(), 0, false),
            results.getFirst().flat());
  }

  @Override
  public String describe(List<Region> operands) {
    return "scan of " + operands.getFirst();
  }

  @Override
  public boolean takes(Region layout) {
    return layout.isPacked();
  }
}
