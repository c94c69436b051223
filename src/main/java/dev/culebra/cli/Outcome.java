package dev.culebra.cli;

import dev.culebra.CulebraException;
import dev.culebra.solve.SolveResult;
import dev.culebra.solve.StopReason;
import dev.culebra.solve.Strategy;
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
    Strategy strategy,
    String stop,
    String detail,
    int iterations,
    double residual,
    @Nullable Double slope,
    double[] history,
    @Nullable String warning,
    @Nullable CulebraException failure) {
  private static final String BOOSTED = "boosted ";

  /** An attempt that never got as far as iterating. */
  static Outcome failed(Strategy strategy, CulebraException cause, double residual) {
    String stop =
        cause instanceof ZeroPivotException
            ? "zero_pivot"
            : cause.getCause() instanceof ArithmeticException ? "not_finite" : "unavailable";
    return new Outcome(
        strategy,
        stop,
        String.valueOf(cause.getMessage()),
        0,
        residual,
        null,
        new double[0],
        null,
        cause);
  }

  /** {@code isMet} says whether the figures, which may be the host's, meet the tolerance. */
  static Outcome of(
      Strategy strategy,
      SolveResult result,
      double residual,
      @Nullable Double slope,
      boolean isMet) {
    if (result.failure().isPresent()) {
      return failed(strategy, result.failure().get(), residual);
    }
    // The device and the host round differently, so near the tolerance only the device may be
    // content.
    boolean overruled = result.converged() && !isMet;
    String stop = SolveOptions.word(overruled ? StopReason.STAGNATED : result.reason());
    String detail =
        "%s; %d iterations, residual %s"
            .formatted(
                overruled ? stop : result.detail(),
                result.iterations(),
                Reporting.scientific(residual));
    return new Outcome(
        strategy,
        stop,
        detail,
        result.iterations(),
        residual,
        slope,
        result.history(),
        result.warning().orElse(null),
        null);
  }

  boolean converged() {
    return stop.equals("converged");
  }

  Json toJson() {
    var json =
        new Json()
            .put("method", strategy.method())
            .put("precond", strategy.preconditioner().replace(BOOSTED, ""))
            .put("boosted", strategy.preconditioner().startsWith(BOOSTED))
            .put("converged", converged())
            .put("stop", stop)
            .put("iterations", iterations)
            .put("residual", residual);
    if (strategy.restart() > 0) {
      json.put("restart", strategy.restart());
    }
    if (slope != null) {
      json.put("normal_residual", slope);
    }
    if (warning != null) {
      json.put("warning", warning);
    }
    return failure instanceof ZeroPivotException pivot
        ? json.put("zero_pivot_row", pivot.row())
        : json;
  }

  @Override
  public String toString() {
    return strategy + ": " + detail;
  }
}
