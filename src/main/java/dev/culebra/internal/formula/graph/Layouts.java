package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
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

  /** {@return the first elements on each axis of a value, in a shape that broadcasts to its own} */
  public static Node corner(Node value, long[] shape) {
    Node part = value;
    for (int axis = 0; axis < value.shape().length; axis++) {
      long length = Shapes.fromEnd(shape, value.shape().length - 1 - axis);
      part = length < value.shape()[axis] ? slice(part, axis, 0, length, 1) : part;
    }
    return reshape(part, shape);
  }

  /**
   * {@return each run of so many elements, a step apart on an axis, along a new last axis} They
   * fit.
   */
  public static Node windows(Node value, int axis, long length, long step) {
    long[] own = value.shape();
    long[] shape =
        Arrays.copyOf(Shapes.with(own, axis, own[axis] - (length - 1) * step), own.length + 1);
    shape[own.length] = length;
    return rearrange(
        value,
        Shapes.checked(shape),
        new Axes(value.kept().and(Axes.of(own, axis).others()).fromEnd() << 1),
        new long[own.length],
        IntStream.rangeClosed(0, own.length)
            .mapToObj(
                k -> k == own.length ? new Operation.Move(axis, step) : new Operation.Move(k, 1))
            .toList());
  }

  /** {@return the elements moved along an axis, with those that leave it at its other end} */
  public static Node roll(Node value, int axis, long shift) {
    long length = value.shape()[axis];
    if (length <= 1) {
      return value;
    }
    Node position = positions(value.shape(), Axes.of(value.shape(), axis));
    Node from = position.apply(Op.SUBTRACT, position.constant(Math.floorMod(shift, length)));
    Node index =
        from.compare(Op.LESS, from.literal(0))
            .select(from.apply(Op.ADD, from.constant(length)), from);
    return RuntimeChecks.withinSum(value, wide -> lookup(wide, axis, index).keeping(value.kept()));
  }

  /** {@return some values, whose shapes differ only on an axis, one after another on that} */
  public static Node concat(int axis, List<Node> parts) {
    Node first = parts.getFirst();
    long[] shape =
        Shapes.checked(
            Shapes.with(
                first.shape(), axis, parts.stream().mapToLong(part -> part.shape()[axis]).sum()));
    Node[] filled = parts.stream().filter(part -> part.count() > 0).toArray(Node[]::new);
    return filled.length > 1
        ? Node.shaped(new Operation.Concat(axis), first.kind(), shape, Axes.NONE, filled)
        : filled.length == 1 ? reshape(filled[0], shape) : broadcast(first.literal(0), shape);
  }

  /** {@return what a layout's node makes of a view of its operand; null if no view has that} */
  public static @Nullable Region applied(Node layout, Region view) {
    if (!(layout.operation() instanceof Operation.Rearrange rearrange)) {
      return view.reshaped(layout.shape());
    }
    long[] steps = view.steps();
    return view.shifted(
            IntStream.range(0, steps.length)
                .mapToLong(axis -> rearrange.offsets().get(axis) * steps[axis])
                .sum())
        .with(
            layout.shape(),
            rearrange.moves().stream()
                .mapToLong(move -> move.step() == 0 ? 0 : move.step() * steps[move.axis()])
                .toArray());
  }

  /**
   * {@return where a layout's operand must go, for its result to be in a view; null unless it is a
   * reshape that needs no copy, or a permutation}
   */
  public static @Nullable Region undone(Node layout, Region view) {
    long[] shape = layout.operand(0).shape();
    if (!(layout.operation() instanceof Operation.Rearrange rearrange)) {
      return view.reshaped(shape);
    }
    long[] steps = new long[shape.length];
    for (int axis = 0; axis < layout.shape().length; axis++) {
      Operation.Move move = rearrange.moves().get(axis);
      if (layout.shape()[axis] > 1) {
        if (move.step() != 1 || layout.shape()[axis] != shape[move.axis()]) {
          return null;
        }
        steps[move.axis()] = view.steps()[axis];
      }
    }
    return layout.count() == Shapes.count(shape) ? view.with(shape, steps) : null;
  }

  private static Node rearrange(
      Node value, long[] shape, Axes kept, long[] offsets, List<Operation.Move> moves) {
    Operation operation = new Operation.Rearrange(LongStream.of(offsets).boxed().toList(), moves);
    return RuntimeChecks.withinSum(
        value, wide -> Node.shaped(operation, wide.kind(), shape, kept, wide));
  }

  /** {@return the same moves, of what a function makes of the node that they start from, if any} */
  public static @Nullable Node beneath(
      Node top, Predicate<Node> isMove, Function<Node, @Nullable Node> change) {
    Deque<Node> moves = new ArrayDeque<>();
    Node node = top;
    for (; isMove.test(node); node = node.operand(0)) {
      moves.push(node);
    }
    Node changed = change.apply(node);
    for (Node move : moves) {
      changed = changed == null ? null : move.moving(changed);
    }
    return changed;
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
