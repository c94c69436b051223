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
import dev.culebra.internal.view.Strided;
import java.util.List;

/** Sorts each row of some keys, along their last axis. Any second operand's elements move too. */
public record RowSort() implements Routine {
  /** {@return each row in order, with the positions that its keys had} */
  public static Ranked of(Node keys) {
    return keys.count() == 0
        ? Ranked.unsorted(keys)
        : Ranked.unsorted(keys).then(new RowSort(), Shapes.fromEnd(keys.shape(), 0));
  }

  /** {@return each row in order} */
  public static Node alone(Node keys) {
    return keys.count() == 0
        ? keys
        : Node.shaped(new RowSort(), keys.kind(), keys.shape(), Axes.NONE, keys);
  }

  @Override
  public void run(Call call, List<Region> operands, List<Region> results) {
    Region keys = results.getFirst();
    long length = Shapes.fromEnd(keys.shape(), 0);
    Pairs pairs =
        new Pairs(
            keys.flat(), results.size() > 1 ? results.getLast().flat().asBits() : Strided.NONE);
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
  public String describe(List<Region> operands) {
    Region keys = operands.getFirst();
    return (keys.count() == Shapes.fromEnd(keys.shape(), 0) ? "sort of " : "sort of each row of ")
        + keys;
  }

  @Override
  public boolean takes(Region layout) {
    return layout.isPacked();
  }

  @Override
  public boolean worksInPlace() {
    return true;
  }

  @Override
  public List<long[]> furtherResults(Node node) {
    return node.arity() > 1 ? List.of(node.shape()) : List.of();
  }

  @Override
  public Node spread(int operand, Node numbers) {
    return Folds.fold(numbers, Axes.LAST, Op.MAX);
  }
}
