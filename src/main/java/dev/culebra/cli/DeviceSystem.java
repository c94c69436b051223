package dev.culebra.cli;

import dev.culebra.CulebraException;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.F64;
import dev.culebra.MissingFunctionException;
import dev.culebra.Numeric;
import dev.culebra.OutOfDeviceMemoryException;
import dev.culebra.Scope;
import dev.culebra.solve.Amg;
import dev.culebra.solve.Jacobi;
import dev.culebra.solve.ProgressListener;
import dev.culebra.solve.SolveResult;
import dev.culebra.solve.Solver;
import dev.culebra.solve.StopReason;
import dev.culebra.sparse.Boost;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.FactorsTooLargeException;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.Pruning;
import dev.culebra.sparse.Sparse;
import dev.culebra.sparse.ZeroPivotException;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A system on a device, and the best solution that its attempts have found. */
final class DeviceSystem<T extends Numeric<F64>> {
  /** Iterations between reports. A GPU must be waited for at each, and iterates faster. */
  private static final int GPU_REPORT_EVERY = 100;

  private static final int HOST_REPORT_EVERY = 10;

  /** Pivots that boosting replaces, and their replacement, relative to the largest entry. */
  private static final double BOOST_BELOW = 1e-12;

  private static final double BOOST_TO = 1e-2;

  private final LinearSystem<T> system;
  private final SolveOptions options;
  private final DeviceStream stream;
  private final Phases phases;
  private final CsrMatrix<T> a;
  private final CsrMatrix<T> pruned;
  private final DeviceBuffer<T> b;

  private double[] best;
  private double bestMeasure;
  private @Nullable Outcome bestOutcome;

  DeviceSystem(LinearSystem<T> system, SolveOptions options, DeviceStream stream, Phases phases) {
    this.system = system;
    this.options = options;
    this.stream = stream;
    this.phases = phases;
    this.a = stream.upload(system.a());
    this.b = stream.upload(MemorySegment.ofArray(system.b()), a.type());
    this.pruned =
        options.prune == null
            ? a
            : stream.sparse().prune(a, Pruning.threshold(options.prune).keepingDiagonal());
    this.best = new double[system.a().cols() * HostMath.width(system.a())];
  }

  /** The entries that preconditioners are built from. */
  long keptEntries() {
    return pruned.nnz();
  }

  double[] bestSolution() {
    return best;
  }

  /** The attempt that left {@link #bestSolution()}, if any got as far as iterating. */
  @Nullable Outcome bestOutcome() {
    return bestOutcome;
  }

  /** Solves from x = 0. An impatient attempt ends when it stalls, or lacks memory or a library. */
  Outcome run(Attempt attempt, boolean impatient) {
    try (Scope _ = stream.scope()) {
      Solver<? super T> solver = phases.run("setup", () -> solver(attempt, impatient));
      DeviceBuffer<T> x = stream.zeros(a.type(), a.cols());
      SolveResult result = phases.run("solve", () -> solver.solve(stream, a, b, x));
      return phases.run("check", () -> check(attempt, result, x));
    } catch (ZeroPivotException e) {
      return failed(attempt, "zero_pivot", e);
    } catch (ArithmeticException e) {
      return failed(attempt, "not_finite", new CulebraException(String.valueOf(e.getMessage()), e));
    } catch (OutOfDeviceMemoryException
        | FactorsTooLargeException
        | DeviceUnavailableException
        | MissingFunctionException e) {
      if (!impatient) {
        throw e;
      }
      return failed(attempt, "unavailable", e);
    }
  }

  private Outcome failed(Attempt attempt, String stop, CulebraException cause) {
    return Outcome.failed(attempt, stop, cause, system.residual(new double[best.length]));
  }

  private Solver<? super T> solver(Attempt attempt, boolean impatient) {
    var watch = new Escalation.StallWatch();
    ProgressListener listener =
        (iteration, residual) -> {
          phases.progress(attempt, iteration, residual);
          return !(impatient && watch.hasStalled(iteration, residual));
        };
    Solver<Numeric<?>> method =
        switch (attempt.method()) {
          case CG -> Solver.cg();
          case BICGSTAB -> Solver.bicgstab();
          case GMRES, DIRECT, AUTO -> Solver.gmres(attempt.restart());
          case MINRES -> Solver.minres();
          case LSQR -> Solver.lsqr();
        };
    Solver<Numeric<?>> solver =
        method
            .tolerance(options.tolerance)
            .maxIterations(Math.min(options.maxIterations, attempt.iterationLimit()))
            .onProgress(stream.device().isGpu() ? GPU_REPORT_EVERY : HOST_REPORT_EVERY, listener);
    Sparse sparse = stream.sparse();
    if (attempt.method() == Attempt.Method.DIRECT && system.isFinite()) {
      // One iteration is enough, and judges the solution as any other method's.
      return solver.preconditioner(sparse.lu(a));
    }
    return switch (attempt.precond()) {
      case NONE, AUTO -> solver;
      case JACOBI -> solver.preconditioner(Jacobi.of(stream, pruned));
      case AMG -> solver.preconditioner(Amg.of(stream, pruned));
      case IC0 -> solver.preconditioner(sparse.ic0(pruned));
      case ILU0 ->
          solver.preconditioner(attempt.boosted() ? boostedIlu0(sparse) : sparse.ilu0(pruned));
    };
  }

  private Preconditioner<T> boostedIlu0(Sparse sparse) {
    // Only a stored pivot can be boosted, so first store a zero for each missing one.
    CsrMatrix<T> zeros = sparse.fromDiagonal(stream.zeros(a.type(), a.rows()));
    double largest = HostMath.largest(system.a().values());
    double scale = largest > 0 ? largest : 1;
    return sparse.ilu0(
        sparse.add(1, pruned, 1, zeros), new Boost(BOOST_BELOW * scale, BOOST_TO * scale));
  }

  private Outcome check(Attempt attempt, SolveResult result, DeviceBuffer<T> onDevice) {
    double[] x = new double[best.length];
    stream.download(onDevice, MemorySegment.ofArray(x));
    double residual = system.residual(x);
    Double slope = attempt.method() == Attempt.Method.LSQR ? system.slope(x) : null;
    boolean converged =
        result.converged()
            && (residual <= options.tolerance || (slope != null && slope <= options.tolerance));
    // The device and the host round differently, so near the tolerance only the device may be
    // content.
    boolean stalled = result.reason() == StopReason.CANCELLED || result.converged();
    String stop =
        converged
            ? Outcome.CONVERGED
            : stalled ? "stagnated" : result.reason().name().toLowerCase(Locale.ROOT);
    String why = (converged || stalled) ? stop : result.detail();
    String detail =
        "%s; %d iterations, residual %s"
            .formatted(why, result.iterations(), Reporting.scientific(residual));
    var outcome =
        new Outcome(
            attempt,
            stop,
            detail,
            result.iterations(),
            residual,
            slope,
            result.history(),
            result.warning().orElse(null),
            null);
    // A residual that hides some equations must not pass for the best.
    double measure = result.warning().isPresent() ? result.measure() : residual;
    if (bestOutcome == null || converged || Double.compare(measure, bestMeasure) < 0) {
      bestMeasure = measure;
      best = x;
      bestOutcome = outcome;
    }
    return outcome;
  }
}
