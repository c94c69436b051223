package dev.culebra.solve;

import static dev.culebra.internal.krylov.Recurrence.RESIDUAL;
import static dev.culebra.internal.krylov.Recurrence.SOLUTION;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.Numeric;
import dev.culebra.blas.Blas;
import dev.culebra.internal.krylov.Engine;
import dev.culebra.internal.krylov.Problem;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One solve, as a series of cycles. Each recomputes the true residual, lets the method solve for a
 * correction, and adds that to x. So one loop restarts GMRES, recovers from a recurrence that has
 * drifted or broken down, and never takes a recurrence's word for convergence.
 */
final class Run<T extends Numeric<?>> {
  /** Cycles in a row that may end no better than the best before them. */
  private static final int PATIENCE = 3;

  /** After a recurrence has drifted, it aims this much lower, so as not to fall short again. */
  private static final double MARGIN = 0.5;

  private final Settings settings;
  private final DeviceStream stream;
  private final Blas blas;
  private final LinearOperator<T> a;
  private final @Nullable Preconditioner<T> preconditioner;
  private final DeviceVector<T> b;
  private final DeviceVector<T> x;
  private final boolean single;
  private final double tolerance;
  private final int restart;
  private double[] history = new double[64];
  private int iterations;
  private double rightHandNorm;
  private double aim;

  /** Why a cycle ended, if that may end the solve. */
  private record Stop(StopReason reason, String detail) {}

  Run(
      Settings settings,
      DeviceStream stream,
      LinearOperator<T> a,
      @Nullable Preconditioner<T> preconditioner,
      DeviceVector<T> b,
      DeviceVector<T> x) {
    this.settings = settings;
    this.stream = stream;
    this.blas = stream.blas();
    this.a = a;
    this.preconditioner = preconditioner;
    this.b = b;
    this.x = x;
    single = b.type().kind() == ElementKind.F32 || b.type().kind() == ElementKind.C64;
    tolerance = Objects.requireNonNullElse(settings.tolerance(), single ? 1e-5 : 1e-8);
    restart = (int) Math.min(Math.min(settings.restart(), settings.maxIterations()), a.rows());
  }

  SolveResult solve() {
    Engine.check(stream, b, x);
    if (preconditioner instanceof Jacobi<T> jacobi) {
      jacobi.requireOrder(a.rows());
    }
    rightHandNorm = blas.nrm2(b);
    if (rightHandNorm == 0) {
      stream.fill(x, 0);
      return result(StopReason.CONVERGED, "converged");
    }
    if (!Double.isFinite(rightHandNorm)) {
      history[0] = Double.NaN;
      return result(StopReason.NOT_FINITE, "the right-hand side's norm is infinite or NaN");
    }
    return cycles(
        Engine.open(
            new Problem<>(
                stream,
                b.type(),
                settings.method().recurrence(preconditioner != null),
                a,
                preconditioner,
                preconditioner instanceof Jacobi<T> jacobi ? jacobi.diagonal : null,
                restart)));
  }

  private SolveResult cycles(Engine<T> engine) {
    aim = tolerance;
    double best = Double.POSITIVE_INFINITY;
    int failures = 0;
    int iterationsBefore = -1;
    Stop stop = null;
    while (true) {
      double norm = recomputeResidual(engine.vector(RESIDUAL));
      double residual = history[iterations];
      if (residual <= tolerance) {
        return result(StopReason.CONVERGED, "converged");
      }
      if (!Double.isFinite(residual)) {
        return result(StopReason.NOT_FINITE, "the residual is infinite or NaN");
      }
      failures = residual < best ? 0 : failures + 1;
      best = Math.min(best, residual);
      boolean stuck = failures >= PATIENCE || iterations == iterationsBefore;
      if (stop != null && (stuck || stop.reason != StopReason.BREAKDOWN)) {
        return result(stop.reason, stop.detail);
      }
      if (iterations == settings.maxIterations()) {
        return result(StopReason.ITERATION_LIMIT, "reached the limit on iterations");
      }
      if (stuck) {
        return result(StopReason.STAGNATED, "the residual has stopped falling");
      }
      iterationsBefore = iterations;
      stop = cycle(engine, norm);
    }
  }

  /** Leaves Ax − b in {@code negated}, and returns its norm. */
  private double recomputeResidual(DeviceBuffer<T> negated) {
    a.apply(stream, x, negated);
    blas.axpy(-1, b, negated);
    double norm = blas.nrm2(negated);
    history[iterations] = norm / rightHandNorm;
    return norm;
  }

  private @Nullable Stop cycle(Engine<T> engine, double norm) {
    // A power of two rounds nothing, and keeps the squares of a huge or tiny residual in range.
    int range = (single ? Float.MAX_EXPONENT : Double.MAX_EXPONENT) - 1;
    double scale = Math.scalb(1.0, Math.clamp(Math.getExponent(norm), -range, range));
    blas.scal(-1 / scale, engine.vector(RESIDUAL));
    double toRelative = scale / rightHandNorm;
    double noise = (single ? Math.ulp(1f) : Math.ulp(1.0)) * (norm / scale);
    int first = iterations;
    Stop stop = iterate(engine, Math.max(aim / toRelative, noise), toRelative);
    if (iterations > first && (stop == null || stop.reason != StopReason.NOT_FINITE)) {
      blas.axpy(scale, correction(engine, iterations - first, norm / scale), x);
    }
    return stop;
  }

  private @Nullable Stop iterate(Engine<T> engine, double target, double toRelative) {
    int allowed = settings.maxIterations() - iterations;
    int end = iterations + (restart == 0 ? allowed : Math.min(allowed, restart));
    int interval = settings.interval();
    engine.start(target);
    while (iterations < end) {
      var progress = engine.advance(Math.min(end - iterations, interval - iterations % interval));
      double[] residuals = progress.residuals();
      for (double residual : residuals) {
        record(residual * toRelative);
      }
      if (progress.cause() != 0) {
        return progress.isNotFinite()
            ? new Stop(StopReason.NOT_FINITE, engine.describe(progress))
            : new Stop(StopReason.BREAKDOWN, "breakdown: " + engine.describe(progress));
      }
      if (iterations % interval == 0
          && !settings.listener().proceed(iterations, history[iterations])) {
        return new Stop(StopReason.CANCELLED, "cancelled");
      }
      if (residuals[residuals.length - 1] <= target) {
        aim = MARGIN * tolerance;
        break;
      }
    }
    return null;
  }

  private DeviceBuffer<T> correction(Engine<T> engine, int steps, double norm) {
    DeviceBuffer<T> correction = engine.vector(SOLUTION);
    if (restart > 0) {
      DeviceBuffer<T> combined = preconditioner == null ? correction : engine.vector(RESIDUAL);
      engine.combineBasis(LeastSquares.solve(engine.hessenbergColumns(steps), norm), combined);
      if (preconditioner != null) {
        preconditioner.apply(stream, combined, correction);
      }
    }
    return correction;
  }

  private void record(double residual) {
    if (++iterations == history.length) {
      history = Arrays.copyOf(history, 2 * iterations);
    }
    history[iterations] = residual;
  }

  private SolveResult result(StopReason reason, String detail) {
    return new SolveResult(reason, detail, Arrays.copyOf(history, iterations + 1));
  }
}
