package dev.culebra.primitives;

import dev.culebra.ArrayLike;
import dev.culebra.DeviceArray;
import dev.culebra.Ordered;
import dev.culebra.internal.formula.Groups;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.view.Region;

/**
 * One result of {@link Primitives#aggregateByIndex}. The first axis of the values is that of the
 * index, and the first of the output has the groups. Any others are the same in both.
 *
 * <p>It is immutable and holds no resource, and any thread may use it. Nothing here blocks.
 */
public final class Aggregate {
  final Groups.Column column;

  private Aggregate(Op op, ArrayLike<? extends Ordered> values, DeviceArray<?> out) {
    column = new Groups.Column(op, Expr.nodeOf(values), Region.of(out));
  }

  /** {@return each group's sum} Floats are added in double, and integers in 64 bits. */
  public static <T extends Ordered> Aggregate sum(ArrayLike<T> values, DeviceArray<T> out) {
    return new Aggregate(Op.ADD, values, out);
  }

  /** {@return each group's size} */
  public static <T extends Ordered> Aggregate count(DeviceArray<T> out) {
    return sum(Expr.constant(out.type(), 1), out);
  }

  /** {@return each group's least value} That of an empty one is the type's greatest, or ∞. */
  public static <T extends Ordered> Aggregate min(ArrayLike<T> values, DeviceArray<T> out) {
    return new Aggregate(Op.MIN, values, out);
  }

  /** {@return each group's greatest value} That of an empty one is the type's least, or −∞. */
  public static <T extends Ordered> Aggregate max(ArrayLike<T> values, DeviceArray<T> out) {
    return new Aggregate(Op.MAX, values, out);
  }
}
