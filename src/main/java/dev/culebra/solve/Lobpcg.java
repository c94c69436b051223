package dev.culebra.solve;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.internal.krylov.Engine;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds a few extreme eigenpairs of Ax = λMx, for a Hermitian A and a positive definite M, by the
 * locally optimal block preconditioned conjugate gradient method. It needs what {@link
 * DeviceStream#linalg()} does.
 *
 * {@snippet :
 * EigenResult modes = Lobpcg.smallest().mass(m).preconditioner(amg).solve(stream, a, vectors);
 * }
 *
 * <p>It is immutable: each setting gives a new one. It owns nothing, and any thread may use it.
 * Only {@link #solve} blocks.
 *
 * @param <T> the element types that it takes: any, until a mass, a preconditioner or a null space
 *     fixes one
 */
public final class Lobpcg<T extends Numeric<?>> {
  private static final int DEFAULT_ITERATIONS = 1000;

  final int sign;
  final @Nullable Double tolerance;
  final int maxIterations;
  final @Nullable LinearOperator<T> mass;
  final @Nullable Preconditioner<T> preconditioner;
  final @Nullable DeviceMatrix<T> nullSpace;

  private Lobpcg(
      int sign,
      @Nullable Double tolerance,
      int maxIterations,
      @Nullable LinearOperator<T> mass,
      @Nullable Preconditioner<T> preconditioner,
      @Nullable DeviceMatrix<T> nullSpace) {
    this.sign = sign;
    this.tolerance = tolerance;
    this.maxIterations = maxIterations;
    this.mass = mass;
    this.preconditioner = preconditioner;
    this.nullSpace = nullSpace;
  }

  /** {@return a search for the least eigenvalues, by value and not by magnitude} */
  public static Lobpcg<Numeric<?>> smallest() {
    return new Lobpcg<>(1, null, DEFAULT_ITERATIONS, null, null, null);
  }

  /** {@return a search for the greatest} */
  public static Lobpcg<Numeric<?>> largest() {
    return new Lobpcg<>(-1, null, DEFAULT_ITERATIONS, null, null, null);
  }

  /**
   * {@return this with a bound on ‖Ax − λMx‖₂ / ‖λMx‖₂} The default is 1e-8 in double precision,
   * and 1e-5 in single. A residual within the rounding of Ax meets any bound, unless a stiff part
   * makes that rounding too large to tell λ by.
   *
   * @throws IllegalArgumentException if it is negative, infinite or NaN
   */
  public Lobpcg<T> tolerance(double bound) {
    return new Lobpcg<>(
        sign,
        Solver.requireBound(bound, "tolerance"),
        maxIterations,
        mass,
        preconditioner,
        nullSpace);
  }

  /**
   * {@return this with a limit on iterations} The default is 1,000.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public Lobpcg<T> maxIterations(int limit) {
    return new Lobpcg<>(
        sign,
        tolerance,
        Solver.requireAtLeast(0, limit, "maxIterations"),
        mass,
        preconditioner,
        nullSpace);
  }

  /** {@return this with a mass matrix M} The default is the identity. */
  public <U extends T> Lobpcg<U> mass(LinearOperator<U> matrix) {
    Lobpcg<U> self = narrowed();
    return new Lobpcg<>(
        sign,
        tolerance,
        maxIterations,
        Objects.requireNonNull(matrix, "mass"),
        self.preconditioner,
        self.nullSpace);
  }

  /**
   * {@return this with a preconditioner} For the smallest eigenvalues, it stands for A's inverse.
   */
  public <U extends T> Lobpcg<U> preconditioner(Preconditioner<U> inverse) {
    Lobpcg<U> self = narrowed();
    return new Lobpcg<>(
        sign,
        tolerance,
        maxIterations,
        self.mass,
        Objects.requireNonNull(inverse, "preconditioner"),
        self.nullSpace);
  }

  /**
   * {@return this, which looks only at what is orthogonal under M to the columns of {@code
   * vectors}} They span A's null space, or are other eigenvectors that are known, and need not be
   * orthogonal.
   */
  public <U extends T> Lobpcg<U> nullSpace(DeviceMatrix<U> vectors) {
    Lobpcg<U> self = narrowed();
    return new Lobpcg<>(
        sign,
        tolerance,
        maxIterations,
        self.mass,
        self.preconditioner,
        Objects.requireNonNull(vectors, "vectors"));
  }

  @SuppressWarnings("unchecked") // with any part T is a final class, so U is T
  private <U extends T> Lobpcg<U> narrowed() {
    return (Lobpcg<U>) this;
  }

  /**
   * Finds a pair for each column of {@code vectors}, and blocks until it has. Failing to converge
   * is a result, not an exception.
   *
   * @param vectors the start, in which a column of zeros stands for random numbers; then the
   *     eigenvectors, orthonormal under M. After an infinity or a NaN they are left as they were.
   * @throws IllegalArgumentException if a size does not match, there are more columns than rows, or
   *     the columns of the start and of the null space are not independent under M
   * @throws IllegalStateException if the stream is capturing, or something is closed
   */
  public <U extends T> EigenResult solve(
      DeviceStream stream, LinearOperator<U> a, DeviceMatrix<U> vectors) {
    Solver.requireSquare(a);
    if (vectors.rows() != a.rows() || vectors.cols() > a.rows()) {
      throw new IllegalArgumentException(
          "a has order "
              + a.rows()
              + ", but vectors is "
              + vectors.rows()
              + " x "
              + vectors.cols());
    }
    if (mass != null && (mass.rows() != a.rows() || mass.cols() != a.rows())) {
      throw new IllegalArgumentException(
          "a has order " + a.rows() + ", but the mass is " + mass.rows() + " x " + mass.cols());
    }
    NullSpace.requireFit(a, nullSpace);
    if (nullSpace != null && nullSpace.cols() + vectors.cols() > a.rows()) {
      throw new IllegalArgumentException(
          "a has order %d, too small for a null space of %d and %d more eigenvectors"
              .formatted(a.rows(), nullSpace.cols(), vectors.cols()));
    }
    return Engine.inScope(stream, () -> EigenSearch.run(narrowed(), stream, a, vectors));
  }
}
