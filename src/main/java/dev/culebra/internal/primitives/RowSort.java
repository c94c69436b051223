package dev.culebra.internal.primitives;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.Ranked;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Offsets;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.List;

/**
 * Sorts each row of some keys, along their last axis, and moves a second operand's elements too.
 */
public record RowSort() implements Routine {
  /** {@return each row in order} */
  public static Ranked of(Node keys) {
    return keys.count() == 0
        ? Ranked.unsorted(keys)
        : Ranked.unsorted(keys).then(new RowSort(), Shapes.fromEnd(keys.shape(), 0));
  }

  @Override
  public void run(Call call, List<Region> operands) {
    Region keys = operands.getFirst();
    long length = Shapes.fromEnd(keys.shape(), 0);
    Pairs pairs = new Pairs(keys.flat(), operands.getLast().flat().asBits());
    if (keys.count() == length) {
      PrimitiveFamily.on(call)
          .radixSort(pairs, pairs, false, 0, Byte.SIZE * keys.kind().byteSize());
    } else {
      Node row = Layouts.positions(new long[] {keys.count() / length + 1}, Axes.ALL);
      Region bounds = Evaluation.storeInScratch(call, row.apply(Op.MULTIPLY, row.constant(length)));
      PrimitiveFamily.on(call)
          .mergeSort(pairs, Program.ascending(keys.kind()), new Offsets(bounds.flat(), length));
    }
  }

  @Override
  public String describe(Region keys) {
    return (keys.count() == Shapes.fromEnd(keys.shape(), 0) ? "sort of " : "sort of each row of ")
        + keys;
  }

  @Override
  public Node spread(Node numbers) {
    return Folds.fold(numbers, Axes.LAST, Op.MAX);
  }
}
