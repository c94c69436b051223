package dev.culebra.cli;

import dev.culebra.CulebraException;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.cli.SolveOptions.Method;
import dev.culebra.cli.SolveOptions.Precond;
import dev.culebra.solve.Amg;
import dev.culebra.solve.Jacobi;
import dev.culebra.solve.SolveResult;
import dev.culebra.solve.Solver;
import dev.culebra.solve.Strategy;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Pruning;
import dev.culebra.sparse.Sparse;
import dev.culebra.sparse.ZeroPivotException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A system on a device, and what came of solving it. */
final class DeviceSystem<T extends Numeric<F64>> {
  /** Iterations between reports. A GPU must be waited for at each, and iterates faster. */
  private static final int GPU_REPORT_EVERY = 100;

  private static final int HOST_REPORT_EVERY = 10;

  /** Every attempt, in order. */
  final List<Outcome> attempts = new ArrayList<>();

  /** It is 0 until an attempt gets as far as iterating. */
  final double[] solution;

  private final LinearSystem<T> system;
  private final SolveOptions options;
  private final DeviceStream stream;
  private final Phases phases;
  private final CsrMatrix<T> a;
  private final CsrMatrix<T> pruned;
  private final DeviceBuffer<T> b;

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
    this.solution = new double[system.a().cols() * HostMath.width(system.a())];
  }

  /** The entries that preconditioners are built from. */
  long keptEntries() {
    return pruned.nnz();
  }

  /** Solves from x = 0, and gives the attempt that left the solution. */
  Outcome solve() {
    CulebraException failure;
    try {
      Solver<? super T> solver = phases.run("setup", this::solver);
      DeviceBuffer<T> x = stream.zeros(a.type(), a.cols());
      SolveResult result = phases.run("solve", () -> solver.solve(stream, a, b, x));
      return phases.run("check", () -> check(result, x));
    } catch (ZeroPivotException e) {
      failure = e;
    } catch (ArithmeticException e) {
      failure = new CulebraException(String.valueOf(e.getMessage()), e);
    }
    Strategy asked = new Strategy(SolveOptions.word(options.method), "given", 0);
    attempts.add(Outcome.failed(named(asked), failure, system.residual(solution)));
    return attempts.getLast();
  }

  private Solver<? super T> solver() {
    int restart = Objects.requireNonNullElse(options.restart, SolveOptions.DEFAULT_RESTART);
    Solver<Numeric<?>> method =
        switch (options.method) {
          case AUTO -> options.restart == null ? Solver.auto() : Solver.auto(restart);
          case CG -> Solver.cg();
          case BICGSTAB -> Solver.bicgstab();
          case GMRES, DIRECT -> Solver.gmres(restart);
          case MINRES -> Solver.minres();
          case LSQR -> Solver.lsqr();
        };
    Solver<Numeric<?>> solver =
        method
            .tolerance(options.tolerance)
            .maxIterations(options.maxIterations)
            .onProgress(
                stream.device().isGpu() ? GPU_REPORT_EVERY : HOST_REPORT_EVERY, phases::progress);
    Sparse sparse = stream.sparse();
    if (options.method == Method.DIRECT && system.isFinite()) {
      // One iteration is enough, and judges the solution as any other method's.
      return solver.preconditioner(sparse.lu(a));
    } else if (options.method == Method.DIRECT || options.method == Method.LSQR) {
      return solver;
    }
    return switch (options.precond) {
      case AUTO -> solver.preconditionerFrom(pruned);
      case NONE -> options.method == Method.AUTO ? solver.preconditioner(identity()) : solver;
      case JACOBI -> solver.preconditioner(Jacobi.of(stream, pruned));
      case AMG -> solver.preconditioner(Amg.of(stream, pruned));
      case IC0 -> solver.preconditioner(sparse.ic0(pruned));
      case ILU0 -> solver.preconditioner(sparse.ilu0(pruned));
    };
  }

  /** It keeps the solver from choosing a preconditioner, in the form that a GPU fuses. */
  private Jacobi<T> identity() {
    DeviceBuffer<T> ones = stream.allocate(a.type(), a.rows());
    stream.fill(ones, 1);
    return Jacobi.of(stream, stream.sparse().fromDiagonal(ones));
  }

  /**
   * {@return a strategy in the words of the options} The solver does not know what it was given.
   */
  private Strategy named(Strategy strategy) {
    if (options.method == Method.DIRECT) {
      return new Strategy("direct", "lu", 0);
    }
    return options.precond == Precond.AUTO
        ? strategy
        : new Strategy(strategy.method(), SolveOptions.word(options.precond), strategy.restart());
  }

  private Outcome check(SolveResult result, DeviceBuffer<T> x) {
    stream.download(x, MemorySegment.ofArray(solution));
    double residual = system.residual(solution);
    Double slope = result.strategy().method().equals("lsqr") ? system.slope(solution) : null;
    boolean isMet = residual <= options.tolerance || (slope != null && slope <= options.tolerance);
    Outcome outcome = Outcome.of(named(result.strategy()), result, residual, slope, isMet);
    for (SolveResult attempt : result.attempts()) {
      attempts.add(
          attempt.strategy().equals(result.strategy())
              ? outcome
              : Outcome.of(named(attempt.strategy()), attempt, attempt.residual(), null, true));
    }
    return outcome;
  }
}
