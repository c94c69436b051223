package dev.culebra.solve;

import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.internal.krylov.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Solver} was told.
 *
 * @param restart 0 for a method that keeps no basis
 */
record Settings(
    Method method,
    int restart,
    Goal goal,
    int maxIterations,
    int interval,
    ProgressListener listener) {

  /** When to stop. A null {@code tolerance} is the precision's default. */
  record Goal(Criterion criterion, @Nullable Double tolerance, double absolute) {}

  Settings withGoal(Criterion criterion, @Nullable Double tolerance, double absolute) {
    return new Settings(
        method,
        restart,
        new Goal(criterion, tolerance, absolute),
        maxIterations,
        interval,
        listener);
  }

  Settings withMaxIterations(int maxIterations) {
    return new Settings(method, restart, goal, maxIterations, interval, listener);
  }

  Settings withMethod(Method method, int restart) {
    return new Settings(method, restart, goal, maxIterations, interval, listener);
  }

  Settings withListener(int interval, ProgressListener listener) {
    return new Settings(method, restart, goal, maxIterations, interval, listener);
  }

  boolean isLeastSquares() {
    return method == Method.LSQR;
  }

  static boolean isSingle(ElementType<?> type) {
    return type.kind() == ElementKind.F32 || type.kind() == ElementKind.C64;
  }

  static double epsilon(ElementType<?> type) {
    return isSingle(type) ? Math.ulp(1f) : Math.ulp(1.0);
  }

  static double toleranceFor(ElementType<?> type, @Nullable Double chosen) {
    return Objects.requireNonNullElse(chosen, isSingle(type) ? 1e-5 : 1e-8);
  }
}
