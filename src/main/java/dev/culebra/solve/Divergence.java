package dev.culebra.solve;

import dev.culebra.internal.krylov.Method;

/** Watches one cycle's residuals for a rise that its method cannot come back from. */
final class Divergence {
  /** A near breakdown gives one spike, from which a method often recovers. */
  private static final int LASTING = 8;

  private final double tolerated;

  private double least;
  private int bestStep;
  private int steps;
  private int stepsTooHigh;

  /** {@code start} is the residual before the first step. */
  Divergence(Method method, double epsilon, double start) {
    // That of CG rises by at most the root of the condition number. Rounding gives a singular
    // matrix one of about 1 / epsilon, so the bound lies well below that peak. Any other method has
    // lost all that it gained once its rounding errors are as large as its best residual.
    tolerated = method == Method.CG ? Math.max(1e6, 0.1 / Math.sqrt(epsilon)) : 1 / epsilon;
    least = start;
  }

  void note(double residual) {
    steps++;
    if (hasBegun()) {
      return;
    }
    stepsTooHigh = residual > tolerated * least ? stepsTooHigh + 1 : 0;

    if (residual < least) {
      least = residual;
      bestStep = steps;
    }
  }

  boolean hasBegun() {
    return stepsTooHigh >= LASTING;
  }

  /** {@return how many steps led to the least residual} */
  int bestStep() {
    return bestStep;
  }
}
