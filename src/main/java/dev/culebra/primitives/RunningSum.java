package dev.culebra.primitives;

import dev.culebra.ElementKind;
import dev.culebra.internal.array.Formulas;
import dev.culebra.internal.array.Planner;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;
import java.util.stream.IntStream;

/** Cumulative sums along an axis, as a scan of scratch memory in which that axis is the last. */
record RunningSum(int axis) implements Formulas.Stage {
  @Override
  public Region run(Planner planner, Node operand) {
    long[] shape = operand.shape();
    int last = shape.length - 1;
    long[] swapped = Shapes.with(Shapes.with(shape, axis, shape[last]), last, shape[axis]);
    Region lines = planner.scratch(operand.kind(), swapped);
    Region result =
        lines.permuted(
            IntStream.rangeClosed(0, last)
                .map(k -> k == axis ? last : k == last ? axis : k)
                .toArray());
    planner.assign(operand, result);
    Program sum = Program.operator(operand.kind(), Op.ADD);
    Strided all = lines.flat();
    if (lines.count() == shape[axis]) {
      planner.run("scan of " + lines, call -> Work.backendOf(call).scan(all, sum, Seed.NONE, all));
    } else {
      // Neighbouring lines only need different keys, so a line's number may wrap.
      Node number = Formulas.positions(swapped, ~1).cast(ElementKind.U8);
      Strided keys = planner.store(Formulas.broadcast(number, swapped)).flat();
      planner.run(
          "scan of each row of " + lines,
          call -> Work.backendOf(call).scanByKey(keys, all, sum, Seed.NONE, all));
    }
    return result;
  }
}
