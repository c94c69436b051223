package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes the nodes that read views, and those that move elements without changing them. */
public final class Layouts {
  private static final Operation POSITIONS = new Operation.Positions();
  private static final Operation RESHAPE = new Operation.Reshape();

  private Layouts() {}

  /** The region is of a type that has arithmetic. */
  public static Node view(Region region) {
    return Node.shaped(new Operation.View(region), region.kind(), region.shape(), Axes.NONE);
  }

  /**
   * {@return each element's position, counted row by row over some axes} The others have length 1.
   */
  public static Node positions(long[] shape, Axes axes) {
    return Node.shaped(POSITIONS, ElementKind.I64, axes.others().reduce(shape), Axes.NONE);
  }

  /** The value's shape expands to this one, or differs in leading axes of length 1. */
  public static Node broadcast(Node value, long[] shape) {
    long[] own = value.shape();
    if (Arrays.equals(own, shape)) {
      return value;
    }
    List<Operation.Move> moves = new ArrayList<>();
    for (int axis = own.length - shape.length; axis < own.length; axis++) {
      moves.add(
          axis < 0 || own[axis] == 1 ? new Operation.Move(0, 0) : new Operation.Move(axis, 1));
    }
    return rearrange(value, shape, Axes.NONE, new long[own.length], moves);
  }

  /** The counts are equal. No axis of the result counts as kept. */
  public static Node reshape(Node value, long... shape) {
    return RuntimeChecks.withinSum(
        value,
        wide ->
            Arrays.equals(wide.shape(), shape)
                ? wide.keeping(Axes.NONE)
                : Node.shaped(RESHAPE, wide.kind(), shape, Axes.NONE, wide));
  }

  /** {@return the node whose axis k is the value's {@code order[k]}} */
  public static Node permute(Node value, int... order) {
    long[] shape = IntStream.of(order).mapToLong(axis -> value.shape()[axis]).toArray();
    Axes kept =
        Axes.of(
            shape,
            IntStream.range(0, order.length)
                .filter(k -> value.kept().has(shape, order[k]))
                .toArray());
    return rearrange(
        value,
        shape,
        kept,
        new long[order.length],
        IntStream.of(order).mapToObj(axis -> new Operation.Move(axis, 1)).toList());
  }

  /** {@return the value with two axes exchanged} */
  public static Node swap(Node value, int first, int second) {
    return first == second
        ? value
        : permute(
            value,
            IntStream.range(0, value.shape().length)
                .map(k -> k == first ? second : k == second ? first : k)
                .toArray());
  }

  /** The positions are in range. */
  public static Node slice(Node value, int axis, long first, long length, long step) {
    int rank = value.shape().length;
    List<Operation.Move> moves =
        IntStream.range(0, rank)
            .mapToObj(k -> new Operation.Move(k, k == axis ? step : 1))
            .toList();
    return rearrange(
        value,
        Shapes.with(value.shape(), axis, length),
        value.kept(),
        Shapes.with(new long[rank], axis, first),
        moves);
  }

  private static Node rearrange(
      Node value, long[] shape, Axes kept, long[] offsets, List<Operation.Move> moves) {
    Operation operation = new Operation.Rearrange(LongStream.of(offsets).boxed().toList(), moves);
    return RuntimeChecks.withinSum(
        value, wide -> Node.shaped(operation, wide.kind(), shape, kept, wide));
  }

  /** {@return some indices without the axes that a reduction kept} */
  public static Node withoutKept(Node indices) {
    return indices.kept().isEmpty()
        ? indices
        : reshape(indices, indices.kept().others().lengths(indices.shape()));
  }

  /**
   * {@return the table with one axis replaced by those of some indices}
   *
   * @param fill the value for an index that is out of range; with none, that is an error
   */
  public static Node take(Node table, int axis, Node given, @Nullable Node fill) {
    Node indices = withoutKept(given);
    long[] shape = Shapes.checked(Shapes.replaced(table.shape(), axis, indices.shape()));
    long[] own = indices.shape().length == 0 ? new long[] {1} : indices.shape();
    long[] ones = new long[table.shape().length - 1 + own.length];
    Arrays.fill(ones, 1);
    long[] spread = Shapes.with(Arrays.copyOf(ones, own.length), 0, table.shape()[axis]);
    long[] placed = ones.clone();
    System.arraycopy(own, 0, placed, axis, own.length);
    Node found =
        takeAlong(
            reshape(table, Shapes.replaced(table.shape(), axis, spread)),
            axis,
            reshape(indices, placed),
            fill);
    int shift = indices.shape().length - 1;
    int[] kept =
        IntStream.range(0, table.shape().length)
            .filter(k -> k != axis && table.kept().has(table.shape(), k))
            .map(k -> k < axis ? k : k + shift)
            .toArray();
    return reshape(found, shape).keeping(Axes.of(shape, kept));
  }

  /** The same for indices of the table's rank, which broadcast with it on the other axes. */
  public static Node takeAlong(Node table, int axis, Node indices, @Nullable Node fill) {
    long length = table.shape()[axis];
    Node index = RuntimeChecks.widened(indices).cast(ElementKind.I64);
    Node inRange = isBelow(index, length);
    Node found = lookup(table, axis, inRange.select(index, index.literal(0)));
    return fill != null
        ? inRange.select(found, fill)
        : RuntimeChecks.check(QueuedError.INDEX, found, inRange.not(), index, length);
  }

  /** The same for I64 indices that are in range. An empty table gives zeros. */
  public static Node lookup(Node table, int axis, Node index) {
    long[] shape = Shapes.broadcast(Shapes.with(table.shape(), axis, 1), index.shape());
    return table.count() == 0
        ? broadcast(table.literal(0), shape)
        : Node.shaped(new Operation.Lookup(axis), table.kind(), shape, Axes.NONE, table, index);
  }

  /** {@return whether an I64 is from 0 to below {@code length}} */
  public static Node isBelow(Node index, long length) {
    return index.as(ElementKind.U64).compare(Op.LESS, Node.constant(ElementKind.U64, length));
  }
}
