package dev.culebra.solve;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.ResourceGroup;
import dev.culebra.internal.krylov.Method;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.SparseMatrix;
import java.util.Objects;

/**
 * A method for Ax = b, and its settings.
 *
 * {@snippet :
 * SolveResult chosen = Solver.auto().solve(stream, a, b, x);
 * SolveResult result = Solver.bicgstab().preconditioner(ilu).tolerance(1e-8).solve(stream, a, b, x);
 * }
 *
 * <p>A solver is immutable: each setting gives a new one. It owns nothing, not even its
 * preconditioner, and any thread may use it. Only {@link #solve} blocks.
 *
 * @param <T> the element types that it takes: any, until a preconditioner or a null space fixes one
 */
public final class Solver<T extends Numeric<?>> {
  static final int DEFAULT_RESTART = 30;
  private static final int DEFAULT_ITERATIONS = 10_000;

  private final Settings settings;
  private final Given<T> given;

  private Solver(Settings settings, Given<T> given) {
    this.settings = settings;
    this.given = given;
  }

  private static Solver<Numeric<?>> of(Method method, int restart) {
    return new Solver<>(
        new Settings(
            method,
            restart,
            new Settings.Goal(Criterion.RESIDUAL, null, 0),
            DEFAULT_ITERATIONS,
            Integer.MAX_VALUE,
            (_, _) -> true),
        new Given<>(false, null, null, null));
  }

  /**
   * {@return a solver that chooses its method and its preconditioner from the matrix} It solves
   * directly where that is cheap or iterations stall, and by least squares if the matrix is not
   * square. Each attempt starts from the given x, and has its own limit on iterations; {@link
   * SolveResult#attempts} lists them. Given a preconditioner, it chooses only the method.
   */
  public static Solver<Numeric<?>> auto() {
    return new Solver<>(of(Method.GMRES, 0).settings, new Given<>(true, null, null, null));
  }

  /**
   * {@return the same, whose GMRES restarts every {@code restart} iterations}
   *
   * @throws IllegalArgumentException if {@code restart} is less than 1
   */
  public static Solver<Numeric<?>> auto(int restart) {
    return new Solver<>(gmres(restart).settings, auto().given);
  }

  /** {@return conjugate gradients, for a Hermitian positive definite matrix and preconditioner} */
  public static Solver<Numeric<?>> cg() {
    return of(Method.CG, 0);
  }

  /** {@return BiCGSTAB, for any square matrix} An iteration has two products. */
  public static Solver<Numeric<?>> bicgstab() {
    return of(Method.BICGSTAB, 0);
  }

  /** {@return GMRES, for any square matrix, restarted every 30 iterations} */
  public static Solver<Numeric<?>> gmres() {
    return gmres(DEFAULT_RESTART);
  }

  /**
   * {@return GMRES that restarts every {@code restart} iterations} It keeps a vector for each.
   *
   * @throws IllegalArgumentException if {@code restart} is less than 1
   */
  public static Solver<Numeric<?>> gmres(int restart) {
    return of(Method.GMRES, requireAtLeast(1, restart, "restart"));
  }

  /**
   * {@return GMRES for a preconditioner that may change from call to call, such as an inner solve}
   * It keeps two vectors for each of the {@code restart} iterations.
   *
   * @throws IllegalArgumentException if {@code restart} is less than 1
   */
  public static Solver<Numeric<?>> flexibleGmres(int restart) {
    return of(Method.FLEXIBLE_GMRES, requireAtLeast(1, restart, "restart"));
  }

  /**
   * {@return MINRES, for a Hermitian matrix that may be indefinite} A preconditioner must be
   * positive definite.
   */
  public static Solver<Numeric<?>> minres() {
    return of(Method.MINRES, 0);
  }

  /**
   * {@return LSQR, which minimises ‖b − Ax‖₂ for a matrix of any shape and rank} It also converges
   * when ‖Aᴴr‖ / (‖A‖ ‖r‖) meets the tolerance. From x = 0 and with no preconditioner, it finds the
   * least such x. A preconditioner stands for AᴴA, and must be positive definite.
   */
  public static Solver<Numeric<?>> lsqr() {
    return of(Method.LSQR, 0);
  }

  /**
   * {@return this solver with a bound on ‖b − Ax‖₂ / ‖b‖₂, or on what its criterion says} The
   * default is 1e-8 in double precision, and 1e-5 in single.
   *
   * @throws IllegalArgumentException if it is negative, infinite or NaN
   */
  public Solver<T> tolerance(double tolerance) {
    Settings.Goal goal = settings.goal();
    return new Solver<>(
        settings.withGoal(goal.criterion(), requireBound(tolerance, "tolerance"), goal.absolute()),
        given);
  }

  /**
   * {@return this solver with a bound on the criterion's numerator alone, by default ‖b − Ax‖₂}
   * Meeting either tolerance is enough. The default is 0.
   *
   * @throws IllegalArgumentException if it is negative, infinite or NaN
   */
  public Solver<T> absoluteTolerance(double tolerance) {
    Settings.Goal goal = settings.goal();
    return new Solver<>(
        settings.withGoal(
            goal.criterion(), goal.tolerance(), requireBound(tolerance, "absoluteTolerance")),
        given);
  }

  /**
   * {@return this solver with another measure of the residual}
   *
   * @throws IllegalArgumentException for LSQR, whose solution the weights would change
   */
  public Solver<T> criterion(Criterion criterion) {
    if (!criterion.equals(Criterion.RESIDUAL) && settings.isLeastSquares()) {
      throw new IllegalArgumentException("LSQR takes only the plain residual, not " + criterion);
    }
    Settings.Goal goal = settings.goal();
    return new Solver<>(settings.withGoal(criterion, goal.tolerance(), goal.absolute()), given);
  }

  /**
   * {@return this solver with a limit on iterations} The default is 10,000.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public Solver<T> maxIterations(int limit) {
    return new Solver<>(
        settings.withMaxIterations(requireAtLeast(0, limit, "maxIterations")), given);
  }

  /**
   * {@return this solver with a preconditioner} It must be the same linear map at each call, but
   * for {@link #flexibleGmres}.
   */
  public <U extends T> Solver<U> preconditioner(Preconditioner<U> preconditioner) {
    Given<U> old = narrowed();
    Objects.requireNonNull(preconditioner, "preconditioner");
    return new Solver<>(
        settings, new Given<>(old.anyMethod(), preconditioner, null, old.nullSpace()));
  }

  /**
   * {@return this solver, which chooses its preconditioner as {@link #auto} does, and builds it
   * from a matrix} That is the system's own, or one like it, as for an operator that has no
   * entries. It replaces {@link #preconditioner}.
   */
  public <U extends T> Solver<U> preconditionerFrom(SparseMatrix<U> matrix) {
    Given<U> old = narrowed();
    Objects.requireNonNull(matrix, "matrix");
    return new Solver<>(settings, new Given<>(old.anyMethod(), null, matrix, old.nullSpace()));
  }

  /**
   * {@return this solver for a singular matrix, which annihilates the columns of {@code vectors}}
   * They need not be orthogonal, and are copied at the first solve. They are projected out of x and
   * of each preconditioned residual. Where the adjoint annihilates them too, as a Hermitian
   * matrix's does, they are projected out of a copy of b, and the result's figures are for that.
   */
  public <U extends T> Solver<U> nullSpace(DeviceMatrix<U> vectors) {
    Given<U> old = narrowed();
    Objects.requireNonNull(vectors, "vectors");
    return new Solver<>(
        settings, new Given<>(old.anyMethod(), old.preconditioner(), old.source(), vectors));
  }

  @SuppressWarnings("unchecked") // with any part T is a final class, so U is T
  private <U extends T> Given<U> narrowed() {
    return (Given<U>) given;
  }

  /** {@return this solver with a listener that is called after every iteration} */
  public Solver<T> onProgress(ProgressListener listener) {
    return onProgress(1, listener);
  }

  /**
   * {@return this solver with a listener that is called after every {@code interval} iterations} A
   * GPU idles during each call, which can cost more than an iteration of a small system.
   *
   * @throws IllegalArgumentException if {@code interval} is less than 1
   */
  public Solver<T> onProgress(int interval, ProgressListener listener) {
    return new Solver<>(
        settings.withListener(
            requireAtLeast(1, interval, "interval"), Objects.requireNonNull(listener, "listener")),
        given);
  }

  /**
   * Solves, and blocks until it has. Failing to converge is a result, not an exception. What the
   * operator, the preconditioner or the listener throws is passed on, and what they allocate on the
   * stream is closed when the solve ends.
   *
   * @param x the start, such as zeros; then the last iterate. After stagnation or a breakdown it is
   *     the best one kept, and after an infinity or a NaN the last whose residual was recomputed.
   *     It becomes 0 if b is 0.
   * @throws IllegalArgumentException as {@link #prepare} does; or if a size does not match, x
   *     overlaps b, or the null space's columns are dependent or no null vectors
   * @throws IllegalStateException if the stream is capturing, or something is closed
   */
  public <U extends T> SolveResult solve(
      DeviceStream stream, LinearOperator<U> a, DeviceVector<U> b, DeviceVector<U> x) {
    try (PreparedSolver<U> once = prepare(stream, a)) {
      return once.solve(b, x);
    }
  }

  /**
   * {@return this solver for repeated solves with one operator} It does not block.
   *
   * @throws IllegalArgumentException if {@code a} is not square and this is neither LSQR nor {@link
   *     #auto}, the criterion does not suit it, or the null space or the preconditioner's matrix
   *     does not fit it
   */
  public <U extends T> PreparedSolver<U> prepare(DeviceStream stream, LinearOperator<U> a) {
    Given<U> parts = narrowed();
    if (parts.anyMethod() && a.rows() != a.cols()) {
      Solver<U> leastSquares = new Solver<>(settings.withMethod(Method.LSQR, 0), parts);
      return leastSquares.criterion(settings.goal().criterion()).prepared(stream, a);
    }
    return new Solver<>(settings, parts).prepared(stream, a);
  }

  private PreparedSolver<T> prepared(DeviceStream stream, LinearOperator<T> a) {
    if (!settings.isLeastSquares()) {
      requireSquare(a);
    }
    if (settings.goal().criterion() == Criterion.SCALED && !(a instanceof SparseMatrix<?>)) {
      throw new IllegalArgumentException(
          "the scaled criterion needs the rows of a sparse matrix, not " + a);
    }
    SparseMatrix<T> source = given.source();
    if (source != null && (source.rows() != a.rows() || source.cols() != a.cols())) {
      throw new IllegalArgumentException(
          "a is " + a.rows() + " x " + a.cols() + ", but the preconditioner's matrix is " + source);
    }
    NullSpace.requireFit(a, given.nullSpace());
    ResourceGroup parts = stream.newGroup();
    return parts.standFor(new PreparedSolver<>(settings, given, stream, a, parts));
  }

  static void requireFit(LinearOperator<?> a, long b, long x) {
    if (b != a.rows() || x != a.cols()) {
      String shape =
          a.rows() == a.cols() ? "has order " + a.rows() : "is " + a.rows() + " x " + a.cols();
      throw new IllegalArgumentException("a " + shape + ", but b has length " + b + " and x " + x);
    }
  }

  static double requireBound(double bound, String name) {
    if (bound < 0 || !Double.isFinite(bound)) {
      throw new IllegalArgumentException(name + " must be finite and at least 0, but is " + bound);
    }
    return bound;
  }

  static void requireSquare(LinearOperator<?> a) {
    if (a.rows() != a.cols()) {
      throw new IllegalArgumentException(
          "a is " + a.rows() + " x " + a.cols() + ", but must be square");
    }
  }

  static int requireAtLeast(int least, int value, String name) {
    if (value < least) {
      throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
    }
    return value;
  }
}
