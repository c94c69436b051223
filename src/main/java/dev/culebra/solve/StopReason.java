package dev.culebra.solve;

/** Why a solve ended. Any thread may use it. */
public enum StopReason {
  /** The true residual, recomputed from x, meets the tolerance, and hides no equation. */
  CONVERGED,

  /** The iterations ran out, or {@link Solver#auto} found an attempt too slow. */
  ITERATION_LIMIT,

  /**
   * Restarts no longer lower the true residual: the method stalls or diverges, or rounding is the
   * limit.
   */
  STAGNATED,

  /** The method would have to divide by zero, and restarting it does not help. */
  BREAKDOWN,

  /** An infinity or a NaN was in the input, or arose. */
  NOT_FINITE,

  /** The {@link ProgressListener} asked for it. */
  CANCELLED
}
