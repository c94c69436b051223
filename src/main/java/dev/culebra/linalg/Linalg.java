package dev.culebra.linalg;

import dev.culebra.Complex;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Hermitian;
import dev.culebra.blas.Symmetric;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.linalg.Rearrangements;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream's dense factorisations, and what is solved with them.
 *
 * {@snippet :
 * Linalg linalg = stream.linalg();
 * linalg.solve(a, b, x);
 * try (Cholesky<F64> c = linalg.cholesky(a)) {
 *   c.solve(stream, b, x);
 * }
 * }
 *
 * <p>It belongs to its stream and needs no closing. Any thread may use it. Any view is an operand,
 * and an output may overlap an input. Inputs are left as they are, but see {@link #overwriting}.
 *
 * <p>Every routine here blocks, to report a failure, and leaves its outputs alone if it fails.
 * Besides what {@link DeviceStream} lists, each throws:
 *
 * <ul>
 *   <li>{@link IllegalArgumentException} if the sizes do not match, two outputs overlap, or an
 *       operand has 2<sup>31</sup> elements or more, or a library could not count its workspace;
 *   <li>{@link FactorisationException} if the matrix has an infinity or NaN;
 *   <li>{@link IllegalStateException} if the stream is capturing;
 *   <li>{@link DeviceUnavailableException}, which says what to install, without cuSOLVER, hipSOLVER
 *       or the host's LAPACK.
 * </ul>
 */
public final class Linalg {
  private final DeviceStream stream;
  private final boolean overwrite;
  private final boolean allowsSingular;

  Linalg(DeviceStream stream) {
    this(Objects.requireNonNull(stream, "stream"), false, false);
  }

  private Linalg(DeviceStream stream, boolean overwrite, boolean allowsSingular) {
    this.allowsSingular = allowsSingular;
    this.stream = stream;
    this.overwrite = overwrite;
  }

  /**
   * {@return the same routines, with leave to work in the memory of their matrix {@code a}} That
   * spares a copy if it is square or column-major, and not conjugated. It then holds nothing of
   * use, even after a failure, and must stay open and unchanged as long as its factors are used.
   */
  public Linalg overwriting() {
    return new Linalg(stream, true, allowsSingular);
  }

  /**
   * {@return the same routines, whose solves go on with a matrix that is singular to working
   * precision} Inverse iteration wants that: x then points along the null space, and its size means
   * nothing. A pivot below rounding is raised to that, in the factors too.
   */
  public Linalg allowingSingular() {
    return new Linalg(stream, overwrite, true);
  }

  /** Begins a routine that makes factors to solve with. */
  private <T extends Numeric<?>> Work<T> solving(ElementType<T> type, String name) {
    Work<T> work = Work.blocking(stream, type, name);
    work.allowsSingular = allowsSingular;
    return work;
  }

  private <T extends Numeric<?>, V> V factor(
      String name, DeviceMatrix<T> a, BiFunction<Work<T>, Owner, V> maker) {
    try (Work<T> work = solving(a.type(), name)) {
      work.admit(a, overwrite);
      return work.call.build(name, owner -> maker.apply(work, owner));
    }
  }

  /**
   * {@return the LU factors of a square matrix} It blocks.
   *
   * @throws FactorisationException if a pivot is exactly 0
   */
  public <T extends Numeric<?>> Lu<T> lu(DeviceMatrix<T> a) {
    Work.requireSquare(a);
    return factor("an LU factorisation", a, (work, owner) -> Lu.of(work, owner, a, overwrite));
  }

  /**
   * {@return the Cholesky factor of a Hermitian matrix, of which the lower triangle counts} It
   * blocks.
   *
   * @throws FactorisationException if it is not positive definite
   * @throws IllegalArgumentException if it is 0 below its diagonal and not above: pass a view
   */
  public <T extends Numeric<?>> Cholesky<T> cholesky(DeviceMatrix<T> a) {
    return cholesky(a, false);
  }

  /**
   * {@return the same, of the matrix that either triangle defines} It blocks.
   *
   * @throws FactorisationException if it is not positive definite
   */
  public <T extends Real<T>> Cholesky<T> cholesky(Symmetric<DeviceMatrix<T>> a) {
    return cholesky(Linalg.<T>lower(a.elements(), a.fill()), true);
  }

  /**
   * {@return the same, of a complex matrix} It blocks.
   *
   * @throws FactorisationException if it is not positive definite
   */
  public <T extends Complex<?>> Cholesky<T> cholesky(Hermitian<DeviceMatrix<T>> a) {
    return cholesky(Linalg.<T>lower(a.elements(), a.fill()), true);
  }

  private <T extends Numeric<?>> Cholesky<T> cholesky(DeviceMatrix<T> a, boolean declared) {
    Work.requireSquare(a);
    return factor(
        "a Cholesky factorisation",
        a,
        (work, owner) -> {
          if (!declared) {
            work.requireLower(Strided.of(a));
          }
          return Cholesky.of(work, owner, work.columns(a, overwrite, owner));
        });
  }

  /** {@return a matrix whose lower triangle is that of a Hermitian view} */
  @SuppressWarnings("unchecked") // the view's type names that of its storage
  private static <T extends Numeric<?>> DeviceMatrix<T> lower(DeviceMatrix<?> stored, Fill fill) {
    return (DeviceMatrix<T>) (fill == Fill.LOWER ? stored : stored.adjoint());
  }

  /** {@return the QR factors of any matrix} It blocks. */
  public <T extends Numeric<?>> Qr<T> qr(DeviceMatrix<T> a) {
    return factor(
        "a QR factorisation", a, (work, owner) -> Qr.of(work, owner, a, overwrite, false));
  }

  /**
   * {@return whether a may still be overwritten: not if an operand that is read later overlaps it}
   */
  private boolean mayOverwrite(DeviceMatrix<?> a, DeviceArray<?> other) {
    return overwrite && !Checks.overlap(a, other);
  }

  /**
   * Solves a x = b by LU, for a vector or for each column of a matrix. It blocks.
   *
   * @throws FactorisationException if a is singular to working precision, after scaling
   */
  public <T extends Numeric<?>> void solve(DeviceMatrix<T> a, DeviceArray<T> b, DeviceArray<T> x) {
    Work.requireSquare(a);
    try (Work<T> work = solving(a.type(), "solve")) {
      work.admitSides(a, b, x);
      work.admit(a, overwrite);
      Lu.of(work, work.job.temporaryOwner("an LU"), a, mayOverwrite(a, b)).solve(stream, b, x);
    }
  }

  /**
   * Stores the inverse of a square matrix. It blocks.
   *
   * @throws FactorisationException if a is singular to working precision, after scaling
   */
  public <T extends Numeric<?>> void inverse(DeviceMatrix<T> a, DeviceMatrix<T> inverse) {
    Work.requireSquare(a);
    Work.requireShape("inverse", inverse, a.type(), a.rows(), a.rows());
    try (Work<T> work = solving(a.type(), "inverse")) {
      work.call.write(inverse);
      work.admit(a, overwrite);
      Lu<T> lu = Lu.of(work, work.job.temporaryOwner("an LU"), a, mayOverwrite(a, inverse));
      if (a.rows() > 0) {
        lu.requireSolvable(work);
      }
      work.setIdentity(inverse.isConjugated() ? inverse.conjugated() : inverse);
      lu.solve(stream, inverse, inverse);
    }
  }

  /** {@return the determinant of a square matrix, by LU} It blocks. */
  public <T extends Numeric<?>> Determinant determinant(DeviceMatrix<T> a) {
    try (Lu<T> lu = new Linalg(stream, overwrite, false).lu(a)) {
      return lu.determinant(stream);
    } catch (FactorisationException e) {
      if (e.reason() != FactorisationException.Reason.SINGULAR) {
        throw e;
      }
      return Determinant.ONE.times(Num.ZERO);
    }
  }

  /**
   * Stores the x of least norm among those that make a x nearest to b, for a matrix of any shape
   * and rank. The rank does not depend on the units of a's columns or rows, so a tiny one counts as
   * data. It blocks.
   *
   * @return a's rank
   */
  public <T extends Numeric<?>> long leastSquares(
      DeviceMatrix<T> a, DeviceArray<T> b, DeviceArray<T> x) {
    return fit(a, b, x, null);
  }

  /**
   * The same, with the rank decided by the singular values of a as it is. It blocks.
   *
   * @param cutoff a singular value of at most this times the largest counts as 0
   * @return a's rank
   * @throws IllegalArgumentException if {@code cutoff} is not from 0 to 1
   */
  public <T extends Numeric<?>> long leastSquares(
      DeviceMatrix<T> a, DeviceArray<T> b, DeviceArray<T> x, double cutoff) {
    if (!(cutoff >= 0 && cutoff <= 1)) {
      throw new IllegalArgumentException("cutoff is " + cutoff + ", but must be from 0 to 1");
    }
    return fit(a, b, x, cutoff);
  }

  private <T extends Numeric<?>> long fit(
      DeviceMatrix<T> a, DeviceArray<T> b, DeviceArray<T> x, @Nullable Double cutoff) {
    try (Work<T> work = Work.blocking(stream, a.type(), "leastSquares")) {
      work.admitSides(a, b, x);
      work.admit(a, overwrite);
      if (a.rows() == 0 || a.cols() == 0) {
        stream.fill(x, 0.0);
        return 0;
      }
      return new LeastSquares<>(work, a, mayOverwrite(a, b)).solve(b, x, cutoff);
    }
  }

  /**
   * Stores the eigenvalues, ascending, of a Hermitian matrix, of which the lower triangle counts.
   * Their errors are a few roundings of the largest. It blocks.
   *
   * @throws FactorisationException if the iteration does not converge
   * @throws IllegalArgumentException if it is 0 below its diagonal and not above: pass a view
   */
  public <R extends Real<R>, T extends Numeric<R>> void eigh(
      DeviceMatrix<T> a, DeviceVector<R> values) {
    hermitian(a, false, values, null);
  }

  /** The same, with an orthonormal eigenvector in each column of {@code vectors}. It blocks. */
  public <R extends Real<R>, T extends Numeric<R>> void eigh(
      DeviceMatrix<T> a, DeviceVector<R> values, DeviceMatrix<T> vectors) {
    hermitian(a, false, values, Objects.requireNonNull(vectors, "vectors"));
  }

  /** Stores the eigenvalues of the matrix that either triangle defines. It blocks. */
  public <R extends Real<R>> void eigh(Symmetric<DeviceMatrix<R>> a, DeviceVector<R> values) {
    hermitian(Linalg.<R>lower(a.elements(), a.fill()), true, values, null);
  }

  /** The same, with its eigenvectors. It blocks. */
  public <R extends Real<R>> void eigh(
      Symmetric<DeviceMatrix<R>> a, DeviceVector<R> values, DeviceMatrix<R> vectors) {
    hermitian(
        lower(a.elements(), a.fill()), true, values, Objects.requireNonNull(vectors, "vectors"));
  }

  /** Stores the eigenvalues of the complex matrix that either triangle defines. It blocks. */
  public <R extends Real<R>, T extends Complex<R>> void eigh(
      Hermitian<DeviceMatrix<T>> a, DeviceVector<R> values) {
    hermitian(Linalg.<T>lower(a.elements(), a.fill()), true, values, null);
  }

  /** The same, with its eigenvectors. It blocks. */
  public <R extends Real<R>, T extends Complex<R>> void eigh(
      Hermitian<DeviceMatrix<T>> a, DeviceVector<R> values, DeviceMatrix<T> vectors) {
    hermitian(
        lower(a.elements(), a.fill()), true, values, Objects.requireNonNull(vectors, "vectors"));
  }

  private <R extends Real<R>, T extends Numeric<R>> void hermitian(
      DeviceMatrix<T> a,
      boolean declared,
      DeviceVector<R> values,
      @Nullable DeviceMatrix<T> vectors) {
    if (vectors != null) {
      Work.requireShape("vectors", vectors, a.type(), a.rows(), a.rows());
      Checks.disjoint("values", values, "vectors", vectors);
    }
    Work.requireSquare(a);
    Work.requireShape("values", values, ElementType.realOf(a.type()), a.rows(), 1);
    try (Work<T> work = Work.blocking(stream, a.type(), "eigh")) {
      work.call.write(values);
      if (vectors != null) {
        work.call.write(vectors);
      }
      work.admit(a, overwrite);
      work.backend().checkEigh(work.job, a.rows(), vectors != null);
      if (!declared) {
        work.requireLower(Strided.of(a));
      }
      if (a.rows() > 0) {
        DeviceMatrix<T> found =
            work.columns(a, vectors == null ? overwrite : mayOverwrite(a, vectors), null);
        DeviceBuffer<?> spectrum = Spectra.eigh(work, Strided.of(found), vectors != null);
        if (vectors != null) {
          work.copy(found, vectors);
        }
        work.copy(spectrum, values);
      }
    }
  }

  /**
   * Stores the singular values, descending: as many as a's lesser side. It blocks.
   *
   * @throws FactorisationException if the iteration does not converge
   */
  public <R extends Real<R>, T extends Numeric<R>> void singularValues(
      DeviceMatrix<T> a, DeviceVector<R> values) {
    singular(a, null, values, null);
  }

  /**
   * Stores the thin SVD, a = u diag(values) vh, with the values descending. With k the lesser of
   * a's sides, u has k columns and vh has k rows. It blocks.
   *
   * @throws FactorisationException if the iteration does not converge
   */
  public <R extends Real<R>, T extends Numeric<R>> void svd(
      DeviceMatrix<T> a, DeviceMatrix<T> u, DeviceVector<R> values, DeviceMatrix<T> vh) {
    long k = Math.min(a.rows(), a.cols());
    Work.requireShape("u", u, a.type(), a.rows(), k);
    Work.requireShape("vh", vh, a.type(), k, a.cols());
    Checks.disjoint("u", u, values, vh);
    Checks.disjoint("values", values, "vh", vh);
    singular(a, u, values, vh);
  }

  private <R extends Real<R>, T extends Numeric<R>> void singular(
      DeviceMatrix<T> a,
      @Nullable DeviceMatrix<T> u,
      DeviceVector<R> values,
      @Nullable DeviceMatrix<T> vh) {
    Work.requireShape(
        "values", values, ElementType.realOf(a.type()), Math.min(a.rows(), a.cols()), 1);
    try (Work<T> work = Work.blocking(stream, a.type(), "svd")) {
      Stream.of(u, values, vh).filter(Objects::nonNull).forEach(work.call::write);
      work.admit(a, overwrite);
      if (values.length() == 0) {
        return;
      }
      work.backend().checkSvd(work.job, values.length(), u != null);
      boolean wide = a.rows() < a.cols();
      DeviceMatrix<T> tall = work.columns(wide ? a.transposed() : a, overwrite, null);
      Spectra.Svd<T> found = Spectra.svd(work, tall, u != null, wide);
      work.copy(found.values(), values);
      if (u != null && vh != null) {
        work.copy(Objects.requireNonNull(found.u()), wide ? vh.transposed() : u);
        work.copy(Objects.requireNonNull(found.vh()), wide ? u.transposed() : vh);
      }
    }
  }

  /**
   * Stores the Cholesky factor, with zeros above it, of each matrix in an array's last two axes. It
   * blocks.
   *
   * @throws FactorisationException for the first matrix that is not positive definite
   */
  public <T extends Numeric<?>> void choleskyBatched(DeviceArray<T> a, DeviceArray<T> lower) {
    try (Work<T> work = Work.blocking(stream, a.type(), "choleskyBatched")) {
      Batches.admit(work, "lower", lower, Batches.checked(a));
      Batches<T> batch = new Batches<>(work, a);
      if (a.count() > 0) {
        Strided all = batch.sideBySide();
        work.requireLower(all);
        Cholesky.factor(work, all);
        Rearrangements.triangle(work.job, all, true, all.rows(), all);
        stream.copy(batch.asArray(), lower);
      }
    }
  }

  /**
   * Stores the eigenvalues of each matrix in an array's last two axes, as {@link #eigh} does.
   * {@code values} has a's shape without its last axis. It blocks.
   *
   * @throws FactorisationException if an iteration does not converge
   */
  public <R extends Real<R>, T extends Numeric<R>> void eighBatched(
      DeviceArray<T> a, DeviceArray<R> values) {
    hermitianBatch(a, values, null);
  }

  /**
   * The same, with each matrix's eigenvectors in the columns of a matrix of {@code vectors}. It
   * blocks.
   *
   * @throws FactorisationException if an iteration does not converge
   */
  public <R extends Real<R>, T extends Numeric<R>> void eighBatched(
      DeviceArray<T> a, DeviceArray<R> values, DeviceArray<T> vectors) {
    hermitianBatch(a, values, vectors);
  }

  private <R extends Real<R>, T extends Numeric<R>> void hermitianBatch(
      DeviceArray<T> a, DeviceArray<R> values, @Nullable DeviceArray<T> vectors) {
    long[] shape = Batches.checked(a);
    try (Work<T> work = Work.blocking(stream, a.type(), "eighBatched")) {
      Batches.admit(work, "values", values, Arrays.copyOf(shape, shape.length - 1));
      if (vectors != null) {
        Batches.admit(work, "vectors", vectors, shape);
        Checks.disjoint("values", values, "vectors", vectors);
      }
      work.backend().checkEigh(work.job, shape[shape.length - 1], vectors != null);
      Batches<T> batch = new Batches<>(work, a);
      if (a.count() > 0) {
        work.requireLower(batch.sideBySide());
        DeviceBuffer<?> found = Spectra.eigh(work, batch.sideBySide(), vectors != null);
        stream.copy(found.reinterpret(values.type()).asArray(values.shape()), values);
        if (vectors != null) {
          stream.copy(batch.asArray(), vectors);
        }
      }
    }
  }
}
