package dev.culebra;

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
}
