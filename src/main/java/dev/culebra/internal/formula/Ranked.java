package dev.culebra.internal.formula;

import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.schedule.Target;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;

/** Keys in order along the last axis, ties by lower position, and the positions that they had. */
public record Ranked(Node keys, Node indices) {
  /** The most that a warp keeps in its registers. */
  public static final int MOST_KEPT = 256;

  /** {@return keys where they stand} */
  public static Ranked unsorted(Node keys) {
    return new Ranked(
        keys, Layouts.broadcast(Layouts.positions(keys.shape(), Axes.LAST), keys.shape()));
  }

  /** {@return the two results of an operation on both, whose rows have some length} */
  public Ranked then(Operation operation, long length) {
    long[] shape = Shapes.with(keys.shape(), keys.shape().length - 1, length);
    Node first = Node.shaped(operation, keys.kind(), shape, Axes.NONE, keys, indices);
    return new Ranked(first, first.result(1, shape));
  }

  /**
   * {@return the k least of each row} There are some. Each kernel leaves k from each part of a row.
   */
  public Ranked least(int k, Target device) {
    long length = Shapes.fromEnd(keys.shape(), 0);
    int parts = device.leastParts(keys.count() / length, length, k);
    Ranked kept = then(new Operation.Least(k, parts), (long) parts * k);
    return parts == 1 ? kept : kept.least(k, device);
  }

  public Ranked first(long count) {
    int last = keys.shape().length - 1;
    return new Ranked(
        Layouts.slice(keys, last, 0, count, 1), Layouts.slice(indices, last, 0, count, 1));
  }

  /** {@return these, but for keys past a bound of their row, which stand for none} */
  public Ranked upTo(Node bound) {
    Node counts = keys.compare(Op.LESS_OR_EQUAL, bound);
    return new Ranked(
        counts.select(keys, keys.literal(Elements.greatest(keys.kind()))),
        counts.select(indices, indices.literal(Long.MAX_VALUE)));
  }
}
