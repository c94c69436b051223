package dev.culebra.internal.element;

import dev.culebra.ComplexValue;

/** A value of any precision, for arithmetic on the host. Real operands stay real, even infinite. */
@Cpp("METHOD scalar_t get() const { return make_scalar((real_t)re, (real_t)im); }\n")
public record Num(double re, double im) {
  public static final Num ZERO = new Num(0, 0);
  public static final Num ONE = new Num(1, 0);

  public static Num of(ComplexValue value) {
    return new Num(value.re(), value.im());
  }

  public static Num real(double value) {
    return new Num(value, 0);
  }

  public ComplexValue toValue() {
    return new ComplexValue(re, im);
  }

  public Num negated() {
    return new Num(-re, -im);
  }

  public Num conjugate() {
    return new Num(re, -im);
  }

  /** {@return |re| + |im|, by which BLAS compares} */
  public double size() {
    return Math.abs(re) + Math.abs(im);
  }

  /** {@return the quotient, or 0 for a divisor of 0} */
  public Num overOrZero(Num other) {
    return other.isZero() ? ZERO : over(other);
  }

  public boolean isZero() {
    return re == 0 && im == 0;
  }

  public boolean isFinite() {
    return Double.isFinite(re) && Double.isFinite(im);
  }

  public double abs() {
    return im == 0 ? Math.abs(re) : Math.hypot(re, im);
  }

  public Num conjugatedIf(boolean condition) {
    return new Num(re, condition ? -im : im);
  }

  public Num plus(Num other) {
    return new Num(re + other.re, im + other.im);
  }

  public Num minus(Num other) {
    return new Num(re - other.re, im - other.im);
  }

  /** A real factor scales each part, so that an infinite part does not make the other one NaN. */
  public Num times(Num other) {
    double realIm = other.im == 0 && !Double.isFinite(re) ? 0 : re * other.im;
    return new Num(
        im == 0 ? re * other.re : re * other.re - im * other.im,
        im == 0 ? realIm : re * other.im + im * other.re);
  }

  public Num over(Num other) {
    double quotientRe = re / other.re;
    double quotientIm = im == 0 ? 0 : im / other.re;
    if (other.im != 0) {
      // Scaled first, so that the squares neither overflow nor vanish.
      double scale = Math.max(Math.abs(other.re), Math.abs(other.im));
      double c = other.re / scale;
      double d = other.im / scale;
      quotientRe = (re / scale * c + im / scale * d) / (c * c + d * d);
      quotientIm = (im / scale * c - re / scale * d) / (c * c + d * d);
    }
    return new Num(quotientRe, quotientIm);
  }
}
