package dev.culebra.solve;

import java.util.Locale;
import java.util.Optional;

/** How a solve went. It is immutable, holds nothing on a device, and any thread may use it. */
public final class SolveResult {
  private final StopReason reason;
  private final String detail;
  private final double[] history;
  private final double measure;
  private final boolean hidden;

  SolveResult(StopReason reason, String detail, double[] history, double measure, boolean hidden) {
    this.reason = reason;
    this.detail = detail;
    this.history = history;
    this.measure = measure;
    this.hidden = hidden;
  }

  /** {@return whether {@link #measure()} meets the tolerance, or the absolute one is met} */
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
   * {@return the figure that the tolerance bounds} By default it is {@link #residual()}; see {@link
   * Criterion} and {@link Solver#lsqr}. It is larger where that would hide some equations.
   */
  public double measure() {
    return measure;
  }

  /**
   * {@return why a solve has not converged although its residual is small} Its rows or unknowns
   * then differ so much in scale that the residual hides some equations.
   */
  public Optional<String> warning() {
    return hidden
        ? Optional.of(
            "the rows or unknowns differ so much in scale that the residual hides equations that are not met")
        : Optional.empty();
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
            Locale.ROOT, "%s: %d iterations, residual %.3g", detail, iterations(), residual())
        + warning().map(text -> "; " + text).orElse("");
  }
}
