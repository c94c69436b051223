package dev.culebra.solve;

import java.util.function.BooleanSupplier;

/** Tells an attempt of {@link Auto} when to give way, from its residuals alone. */
final class Patience {
  /** It judges after so many iterations, whatever a GPU's batches, so that a solve repeats. */
  static final int INTERVAL = 25;

  /** No progress is expected for this share of the budget. */
  private static final double GRACE = 1 / 8.0;

  /** Whether the attempt starts from a direct solution, which iterating on noise would spoil. */
  final boolean isDirect;

  private final int budget;
  private final BooleanSupplier yieldsIfSlow;
  private final BooleanSupplier yieldsIfStalled;
  private int seen;
  private double peak;
  private double least;
  private double lastHalved;
  private long halvedAt;

  /** {@code budget} is the iterations in which the attempt should converge. */
  Patience(
      int budget, boolean isDirect, BooleanSupplier yieldsIfSlow, BooleanSupplier yieldsIfStalled) {
    this.budget = budget;
    this.isDirect = isDirect;
    this.yieldsIfSlow = yieldsIfSlow;
    this.yieldsIfStalled = yieldsIfStalled;
  }

  /** {@return whether to give way} {@code history} has the relative residuals so far. */
  boolean isSpent(double[] history, int iterations, double goal) {
    for (; seen <= iterations; seen++) {
      // CG's residual often rises at first, while its error falls. So the pace is from that peak.
      if (history[seen] > peak && seen <= GRACE * budget) {
        peak = history[seen];
        least = peak;
        lastHalved = peak;
      }
      least = Math.min(least, history[seen]);
    }
    if (least < lastHalved / 2) {
      lastHalved = least;
      halvedAt = iterations;
    }
    double share = (double) iterations / budget - GRACE;
    boolean isSlow = share > 0 && least > peak * Math.pow(Math.min(0.5, goal / history[0]), share);
    return (isSlow && yieldsIfSlow.getAsBoolean())
        || (iterations >= 2 * halvedAt + budget && yieldsIfStalled.getAsBoolean());
  }
}
