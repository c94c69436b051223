package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;

/**
 * Makes the nodes of formulas over whole arrays. A set of axes has bit k for the axis that is k
 * from the last. No fold or lookup that they make has an empty operand.
 */
public final class Formulas {
  public static final int ALL_AXES = -1;

  /** Work that takes passes of its own, and leaves its result in memory. */
  public interface Stage {
    Region run(Planner planner, Node operand);
  }

  /** Copies what has no memory into some, so that it can be looked up. */
  private static final Stage STORED = Planner::store;

  private Formulas() {}

  public static Node view(Region region) {
    return Node.shaped(Op.VIEW, region.kind(), region.shape(), 0, region);
  }

  /** {@return a lambda's parameter, which in a formula stands for all of its view} */
  public static Node parameter(int number, Region region) {
    return Node.shaped(Op.INPUT, region.kind(), region.shape(), number, region);
  }

  /** {@return a lambda's position, which in a formula runs over a vector} */
  public static Node index(long length) {
    Node all = positions(new long[] {length}, ALL_AXES);
    return Node.shaped(Op.INDEX, all.kind(), all.shape(), 0, all.subject());
  }

  public static int axisSet(long[] shape, int axis) {
    return 1 << (shape.length - 1 - Shapes.axis(shape, axis));
  }

  /**
   * {@return each element's position, counted row by row over some axes} The others have length 1.
   */
  public static Node positions(long[] shape, int axes) {
    long[] own = reduced(shape, ~axes);
    Region numbers = new Region(null, ElementKind.I64, 0, own, Shapes.packedSteps(own, 1));
    return Node.shaped(Op.COORDINATE, ElementKind.I64, own, 0, numbers);
  }

  public static Node broadcast(Node value, long[] shape) {
    return Arrays.equals(value.shape(), shape)
        ? value
        : Node.shaped(Op.BROADCAST, value.kind(), shape, 0, null, value);
  }

  /** The shapes may differ only in axes of length 1. */
  public static Node reshape(Node value, long... shape) {
    return Shapes.same(value.shape(), shape)
        ? broadcast(value, shape)
        : Node.shaped(Op.RESHAPE, value.kind(), Shapes.checked(shape), 0, null, value);
  }

  public static Node stage(Node operand, Stage stage) {
    return Node.shaped(Op.STAGE, operand.kind(), operand.shape(), 0, stage, operand);
  }

  /** {@return the shape with some axes of length 1} */
  static long[] reduced(long[] shape, int axes) {
    long[] kept = new long[shape.length];
    Arrays.setAll(kept, axis -> (axes >> (shape.length - 1 - axis) & 1) == 0 ? shape[axis] : 1);
    return kept;
  }

  /** {@return how many elements each result of a fold is made of} */
  public static long foldLength(long[] shape, int axes) {
    return Shapes.count(reduced(shape, ~axes));
  }

  public static Node fold(Node value, int axes, Reducer reducer) {
    long[] shape = reduced(value.shape(), axes);
    if (Shapes.count(value.shape()) == 0) {
      return broadcast(value.constant(reducer.identity()), shape);
    }
    int longer = 0;
    for (int k = 0; k < shape.length; k++) {
      longer |= Shapes.fromEnd(value.shape(), k) > 1 ? 1 << k : 0;
    }
    return (axes & longer) == 0
        ? value
        : Node.shaped(Op.FOLD, value.kind(), shape, axes & longer, reducer, value);
  }

  /** {@return the type that sums are made in} Floats would stop growing. */
  public static ElementKind sumKind(ElementKind kind) {
    return kind == ElementKind.F32 ? ElementKind.F64 : kind;
  }

  public static Node fold(Node value, int axes, Op op) {
    ElementKind kind = op == Op.ADD ? sumKind(value.kind()) : value.kind();
    return fold(value.cast(kind), axes, Reducer.of(op, kind)).cast(value.kind());
  }

  /** {@return the mean, as F64} */
  public static Node mean(Node value, int axes) {
    Node sum = fold(value.cast(ElementKind.F64), axes, Op.ADD);
    return sum.apply(
        Op.DIVIDE, sum.constant(Elements.of(sum.kind(), foldLength(value.shape(), axes))));
  }

  /** {@return the mean square about the mean, as F64} Two passes, since one would cancel. */
  public static Node variance(Node value, int axes) {
    Node deviation = value.cast(ElementKind.F64).apply(Op.SUBTRACT, mean(value, axes));
    return mean(deviation.apply(Op.MULTIPLY, deviation), axes);
  }

  /** {@return the first position of what {@code MIN} or {@code MAX} finds, or -1 among none} */
  public static Node positionOf(Node value, int axes, Op op) {
    if (foldLength(value.shape(), axes) == 0) {
      return broadcast(Node.constant(ElementKind.I64, -1), reduced(value.shape(), axes));
    }
    ElementKind bits = Elements.unsigned(value.kind());
    Node found = value.as(bits).compare(Op.EQUAL, fold(value, axes, op).as(bits));
    if (!value.kind().isIntegral()) {
      found = found.apply(Op.OR, value.compare(Op.EQUAL, value).not());
    }
    Node position = positions(value.shape(), axes);
    return fold(found.select(position, position.constant(Long.MAX_VALUE)), axes, Op.MIN);
  }

  /** {@return an index operand without its axes of length 1, as I64} A vector stays one. */
  public static Node indices(Node given) {
    long[] shape = Shapes.squeezed(given.shape());
    boolean vanishes = shape.length == 0 && given.shape().length > 0;
    return reshape(given, vanishes ? new long[] {1} : shape).cast(ElementKind.I64);
  }

  /** {@return whether an I64 is from 0 to below {@code length}} */
  static Node isBelow(Node index, long length) {
    return index.as(ElementKind.U64).compare(Op.LESS, Node.constant(ElementKind.U64, length));
  }

  /** {@return the table with one axis replaced by those of some I64 indices} */
  public static Node take(Node table, int axis, Node indices) {
    int at = Shapes.axis(table.shape(), axis);
    long[] shape = Shapes.checked(Shapes.replaced(table.shape(), at, indices.shape()));
    if (Shapes.count(table.shape()) == 0) {
      return broadcast(table.constant(0), shape);
    }
    Node stored = table.op() == Op.VIEW || table.op() == Op.STAGE ? table : stage(table, STORED);
    return Node.shaped(Op.TAKE, table.kind(), shape, at, null, stored, indices);
  }
}
