package dev.culebra.solve;

/** Watches a solve, on the thread that called it. The solve waits meanwhile. */
@FunctionalInterface
public interface ProgressListener {
  /**
   * {@return whether to go on} After false, x holds the result of exactly this iteration.
   *
   * @param iteration how many are done
   * @param residual the method's own figure for ‖b − Ax‖ / ‖b‖
   */
  boolean proceed(int iteration, double residual);
}
