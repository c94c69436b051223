package dev.culebra.primitives;

import dev.culebra.ArrayLike;
import dev.culebra.CarriedBy;
import dev.culebra.DeviceArray;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.U16;
import dev.culebra.U32;
import dev.culebra.U64;
import dev.culebra.U8;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.Recurrences;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Halves;
import dev.culebra.internal.formula.graph.KeptAxes;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.formula.graph.Printer;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.primitives.VectorScan;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value inside an operator, such as {@code a} in {@code (a, b) -> a.max(b)}, or a formula over
 * whole arrays, which starts with {@link #of} and is computed by {@link Primitives#evaluate}.
 *
 * <p>An array is an operand wherever a formula is. A formula has a shape. Two shapes are lined up
 * at their last axes, and an axis of length 1 is repeated, as in NumPy; any other difference throws
 * {@link IllegalArgumentException}. Axes count from 0, or from the end if they are negative, and
 * one that is not there throws {@link IndexOutOfBoundsException}. A function or a predicate may use
 * formulas, in which its parameters stand for their whole arrays; an operator or a comparator may
 * not.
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
public final class Expr<T extends Ordered> extends Reducible<T> implements ArrayLike<T> {

  /** A loop that evaluates this again and again finds its plan here. */
  private volatile @Nullable LastUse lastUse;

  private record LastUse(DeviceArray<?> out, Assignment assignment) {}

  Expr(Node node) {
    super(node, null, 0);
  }

  /**
   * {@return an array's elements, which are read when the formula is evaluated; or that formula}
   */
  public static <T extends Ordered> Expr<T> of(ArrayLike<T> operand) {
    return switch (operand) {
      case Expr<T> formula -> formula;
      case DeviceArray<T> view -> new Expr<>(Layouts.view(Region.of(view)));
      default ->
          throw new IllegalArgumentException(operand.getClass() + " is no DeviceArray or Expr");
    };
  }

  static Node nodeOf(ArrayLike<? extends Ordered> operand) {
    return of(operand).node;
  }

  static List<Node> nodesOf(List<? extends ArrayLike<? extends Ordered>> operands) {
    return operands.stream().map(Expr::nodeOf).toList();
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
  @SafeVarargs
  @SuppressWarnings("varargs") // only read
  public static <T extends Ordered> Expr<T> source(
      ElementType<T> type, String body, ArrayLike<? extends Ordered>... arguments) {
    if (arguments.length > 3) {
      throw new IllegalArgumentException(
          "C++ source takes at most 3 arguments, not " + arguments.length);
    }
    return new Expr<>(
        combine(
            new Operation.Source(body),
            type.kind(),
            nodesOf(List.of(arguments)).toArray(Node[]::new)));
  }

  /**
   * {@return some arrays, one after another on an axis}
   *
   * @throws IllegalArgumentException if there are none, or their shapes differ on another axis
   */
  public static <T extends Ordered> Expr<T> concat(int axis, List<? extends ArrayLike<T>> parts) {
    return new Expr<>(Joins.concat(axis, nodesOf(parts)));
  }

  /** {@return {@link #concat(int, List)} of some arrays} */
  @SafeVarargs
  @SuppressWarnings("varargs") // only read
  public static <T extends Ordered> Expr<T> concat(int axis, ArrayLike<T>... parts) {
    return concat(axis, List.of(parts));
  }

  /**
   * {@return some arrays, broadcast to one shape, side by side on a new axis}
   *
   * @throws IllegalArgumentException if there are none, or they do not broadcast
   */
  public static <T extends Ordered> Expr<T> stack(int axis, List<? extends ArrayLike<T>> parts) {
    return new Expr<>(Joins.stack(axis, nodesOf(parts)));
  }

  /** {@return {@link #stack(int, List)} of some arrays} */
  @SafeVarargs
  @SuppressWarnings("varargs") // only read
  public static <T extends Ordered> Expr<T> stack(int axis, ArrayLike<T>... parts) {
    return stack(axis, List.of(parts));
  }

  /**
   * {@return some states, after a body has replaced them so many times} It is given the step's
   * number, from 0. A draw that it makes is fresh at each step.
   *
   * <p>Where each element needs only its own states, those stay in registers, and the loop is one
   * kernel. Any other body, such as a stencil, has kernels for each step. A state takes the shape
   * that the body broadcasts it to, for which that may be called more than once.
   *
   * @throws IllegalArgumentException if {@code steps} is negative, or the body gives another number
   *     of states, or one of a shape that does not broadcast with its old one
   */
  public static <T extends Ordered> List<Expr<T>> loop(
      long steps,
      List<? extends ArrayLike<T>> initial,
      BiFunction<Expr<I64>, List<Expr<T>>, List<? extends ArrayLike<T>>> body) {
    return listOf(
        Recurrences.of(
            steps,
            Axes.NONE,
            nodesOf(initial),
            (step, states) -> nodesOf(body.apply(new Expr<>(step), listOf(states)))));
  }

  private static <T extends Ordered> List<Expr<T>> listOf(List<Node> nodes) {
    return nodes.stream().map(Expr<T>::new).toList();
  }

  /** {@return {@code this + other}} */
  public Expr<T> plus(ArrayLike<T> other) {
    return binary(Op.ADD, other);
  }

  /** {@return {@code this + other}} */
  public Expr<T> plus(Number other) {
    return plus(constant(other));
  }

  /** {@return {@code this - other}} */
  public Expr<T> minus(ArrayLike<T> other) {
    return binary(Op.SUBTRACT, other);
  }

  /** {@return {@code this - other}} */
  public Expr<T> minus(Number other) {
    return minus(constant(other));
  }

  /** {@return {@code this * other}} */
  public Expr<T> times(ArrayLike<T> other) {
    return binary(Op.MULTIPLY, other);
  }

  /** {@return {@code this * other}} */
  public Expr<T> times(Number other) {
    return times(constant(other));
  }

  /** {@return {@code this / other}} */
  public Expr<T> dividedBy(ArrayLike<T> other) {
    return divide(Op.DIVIDE, other);
  }

  /** {@return {@code this / other}} */
  public Expr<T> dividedBy(Number other) {
    return dividedBy(constant(other));
  }

  /** {@return {@code this % other}} */
  public Expr<T> remainder(ArrayLike<T> other) {
    return divide(Op.REMAINDER, other);
  }

  /** {@return {@code this % other}} */
  public Expr<T> remainder(Number other) {
    return remainder(constant(other));
  }

  /** {@return the lesser, as {@link Math#min} has it} */
  public Expr<T> min(ArrayLike<T> other) {
    return binary(Op.MIN, other);
  }

  /** {@return the lesser, as {@link Math#min} has it} */
  public Expr<T> min(Number other) {
    return min(constant(other));
  }

  /** {@return the greater, as {@link Math#max} has it} */
  public Expr<T> max(ArrayLike<T> other) {
    return binary(Op.MAX, other);
  }

  /** {@return the greater, as {@link Math#max} has it} */
  public Expr<T> max(Number other) {
    Expr<T> bound = constant(other);
    // A plan sees only literals, and can give a matrix product its rectifier.
    return max(bound.node.operation().equals(new Operation.Constant(0)) ? literal(0) : bound);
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
  public Expr<T> and(ArrayLike<T> other) {
    return bitwise(Op.AND, other);
  }

  /** {@return {@code this & other}} */
  public Expr<T> and(long other) {
    return and(mask(other));
  }

  /** {@return {@code this | other}} */
  public Expr<T> or(ArrayLike<T> other) {
    return bitwise(Op.OR, other);
  }

  /** {@return {@code this | other}} */
  public Expr<T> or(long other) {
    return or(mask(other));
  }

  /** {@return {@code this ^ other}} */
  public Expr<T> xor(ArrayLike<T> other) {
    return bitwise(Op.XOR, other);
  }

  /** {@return {@code this ^ other}} */
  public Expr<T> xor(long other) {
    return xor(mask(other));
  }

  /** {@return {@code this << other}} */
  public Expr<T> shiftLeft(ArrayLike<T> other) {
    return bitwise(Op.SHIFT_LEFT, other);
  }

  /** {@return {@code this << other}} */
  public Expr<T> shiftLeft(long other) {
    return shiftLeft(mask(other));
  }

  /** {@return {@code this >> other}, which brings in zeros if the type is unsigned} */
  public Expr<T> shiftRight(ArrayLike<T> other) {
    return bitwise(Op.SHIFT_RIGHT, other);
  }

  /** {@return {@code this >> other}, which brings in zeros if the type is unsigned} */
  public Expr<T> shiftRight(long other) {
    return shiftRight(mask(other));
  }

  /** {@return {@code this >>> other}} */
  public Expr<T> shiftRightUnsigned(ArrayLike<T> other) {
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

  /**
   * {@return these floats, rounded to the nearest {@code F16} or {@code BF16}} A {@link #matmul} of
   * two such formulas, or of arrays of such halves, runs on the units for those.
   *
   * @throws IllegalArgumentException unless this is of {@code F32}, and the type is one of those
   */
  public Expr<T> roundedTo(ElementType<? extends CarriedBy<short[]>> half) {
    if (node.kind() != ElementKind.F32) {
      throw new IllegalArgumentException("only F32 is rounded to halves; cast " + node.kind());
    }
    return new Expr<>(Halves.widened(Halves.rounded(node, half.kind()), half.kind()));
  }

  /** {@return {@code this < other}} */
  public Condition lessThan(ArrayLike<T> other) {
    return compare(Op.LESS, other);
  }

  /** {@return {@code this < other}} */
  public Condition lessThan(Number other) {
    return lessThan(constant(other));
  }

  /** {@return {@code this <= other}} */
  public Condition atMost(ArrayLike<T> other) {
    return compare(Op.LESS_OR_EQUAL, other);
  }

  /** {@return {@code this <= other}} */
  public Condition atMost(Number other) {
    return atMost(constant(other));
  }

  /** {@return {@code this > other}} */
  public Condition greaterThan(ArrayLike<T> other) {
    return of(other).compare(Op.LESS, this);
  }

  /** {@return {@code this > other}} */
  public Condition greaterThan(Number other) {
    return greaterThan(constant(other));
  }

  /** {@return {@code this >= other}} */
  public Condition atLeast(ArrayLike<T> other) {
    return of(other).compare(Op.LESS_OR_EQUAL, this);
  }

  /** {@return {@code this >= other}} */
  public Condition atLeast(Number other) {
    return atLeast(constant(other));
  }

  /** {@return {@code this == other}} */
  public Condition equalTo(ArrayLike<T> other) {
    return compare(Op.EQUAL, other);
  }

  /** {@return {@code this == other}} */
  public Condition equalTo(Number other) {
    return equalTo(constant(other));
  }

  /** {@return {@code this != other}} */
  public Condition notEqualTo(ArrayLike<T> other) {
    return equalTo(other).not();
  }

  /** {@return {@code this != other}} */
  public Condition notEqualTo(Number other) {
    return notEqualTo(constant(other));
  }

  /** {@return {@code Double.compare(this, other) < 0}, which orders -0.0 and NaN too} */
  public Condition sortsBefore(ArrayLike<T> other) {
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

  /** {@return whether this is infinite, which an integer never is} */
  public Condition isInfinite() {
    return isFinite().or(isNaN()).not();
  }

  /** {@return {@link #dividedBy(ArrayLike)}, under the name of Kotlin's operator} */
  public Expr<T> div(ArrayLike<T> other) {
    return dividedBy(other);
  }

  /** {@return {@link #dividedBy(Number)}, under the name of Kotlin's operator} */
  public Expr<T> div(Number other) {
    return dividedBy(other);
  }

  /** {@return {@link #remainder(ArrayLike)}, under the name of Kotlin's operator} */
  public Expr<T> rem(ArrayLike<T> other) {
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
  @Override
  public long[] shape() {
    return node.shape().clone();
  }

  /** {@return the type of the value} */
  @SuppressWarnings("unchecked") // a node has the kind that T names
  public ElementType<T> type() {
    return (ElementType<T>)
        Stream.of(
                F32.TYPE, F64.TYPE, I8.TYPE, I16.TYPE, I32.TYPE, I64.TYPE, U8.TYPE, U16.TYPE,
                U32.TYPE, U64.TYPE)
            .filter(type -> type.kind() == node.kind())
            .findAny()
            .orElseThrow();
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
  public Expr<T> take(int axis, ArrayLike<? extends Integral> indices) {
    return new Expr<>(Layouts.take(node, Shapes.axis(node.shape(), axis), nodeOf(indices), null));
  }

  /**
   * {@return what {@link #take(int, ArrayLike)} does, with {@code fill} for an index that is out of
   * range}
   */
  public Expr<T> take(int axis, ArrayLike<? extends Integral> indices, Number fill) {
    return new Expr<>(
        Layouts.take(node, Shapes.axis(node.shape(), axis), nodeOf(indices), constant(fill).node));
  }

  /**
   * {@return the elements at some positions on an axis} The indices have as many axes as this, and
   * broadcast with it on the others, as those of {@link #argsortAlong} do. One that is out of range
   * is an {@link IndexOutOfBoundsException} at the next wait.
   *
   * @throws IllegalArgumentException if the shapes do not fit
   */
  public Expr<T> takeAlong(int axis, ArrayLike<? extends Integral> indices) {
    if (indices.shape().length != node.shape().length) {
      throw new IllegalArgumentException(
          "takeAlong: the indices have the shape %s, but need as many axes as %s"
              .formatted(Arrays.toString(indices.shape()), Arrays.toString(node.shape())));
    }
    Node index = nodeOf(indices);
    Node found = Layouts.takeAlong(node, axis(axis), index, null);
    return new Expr<>(found.keeping(index.kept().and(Axes.of(node.shape(), axis))));
  }

  /**
   * {@return the formula whose axis k is this one's {@code axes[k]}}
   *
   * @throws IllegalArgumentException unless each axis is named once
   */
  public Expr<T> permute(int... axes) {
    return new Expr<>(Layouts.permute(node, Shapes.order(node.shape(), axes)));
  }

  /** {@return this with its last two axes exchanged} */
  public Expr<T> transposed() {
    return new Expr<>(Layouts.swap(node, axis(-2), axis(-1)));
  }

  /**
   * {@return {@code length} positions on an axis, from {@code first}}
   *
   * @throws IndexOutOfBoundsException if there are no such positions
   */
  public Expr<T> slice(int axis, long first, long length) {
    return slice(axis, first, length, 1);
  }

  /**
   * {@return the {@code length} positions {@code first}, {@code first + step} and so on} The step
   * may be negative.
   *
   * @throws IllegalArgumentException if {@code step} is 0
   * @throws IndexOutOfBoundsException if there are no such positions
   */
  public Expr<T> slice(int axis, long first, long length, long step) {
    Shapes.checkSteps(first, length, step, node.shape()[axis(axis)]);
    return new Expr<>(Layouts.slice(node, axis(axis), first, length, step));
  }

  /**
   * {@return one position on an axis, without that axis}
   *
   * @throws IndexOutOfBoundsException if there is no such position
   */
  public Expr<T> at(int axis, long position) {
    return slice(axis, position, 1).reshape(Shapes.replaced(node.shape(), axis(axis)));
  }

  /**
   * {@return this repeated along its axes of length 1, and along new leading ones}
   *
   * @throws IllegalArgumentException if another axis differs
   */
  public Expr<T> broadcast(long... shape) {
    return new Expr<>(Layouts.broadcast(node, Shapes.expanded(node.shape(), shape)));
  }

  /** {@return the elements moved up an axis, with those that leave it at its start} */
  public Expr<T> roll(int axis, long shift) {
    return new Expr<>(Layouts.roll(node, axis(axis), shift));
  }

  /**
   * {@return each run of {@code length} neighbours on an axis, along a new last axis} The old axis
   * then counts the runs.
   *
   * @throws IndexOutOfBoundsException if the axis is shorter, or {@code length} is negative
   */
  public Expr<T> windows(int axis, long length) {
    Shapes.checkRange("elements", 0, length, node.shape()[axis(axis)]);
    return new Expr<>(Layouts.windows(node, axis(axis), length, 1));
  }

  /**
   * {@return the matrix product, as NumPy has it} Leading axes are a batch, and broadcast. A vector
   * is a row on the left and a column on the right, and that axis is left out. Integers are
   * multiplied and added in 64 bits.
   *
   * @throws IllegalArgumentException if either has no axis, or the shapes do not fit
   */
  public Expr<T> matmul(ArrayLike<T> other) {
    return new Expr<>(Products.matmul(node, nodeOf(other)));
  }

  /**
   * {@return the sums of products over pairs of axes} The result has this one's other axes, and
   * then those of {@code other}.
   *
   * @throws IllegalArgumentException if the axes do not pair off in equal lengths
   */
  public Expr<T> tensordot(ArrayLike<T> other, int[] axes, int[] otherAxes) {
    return new Expr<>(Products.tensordot(node, axes, nodeOf(other), otherAxes));
  }

  /**
   * {@return the elements in an order along an axis} They take scratch memory.
   *
   * @throws IllegalArgumentException if the order is of some bits only
   */
  public Expr<T> sortAlong(int axis, Order order) {
    return new Expr<>(Rankings.sorted(node, axis(axis), order));
  }

  /**
   * {@return the positions that the elements of {@link #sortAlong} had} Of equal ones, the earlier
   * comes first.
   */
  public Expr<I64> argsortAlong(int axis, Order order) {
    return new Expr<>(Rankings.positions(node, axis(axis), order));
  }

  /**
   * {@return where each element first occurs in a table, counted row by row; or -1} The table may
   * be in any order, and is hashed in scratch memory. The zeros are one key, and so are all NaNs.
   */
  public Expr<I64> positionIn(ArrayLike<T> table) {
    return new Expr<>(Rankings.positionIn(node, nodeOf(table)));
  }

  /** {@return whether each element equals one of a table's, which NaN never does} */
  public Condition isIn(ArrayLike<T> table) {
    return positionIn(table).atLeast(0).and(isNaN().not());
  }

  /** {@return the elements for which a condition holds, to be reduced} */
  public Reducible<T> where(Condition condition) {
    long[] shape = Shapes.broadcast(node.shape(), condition.node.shape());
    KeptAxes.refuseOuterProduct(node, condition.node);
    return new Reducible<>(
        Layouts.broadcast(node, shape), Layouts.broadcast(condition.node, shape), 0);
  }

  /** {@return the elements that are not NaN, to be reduced} */
  public Reducible<T> skippingNaN() {
    return where(isNaN().not());
  }

  /**
   * {@return the fold along an axis} It starts from {@code initial}, and the operator must be
   * associative and commutative.
   *
   * @throws IllegalArgumentException if the operator uses an array
   */
  public Expr<T> reduceAlong(int axis, Number initial, BinaryOperator<Expr<T>> operator) {
    return fold(Axes.of(node.shape(), axis), initial, operator);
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

  /** {@return the running sums along an axis, each with its own element} */
  public Expr<T> cumulativeSumAlong(int axis) {
    return node.kind().isIntegral()
        ? new Expr<>(
            RuntimeChecks.narrowed(cast(I64.TYPE).scanAlong(axis, 0, Expr::plus).node, node.kind()))
        : scanAlong(axis, 0, Expr::plus);
  }

  /**
   * {@return the running folds along an axis, each with its own element} They start from {@code
   * identity}. The operator must be associative, and runs in parallel.
   *
   * @throws IllegalArgumentException if the operator uses an array
   */
  public Expr<T> scanAlong(int axis, Number identity, BinaryOperator<Expr<T>> operator) {
    return new Expr<>(
        VectorScan.along(
            node, axis(axis), constant(identity).node, Lambdas.operator(node.kind(), operator)));
  }

  /**
   * {@return what a step makes of its result before and each element, in order along an axis} Both
   * have that axis as a reduction keeps it. The step may be any formula, and runs as the body of a
   * {@link #loop} does.
   */
  public Expr<T> recurAlong(int axis, ArrayLike<T> initial, BinaryOperator<Expr<T>> step) {
    Axes along = Axes.of(node.shape(), axis);
    Node first =
        Layouts.broadcast(
            nodeOf(initial), Shapes.expanded(initial.shape(), along.reduce(node.shape())));
    return new Expr<>(
        Recurrences.of(
                node.shape()[axis(axis)],
                along,
                List.of(first.keeping(node.kept().or(along))),
                (number, states) -> {
                  Node now =
                      Layouts.lookup(node, axis(axis), number).keeping(node.kept().or(along));
                  return List.of(step.apply(new Expr<>(states.getFirst()), new Expr<>(now)).node);
                })
            .getFirst());
  }

  /** {@return {@link #recurAlong(int, ArrayLike, BinaryOperator)}, from a number} */
  public Expr<T> recurAlong(int axis, Number initial, BinaryOperator<Expr<T>> step) {
    return recurAlong(axis, constant(initial), step);
  }

  /**
   * {@return an assignment of this to {@code out}, for evaluating with others}
   *
   * @throws IllegalArgumentException if the shapes do not fit, or {@code out} is a broadcast view
   */
  public Assignment into(DeviceArray<T> out) {
    LastUse use = lastUse;
    if (use == null || use.out != out) {
      use = new LastUse(out, intoOnce(out));
      lastUse = use;
    }
    return use.assignment;
  }

  /** {@return the same, which does not keep a new array from being collected} */
  Assignment intoOnce(DeviceArray<T> out) {
    return new Assignment(Output.fitted(node, Region.of(out)));
  }

  /** {@return the type, the shape, and the start of the formula as text} It computes nothing. */
  @Override
  public String toString() {
    return Printer.print(node);
  }

  private int axis(int axis) {
    return Shapes.axis(node.shape(), axis);
  }

  private Expr<T> fold(Axes axes, Number initial, BinaryOperator<Expr<T>> operator) {
    return new Expr<>(
        Folds.fold(node, axes, constant(initial).node, Lambdas.operator(node.kind(), operator)));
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

  private Condition compare(Op op, ArrayLike<T> other) {
    boolean isWide =
        RuntimeChecks.isNarrowedSum(node) || RuntimeChecks.isNarrowedSum(nodeOf(other));
    return new Condition(
        isWide
            ? combine(op, ElementKind.U8, cast(I64.TYPE).node, of(other).cast(I64.TYPE).node)
            : combine(op, ElementKind.U8, node, nodeOf(other)));
  }

  private Expr<T> divide(Op op, ArrayLike<T> other) {
    KeptAxes.refuseOuterProduct(node, nodeOf(other));
    return new Expr<>(RuntimeChecks.divide(op, node, nodeOf(other)));
  }

  Expr<T> unary(Op op) {
    return new Expr<>(node.apply(op));
  }

  Expr<T> binary(Op op, ArrayLike<T> other) {
    return new Expr<>(combine(op, node.kind(), node, nodeOf(other)));
  }

  private Expr<T> bitwise(Op op, ArrayLike<T> other) {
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
