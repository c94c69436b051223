package dev.culebra;

import dev.culebra.internal.element.Num;

/**
 * A complex number on the host, in every precision. It is immutable.
 *
 * @param re the real part
 * @param im the imaginary part
 */
public record ComplexValue(double re, double im) implements Scalar<Complex<?>> {
  /** {@return the magnitude} */
  public double abs() {
    return Math.hypot(re, im);
  }

  /** {@return the sum} */
  public ComplexValue plus(ComplexValue other) {
    return Num.of(this).plus(Num.of(other)).toValue();
  }

  /** {@return the difference} */
  public ComplexValue minus(ComplexValue other) {
    return Num.of(this).minus(Num.of(other)).toValue();
  }

  /** {@return the product} */
  public ComplexValue times(ComplexValue other) {
    return Num.of(this).times(Num.of(other)).toValue();
  }

  /** {@return the quotient, even where the squares of the parts would overflow} */
  public ComplexValue dividedBy(ComplexValue other) {
    return Num.of(this).over(Num.of(other)).toValue();
  }

  /** {@return the negative} */
  public ComplexValue negate() {
    return Num.of(this).negated().toValue();
  }

  /** {@return the complex conjugate} */
  public ComplexValue conjugate() {
    return Num.of(this).conjugate().toValue();
  }

  /** {@return both parts times a real number} */
  public ComplexValue times(double factor) {
    return new ComplexValue(factor * re, factor * im);
  }

  /** {@return the angle from the positive real axis, from -π to π} */
  public double argument() {
    return Math.atan2(im, re);
  }
}
