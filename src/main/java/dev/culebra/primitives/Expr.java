package dev.culebra.primitives;

import dev.culebra.DeviceArray;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Halves;
import dev.culebra.internal.formula.graph.KeptAxes;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.primitives.RowScan;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value inside an operator, such as {@code a} in {@code (a, b) -> a.max(b)}, or a formula over
 * whole arrays, which starts with {@link #of} and is computed by {@link Primitives#evaluate}.
 *
 * <p>A formula has a shape. Two shapes are lined up at their last axes, and an axis of length 1 is
 * repeated, as in NumPy; any other difference throws {@link IllegalArgumentException}. Axes count
 * from 0, or from the end if they are negative, and one that is not there throws {@link
 * IndexOutOfBoundsException}. A function or a predicate may use formulas, in which its parameters
 * stand for their whole arrays; an operator or a comparator may not.
 *
 * <p>A reduction keeps its axes, with length 1. Such an axis is never stretched against an operand
 * of fewer axes into a result that is larger than both: {@link #reshape} says what is meant.
 *
 * <p>The lambda runs once for each call of a primitive, not once for each element. It builds a
 * tree, which is compiled for the device. Numbers in it are arguments of the compiled code, so a
 * new threshold compiles nothing. A number that an integer type cannot hold is an {@link
 * IllegalArgumentException}; a float type rounds it.
 *
 * <p>Results are Java's on every device: integers wrap, shift distances are masked, and floats are
 * rounded after each step. Types narrower than {@code int} compute as {@code int} and are cast
 * back. {@link Maths} has the functions of real numbers. An operation on bits throws {@link
 * IllegalArgumentException} for a float.
 *
 * <p>A bad index, an integer divided by zero, and a sum that its type cannot hold are thrown by the
 * first call that waits for the work. An element that a {@link Condition} discards raises nothing,
 * and a sum that is cast or compared is taken in its 64 bits.
 *
 * <p>An expression is immutable and holds no resource, and any thread may use it. Nothing here
 * blocks. A formula may have 100,000 operations, and an operator or a comparator 1,000; more is an
 * {@link IllegalArgumentException}.
 *
 * @param <T> the type of the value
 */
public final class Expr<T extends Ordered> {
  final Node node;

  /** A loop that evaluates this again and again finds its plan here. */
  private volatile @Nullable LastUse lastUse;

  private record LastUse(DeviceArray<?> out, Assignment assignment) {}

  Expr(Node node) {
    this.node = node;
  }

  /** {@return the elements of a view, which are read when the formula is evaluated} */
  public static <T extends Ordered> Expr<T> of(DeviceArray<T> view) {
    return new Expr<>(Layouts.view(Region.of(view)));
  }

  /**
   * {@return the elements of a view of any real type, {@code F16} and {@code BF16} too, cast to
   * another}
   *
   * @throws IllegalArgumentException if they are complex
   */
  public static <T extends Ordered> Expr<T> of(DeviceArray<?> view, ElementType<T> type) {
    return new Expr<>(Halves.read(Region.of(view)).cast(type.kind()));
  }

  /**
   * {@return the positions on one axis of a shape, from 0} Its other axes have length 1.
   *
   * @throws IllegalArgumentException if a length is negative, or there are more than 8
   */
  public static Expr<I64> index(int axis, long... shape) {
    return new Expr<>(Layouts.positions(Shapes.checked(shape), Axes.of(shape, axis)));
  }

  /** {@return a number as an expression} */
  public static <T extends Ordered> Expr<T> constant(ElementType<T> type, Number value) {
    return new Expr<>(Node.constant(type.kind(), Elements.of(type.kind(), value)));
  }

  /**
   * {@return the result of a C++ function} Using it on the host throws {@link
   * UnsupportedOperationException}, and an error in it is reported in the compiler's own words.
   *
   * @param body the function's statements, such as {@code "return tgamma(a) * b;"}
   * @param arguments at most three, which the body knows as {@code a}, {@code b} and {@code c}
   */
  public static <T extends Ordered> Expr<T> source(
      ElementType<T> type, String body, Expr<?>... arguments) {
    if (arguments.length > 3) {
      throw new IllegalArgumentException(
          "C++ source takes at most 3 arguments, not " + arguments.length);
    }
    return new Expr<>(
        combine(
            new Operation.Source(body),
            type.kind(),
            Stream.of(arguments).map(argument -> argument.node).toArray(Node[]::new)));
  }

  /** {@return {@code this + other}} */
  public Expr<T> plus(Expr<T> other) {
    return binary(Op.ADD, other);
  }

  /** {@return {@code this + other}} */
  public Expr<T> plus(Number other) {
    return plus(constant(other));
  }

  /** {@return {@code this - other}} */
  public Expr<T> minus(Expr<T> other) {
    return binary(Op.SUBTRACT, other);
  }

  /** {@return {@code this - other}} */
  public Expr<T> minus(Number other) {
    return minus(constant(other));
  }

  /** {@return {@code this * other}} */
  public Expr<T> times(Expr<T> other) {
    return binary(Op.MULTIPLY, other);
  }

  /** {@return {@code this * other}} */
  public Expr<T> times(Number other) {
    return times(constant(other));
  }

  /** {@return {@code this / other}} */
  public Expr<T> dividedBy(Expr<T> other) {
    return divide(Op.DIVIDE, other);
  }

  /** {@return {@code this / other}} */
  public Expr<T> dividedBy(Number other) {
    return dividedBy(constant(other));
  }

  /** {@return {@code this % other}} */
  public Expr<T> remainder(Expr<T> other) {
    return divide(Op.REMAINDER, other);
  }

  /** {@return {@code this % other}} */
  public Expr<T> remainder(Number other) {
    return remainder(constant(other));
  }

  /** {@return the lesser, as {@link Math#min} has it} */
  public Expr<T> min(Expr<T> other) {
    return binary(Op.MIN, other);
  }

  /** {@return the lesser, as {@link Math#min} has it} */
  public Expr<T> min(Number other) {
    return min(constant(other));
  }

  /** {@return the greater, as {@link Math#max} has it} */
  public Expr<T> max(Expr<T> other) {
    return binary(Op.MAX, other);
  }

  /** {@return the greater, as {@link Math#max} has it} */
  public Expr<T> max(Number other) {
    return max(constant(other));
  }

  /** {@return {@code -this}} */
  public Expr<T> negate() {
    return unary(Op.NEGATE);
  }

  /** {@return the magnitude, as {@link Math#abs} has it} */
  public Expr<T> abs() {
    return unary(Op.ABS);
  }

  /** {@return the sign, as {@link Math#signum} has it} */
  public Expr<T> signum() {
    return unary(Op.SIGNUM);
  }

  /** {@return {@code this & other}} */
  public Expr<T> and(Expr<T> other) {
    return bitwise(Op.AND, other);
  }

  /** {@return {@code this & other}} */
  public Expr<T> and(long other) {
    return and(mask(other));
  }

  /** {@return {@code this | other}} */
  public Expr<T> or(Expr<T> other) {
    return bitwise(Op.OR, other);
  }

  /** {@return {@code this | other}} */
  public Expr<T> or(long other) {
    return or(mask(other));
  }

  /** {@return {@code this ^ other}} */
  public Expr<T> xor(Expr<T> other) {
    return bitwise(Op.XOR, other);
  }

  /** {@return {@code this ^ other}} */
  public Expr<T> xor(long other) {
    return xor(mask(other));
  }

  /** {@return {@code this << other}} */
  public Expr<T> shiftLeft(Expr<T> other) {
    return bitwise(Op.SHIFT_LEFT, other);
  }

  /** {@return {@code this << other}} */
  public Expr<T> shiftLeft(long other) {
    return shiftLeft(mask(other));
  }

  /** {@return {@code this >> other}, which brings in zeros if the type is unsigned} */
  public Expr<T> shiftRight(Expr<T> other) {
    return bitwise(Op.SHIFT_RIGHT, other);
  }

  /** {@return {@code this >> other}, which brings in zeros if the type is unsigned} */
  public Expr<T> shiftRight(long other) {
    return shiftRight(mask(other));
  }

  /** {@return {@code this >>> other}} */
  public Expr<T> shiftRightUnsigned(Expr<T> other) {
    return bitwise(Op.SHIFT_RIGHT_UNSIGNED, other);
  }

  /** {@return {@code this >>> other}} */
  public Expr<T> shiftRightUnsigned(long other) {
    return shiftRightUnsigned(mask(other));
  }

  /** {@return {@code ~this}} */
  public Expr<T> not() {
    return xor(-1);
  }

  /** {@return the number of bits that are set} */
  public Expr<T> bitCount() {
    requireInteger();
    return unary(Op.BIT_COUNT);
  }

  /**
   * {@return this value as another type} That is Java's cast. From a float to an unsigned type,
   * which Java lacks, the value is clamped to the type's range and NaN gives 0.
   */
  public <R extends Ordered> Expr<R> cast(ElementType<R> type) {
    return new Expr<>(
        (type.kind() == node.kind() ? node : RuntimeChecks.widened(node)).cast(type.kind()));
  }

  /** {@return {@code this < other}} */
  public Condition lessThan(Expr<T> other) {
    return compare(Op.LESS, other);
  }

  /** {@return {@code this < other}} */
  public Condition lessThan(Number other) {
    return lessThan(constant(other));
  }

  /** {@return {@code this <= other}} */
  public Condition atMost(Expr<T> other) {
    return compare(Op.LESS_OR_EQUAL, other);
  }

  /** {@return {@code this <= other}} */
  public Condition atMost(Number other) {
    return atMost(constant(other));
  }

  /** {@return {@code this > other}} */
  public Condition greaterThan(Expr<T> other) {
    return other.compare(Op.LESS, this);
  }

  /** {@return {@code this > other}} */
  public Condition greaterThan(Number other) {
    return greaterThan(constant(other));
  }

  /** {@return {@code this >= other}} */
  public Condition atLeast(Expr<T> other) {
    return other.compare(Op.LESS_OR_EQUAL, this);
  }

  /** {@return {@code this >= other}} */
  public Condition atLeast(Number other) {
    return atLeast(constant(other));
  }

  /** {@return {@code this == other}} */
  public Condition equalTo(Expr<T> other) {
    return compare(Op.EQUAL, other);
  }

  /** {@return {@code this == other}} */
  public Condition equalTo(Number other) {
    return equalTo(constant(other));
  }

  /** {@return {@code this != other}} */
  public Condition notEqualTo(Expr<T> other) {
    return equalTo(other).not();
  }

  /** {@return {@code this != other}} */
  public Condition notEqualTo(Number other) {
    return notEqualTo(constant(other));
  }

  /** {@return {@code Double.compare(this, other) < 0}, which orders -0.0 and NaN too} */
  public Condition sortsBefore(Expr<T> other) {
    return compare(Op.SORTS_BEFORE, other);
  }

  /** {@return whether this is NaN, which an integer never is} */
  public Condition isNaN() {
    return notEqualTo(this);
  }

  /** {@return whether this is neither infinite nor NaN} */
  public Condition isFinite() {
    return minus(this).equalTo(literal(0));
  }

  /** {@return {@link #dividedBy(Expr)}, under the name of Kotlin's operator} */
  public Expr<T> div(Expr<T> other) {
    return dividedBy(other);
  }

  /** {@return {@link #dividedBy(Number)}, under the name of Kotlin's operator} */
  public Expr<T> div(Number other) {
    return dividedBy(other);
  }

  /** {@return {@link #remainder(Expr)}, under the name of Kotlin's operator} */
  public Expr<T> rem(Expr<T> other) {
    return remainder(other);
  }

  /** {@return {@link #remainder(Number)}, under the name of Kotlin's operator} */
  public Expr<T> rem(Number other) {
    return remainder(other);
  }

  /** {@return {@link #negate}, under the name of Kotlin's operator} */
  public Expr<T> unaryMinus() {
    return negate();
  }

  // Whole arrays

  /** {@return a new array with the length of each axis} */
  public long[] shape() {
    return node.shape().clone();
  }

  /**
   * {@return the elements, taken row by row, in another shape} One length may be -1, for whatever
   * is left. No axis of the result counts as one that a reduction kept.
   *
   * @throws IllegalArgumentException if the numbers of elements differ
   */
  public Expr<T> reshape(long... shape) {
    return new Expr<>(
        Layouts.reshape(node, Shapes.filledBy(Arrays.toString(node.shape()), node.count(), shape)));
  }

  /**
   * {@return the elements at some positions on an axis, which the indices' axes replace} An axis of
   * theirs that a reduction kept is left out. An index that is negative or too large is an {@link
   * IndexOutOfBoundsException} at the next wait.
   *
   * @throws IllegalArgumentException if that makes more than 8 axes
   */
  public Expr<T> take(int axis, Expr<? extends Integral> indices) {
    return new Expr<>(Layouts.take(node, Shapes.axis(node.shape(), axis), indices.node, null));
  }

  /**
   * {@return what {@link #take(int, Expr)} does, with {@code fill} for an index that is out of
   * range}
   */
  public Expr<T> take(int axis, Expr<? extends Integral> indices, Number fill) {
    return new Expr<>(
        Layouts.take(node, Shapes.axis(node.shape(), axis), indices.node, constant(fill).node));
  }

  /** {@return the sum along an axis} Floats are added as if in double, and integers in 64 bits. */
  public Expr<T> sumAlong(int axis) {
    return new Expr<>(Folds.sum(node, along(axis)));
  }

  /** {@return the sum over all axes} Floats are added as if in double, and integers in 64 bits. */
  public Expr<T> sumAll() {
    return new Expr<>(Folds.sum(node, Axes.ALL));
  }

  /**
   * {@return the minimum along an axis} NaN wins. That of none is the type's greatest value, or ∞.
   */
  public Expr<T> minAlong(int axis) {
    return fold(along(axis), Op.MIN);
  }

  /**
   * {@return the minimum over all axes} NaN wins. That of none is the type's greatest value, or ∞.
   */
  public Expr<T> minAll() {
    return fold(Axes.ALL, Op.MIN);
  }

  /**
   * {@return the maximum along an axis} NaN wins. That of none is the type's least value, or −∞.
   */
  public Expr<T> maxAlong(int axis) {
    return fold(along(axis), Op.MAX);
  }

  /**
   * {@return the maximum over all axes} NaN wins. That of none is the type's least value, or −∞.
   */
  public Expr<T> maxAll() {
    return fold(Axes.ALL, Op.MAX);
  }

  /**
   * {@return the first position of the minimum along an axis} It counts row by row, and is -1 among
   * none.
   */
  public Expr<I64> argminAlong(int axis) {
    return new Expr<>(Folds.positionOf(node, along(axis), false));
  }

  /**
   * {@return the first position of the minimum over all axes} It counts row by row, and is -1 among
   * none.
   */
  public Expr<I64> argminAll() {
    return new Expr<>(Folds.positionOf(node, Axes.ALL, false));
  }

  /**
   * {@return the first position of the maximum along an axis} It counts row by row, and is -1 among
   * none.
   */
  public Expr<I64> argmaxAlong(int axis) {
    return new Expr<>(Folds.positionOf(node, along(axis), true));
  }

  /**
   * {@return the first position of the maximum over all axes} It counts row by row, and is -1 among
   * none.
   */
  public Expr<I64> argmaxAll() {
    return new Expr<>(Folds.positionOf(node, Axes.ALL, true));
  }

  /**
   * {@return the mean along an axis}
   *
   * @throws IllegalArgumentException if this is of an integer type
   */
  public Expr<T> meanAlong(int axis) {
    return narrowed(Folds.mean(real(), along(axis)));
  }

  /**
   * {@return the mean over all axes}
   *
   * @throws IllegalArgumentException if this is of an integer type
   */
  public Expr<T> meanAll() {
    return narrowed(Folds.mean(real(), Axes.ALL));
  }

  /**
   * {@return the mean square about the mean along an axis}
   *
   * @throws IllegalArgumentException if this is of an integer type
   */
  public Expr<T> varianceAlong(int axis) {
    return narrowed(Folds.variance(real(), along(axis), 0));
  }

  /**
   * {@return the mean square about the mean over all axes}
   *
   * @throws IllegalArgumentException if this is of an integer type
   */
  public Expr<T> varianceAll() {
    return narrowed(Folds.variance(real(), Axes.ALL, 0));
  }

  /**
   * {@return the fold along an axis} It starts from {@code initial}, and the operator must be
   * associative and commutative.
   *
   * @throws IllegalArgumentException if the operator uses an array
   */
  public Expr<T> reduceAlong(int axis, Number initial, BinaryOperator<Expr<T>> operator) {
    return fold(along(axis), initial, operator);
  }

  /**
   * {@return the fold over all axes} It starts from {@code initial}, and the operator must be
   * associative and commutative.
   *
   * @throws IllegalArgumentException if the operator uses an array
   */
  public Expr<T> reduceAll(Number initial, BinaryOperator<Expr<T>> operator) {
    return fold(Axes.ALL, initial, operator);
  }

  /**
   * {@return the running sums along an axis, each with its own element} They take scratch memory.
   */
  public Expr<T> cumulativeSumAlong(int axis) {
    int along = Shapes.axis(node.shape(), axis);
    return new Expr<>(
        node.kind().isIntegral()
            ? RuntimeChecks.narrowed(RowScan.of(cast(I64.TYPE).node, along, Op.ADD), node.kind())
            : RowScan.of(node, along, Op.ADD));
  }

  /**
   * {@return an assignment of this to {@code out}, for evaluating with others}
   *
   * @throws IllegalArgumentException if the shapes do not fit, or {@code out} is a broadcast view
   */
  public Assignment into(DeviceArray<T> out) {
    LastUse use = lastUse;
    if (use == null || use.out != out) {
      use = new LastUse(out, new Assignment(Output.fitted(node, Region.of(out))));
      lastUse = use;
    }
    return use.assignment;
  }

  private Axes along(int axis) {
    return Axes.of(node.shape(), axis);
  }

  private Expr<T> fold(Axes axes, Op op) {
    return new Expr<>(Folds.fold(node, axes, op));
  }

  private Expr<T> fold(Axes axes, Number initial, BinaryOperator<Expr<T>> operator) {
    return new Expr<>(
        Folds.fold(node, axes, constant(initial).node, Lambdas.operator(node.kind(), operator)));
  }

  private Node real() {
    if (node.kind().isIntegral()) {
      throw new IllegalArgumentException(
          "a mean of " + node.kind() + " is no integer; cast it first");
    }
    return node;
  }

  private Expr<T> narrowed(Node wide) {
    return new Expr<>(wide.cast(node.kind()));
  }

  /** {@return this with an element for each of a view's, even if a lambda ignored its parameter} */
  Expr<T> spreadTo(DeviceArray<?> view) {
    return new Expr<>(Layouts.broadcast(node, Shapes.broadcast(node.shape(), view.shape())));
  }

  Expr<T> constant(Number value) {
    return new Expr<>(node.constant(Elements.of(node.kind(), value)));
  }

  /** {@return a number that never changes, and so is part of the compiled code} */
  Expr<T> literal(Number value) {
    return new Expr<>(node.literal(Elements.of(node.kind(), value)));
  }

  /** {@return an operation on each element of a user's operands} */
  static Node combine(Operation operation, ElementKind kind, Node... operands) {
    for (int i = 1; i < operands.length; i++) {
      for (int k = 0; k < i; k++) {
        KeptAxes.refuseOuterProduct(operands[k], operands[i]);
      }
    }
    return Node.of(operation, kind, operands);
  }

  private Condition compare(Op op, Expr<T> other) {
    boolean isWide = RuntimeChecks.isNarrowedSum(node) || RuntimeChecks.isNarrowedSum(other.node);
    return new Condition(
        isWide
            ? combine(op, ElementKind.U8, cast(I64.TYPE).node, other.cast(I64.TYPE).node)
            : combine(op, ElementKind.U8, node, other.node));
  }

  private Expr<T> divide(Op op, Expr<T> other) {
    KeptAxes.refuseOuterProduct(node, other.node);
    return new Expr<>(RuntimeChecks.divide(op, node, other.node));
  }

  Expr<T> unary(Op op) {
    return new Expr<>(node.apply(op));
  }

  Expr<T> binary(Op op, Expr<T> other) {
    return new Expr<>(combine(op, node.kind(), node, other.node));
  }

  private Expr<T> bitwise(Op op, Expr<T> other) {
    requireInteger();
    return binary(op, other);
  }

  /** A pattern of bits has no sign: {@code 0xff} suits I8, and {@code 0xdeadbeef} suits U32. */
  private Expr<T> mask(long bits) {
    requireInteger();
    return new Expr<>(node.constant(Elements.pattern(node.kind(), bits)));
  }

  private void requireInteger() {
    if (!node.kind().isIntegral()) {
      throw new IllegalArgumentException(
          "an operation on bits needs an integer, not " + node.kind());
    }
  }
}
