package dev.culebra.solve;

import static dev.culebra.internal.krylov.Recurrence.RESIDUAL;
import static dev.culebra.internal.krylov.Recurrence.SOLUTION;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.blas.Blas;
import dev.culebra.internal.krylov.Engine;
import dev.culebra.solve.Gauge.Reading;
import dev.culebra.solve.SolveResult.Ending;
import dev.culebra.sparse.Preconditioner;
import java.util.Arrays;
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

  /**
   * It aims this much lower again, each time that meeting its aim does little for the criterion.
   */
  private static final double DEEPER = 1e-3;

  /** The end of an attempt after which no other could do better. */
  static final Ending AT_FLOOR =
      new Ending(StopReason.STAGNATED, "the residual is as low as this precision allows");

  private static final Ending TOO_SLOW = new Ending(StopReason.ITERATION_LIMIT, "too slow");

  private final Workspace<T> shared;
  private final @Nullable Patience patience;
  private final Settings settings;
  private final DeviceStream stream;
  private final Blas blas;
  private final DeviceVector<T> b;
  private final DeviceVector<T> x;
  private final int restart;

  private double[] history = new double[64];
  private int iterations;
  private double rightHandNorm;
  private double aim = 1;
  private boolean metAim;
  private double measure;
  private boolean hidden;
  private @Nullable Reading best;

  Run(Workspace<T> shared, @Nullable Patience patience, DeviceVector<T> b, DeviceVector<T> x) {
    this.shared = shared;
    this.patience = patience;
    this.settings = shared.settings;
    this.stream = shared.stream;
    this.blas = stream.blas();
    this.b = b;
    this.x = x;
    restart = shared.restart;
  }

  SolveResult solve() {
    if (shared.preconditioner instanceof Jacobi<T> jacobi) {
      jacobi.requireOrder(x.length());
    }
    rightHandNorm = blas.nrm2(b);
    if (rightHandNorm == 0) {
      stream.fill(x, 0);
      return result(StopReason.CONVERGED, "converged");
    }
    if (!Double.isFinite(rightHandNorm)) {
      note(Double.NaN, Double.NaN);
      return result(StopReason.NOT_FINITE, "the right-hand side's norm is infinite or NaN");
    }
    Engine<T> engine = shared.engine(b.type());
    engine.clear();
    return cycles(engine, new Gauge<>(shared, b, x, rightHandNorm));
  }

  private SolveResult cycles(Engine<T> engine, Gauge<T> gauge) {
    int failures = 0;
    int iterationsBefore = -1;
    Ending stop = null;
    while (true) {
      boolean misled = gauge.wasMisled();
      Reading reading = gauge.read();
      note(reading);
      if (gauge.wasMisled() != misled) {
        // Earlier figures were of the plain test, and cannot be compared with those to come.
        best = null;
        metAim = false;
      }
      if (gauge.isMet(reading)) {
        return accept(gauge.noiseBehind(reading));
      }
      if (!Double.isFinite(reading.weighted())) {
        return result(StopReason.NOT_FINITE, "the residual is infinite or NaN");
      }
      double gain = best == null ? 0 : gain(best, reading, gauge.wasMisled());
      failures = gain < 1 ? 0 : failures + 1;
      boolean stuck = failures >= PATIENCE || iterations == iterationsBefore;
      boolean cancelled = stop != null && stop.reason() == StopReason.CANCELLED;
      boolean level = gain > 0.5 && gain < 2;
      if (patience != null && !cancelled && (level || patience.isDirect) && gauge.isAtFloor()) {
        return giveUp(AT_FLOOR.reason(), AT_FLOOR.detail());
      }
      if (stop != null
          && (stop.equals(TOO_SLOW) || (stop.reason() == StopReason.BREAKDOWN && stuck))) {
        return giveUp(stop.reason(), stop.detail());
      }
      if (stop != null && stop.reason() == StopReason.STAGNATED) {
        // A cycle from much the same x would diverge in the same way.
        if (gain > 0.5 || iterations == settings.maxIterations()) {
          return giveUp(stop.reason(), stop.detail());
        }
      } else if (stop != null && stop.reason() != StopReason.BREAKDOWN) {
        return result(stop.reason(), stop.detail());
      }
      if (iterations == settings.maxIterations()) {
        String detail = "reached the limit on iterations";
        // The residual of GMRES can rise only by rounding.
        return restart > 0
            ? giveUp(StopReason.ITERATION_LIMIT, detail)
            : result(StopReason.ITERATION_LIMIT, detail);
      }
      if (stuck || reading.norm() == 0) {
        return giveUp(StopReason.STAGNATED, "the residual has stopped falling");
      }
      if (gain < 1) {
        best = reading;
        stream.copy(x, shared.checkpoint(b.type()));
      }
      if (metAim) {
        boolean weighted = settings.goal().criterion() != Criterion.RESIDUAL || gauge.wasMisled();
        aim = Math.min(MARGIN, weighted && gain > 0.5 ? aim * DEEPER : aim);
      }
      iterationsBefore = iterations;
      stop = cycle(engine, gauge, reading);
    }
  }

  /** A balanced figure stays near 1 until the last hidden row is solved, while the norm falls. */
  private static double gain(Reading before, Reading now, boolean balanced) {
    double gain = now.weighted() / before.weighted();
    return balanced ? Math.min(gain, 2 * now.norm() / before.norm()) : gain;
  }

  private void note(Reading reading) {
    note(reading.residual(), reading.measure());
    hidden = reading.hidden();
  }

  private void note(double residual, double measured) {
    history[iterations] = residual;
    measure = measured;
  }

  private SolveResult accept(double noise) {
    if (noise == 0) {
      return result(StopReason.CONVERGED, "converged");
    }
    note(noise, noise);
    return giveUp(StopReason.STAGNATED, "x is so large that its residual is rounding noise");
  }

  /** Ends with the better of x and the checkpoint. */
  private SolveResult giveUp(StopReason reason, String detail) {
    if (best != null && best.measure() < measure) {
      stream.copy(shared.checkpoint(b.type()), x);
      note(best);
    }
    return result(reason, detail);
  }

  /**
   * A method watches the plain residual, and lowers it by as much as the weighted one must fall.
   */
  private @Nullable Ending cycle(Engine<T> engine, Gauge<T> gauge, Reading reading) {
    // A power of two rounds nothing, and keeps the squares of a huge or tiny residual in range.
    int range = (Settings.isSingle(b.type()) ? Float.MAX_EXPONENT : Double.MAX_EXPONENT) - 1;
    double norm = reading.norm();
    double scale = Math.scalb(1.0, Math.clamp(Math.getExponent(norm), -range, range));
    blas.scal(-1 / scale, engine.vector(RESIDUAL));
    double toRelative = scale / rightHandNorm;
    double epsilon = Settings.epsilon(b.type());
    double target = Math.max(aim * gauge.goal / reading.weighted(), epsilon) * (norm / scale);
    int first = iterations;
    Divergence divergence = new Divergence(settings.method(), epsilon, norm / scale);
    engine.start(target, MARGIN * gauge.slopeGoal());
    Ending stop = iterate(engine, target, toRelative, Math.max(gauge.goal, epsilon), divergence);
    int steps = iterations - first;
    if (stop != null && stop.reason() == StopReason.STAGNATED) {
      // Going back over the best steps costs nothing until now, as keeping each iterate would.
      gauge.restore();
      blas.scal(-1 / scale, engine.vector(RESIDUAL));
      steps = repeat(engine, target, divergence.bestStep());
    }
    if (steps > 0 && (stop == null || stop.reason() != StopReason.NOT_FINITE)) {
      blas.axpy(scale, correction(engine, steps, norm / scale).slice(0, x.length()), x);
    }
    return stop;
  }

  /** {@return how many of the steps were taken again} */
  private int repeat(Engine<T> engine, double target, int steps) {
    engine.start(target, 0);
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

  private @Nullable Ending iterate(
      Engine<T> engine, double target, double toRelative, double goal, Divergence divergence) {
    int allowed = settings.maxIterations() - iterations;
    int end = iterations + (restart == 0 ? allowed : Math.min(allowed, restart));
    int interval = settings.interval();
    metAim = false;
    while (iterations < end) {
      int steps = Math.min(end - iterations, interval - iterations % interval);
      if (patience != null) {
        steps = Math.min(steps, Patience.INTERVAL - iterations % Patience.INTERVAL);
      }
      var progress = engine.advance(steps);
      double[] residuals = progress.residuals();
      for (double residual : residuals) {
        record(residual * toRelative);
        divergence.note(residual);
      }
      // A GPU may have run on, and even converged.
      if (divergence.hasBegun()
          && (residuals.length == 0 || residuals[residuals.length - 1] > target)) {
        return new Ending(
            StopReason.STAGNATED, "the residual diverges; the system may be singular");
      }
      if (progress.isSettled()) {
        break;
      }
      if (progress.cause() != 0) {
        return progress.isNotFinite()
            ? new Ending(StopReason.NOT_FINITE, engine.describe(progress))
            : new Ending(StopReason.BREAKDOWN, "breakdown: " + engine.describe(progress));
      }
      if (iterations % interval == 0
          && !settings.listener().proceed(iterations, history[iterations])) {
        return new Ending(StopReason.CANCELLED, "cancelled");
      }
      if (residuals[residuals.length - 1] <= target) {
        metAim = true;
        break;
      }
      if (patience != null
          && iterations % Patience.INTERVAL == 0
          && patience.isSpent(history, iterations, goal)) {
        return TOO_SLOW;
      }
    }
    return null;
  }

  private DeviceBuffer<T> correction(Engine<T> engine, int steps, double norm) {
    DeviceBuffer<T> correction = engine.vector(SOLUTION);
    if (restart > 0) {
      Preconditioner<T> preconditioner = engine.isFlexible() ? null : shared.preconditioner;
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
    return new SolveResult(
        shared.strategy,
        new Ending(reason, detail),
        Arrays.copyOf(history, iterations + 1),
        measure,
        hidden);
  }
}
