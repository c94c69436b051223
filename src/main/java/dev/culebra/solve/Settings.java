package dev.culebra.solve;

import dev.culebra.internal.krylov.Method;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Solver} was told.
 *
 * @param restart 0 for a method that keeps no basis
 * @param tolerance null for the precision's default
 */
record Settings(
    Method method,
    int restart,
    @Nullable Double tolerance,
    int maxIterations,
    int interval,
    ProgressListener listener) {
  Settings withTolerance(double tolerance) {
    return new Settings(method, restart, tolerance, maxIterations, interval, listener);
  }

  Settings withMaxIterations(int maxIterations) {
    return new Settings(method, restart, tolerance, maxIterations, interval, listener);
  }

  Settings withListener(int interval, ProgressListener listener) {
    return new Settings(method, restart, tolerance, maxIterations, interval, listener);
  }
}
