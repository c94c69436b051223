package dev.culebra.primitives;

import dev.culebra.DeviceScalar;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.Real;
import dev.culebra.U64;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.Recurrences;
import dev.culebra.internal.formula.graph.Keys;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.primitives.RowSort;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Random numbers as formulas, which take no memory until they are stored.
 *
 * {@snippet :
 * Draws draws = Draws.seeded(42);
 * Expr<F64> x = draws.uniform(F64.TYPE, n), y = draws.uniform(F64.TYPE, n);
 * long inside = p.count(Maths.hypot(x, y).lessThan(1));
 * }
 *
 * <p>Each method takes the next draw, which is independent of the others. One expression gives the
 * same numbers each time it is used, but in the body of a loop it takes a draw for each step. An
 * element is made from Philox4x32-10, with the seed as its key, and its position, row by row, and
 * the draw's number, from 0, as its counter; two neighbouring normal numbers share the counter of
 * half their position. So the numbers are the same on every device, except that normal ones may
 * differ in their last bits.
 *
 * <p>This holds no resource, and any thread may use it. Nothing here blocks. A shape with a
 * negative length or more than 8 axes throws {@link IllegalArgumentException}.
 */
public final class Draws {
  private final Node key;
  private final AtomicLong taken = new AtomicLong();

  private Draws(Node key) {
    this.key = key;
  }

  /** {@return the draws of a seed} */
  public static Draws seeded(long seed) {
    return new Draws(Node.constant(ElementKind.U64, seed));
  }

  /**
   * {@return the draws of a seed that is read each time they are computed} A graph that also
   * changes the seed draws fresh numbers at each launch.
   */
  public static Draws seeded(DeviceScalar<I64> seed) {
    return new Draws(Expr.of(seed).node.cast(ElementKind.U64));
  }

  /** {@return 64 random bits each: Philox's first word, and above it the second} */
  public Expr<U64> bits(long... shape) {
    return next(positions(shape)).getFirst();
  }

  /** {@return numbers from 0 to below 1} They are multiples of 2⁻²⁴ or 2⁻⁵³. */
  public <T extends Real<T>> Expr<T> uniform(ElementType<T> type, long... shape) {
    return fraction(type, bits(shape));
  }

  /** {@return normal numbers with mean 0 and variance 1} */
  public <T extends Real<T>> Expr<T> normal(ElementType<T> type, long... shape) {
    // Box and Muller's method, in which two neighbours share a radius, a quarter turn apart.
    Expr<U64> position = positions(shape);
    Expr<U64> one = position.literal(1);
    List<Expr<U64>> halves = next(position.shiftRight(one));
    Expr<T> belowOne = fraction(type, halves.getFirst());
    Expr<U64> phase = halves.getLast().plus(position.shiftLeft(one.literal(63)).shiftRight(one));
    Expr<T> angle =
        type.kind() == ElementKind.F32
            ? acuteAngle(type, phase.shiftRight(one.literal(Integer.SIZE)).cast(I32.TYPE))
            : acuteAngle(type, phase.cast(I64.TYPE));
    Expr<T> logarithm = belowOne.literal(1).minus(belowOne).unary(Op.LOG_OF_NORMAL);
    return Maths.sqrt(logarithm.times(logarithm.literal(-2))).times(angle.unary(Op.SIN_OF_ACUTE));
  }

  /** {@return the angle that has a phase's sine} A whole turn is all of the phase's values. */
  private static <T extends Real<T>, P extends Integral> Expr<T> acuteAngle(
      ElementType<T> type, Expr<P> phase) {
    int bits = Byte.SIZE * phase.node.kind().byteSize();
    Expr<P> doubled = phase.plus(phase);
    Expr<T> folded = doubled.xor(phase.xor(doubled).shiftRight(phase.literal(bits - 1))).cast(type);
    return folded.times(folded.literal(Math.scalb(Math.PI, -bits)));
  }

  /**
   * {@return whole numbers from {@code origin} to below {@code bound}} Their probabilities differ
   * by at most 2⁻⁶⁴.
   *
   * @throws IllegalArgumentException if there are none, or the type cannot hold them
   */
  public <T extends Integral> Expr<T> integers(
      ElementType<T> type, long origin, long bound, long... shape) {
    if (origin >= bound || (origin < 0 && type.kind().isUnsigned())) {
      throw new IllegalArgumentException(
          "no " + type + " runs from " + origin + " to below " + bound);
    }
    Expr<T> first = Expr.constant(type, origin);
    Elements.of(type.kind(), bound - 1);
    Expr<U64> range = Expr.constant(U64.TYPE, bound - origin);
    return bits(shape).binary(Op.MULTIPLY_HIGH, range).cast(type).plus(first);
  }

  /**
   * {@return the numbers from 0 to below {@code length}, in a random order} Unlike the other draws,
   * it is sorted in scratch memory each time it is computed.
   */
  public Expr<I64> permutation(long length) {
    return new Expr<>(RowSort.of(Keys.of(bits(length).node, true)).indices());
  }

  private static Expr<U64> positions(long[] shape) {
    return new Expr<I64>(Layouts.positions(Shapes.checked(shape), Axes.ALL)).cast(U64.TYPE);
  }

  private List<Expr<U64>> next(Expr<U64> counter) {
    Recurrences.Pass pass = Recurrences.currentPass();
    Node first = key.constant(taken.getAndAdd(pass == null ? 1 : pass.count()));
    Node draw = pass == null ? first : first.apply(Op.ADD, pass.number().cast(key.kind()));
    return Stream.of(Op.PHILOX_LOW, Op.PHILOX_HIGH)
        .map(half -> new Expr<U64>(Node.of(half, ElementKind.U64, counter.node, draw, key)))
        .toList();
  }

  private static <T extends Real<T>> Expr<T> fraction(ElementType<T> type, Expr<U64> bits) {
    int digits = type.kind() == ElementKind.F32 ? Float.PRECISION : Double.PRECISION;
    Expr<U64> top = bits.shiftRight(bits.literal(Long.SIZE - digits));
    // A GPU converts a long many times more slowly than an int.
    Expr<T> whole = digits < Integer.SIZE ? top.cast(I32.TYPE).cast(type) : top.cast(type);
    return whole.times(whole.literal(Math.scalb(1.0, -digits)));
  }
}
