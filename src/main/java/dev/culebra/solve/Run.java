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
 * drifted or broken down, and never takes a recurrence's word for convergence. The best x at the
 * start of a cycle is kept, for a solve that goes astray.
 */
final class Run<T extends Numeric<?>> {
  /** Cycles in a row that may end no better than the best before them. */
  private static final int PATIENCE = 3;

  /** After a recurrence has drifted, it aims this much lower, so as not to fall short again. */
  private static final double MARGIN = 0.5;

  /** A residual means nothing once merely rounding x changes it by this much of b. */
  private static final double MOST_NOISE = 0.01;

  /** Any factor that rounds. */
  private static final double NUDGE = 0.7;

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
  private double best = Double.POSITIVE_INFINITY;
  private @Nullable DeviceBuffer<T> checkpoint;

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
    int failures = 0;
    int iterationsBefore = -1;
    Stop stop = null;
    while (true) {
      double norm = recomputeResidual(engine.vector(RESIDUAL));
      double residual = history[iterations];
      if (residual <= tolerance) {
        return isNoise(engine)
            ? giveUp(StopReason.STAGNATED, "x is so large that its residual is rounding noise")
            : result(StopReason.CONVERGED, "converged");
      }
      if (!Double.isFinite(residual)) {
        return result(StopReason.NOT_FINITE, "the residual is infinite or NaN");
      }
      failures = residual < best ? 0 : failures + 1;
      boolean stuck = failures >= PATIENCE || iterations == iterationsBefore;
      if (stop != null && stop.reason == StopReason.BREAKDOWN && stuck) {
        return giveUp(stop.reason, stop.detail);
      }
      if (stop != null && stop.reason == StopReason.STAGNATED) {
        // A cycle from much the same x would diverge in the same way.
        if (residual > best / 2 || iterations == settings.maxIterations()) {
          return giveUp(stop.reason, stop.detail);
        }
      } else if (stop != null && stop.reason != StopReason.BREAKDOWN) {
        return result(stop.reason, stop.detail);
      }
      if (iterations == settings.maxIterations()) {
        String detail = "reached the limit on iterations";
        // The residual of GMRES can rise only by rounding.
        return restart > 0
            ? giveUp(StopReason.ITERATION_LIMIT, detail)
            : result(StopReason.ITERATION_LIMIT, detail);
      }
      if (stuck) {
        return giveUp(StopReason.STAGNATED, "the residual has stopped falling");
      }
      if (residual < best) {
        best = residual;
        checkpoint = checkpoint != null ? checkpoint : stream.allocate(b.type(), b.length());
        stream.copy(x, checkpoint);
      }
      iterationsBefore = iterations;
      stop = cycle(engine, norm);
    }
  }

  /** Scaling x and b alike changes the residual only by the roundings of x and of the product. */
  private boolean isNoise(Engine<T> engine) {
    DeviceBuffer<T> nudged = engine.vector(SOLUTION);
    DeviceBuffer<T> negated = engine.vector(RESIDUAL);
    stream.copy(x, nudged);
    blas.scal(NUDGE, nudged);
    a.apply(stream, nudged, negated);
    blas.axpy(-NUDGE, b, negated);
    double noise = blas.nrm2(negated) / rightHandNorm;
    if (noise > tolerance + MOST_NOISE) {
      history[iterations] = noise;
      return true;
    }
    return false;
  }

  /** Ends with the better of x and the checkpoint. */
  private SolveResult giveUp(StopReason reason, String detail) {
    if (checkpoint != null && best < history[iterations]) {
      stream.copy(checkpoint, x);
      history[iterations] = best;
    }
    return result(reason, detail);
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
    double epsilon = single ? Math.ulp(1f) : Math.ulp(1.0);
    double noise = epsilon * (norm / scale);
    double target = Math.max(aim / toRelative, noise);
    int first = iterations;
    Divergence divergence = new Divergence(settings.method(), epsilon, norm / scale);
    Stop stop = iterate(engine, target, toRelative, divergence);
    int steps = iterations - first;
    if (stop != null && stop.reason == StopReason.STAGNATED) {
      // Going back over the best steps costs nothing until now, as keeping each iterate would.
      recomputeResidual(engine.vector(RESIDUAL));
      blas.scal(-1 / scale, engine.vector(RESIDUAL));
      steps = repeat(engine, target, divergence.bestStep());
    }
    if (steps > 0 && (stop == null || stop.reason != StopReason.NOT_FINITE)) {
      blas.axpy(scale, correction(engine, steps, norm / scale), x);
    }
    return stop;
  }

  /** {@return how many of the steps were taken again} */
  private int repeat(Engine<T> engine, double target, int steps) {
    engine.start(target);
    int done = 0;
    while (done < steps) {
      Engine.Progress progress = engine.advance(steps - done);
      done += progress.residuals().length;
      if (progress.cause() != 0
          || progress.residuals()[progress.residuals().length - 1] <= target) {
        return progress.isNotFinite() ? 0 : done;
      }
    }
    return done;
  }

  private @Nullable Stop iterate(
      Engine<T> engine, double target, double toRelative, Divergence divergence) {
    int allowed = settings.maxIterations() - iterations;
    int end = iterations + (restart == 0 ? allowed : Math.min(allowed, restart));
    int interval = settings.interval();
    engine.start(target);
    while (iterations < end) {
      var progress = engine.advance(Math.min(end - iterations, interval - iterations % interval));
      double[] residuals = progress.residuals();
      for (double residual : residuals) {
        record(residual * toRelative);
        divergence.note(residual);
      }
      // A GPU may have run on, and even converged.
      if (divergence.hasBegun()
          && (residuals.length == 0 || residuals[residuals.length - 1] > target)) {
        return new Stop(StopReason.STAGNATED, "the residual diverges; the system may be singular");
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
      engine.combineBasis(steps, norm, combined);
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
