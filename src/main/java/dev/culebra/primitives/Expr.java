package dev.culebra.primitives;

import dev.culebra.DeviceView;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.internal.array.Formulas;
import dev.culebra.internal.array.Planner;
import dev.culebra.internal.array.Reducer;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value inside an operator, such as {@code a} in {@code (a, b) -> a.max(b)}, or a formula over
 * whole arrays, which starts with {@link #of} and is computed by {@link Evaluations}.
 *
 * <p>A formula has a shape. Two shapes are lined up at their last axes, and an axis of length 1 is
 * repeated, as in NumPy; any other difference throws {@link IllegalArgumentException}. Axes count
 * from 0, or from the end if they are negative, and one that is not there throws {@link
 * IndexOutOfBoundsException}. A reduction keeps its axes, with length 1. A function or a predicate
 * may use formulas, in which its parameters stand for their whole vectors; an operator or a
 * comparator may not.
 *
 * <p>The lambda runs once for each call of a primitive, not once for each element. It builds a
 * tree, which is compiled for the device. Numbers in it are arguments of the compiled code, so a
 * new threshold compiles nothing. A number that an integer type cannot hold is an {@link
 * IllegalArgumentException}; a float type rounds it.
 *
 * <p>Results are Java's on every device: integers wrap, shift distances are masked, and floats are
 * rounded after each step. Types narrower than {@code int} compute as {@code int} and are cast
 * back. The one difference is that integer division and remainder by zero give 0. {@link Maths} has
 * the functions of real numbers. An operation on bits throws {@link IllegalArgumentException} for a
 * float.
 *
 * <p>An expression is immutable and holds no resource, and any thread may use it. Nothing here
 * blocks. It may have 1000 nodes, of which 128 are constants, nested 500 deep; more is an {@link
 * IllegalArgumentException}.
 *
 * @param <T> the type of the value
 */
public final class Expr<T extends Ordered> {
  final Node node;

  /** A loop that evaluates this again and again finds its plan here. */
  private volatile @Nullable LastUse lastUse;

  private record LastUse(DeviceView<?> out, Assignment assignment) {}

  Expr(Node node) {
    this.node = node;
  }

  /** {@return the elements of a view, which are read when the formula is evaluated} */
  public static <T extends Ordered> Expr<T> of(DeviceView<T> view) {
    return new Expr<>(Formulas.view(Region.of(view)));
  }

  /**
   * {@return the elements of a view of any real type, {@code F16} and {@code BF16} too, cast to
   * another}
   *
   * @throws IllegalArgumentException if they are complex
   */
  public static <T extends Ordered> Expr<T> of(DeviceView<?> view, ElementType<T> type) {
    return new Expr<>(Halves.read(Region.of(view)).cast(type.kind()));
  }

  /**
   * {@return the positions on one axis of a shape, from 0} Its other axes have length 1.
   *
   * @throws IllegalArgumentException if a length is negative, or there are more than 8
   */
  public static Expr<I64> index(int axis, long... shape) {
    return new Expr<>(Formulas.positions(Shapes.checked(shape), Formulas.axisSet(shape, axis)));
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
    List<Node> operands = Arrays.stream(arguments).map(argument -> argument.node).toList();
    return new Expr<>(Node.source(type.kind(), body, operands));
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
    return binary(Op.DIVIDE, other);
  }

  /** {@return {@code this / other}} */
  public Expr<T> dividedBy(Number other) {
    return dividedBy(constant(other));
  }

  /** {@return {@code this % other}} */
  public Expr<T> remainder(Expr<T> other) {
    return binary(Op.REMAINDER, other);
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
    return new Expr<>(node.cast(type.kind()));
  }

  /** {@return {@code this < other}} */
  public Condition lessThan(Expr<T> other) {
    return new Condition(node.compare(Op.LESS, other.node));
  }

  /** {@return {@code this < other}} */
  public Condition lessThan(Number other) {
    return lessThan(constant(other));
  }

  /** {@return {@code this <= other}} */
  public Condition atMost(Expr<T> other) {
    return new Condition(node.compare(Op.LESS_OR_EQUAL, other.node));
  }

  /** {@return {@code this <= other}} */
  public Condition atMost(Number other) {
    return atMost(constant(other));
  }

  /** {@return {@code this > other}} */
  public Condition greaterThan(Expr<T> other) {
    return new Condition(other.node.compare(Op.LESS, node));
  }

  /** {@return {@code this > other}} */
  public Condition greaterThan(Number other) {
    return greaterThan(constant(other));
  }

  /** {@return {@code this >= other}} */
  public Condition atLeast(Expr<T> other) {
    return new Condition(other.node.compare(Op.LESS_OR_EQUAL, node));
  }

  /** {@return {@code this >= other}} */
  public Condition atLeast(Number other) {
    return atLeast(constant(other));
  }

  /** {@return {@code this == other}} */
  public Condition equalTo(Expr<T> other) {
    return new Condition(node.compare(Op.EQUAL, other.node));
  }

  /** {@return {@code this == other}} */
  public Condition equalTo(Number other) {
    return equalTo(constant(other));
  }

  /** {@return {@code this != other}} */
  public Condition notEqualTo(Expr<T> other) {
    return new Condition(node.compare(Op.EQUAL, other.node).not());
  }

  /** {@return {@code this != other}} */
  public Condition notEqualTo(Number other) {
    return notEqualTo(constant(other));
  }

  /** {@return {@code Double.compare(this, other) < 0}, which orders -0.0 and NaN too} */
  public Condition sortsBefore(Expr<T> other) {
    return new Condition(node.compare(Op.SORTS_BEFORE, other.node));
  }

  /** {@return whether this is NaN, which an integer never is} */
  public Condition isNaN() {
    return notEqualTo(this);
  }

  /** {@return whether this is neither infinite nor NaN} */
  public Condition isFinite() {
    return minus(this).equalTo(0);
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
   * {@return the elements at some positions on an axis, which the indices' axes replace} Those of
   * length 1 are left out. An index that is out of range gives 0.
   *
   * @throws IllegalArgumentException if that makes more than 8 axes
   */
  public Expr<T> take(int axis, Expr<? extends Integral> indices) {
    return new Expr<>(Formulas.take(node, axis, Formulas.indices(indices.node)));
  }

  /**
   * {@return the sum along an axis} Floats are added in double; integers wrap, unless they are cast
   * first.
   */
  public Expr<T> sumAlong(int axis) {
    return fold(axisSet(axis), Op.ADD);
  }

  /**
   * {@return the sum over all axes} Floats are added in double; integers wrap, unless they are cast
   * first.
   */
  public Expr<T> sumAll() {
    return fold(Formulas.ALL_AXES, Op.ADD);
  }

  /**
   * {@return the minimum along an axis} NaN wins. That of none is the type's greatest value, or ∞.
   */
  public Expr<T> minAlong(int axis) {
    return fold(axisSet(axis), Op.MIN);
  }

  /**
   * {@return the minimum over all axes} NaN wins. That of none is the type's greatest value, or ∞.
   */
  public Expr<T> minAll() {
    return fold(Formulas.ALL_AXES, Op.MIN);
  }

  /**
   * {@return the maximum along an axis} NaN wins. That of none is the type's least value, or −∞.
   */
  public Expr<T> maxAlong(int axis) {
    return fold(axisSet(axis), Op.MAX);
  }

  /**
   * {@return the maximum over all axes} NaN wins. That of none is the type's least value, or −∞.
   */
  public Expr<T> maxAll() {
    return fold(Formulas.ALL_AXES, Op.MAX);
  }

  /**
   * {@return the first position of the minimum along an axis} It counts row by row, and is -1 among
   * none.
   */
  public Expr<I64> argminAlong(int axis) {
    return new Expr<>(Formulas.positionOf(node, axisSet(axis), Op.MIN));
  }

  /**
   * {@return the first position of the minimum over all axes} It counts row by row, and is -1 among
   * none.
   */
  public Expr<I64> argminAll() {
    return new Expr<>(Formulas.positionOf(node, Formulas.ALL_AXES, Op.MIN));
  }

  /**
   * {@return the first position of the maximum along an axis} It counts row by row, and is -1 among
   * none.
   */
  public Expr<I64> argmaxAlong(int axis) {
    return new Expr<>(Formulas.positionOf(node, axisSet(axis), Op.MAX));
  }

  /**
   * {@return the first position of the maximum over all axes} It counts row by row, and is -1 among
   * none.
   */
  public Expr<I64> argmaxAll() {
    return new Expr<>(Formulas.positionOf(node, Formulas.ALL_AXES, Op.MAX));
  }

  /**
   * {@return the mean along an axis}
   *
   * @throws IllegalArgumentException if this is of an integer type
   */
  public Expr<T> meanAlong(int axis) {
    return real(Formulas.mean(node, axisSet(axis)));
  }

  /**
   * {@return the mean over all axes}
   *
   * @throws IllegalArgumentException if this is of an integer type
   */
  public Expr<T> meanAll() {
    return real(Formulas.mean(node, Formulas.ALL_AXES));
  }

  /**
   * {@return the mean square about the mean along an axis}
   *
   * @throws IllegalArgumentException if this is of an integer type
   */
  public Expr<T> varianceAlong(int axis) {
    return real(Formulas.variance(node, axisSet(axis)));
  }

  /**
   * {@return the mean square about the mean over all axes}
   *
   * @throws IllegalArgumentException if this is of an integer type
   */
  public Expr<T> varianceAll() {
    return real(Formulas.variance(node, Formulas.ALL_AXES));
  }

  /**
   * {@return the fold along an axis} The operator must be associative and commutative, and {@code
   * identity} must change nothing.
   *
   * @throws IllegalArgumentException if the operator uses an array
   */
  public Expr<T> reduceAlong(int axis, Number identity, BinaryOperator<Expr<T>> operator) {
    return fold(axisSet(axis), identity, operator);
  }

  /**
   * {@return the fold over all axes} The operator must be associative and commutative, and {@code
   * identity} must change nothing.
   *
   * @throws IllegalArgumentException if the operator uses an array
   */
  public Expr<T> reduceAll(Number identity, BinaryOperator<Expr<T>> operator) {
    return fold(Formulas.ALL_AXES, identity, operator);
  }

  /**
   * {@return the running sums along an axis, each with its own element} They take scratch memory.
   */
  public Expr<T> cumulativeSumAlong(int axis) {
    return new Expr<>(Formulas.stage(node, new RunningSum(Shapes.axis(node.shape(), axis))));
  }

  /**
   * {@return an assignment of this to {@code out}, for evaluating with others}
   *
   * @throws IllegalArgumentException if the shapes do not fit, or {@code out} is a broadcast view
   */
  public Assignment into(DeviceView<T> out) {
    LastUse use = lastUse;
    if (use == null || use.out != out) {
      use = new LastUse(out, new Assignment(Planner.Output.fitted(node, Region.of(out))));
      lastUse = use;
    }
    return use.assignment;
  }

  private int axisSet(int axis) {
    return Formulas.axisSet(node.shape(), axis);
  }

  private Expr<T> fold(int axes, Op op) {
    return new Expr<>(Formulas.fold(node, axes, op));
  }

  private Expr<T> fold(int axes, Number identity, BinaryOperator<Expr<T>> operator) {
    Program program =
        Program.binary(node.kind(), (a, b) -> operator.apply(new Expr<>(a), new Expr<>(b)).node)
            .widened();
    ElementKind kind = program.code().result().kind();
    Reducer reducer = new Reducer(program, Elements.of(kind, identity));
    return new Expr<>(Formulas.fold(node.cast(kind), axes, reducer).cast(node.kind()));
  }

  private Expr<T> real(Node wide) {
    if (node.kind().isIntegral()) {
      throw new IllegalArgumentException(
          "a mean of " + node.kind() + " is no integer; cast it first");
    }
    return new Expr<>(wide.cast(node.kind()));
  }

  Expr<T> constant(Number value) {
    return new Expr<>(node.constant(Elements.of(node.kind(), value)));
  }

  Expr<T> unary(Op op) {
    return new Expr<>(node.apply(op));
  }

  Expr<T> binary(Op op, Expr<T> other) {
    return new Expr<>(node.apply(op, other.node));
  }

  private Expr<T> bitwise(Op op, Expr<T> other) {
    requireInteger();
    return binary(op, other);
  }

  /** A pattern of bits has no sign: {@code 0xff} suits I8, and {@code 0xdeadbeef} suits U32. */
  private Expr<T> mask(long bits) {
    requireInteger();
    int spare = Elements.spare(node.kind());
    if (bits << spare >> spare != bits && bits << spare >>> spare != bits) {
      throw new IllegalArgumentException(bits + " has more bits than " + node.kind());
    }
    return new Expr<>(node.constant(Elements.wrap(node.kind(), bits)));
  }

  private void requireInteger() {
    if (!node.kind().isIntegral()) {
      throw new IllegalArgumentException(
          "an operation on bits needs an integer, not " + node.kind());
    }
  }
}
