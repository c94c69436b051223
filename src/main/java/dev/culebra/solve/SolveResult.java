package dev.culebra.solve;

import java.util.Locale;

/** How a solve went. It is immutable, holds nothing on a device, and any thread may use it. */
public final class SolveResult {
  private final StopReason reason;
  private final String detail;
  private final double[] history;

  SolveResult(StopReason reason, String detail, double[] history) {
    this.reason = reason;
    this.detail = detail;
    this.history = history;
  }

  /** {@return whether {@link #residual()} meets the tolerance} */
  public boolean converged() {
    return reason == StopReason.CONVERGED;
  }

  /** {@return why the solve ended} */
  public StopReason reason() {
    return reason;
  }

  /** {@return the reason in words, with the cause of a breakdown} */
  public String detail() {
    return detail;
  }

  /** {@return the number of iterations} For GMRES they are inner steps. */
  public int iterations() {
    return history.length - 1;
  }

  /** {@return ‖b − Ax‖ / ‖b‖, recomputed from the x that was left} It is 0 if b is 0. */
  public double residual() {
    return history[iterations()];
  }

  /**
   * {@return a new array of the relative residual at the start and after each iteration} The first,
   * the last and those at restarts are recomputed from x; the others are the method's own figures.
   */
  public double[] history() {
    return history.clone();
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT, "%s: %d iterations, residual %.3g", detail, iterations(), residual());
  }
}
