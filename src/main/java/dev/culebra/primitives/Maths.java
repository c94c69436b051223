package dev.culebra.primitives;

import dev.culebra.ArrayLike;
import dev.culebra.Ordered;
import dev.culebra.Real;
import dev.culebra.internal.formula.graph.Op;

/**
 * The functions of {@link Math} on formulas and arrays of floats, and arithmetic with a number on
 * the left. {@code sqrt}, {@code fma}, {@code floor}, {@code ceil} and {@code rint} are exact on
 * every device. The others may differ between devices by a few units in the last place.
 */
public final class Maths {
  private Maths() {}

  /** {@return {@link Math#sqrt} of {@code a}} */
  public static <T extends Real<T>> Expr<T> sqrt(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.SQRT);
  }

  /** {@return {@link Math#cbrt} of {@code a}} */
  public static <T extends Real<T>> Expr<T> cbrt(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.CBRT);
  }

  /** {@return {@link Math#exp} of {@code a}} */
  public static <T extends Real<T>> Expr<T> exp(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.EXP);
  }

  /** {@return {@link Math#expm1} of {@code a}} */
  public static <T extends Real<T>> Expr<T> expm1(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.EXPM1);
  }

  /** {@return {@link Math#log} of {@code a}} */
  public static <T extends Real<T>> Expr<T> log(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.LOG);
  }

  /** {@return the logarithm of {@code a} to the base 2} */
  public static <T extends Real<T>> Expr<T> log2(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.LOG2);
  }

  /** {@return {@link Math#log10} of {@code a}} */
  public static <T extends Real<T>> Expr<T> log10(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.LOG10);
  }

  /** {@return {@link Math#log1p} of {@code a}} */
  public static <T extends Real<T>> Expr<T> log1p(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.LOG1P);
  }

  /** {@return {@link Math#sin} of {@code a}} */
  public static <T extends Real<T>> Expr<T> sin(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.SIN);
  }

  /** {@return {@link Math#cos} of {@code a}} */
  public static <T extends Real<T>> Expr<T> cos(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.COS);
  }

  /** {@return {@link Math#tan} of {@code a}} */
  public static <T extends Real<T>> Expr<T> tan(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.TAN);
  }

  /** {@return {@link Math#asin} of {@code a}} */
  public static <T extends Real<T>> Expr<T> asin(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.ASIN);
  }

  /** {@return {@link Math#acos} of {@code a}} */
  public static <T extends Real<T>> Expr<T> acos(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.ACOS);
  }

  /** {@return {@link Math#atan} of {@code a}} */
  public static <T extends Real<T>> Expr<T> atan(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.ATAN);
  }

  /** {@return {@link Math#sinh} of {@code a}} */
  public static <T extends Real<T>> Expr<T> sinh(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.SINH);
  }

  /** {@return {@link Math#cosh} of {@code a}} */
  public static <T extends Real<T>> Expr<T> cosh(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.COSH);
  }

  /** {@return {@link Math#tanh} of {@code a}} */
  public static <T extends Real<T>> Expr<T> tanh(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.TANH);
  }

  /** {@return the inverse of {@link #sinh}} */
  public static <T extends Real<T>> Expr<T> asinh(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.ASINH);
  }

  /** {@return the inverse of {@link #cosh}} */
  public static <T extends Real<T>> Expr<T> acosh(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.ACOSH);
  }

  /** {@return the inverse of {@link #tanh}} */
  public static <T extends Real<T>> Expr<T> atanh(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.ATANH);
  }

  /** {@return {@link Math#floor} of {@code a}} */
  public static <T extends Real<T>> Expr<T> floor(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.FLOOR);
  }

  /** {@return {@link Math#ceil} of {@code a}} */
  public static <T extends Real<T>> Expr<T> ceil(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.CEIL);
  }

  /** {@return {@link Math#rint} of {@code a}} */
  public static <T extends Real<T>> Expr<T> rint(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.RINT);
  }

  /** {@return {@code a} without its fraction} */
  public static <T extends Real<T>> Expr<T> truncate(ArrayLike<T> a) {
    return copySign(floor(Expr.of(a).abs()), a);
  }

  /** {@return {@link Math#copySign} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> copySign(ArrayLike<T> a, ArrayLike<T> b) {
    return Expr.of(a).binary(Op.COPY_SIGN, b);
  }

  /** {@return {@link Math#nextAfter} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> nextAfter(ArrayLike<T> a, ArrayLike<T> b) {
    return Expr.of(a).binary(Op.NEXT_AFTER, b);
  }

  /** {@return the logarithm of the sum of both exponentials, which does not overflow} */
  public static <T extends Real<T>> Expr<T> logAddExp(ArrayLike<T> a, ArrayLike<T> b) {
    Expr<T> x = Expr.of(a);
    // Equal infinities would leave NaN as their difference.
    Expr<T> gap = x.equalTo(b).select(x.literal(0), x.minus(b).abs());
    return x.max(b).plus(log1p(exp(gap.negate())));
  }

  /** {@return {@link Math#atan2} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> atan2(ArrayLike<T> a, ArrayLike<T> b) {
    return Expr.of(a).binary(Op.ATAN2, b);
  }

  /** {@return {@link Math#hypot} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> hypot(ArrayLike<T> a, ArrayLike<T> b) {
    return Expr.of(a).binary(Op.HYPOT, b);
  }

  /** {@return {@link Math#pow} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> pow(ArrayLike<T> a, ArrayLike<T> b) {
    return Expr.of(a).binary(Op.POW, b);
  }

  /** {@return {@link Math#pow} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> pow(ArrayLike<T> a, double b) {
    return b == 2 ? Expr.of(a).times(a) : pow(a, Expr.of(a).constant(b));
  }

  /** {@return {@link Math#pow} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> pow(double a, ArrayLike<T> b) {
    return pow(Expr.of(b).constant(a), b);
  }

  /** {@return {@code a - b}} */
  public static <T extends Ordered> Expr<T> subtract(Number a, ArrayLike<T> b) {
    return Expr.of(b).constant(a).minus(b);
  }

  /** {@return {@code a / b}} */
  public static <T extends Ordered> Expr<T> divide(Number a, ArrayLike<T> b) {
    return Expr.of(b).constant(a).dividedBy(b);
  }

  /** {@return {@code a * b + c}, rounded once} */
  public static <T extends Real<T>> Expr<T> fma(ArrayLike<T> a, ArrayLike<T> b, ArrayLike<T> c) {
    return new Expr<>(
        Expr.combine(
            Op.FMA, Expr.nodeOf(a).kind(), Expr.nodeOf(a), Expr.nodeOf(b), Expr.nodeOf(c)));
  }

  /** {@return the error function of {@code a}} */
  public static <T extends Real<T>> Expr<T> erf(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.ERF);
  }

  /** {@return {@code 1 - erf(a)}, accurate where that is tiny} */
  public static <T extends Real<T>> Expr<T> erfc(ArrayLike<T> a) {
    return Expr.of(a).unary(Op.ERFC);
  }

  /** {@return the probability that a standard normal number is at most {@code a}} */
  public static <T extends Real<T>> Expr<T> normalCdf(ArrayLike<T> a) {
    return erfc(Expr.of(a).times(Expr.of(a).literal(-Math.sqrt(0.5))))
        .times(Expr.of(a).literal(0.5));
  }
}
