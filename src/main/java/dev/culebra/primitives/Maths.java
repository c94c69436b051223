package dev.culebra.primitives;

import dev.culebra.Real;
import dev.culebra.internal.formula.graph.Op;

/**
 * The functions of {@link Math} on expressions of floats. {@code sqrt}, {@code fma}, {@code floor},
 * {@code ceil} and {@code rint} are exact on every device. The others may differ between devices by
 * a few units in the last place.
 */
public final class Maths {
  private Maths() {}

  /** {@return {@link Math#sqrt} of {@code a}} */
  public static <T extends Real<T>> Expr<T> sqrt(Expr<T> a) {
    return a.unary(Op.SQRT);
  }

  /** {@return {@link Math#cbrt} of {@code a}} */
  public static <T extends Real<T>> Expr<T> cbrt(Expr<T> a) {
    return a.unary(Op.CBRT);
  }

  /** {@return {@link Math#exp} of {@code a}} */
  public static <T extends Real<T>> Expr<T> exp(Expr<T> a) {
    return a.unary(Op.EXP);
  }

  /** {@return {@link Math#expm1} of {@code a}} */
  public static <T extends Real<T>> Expr<T> expm1(Expr<T> a) {
    return a.unary(Op.EXPM1);
  }

  /** {@return {@link Math#log} of {@code a}} */
  public static <T extends Real<T>> Expr<T> log(Expr<T> a) {
    return a.unary(Op.LOG);
  }

  /** {@return {@link Math#log10} of {@code a}} */
  public static <T extends Real<T>> Expr<T> log10(Expr<T> a) {
    return a.unary(Op.LOG10);
  }

  /** {@return {@link Math#log1p} of {@code a}} */
  public static <T extends Real<T>> Expr<T> log1p(Expr<T> a) {
    return a.unary(Op.LOG1P);
  }

  /** {@return {@link Math#sin} of {@code a}} */
  public static <T extends Real<T>> Expr<T> sin(Expr<T> a) {
    return a.unary(Op.SIN);
  }

  /** {@return {@link Math#cos} of {@code a}} */
  public static <T extends Real<T>> Expr<T> cos(Expr<T> a) {
    return a.unary(Op.COS);
  }

  /** {@return {@link Math#tan} of {@code a}} */
  public static <T extends Real<T>> Expr<T> tan(Expr<T> a) {
    return a.unary(Op.TAN);
  }

  /** {@return {@link Math#asin} of {@code a}} */
  public static <T extends Real<T>> Expr<T> asin(Expr<T> a) {
    return a.unary(Op.ASIN);
  }

  /** {@return {@link Math#acos} of {@code a}} */
  public static <T extends Real<T>> Expr<T> acos(Expr<T> a) {
    return a.unary(Op.ACOS);
  }

  /** {@return {@link Math#atan} of {@code a}} */
  public static <T extends Real<T>> Expr<T> atan(Expr<T> a) {
    return a.unary(Op.ATAN);
  }

  /** {@return {@link Math#sinh} of {@code a}} */
  public static <T extends Real<T>> Expr<T> sinh(Expr<T> a) {
    return a.unary(Op.SINH);
  }

  /** {@return {@link Math#cosh} of {@code a}} */
  public static <T extends Real<T>> Expr<T> cosh(Expr<T> a) {
    return a.unary(Op.COSH);
  }

  /** {@return {@link Math#tanh} of {@code a}} */
  public static <T extends Real<T>> Expr<T> tanh(Expr<T> a) {
    return a.unary(Op.TANH);
  }

  /** {@return {@link Math#floor} of {@code a}} */
  public static <T extends Real<T>> Expr<T> floor(Expr<T> a) {
    return a.unary(Op.FLOOR);
  }

  /** {@return {@link Math#ceil} of {@code a}} */
  public static <T extends Real<T>> Expr<T> ceil(Expr<T> a) {
    return a.unary(Op.CEIL);
  }

  /** {@return {@link Math#rint} of {@code a}} */
  public static <T extends Real<T>> Expr<T> rint(Expr<T> a) {
    return a.unary(Op.RINT);
  }

  /** {@return {@link Math#atan2} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> atan2(Expr<T> a, Expr<T> b) {
    return a.binary(Op.ATAN2, b);
  }

  /** {@return {@link Math#hypot} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> hypot(Expr<T> a, Expr<T> b) {
    return a.binary(Op.HYPOT, b);
  }

  /** {@return {@link Math#pow} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> pow(Expr<T> a, Expr<T> b) {
    return a.binary(Op.POW, b);
  }

  /** {@return {@link Math#pow} of {@code a} and {@code b}} */
  public static <T extends Real<T>> Expr<T> pow(Expr<T> a, double b) {
    return pow(a, a.constant(b));
  }

  /** {@return {@code a * b + c}, rounded once} */
  public static <T extends Real<T>> Expr<T> fma(Expr<T> a, Expr<T> b, Expr<T> c) {
    return new Expr<>(Expr.combine(Op.FMA, a.node.kind(), a.node, b.node, c.node));
  }

  /** {@return the error function of {@code a}} */
  public static <T extends Real<T>> Expr<T> erf(Expr<T> a) {
    return a.unary(Op.ERF);
  }

  /** {@return {@code 1 - erf(a)}, accurate where that is tiny} */
  public static <T extends Real<T>> Expr<T> erfc(Expr<T> a) {
    return a.unary(Op.ERFC);
  }

  /** {@return the probability that a standard normal number is at most {@code a}} */
  public static <T extends Real<T>> Expr<T> normalCdf(Expr<T> a) {
    return erfc(a.times(a.literal(-Math.sqrt(0.5)))).times(a.literal(0.5));
  }
}
