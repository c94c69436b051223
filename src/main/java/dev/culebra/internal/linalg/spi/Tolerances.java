package dev.culebra.internal.linalg.spi;

import dev.culebra.internal.element.Precision;

/** When a matrix is scaled, and when it is singular: the same for one alone and one of a stack. */
public final class Tolerances {
  /** Sizes whose binary exponents differ by no more than this are left as they are. */
  public static final int EVEN = 4;

  /** Sinkhorn's sweeps end once no column's sum is off by more than this factor. */
  public static final double SETTLED = 1.11;

  public static final int MOST_SWEEPS = 48;

  /** The largest factor that a column carries over from one sweep to the next. */
  public static final double MOST_MOMENTUM = 16;

  /** Rounding leaves a singular matrix a least singular value of up to about one epsilon. */
  public static final double ROUNDINGS = 4;

  /** The largest error that rounding each element may cause in a solution that is still given. */
  public static final double MOST_ERROR = 1.0 / 16;

  private Tolerances() {}

  /** {@return the binary exponent within which sizes have squares far from any overflow} */
  public static int safeExponent(Precision precision) {
    return (precision.isSingle() ? Float.MAX_EXPONENT : Double.MAX_EXPONENT) / 4;
  }

  /** {@return the binary exponent of a positive, finite number, even a subnormal one; else 0} */
  public static int exponent(double size) {
    if (!(size > 0 && size <= Double.MAX_VALUE)) {
      return 0;
    }
    return size < Double.MIN_NORMAL ? Math.getExponent(size * 0x1p64) - 64 : Math.getExponent(size);
  }
}
