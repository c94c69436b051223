package dev.culebra.solve;

import dev.culebra.CulebraException;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.DeviceVector;
import dev.culebra.MissingFunctionException;
import dev.culebra.Numeric;
import dev.culebra.OutOfDeviceMemoryException;
import dev.culebra.ResourceGroup;
import dev.culebra.Scope;
import dev.culebra.internal.krylov.Method;
import dev.culebra.internal.krylov.Survey;
import dev.culebra.solve.SolveResult.Ending;
import dev.culebra.sparse.FactorsTooLargeException;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.SparseMatrix;
import dev.culebra.sparse.ZeroPivotException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Solves by the attempts of a {@link Plan}, each from the same start, until one is conclusive. It
 * keeps that one's preconditioner and workspace, and tries them first for the next solve.
 */
final class Auto<T extends Numeric<?>> {
  private static final Strategy NOTHING = new Strategy("none", "none", 0);

  private static final Ending LEAST_SQUARES =
      new Ending(
          StopReason.STAGNATED,
          "the matrix is singular, and no x meets b; this one is that of least squares");

  private static final Ending INCONSISTENT =
      new Ending(StopReason.STAGNATED, "the matrix is singular, and no x seems to meet b");

  private final Settings settings;
  private final Given<T> given;
  private final DeviceStream stream;
  private final LinearOperator<T> a;
  private final @Nullable NullSpace<T> nullSpace;
  private final ResourceGroup parts;
  private @Nullable Trial kept;

  Auto(
      Settings settings,
      Given<T> given,
      DeviceStream stream,
      LinearOperator<T> a,
      @Nullable NullSpace<T> nullSpace,
      ResourceGroup parts) {
    this.settings = settings;
    this.given = given;
    this.stream = stream;
    this.a = a;
    this.nullSpace = nullSpace;
    this.parts = parts;
  }

  SolveResult solve(DeviceVector<T> b, DeviceVector<T> x) {
    DeviceBuffer<T> start = stream.allocate(x.type(), x.length());
    stream.copy(x, start);
    List<SolveResult> attempts = new ArrayList<>();
    if (kept != null) {
      SolveResult result = kept.again(b, x);
      if (isConclusive(result)) {
        return result;
      }
      attempts.add(result);
      kept.close();
      kept = null;
      stream.copy(start, x);
    }
    SolveResult first = judge(b, x);
    if (first.reason() != StopReason.ITERATION_LIMIT) {
      return first;
    }
    Plan<T> plan = new Plan<>(settings, given, stream, a, b.type());
    if (plan.annihilatesConstants() && nullSpace == null && a instanceof SparseMatrix<T>) {
      DeviceVector<T> rest = withoutMean(b);
      if (rest != null) {
        SolveResult nearest = search(plan, judge(rest, x), attempts, rest, start, x);
        return nearest.converged() || Run.AT_FLOOR.equals(nearest.ending())
            ? judge(b, x).as(nearest.strategy(), LEAST_SQUARES).among(attempts)
            : judge(b, x).as(nearest.strategy(), nearest.ending()).among(attempts);
      }
    }
    return search(plan, first, attempts, b, start, x);
  }

  /** {@return b less its mean, if that alone is too much for the tolerance} */
  private @Nullable DeviceVector<T> withoutMean(DeviceVector<T> b) {
    DeviceBuffer<T> ones = Survey.ones(stream, b.type(), b.length());
    double miss = stream.blas().dotc(ones, b).abs() / Math.sqrt((double) b.length());
    double allowed =
        Settings.toleranceFor(b.type(), settings.goal().tolerance()) * stream.blas().nrm2(b);
    return miss > Math.max(allowed, settings.goal().absolute())
        ? NullSpace.of(stream, a, ones.asColumnMajor(b.length(), 1)).attainable(b)
        : null;
  }

  /**
   * {@return the figures of x as it is} The reason is the limit, if it is finite and no solution.
   */
  private SolveResult judge(DeviceVector<T> b, DeviceVector<T> x) {
    Settings plain =
        settings
            .withMethod(settings.isLeastSquares() ? Method.LSQR : Method.CG, 0)
            .withMaxIterations(0);
    try (Scope _ = stream.scope()) {
      SolveResult result =
          new Run<>(new Workspace<>(plain, stream, a, given.preconditioner(), null), null, b, x)
              .solve();
      Strategy own = new Strategy(settings.method().toString(), "none", settings.restart());
      return result.as(given.anyMethod() ? NOTHING : own, result.ending());
    }
  }

  private static boolean isConclusive(SolveResult result) {
    return result.converged()
        || result.reason() == StopReason.CANCELLED
        || Run.AT_FLOOR.equals(result.ending())
        || LEAST_SQUARES.equals(result.ending());
  }

  private SolveResult search(
      Plan<T> plan,
      SolveResult first,
      List<SolveResult> attempts,
      DeviceVector<T> b,
      DeviceVector<T> start,
      DeviceVector<T> x) {
    DeviceBuffer<T> candidate = stream.allocate(x.type(), x.length());
    SolveResult best = null;
    boolean isSingular = false;
    for (Plan.Attempt attempt = plan.next(); attempt != null; attempt = plan.next()) {
      stream.copy(start, candidate);
      SolveResult result;
      try {
        result = attempt(attempt, plan.patienceFor(attempt), b, candidate);
      } catch (Unusable e) {
        plan.failed(attempt.aid(), e.failure);
        attempts.add(first.as(attempt.strategy(), e.ending()));
        continue;
      }
      attempts.add(result);
      if (INCONSISTENT.equals(result.ending())) {
        // Its x is mostly a huge null vector, whatever its residual.
        plan.keepLeastSquares();
        isSingular = true;
        continue;
      }
      boolean isFloor = Run.AT_FLOOR.equals(result.ending());
      if (best == null
          || !Double.isFinite(best.measure())
          || result.measure() < best.measure()
          || (isConclusive(result) && !isFloor)) {
        best = result;
        stream.copy(candidate, x);
      }
      if (isConclusive(result)) {
        // Rounding that is more than b, and than another attempt left, is that of a null vector.
        boolean isNoise = isFloor && result.residual() > Math.max(1, best.residual());
        return best.as(best.strategy(), isNoise ? INCONSISTENT : result.ending()).among(attempts);
      }
    }
    SolveResult last = attempts.getLast();
    best = best == null ? first.as(last.strategy(), last.ending()) : best;
    return (isSingular ? best.as(best.strategy(), INCONSISTENT) : best).among(attempts);
  }

  private SolveResult attempt(
      Plan.Attempt attempt, Patience patience, DeviceVector<T> b, DeviceVector<T> x) {
    Trial trial = parts.make(() -> new Trial(attempt));
    try {
      SolveResult result = trial.run(patience, b, x);
      if (isConclusive(result) && (settings.isLeastSquares() || attempt.method() != Method.LSQR)) {
        trial.iterations = result.iterations();
        kept = trial;
      }
      return result;
    } finally {
      if (kept == null) {
        trial.close();
      }
    }
  }

  /** A failure of what this class built, which ends one attempt. The user's own are passed on. */
  private static final class Unusable extends RuntimeException {
    private static final long serialVersionUID = 1;

    final CulebraException failure;

    Unusable(RuntimeException cause) {
      super(cause);
      failure =
          cause instanceof CulebraException own
              ? own
              : new CulebraException(String.valueOf(cause.getMessage()), cause);
    }

    Ending ending() {
      return new Ending(StopReason.BREAKDOWN, String.valueOf(failure.getMessage()), failure);
    }
  }

  /** An attempt's preconditioner and workspace. */
  private final class Trial {
    private final Plan.Attempt attempt;
    private final ResourceGroup own = stream.newGroup();
    private final Workspace<T> shared;

    /** How many iterations it took when it was new. */
    int iterations;

    Trial(Plan.Attempt attempt) {
      this.attempt = attempt;
      Settings chosen = settings.withMethod(attempt.method(), attempt.restart());
      shared = own.make(() -> new Workspace<>(chosen, stream, a, preconditioner(), nullSpace));
    }

    private @Nullable Preconditioner<T> preconditioner() {
      Aid aid = attempt.aid();
      if (aid == Aid.NONE || aid == Aid.GIVEN) {
        return given.preconditioner();
      }
      SparseMatrix<T> matrix =
          aid.isDirect() || given.source() == null ? given.entriesOf(a) : given.source();
      Preconditioner<T> built;
      try {
        built = aid.build(stream, Objects.requireNonNull(matrix), attempt.method());
      } catch (ZeroPivotException
          | FactorsTooLargeException
          | OutOfDeviceMemoryException
          | DeviceUnavailableException
          | MissingFunctionException
          | IllegalArgumentException e) {
        throw new Unusable(e);
      }
      if (!aid.isDirect()) {
        return built;
      }
      return (s, r, z) -> {
        try {
          built.apply(s, r, z);
        } catch (ArithmeticException | IllegalArgumentException e) {
          throw new Unusable(e);
        }
      };
    }

    SolveResult run(Patience patience, DeviceVector<T> b, DeviceVector<T> x) {
      try (Scope _ = stream.scope()) {
        if (patience.isDirect) {
          Objects.requireNonNull(shared.preconditioner).apply(stream, b, x);
        }
        SolveResult result = new Run<>(shared, patience, b, x).solve();
        return result.as(attempt.strategy(), ending(result, b, x));
      }
    }

    private Ending ending(SolveResult result, DeviceVector<T> b, DeviceVector<T> x) {
      if (result.converged()) {
        // For a square matrix, least squares is a solution only if it leaves no residual.
        boolean isFallback = attempt.method() == Method.LSQR && !settings.isLeastSquares();
        return isFallback && !judge(b, x).converged() ? LEAST_SQUARES : result.ending();
      }
      // Iterations soon take out what the shift left in the residual, unless no x can.
      boolean isStuck =
          attempt.aid() == Aid.SHIFTED_LU
              && result.iterations() > 0
              && result.reason() != StopReason.CANCELLED
              && result.residual() > result.history()[0] / 4;
      return isStuck ? INCONSISTENT : result.ending();
    }

    /** The matrix may have changed since, so this gives way where it has become much slower. */
    SolveResult again(DeviceVector<T> b, DeviceVector<T> x) {
      int budget = Math.max(attempt.budget(), 3 * iterations);
      boolean hasPace = !settings.isLeastSquares();
      try {
        return run(
            new Patience(budget, attempt.aid().isDirect(), () -> hasPace, () -> hasPace), b, x);
      } catch (Unusable e) {
        return judge(b, x).as(attempt.strategy(), e.ending());
      }
    }

    void close() {
      own.close();
    }
  }
}
