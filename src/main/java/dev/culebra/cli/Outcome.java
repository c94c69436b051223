package dev.culebra.cli;

import dev.culebra.CulebraException;
import dev.culebra.sparse.ZeroPivotException;
import org.jspecify.annotations.Nullable;

/**
 * What came of an attempt.
 *
 * @param stop why it ended, in one word
 * @param detail why it ended, for people
 * @param residual the true relative residual of the x that it left
 * @param slope for LSQR, how far that x is from the least squares
 */
record Outcome(
    Attempt attempt,
    String stop,
    String detail,
    int iterations,
    double residual,
    @Nullable Double slope,
    double[] history,
    @Nullable String warning,
    @Nullable ZeroPivotException zeroPivot) {
  static final String CONVERGED = "converged";

  /** An attempt that never got as far as iterating. */
  static Outcome failed(Attempt attempt, String stop, CulebraException cause, double residual) {
    ZeroPivotException pivot = cause instanceof ZeroPivotException zero ? zero : null;
    return new Outcome(
        attempt,
        stop,
        String.valueOf(cause.getMessage()),
        0,
        residual,
        null,
        new double[0],
        null,
        pivot);
  }

  boolean converged() {
    return stop.equals(CONVERGED);
  }

  Json toJson() {
    var json =
        new Json()
            .put("method", attempt.method().toString())
            .put("precond", attempt.precond().toString())
            .put("boosted", attempt.boosted())
            .put("converged", converged())
            .put("stop", stop)
            .put("iterations", iterations)
            .put("residual", residual);
    if (attempt.method() == Attempt.Method.GMRES) {
      json.put("restart", attempt.restart());
    }
    if (slope != null) {
      json.put("normal_residual", slope);
    }
    if (warning != null) {
      json.put("warning", warning);
    }
    return zeroPivot == null ? json : json.put("zero_pivot_row", zeroPivot.row());
  }

  @Override
  public String toString() {
    return attempt + ": " + detail;
  }
}
