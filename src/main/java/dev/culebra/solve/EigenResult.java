package dev.culebra.solve;

import java.util.Arrays;

/**
 * What {@link Lobpcg} found. It is immutable, holds nothing on a device, and any thread may use it.
 */
public final class EigenResult {
  private final StopReason reason;
  private final int iterations;
  private final double[] values;
  private final double[] residuals;

  EigenResult(StopReason reason, int iterations, double[] values, double[] residuals) {
    this.reason = reason;
    this.iterations = iterations;
    this.values = values;
    this.residuals = residuals;
  }

  /** {@return whether every pair meets the tolerance} */
  public boolean converged() {
    return reason == StopReason.CONVERGED;
  }

  /**
   * {@return why it ended: {@code CONVERGED}, {@code ITERATION_LIMIT}, {@code STAGNATED} or {@code
   * NOT_FINITE}}
   */
  public StopReason reason() {
    return reason;
  }

  /** {@return the number of iterations} */
  public int iterations() {
    return iterations;
  }

  /** {@return a new array of the eigenvalues, the most extreme first} */
  public double[] values() {
    return values.clone();
  }

  /** {@return a new array of ‖Ax − λMx‖₂ / ‖Mx‖₂ for each pair} */
  public double[] residuals() {
    return residuals.clone();
  }

  @Override
  public String toString() {
    return reason + " after " + iterations + " iterations: " + Arrays.toString(values);
  }
}
