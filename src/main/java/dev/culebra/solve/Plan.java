package dev.culebra.solve;

import dev.culebra.CulebraException;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.internal.krylov.Method;
import dev.culebra.internal.krylov.Survey;
import dev.culebra.sparse.FactorsTooLargeException;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.SparseMatrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The attempts that {@link Auto} has left, likeliest first. It goes by the matrix alone, so that a
 * program does the same on every device.
 */
final class Plan<T extends Numeric<?>> {
  /** Up to these sizes, ordering a matrix takes too little time to try anything else first. */
  private static final long SMALL_ROWS = 25_000;

  private static final long SMALL_ENTRIES = 500_000;

  /** In multiplications: factors that are as quick as any iteration, and that are worth a wait. */
  private static final double CHEAP_WORK = 1e8;

  private static final double MOST_WORK = 1e12;

  /** Factors cost about as much as a thousand iterations at this work for each entry. */
  private static final double FAIR_WORK_PER_ENTRY = 1e4;

  /** Budgets of iterations. Jacobi's is about what multigrid's set-up and solve are worth. */
  private static final int JACOBI_STEPS = 300;

  private static final int STEPS = 500;
  private static final int COSTLY_STEPS = 150;

  /** Factors need a few steps at most, but for those of a shifted matrix. */
  private static final int DIRECT_STEPS = 20;

  /** The last resort, with no entries to factorise, is GMRES with a very long restart. */
  private static final int LONG_RESTART = 2000;

  private static final int LONG_BASIS_VALUES = 1 << 26;

  /**
   * One way to solve.
   *
   * @param budget the iterations that it should need
   * @param mostWork for factors, the most that they may cost at this point
   */
  record Attempt(Method method, int restart, Aid aid, int budget, double mostWork) {
    Strategy strategy() {
      return aid.isDirect()
          ? new Strategy("direct", aid.toString(), 0)
          : new Strategy(method.toString(), aid.toString(), restart);
    }
  }

  private final List<Attempt> remaining = new ArrayList<>();
  private final Settings settings;
  private final boolean anyMethod;
  private @Nullable Survey<T> survey;
  private boolean isCholesky;
  private boolean annihilatesConstants;
  private double work = Double.POSITIVE_INFINITY;
  private double workSought;

  /** It blocks, and its buffers belong to the present scope. */
  Plan(
      Settings settings,
      Given<T> given,
      DeviceStream stream,
      LinearOperator<T> a,
      ElementType<T> type) {
    this.settings = settings;
    anyMethod = given.anyMethod();
    SparseMatrix<T> matrix = given.entriesOf(a);
    Aid plain = given.preconditioner() == null ? Aid.NONE : Aid.GIVEN;
    boolean builds = matrix != null && plain == Aid.NONE;
    if (settings.isLeastSquares()) {
      // Plain LSQR comes first, since scaling changes which solution is the least.
      add(Method.LSQR, plain, STEPS);
      addIf(builds, Method.LSQR, Aid.SCALING, STEPS);
      return;
    }
    boolean hermitian =
        anyMethod
            ? Survey.isHermitian(stream, type, a)
            : settings.method() == Method.CG || settings.method() == Method.MINRES;
    if (matrix == null || !builds) {
      boolean definite = matrix == null || new Survey<>(stream, matrix).mayBeDefinite();
      addMethods(plain, hermitian, definite, a.rows());
      return;
    }
    Survey<T> found = new Survey<>(stream, matrix);
    survey = found;
    annihilatesConstants = hermitian && found.annihilatesConstants();
    boolean definite = found.mayBeDefinite();
    boolean gaps = found.hasZeroOnDiagonal();
    isCholesky =
        hermitian
            && definite
            && !gaps
            && (matrix.equals(a) || Survey.isHermitian(stream, type, matrix));
    double fairWork = Math.min(MOST_WORK, FAIR_WORK_PER_ENTRY * (double) matrix.nnz());
    if (matrix.rows() <= SMALL_ROWS && matrix.nnz() <= SMALL_ENTRIES) {
      addDirect(CHEAP_WORK);
    }
    if (hermitian && definite) {
      add(Method.CG, gaps ? Aid.SCALING : Aid.JACOBI, JACOBI_STEPS);
      add(Method.CG, Aid.AMG, STEPS);
      addDirect(fairWork);
      addIf(!anyMethod, Method.CG, Aid.IC0, STEPS);
      add(Method.MINRES, Aid.SCALING, STEPS);
    } else if (hermitian) {
      add(Method.MINRES, Aid.SCALING, STEPS);
      addDirect(fairWork);
    } else {
      add(Method.BICGSTAB, gaps ? Aid.NONE : Aid.JACOBI, JACOBI_STEPS);
      addIf(definite && found.isNearlyHermitian(), Method.BICGSTAB, Aid.AMG, COSTLY_STEPS);
      addDirect(fairWork);
      addIf(!gaps, Method.BICGSTAB, Aid.ILU0, COSTLY_STEPS);
      add(Method.GMRES, Aid.BOOSTED_ILU0, COSTLY_STEPS);
      add(Method.GMRES, gaps ? Aid.NONE : Aid.JACOBI, STEPS);
    }
    addDirect(MOST_WORK);
    addIf(!anyMethod, settings.method(), Aid.NONE, STEPS);
    addIf(
        anyMethod && settings.goal().criterion() == Criterion.RESIDUAL && matrix.equals(a),
        Method.LSQR,
        Aid.NONE,
        STEPS);
    if (annihilatesConstants || given.nullSpace() != null) {
      drop(aid -> aid == Aid.CHOLESKY || aid == Aid.LU);
    }
  }

  private void addMethods(Aid aid, boolean hermitian, boolean definite, long rows) {
    addIf(hermitian && definite, Method.CG, aid, STEPS);
    addIf(hermitian, Method.MINRES, aid, STEPS);
    add(Method.BICGSTAB, aid, STEPS);
    add(Method.GMRES, aid, STEPS);
    long restart = Math.min(Math.min(rows, LONG_RESTART), LONG_BASIS_VALUES / rows);
    if (settings.restart() == 0 && restart > Solver.DEFAULT_RESTART) {
      remaining.add(new Attempt(Method.GMRES, (int) restart, aid, LONG_RESTART, 0));
    }
  }

  private void addIf(boolean suits, Method method, Aid aid, int budget) {
    if (suits) {
      add(method, aid, budget);
    }
  }

  /** A method that the user chose stands in for any other. */
  private void add(Method likely, Aid aid, int budget) {
    Method method = anyMethod ? likely : settings.method();
    int chosen = settings.restart() > 0 ? settings.restart() : Solver.DEFAULT_RESTART;
    int restart = method == Method.GMRES || method == Method.FLEXIBLE_GMRES ? chosen : 0;
    Attempt attempt = new Attempt(method, restart, aid, budget, 0);
    if (remaining.stream().noneMatch(other -> other.strategy().equals(attempt.strategy()))) {
      remaining.add(attempt);
    }
  }

  private void addDirect(double mostWork) {
    for (Aid aid : List.of(Aid.CHOLESKY, Aid.LU, Aid.SHIFTED_LU)) {
      if (anyMethod && (isCholesky || aid != Aid.CHOLESKY)) {
        remaining.add(
            new Attempt(Method.FLEXIBLE_GMRES, DIRECT_STEPS, aid, DIRECT_STEPS, mostWork));
      }
    }
  }

  /** {@return whether the matrix is Hermitian, and each row sums to zero} */
  boolean annihilatesConstants() {
    return annihilatesConstants;
  }

  /** {@return the next attempt, if any is left} It may block, to predict the cost of factors. */
  @Nullable Attempt next() {
    while (!remaining.isEmpty()) {
      Attempt attempt = remaining.removeFirst();
      if (isAffordable(attempt)) {
        drop(aid -> aid.isDirect() && aid == attempt.aid());
        return attempt;
      }
    }
    return null;
  }

  /** A preconditioner that could not be made fails for every method; large factors in any form. */
  void failed(Aid failed, CulebraException cause) {
    boolean tooLarge = cause instanceof FactorsTooLargeException;
    drop(aid -> aid == failed || (tooLarge && aid.isDirect()));
  }

  void keepLeastSquares() {
    remaining.removeIf(attempt -> attempt.method() != Method.LSQR);
  }

  private void drop(Predicate<Aid> hopeless) {
    remaining.removeIf(attempt -> hopeless.test(attempt.aid()));
  }

  /**
   * {@return when an attempt should give way} One that is only slow does so to multigrid or to
   * factors that come next; one that has stalled, to anything.
   */
  Patience patienceFor(Attempt attempt) {
    // Least squares leaves a residual, which tells nothing of its pace.
    boolean isFinal = settings.isLeastSquares() && remaining.isEmpty();
    boolean isCostly =
        attempt.aid().isDirect()
            || attempt.method() == Method.LSQR
            || attempt.budget() == LONG_RESTART;
    return new Patience(
        attempt.budget(),
        attempt.aid().isDirect(),
        () -> !remaining.isEmpty() && isBetter(remaining.getFirst()),
        () -> !isFinal && (isCostly || remaining.stream().anyMatch(this::isAffordable)));
  }

  private boolean isBetter(Attempt next) {
    return next.aid() == Aid.AMG || (next.aid().isDirect() && isAffordable(next));
  }

  private boolean isAffordable(Attempt attempt) {
    if (!attempt.aid().isDirect()) {
      return true;
    }
    if (Double.isInfinite(work) && workSought < attempt.mostWork()) {
      workSought = attempt.mostWork() > CHEAP_WORK ? MOST_WORK : CHEAP_WORK;
      work = Objects.requireNonNull(survey).directWork(isCholesky, workSought);
    }
    return work <= attempt.mostWork();
  }
}
