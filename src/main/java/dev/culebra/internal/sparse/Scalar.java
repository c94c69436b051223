package dev.culebra.internal.sparse;

import dev.culebra.ComplexValue;

/** A value of any precision, for arithmetic on the host. Real operands stay real, even infinite. */
public record Scalar(double re, double im) {
  public static final Scalar ZERO = new Scalar(0, 0);
  public static final Scalar ONE = new Scalar(1, 0);

  public static Scalar of(ComplexValue value) {
    return new Scalar(value.re(), value.im());
  }

  public boolean isZero() {
    return re == 0 && im == 0;
  }

  boolean isFinite() {
    return Double.isFinite(re) && Double.isFinite(im);
  }

  public double abs() {
    return im == 0 ? Math.abs(re) : Math.hypot(re, im);
  }

  public Scalar conjugatedIf(boolean condition) {
    return new Scalar(re, condition ? -im : im);
  }

  public Scalar plus(Scalar other) {
    return new Scalar(re + other.re, im + other.im);
  }

  public Scalar minus(Scalar other) {
    return new Scalar(re - other.re, im - other.im);
  }

  public Scalar times(Scalar other) {
    boolean real = im == 0 && other.im == 0;
    return new Scalar(re * other.re - im * other.im, real ? 0 : re * other.im + im * other.re);
  }

  public Scalar over(Scalar other) {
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
    return new Scalar(quotientRe, quotientIm);
  }
}
