package dev.culebra.primitives;

import dev.culebra.internal.array.Formulas;
import dev.culebra.internal.array.Planner;
import dev.culebra.internal.array.Ranks;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Offsets;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;

/** Ranks each row of a formula's keys, along its last axis. */
final class RowSorts {
  private RowSorts() {}

  /** {@return at least the k least} The keys are not empty, and have been admitted. */
  static Ranks.Ranked least(Planner planner, Node keys, long k) {
    return Ranks.canKeep(k) ? Ranks.least(planner, keys, (int) k) : sort(planner, keys);
  }

  static Ranks.Ranked sort(Planner planner, Node keys) {
    long length = Shapes.fromEnd(keys.shape(), 0);
    Region sorted = planner.store(keys);
    Region indices =
        planner.store(Formulas.broadcast(Formulas.positions(keys.shape(), 1), keys.shape()));
    Pairs pairs = new Pairs(sorted.flat(), Elements.bits(indices.flat()));
    if (sorted.count() == length) {
      int bits = Byte.SIZE * keys.kind().byteSize();
      planner.run(
          "sort of " + sorted,
          call -> Work.backendOf(call).radixSort(pairs, pairs, false, 0, bits));
    } else {
      Region bounds = planner.store(Expr.index(0, sorted.count() / length + 1).times(length).node);
      Program less = Program.binary(keys.kind(), (a, b) -> a.compare(Op.SORTS_BEFORE, b));
      planner.run(
          "sort of each row of " + sorted,
          call -> Work.backendOf(call).mergeSort(pairs, less, new Offsets(bounds.flat(), length)));
    }
    return new Ranks.Ranked(sorted, indices);
  }
}
