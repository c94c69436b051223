package dev.culebra.sparse;

import dev.culebra.ComplexValue;

/**
 * Tells ILU(0) to replace small pivots. It cannot supply a diagonal entry that the matrix does not
 * store: {@linkplain Sparse#add add} a {@linkplain Sparse#fromDiagonal diagonal} of zeros first. It
 * is immutable.
 *
 * @param tolerance a pivot of at most this magnitude is replaced
 * @param value what replaces it
 */
public record Boost(double tolerance, ComplexValue value) {
  /**
   * Checks that the tolerance is not negative, and that the value is finite and not zero.
   *
   * @throws IllegalArgumentException if the tolerance is negative, or the value is 0 or not finite
   */
  public Boost {
    if (!(tolerance >= 0)) {
      throw new IllegalArgumentException("tolerance must be 0 or more, not " + tolerance);
    }
    if (value.abs() == 0 || !Double.isFinite(value.abs())) {
      throw new IllegalArgumentException("value must be finite and not 0, but is " + value);
    }
  }

  /**
   * Replaces pivots by a real value.
   *
   * @throws IllegalArgumentException if the tolerance is negative, or the value is 0 or not finite
   */
  public Boost(double tolerance, double value) {
    this(tolerance, new ComplexValue(value, 0));
  }
}
