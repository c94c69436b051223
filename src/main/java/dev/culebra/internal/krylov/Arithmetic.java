package dev.culebra.internal.krylov;

import dev.culebra.ComplexValue;

/** Complex arithmetic on the host, for the few scalars of an iteration. */
public final class Arithmetic {
  private Arithmetic() {}

  public static ComplexValue real(double value) {
    return new ComplexValue(value, 0);
  }

  public static ComplexValue conjugate(ComplexValue a) {
    return new ComplexValue(a.re(), -a.im());
  }

  public static ComplexValue negated(ComplexValue a) {
    return new ComplexValue(-a.re(), -a.im());
  }

  public static ComplexValue plus(ComplexValue a, ComplexValue b) {
    return new ComplexValue(a.re() + b.re(), a.im() + b.im());
  }

  public static ComplexValue minus(ComplexValue a, ComplexValue b) {
    return plus(a, negated(b));
  }

  public static ComplexValue times(ComplexValue a, ComplexValue b) {
    return new ComplexValue(a.re() * b.re() - a.im() * b.im(), a.re() * b.im() + a.im() * b.re());
  }

  /** {@return the quotient, or 0 for a divisor of 0} */
  public static ComplexValue over(ComplexValue a, ComplexValue b) {
    double size = b.abs();
    if (size == 0) {
      return real(0);
    }
    ComplexValue turned = times(a, new ComplexValue(b.re() / size, -b.im() / size));
    return new ComplexValue(turned.re() / size, turned.im() / size);
  }

  static boolean isFinite(ComplexValue a) {
    return Double.isFinite(a.re()) && Double.isFinite(a.im());
  }
}
