package dev.culebra.internal.primitives;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;
import java.util.List;

/**
 * Scans each row, along the last axis. A second operand has a key for each row, if there are
 * several.
 */
public record RowScan(Op op) implements Routine {
  /** {@return the running folds along an axis, each with its own element} */
  public static Node of(Node value, int axis, Op op) {
    if (value.count() == 0 || value.shape()[axis] == 1) {
      return value;
    }
    int last = value.shape().length - 1;
    Node rows = Layouts.swap(value, axis, last);
    // Neighbouring rows only need different keys, so a row's number may wrap.
    Node key =
        Layouts.broadcast(
            Layouts.positions(rows.shape(), Axes.LAST.others()).cast(ElementKind.U8), rows.shape());
    Node[] operands =
        value.count() == value.shape()[axis] ? new Node[] {rows} : new Node[] {rows, key};
    return Layouts.swap(
        Node.shaped(new RowScan(op), value.kind(), rows.shape(), rows.kept(), operands),
        axis,
        last);
  }

  @Override
  public void run(Call call, List<Region> operands) {
    Strided all = operands.getFirst().flat();
    Program operator = Program.operator(all.kind(), op);
    if (operands.size() == 1) {
      PrimitiveFamily.on(call).scan(all, operator, Seed.NONE, all);
    } else {
      PrimitiveFamily.on(call).scanByKey(operands.getLast().flat(), all, operator, Seed.NONE, all);
    }
  }

  @Override
  public String describe(Region rows) {
    return (rows.count() == Shapes.fromEnd(rows.shape(), 0) ? "scan of " : "scan of each row of ")
        + rows;
  }

  @Override
  public Node spread(Node numbers) {
    return of(numbers, numbers.shape().length - 1, Op.MAX);
  }
}
