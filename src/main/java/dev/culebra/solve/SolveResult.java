package dev.culebra.solve;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a solve went. It is immutable, holds nothing on a device, and any thread may use it. */
public final class SolveResult {
  private final StopReason reason;
  private final String detail;
  private final double[] history;
  private final double measure;
  private final @Nullable String warning;

  SolveResult(
      StopReason reason,
      String detail,
      double[] history,
      double measure,
      @Nullable String warning) {
    this.reason = reason;
    this.detail = detail;
    this.history = history;
    this.measure = measure;
    this.warning = warning;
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
   * Criterion} and {@link Solver#lsqr}.
   */
  public double measure() {
    return measure;
  }

  /**
   * {@return why a solve that converged may still be far off} It is given where the rows of a
   * sparse matrix differ so much in scale that the default criterion ignores some; {@link
   * Criterion#SCALED} does not.
   */
  public Optional<String> warning() {
    return Optional.ofNullable(warning);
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
        + (warning == null ? "" : "; but " + warning);
  }
}
