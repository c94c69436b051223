package dev.culebra.internal.sparse;

import dev.culebra.ComplexValue;

/** A value of any precision, for arithmetic on the host. Real operands stay real, even infinite. */
public record Num(double re, double im) {
  public static final Num ZERO = new Num(0, 0);
  public static final Num ONE = new Num(1, 0);

  public static Num of(ComplexValue value) {
    return new Num(value.re(), value.im());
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

  public Num conjugatedIf(boolean condition) {
    return new Num(re, condition ? -im : im);
  }

  public Num plus(Num other) {
    return new Num(re + other.re, im + other.im);
  }

  public Num minus(Num other) {
    return new Num(re - other.re, im - other.im);
  }

  public Num times(Num other) {
    boolean real = im == 0 && other.im == 0;
    return new Num(re * other.re - im * other.im, real ? 0 : re * other.im + im * other.re);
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
