package dev.culebra.cli;

import dev.culebra.sparse.ZeroPivotException;
import org.jspecify.annotations.Nullable;

/**
 * What came of an attempt.
 *
 * @param stop why it ended, in one word
 * @param detail why it ended, for people
 * @param residual the true relative residual of the x that it left
 */
record Outcome(
    Attempt attempt,
    String stop,
    String detail,
    int iterations,
    double residual,
    double[] history,
    @Nullable ZeroPivotException zeroPivot) {
  static final String CONVERGED = "converged";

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
    return zeroPivot == null ? json : json.put("zero_pivot_row", zeroPivot.row());
  }

  @Override
  public String toString() {
    return attempt + ": " + detail;
  }
}
