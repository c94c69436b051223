package dev.culebra.linalg;

import dev.culebra.ComplexValue;
import dev.culebra.internal.element.Num;

/** A determinant, which may lie far outside the range of a double. It is immutable. */
public final class Determinant {
  static final Determinant ONE = new Determinant(Num.ONE, 0);

  private final Num fraction;
  private final long exponent;

  private Determinant(Num fraction, long exponent) {
    this.fraction = fraction;
    this.exponent = exponent;
  }

  Determinant times(Num factor) {
    int power = exponentOf(factor);
    Num product = fraction.times(scaled(factor, -power));
    int carry = exponentOf(product);
    return new Determinant(scaled(product, -carry), exponent + power + carry);
  }

  Determinant timesPowerOfTwo(long power) {
    return new Determinant(fraction, exponent + power);
  }

  Determinant squared() {
    return new Determinant(fraction, 2 * exponent).times(fraction);
  }

  private static int exponentOf(Num value) {
    return Math.getExponent(Math.max(Math.abs(value.re()), Math.abs(value.im())));
  }

  private static Num scaled(Num value, int power) {
    return new Num(Math.scalb(value.re(), power), Math.scalb(value.im(), power));
  }

  /** {@return the value, which may overflow to an infinity or underflow to 0} */
  public ComplexValue complexValue() {
    return scaled(fraction, Math.clamp(exponent, -4096, 4096)).toValue();
  }

  /** {@return the real part of {@link #complexValue}} */
  public double doubleValue() {
    return complexValue().re();
  }

  /** {@return the natural logarithm of the absolute value; minus infinity for 0} */
  public double logAbs() {
    return Math.log(fraction.abs()) + exponent * Math.log(2);
  }

  /** {@return the value over its absolute value, or 0} */
  public ComplexValue sign() {
    return fraction.overOrZero(Num.real(fraction.abs())).toValue();
  }

  @Override
  public String toString() {
    return sign() + " * exp(" + logAbs() + ")";
  }
}
