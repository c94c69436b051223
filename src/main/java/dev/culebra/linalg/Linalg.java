package dev.culebra.linalg;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.Complex;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Hermitian;
import dev.culebra.blas.Symmetric;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A stream's dense factorisations, and what is solved with them.
 *
 * {@snippet :
 * Linalg linalg = stream.linalg();
 * DeviceArray<F64> x = linalg.solve(a, b);
 * try (Cholesky<F64> c = linalg.cholesky(a)) {
 *   c.solve(stream, b, x);
 * }
 * }
 *
 * <p>It belongs to its stream and needs no closing. Any thread may use it. Any view is an operand,
 * and an output may overlap an input. Inputs are left as they are, but see {@link #overwriting}.
 *
 * <p>An operand that is a {@link DeviceArray} may be a <i>stack</i>: its last two axes are
 * matrices, and the others a batch, which its results have too. A routine that returns arrays makes
 * new ones, stored row by row, which the stream or {@link dev.culebra.Scope} owns.
 *
 * <p>Every routine here blocks, to report a failure, and leaves its outputs alone if it fails.
 * Besides what {@link DeviceStream} lists, each throws:
 *
 * <ul>
 *   <li>{@link IllegalArgumentException} if the sizes do not match, two outputs overlap, or an
 *       operand has 2<sup>31</sup> elements or more, or a library could not count its workspace;
 *   <li>{@link FactorisationException} if the matrix has an infinity or NaN;
 *   <li>{@link IllegalStateException} if the stream is capturing, but for {@code solve} and {@code
 *       inverse};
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
  private <T extends Numeric<?>> Work<T> solving(ElementType<T> type) {
    Work<T> work = Work.queued(stream, type);
    work.allowsSingular = allowsSingular;
    return work;
  }

  /** {@return results that a routine makes by {@link #array}} They are freed if it fails. */
  private <V> V allocating(ElementType<?> type, Function<Job, V> routine) {
    try (Job job = Job.queued(stream, type)) {
      return job.finish(routine.apply(job));
    }
  }

  private static <U extends Element> DeviceArray<U> array(
      Job job, ElementType<U> type, long... shape) {
    Work.require32Bits("the result", Shapes.count(Shapes.checked(shape)));
    return job.result(type, Shapes.count(shape)).asArray(shape);
  }

  /** {@return a new array that a routine has filled} */
  private <U extends Element> DeviceArray<U> filled(
      ElementType<U> type, long[] shape, Consumer<DeviceArray<U>> routine) {
    return allocating(
        type,
        job -> {
          DeviceArray<U> result = array(job, type, shape);
          routine.accept(result);
          return result;
        });
  }

  private <T extends Numeric<?>, V> V factor(
      String name, DeviceMatrix<T> a, BiFunction<Work<T>, Owner, V> maker) {
    try (Work<T> work = solving(a.type())) {
      work.call.refuseCapture(name);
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
        (work, owner) -> Cholesky.of(work, owner, a, declared ? null : "a", overwrite));
  }

  /**
   * Stores the Cholesky factor, with zeros above it, of each matrix of a stack. It blocks.
   *
   * @throws FactorisationException for the first matrix that is not positive definite
   * @throws IllegalArgumentException if one is 0 below its diagonal and not above
   */
  public <T extends Numeric<?>> void cholesky(DeviceArray<T> a, DeviceArray<T> lower) {
    try (Work<T> work = Work.blocking(stream, a.type(), "cholesky")) {
      work.admitOutput("lower", lower, a.type(), Batches.squareShape(a));
      work.admit(a, false);
      if (a.count() > 0) {
        Strided all = Strided.of(Batches.gather(work, a, false));
        Cholesky.replace(work, all);
        Batches.scatter(work, all, lower);
      }
    }
  }

  /** Does what {@link #cholesky(DeviceArray, DeviceArray)} does, under the vendors' name. */
  public <T extends Numeric<?>> void choleskyBatched(DeviceArray<T> a, DeviceArray<T> lower) {
    cholesky(a, lower);
  }

  /** {@return the same, in a new array} It blocks. */
  public <T extends Numeric<?>> DeviceArray<T> cholesky(DeviceArray<T> a) {
    return filled(a.type(), Batches.squareShape(a), lower -> cholesky(a, lower));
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
  private boolean mayOverwrite(DeviceArray<?> a, DeviceArray<?> other) {
    return overwrite && !Checks.overlap(a, other);
  }

  /**
   * Solves a x = b by LU. As in NumPy, b is one vector if it has one axis, and otherwise a matrix
   * or a stack of them, whose batch is broadcast against a's. It blocks.
   *
   * <p>Up to order 512 it can be captured. The x of a matrix that fails is then NaN, and the first
   * call that waits for the graph throws an {@link ArithmeticException} that names such a matrix.
   *
   * @throws FactorisationException if a matrix is singular to working precision, after scaling
   */
  public <T extends Numeric<?>> void solve(DeviceArray<T> a, DeviceArray<T> b, DeviceArray<T> x) {
    divide(a, Objects.requireNonNull(b, "b"), x, false);
  }

  /** {@return the same x, in a new array} It blocks. */
  public <T extends Numeric<?>> DeviceArray<T> solve(DeviceArray<T> a, DeviceArray<T> b) {
    return filled(a.type(), StackedLu.solutionShape(a, b), x -> divide(a, b, x, true));
  }

  /**
   * Stores the inverse of a square matrix, or of each of a stack. It blocks, or can be captured, as
   * {@code solve} does.
   *
   * @throws FactorisationException if a matrix is singular to working precision, after scaling
   */
  public <T extends Numeric<?>> void inverse(DeviceArray<T> a, DeviceArray<T> inverse) {
    divide(a, null, inverse, false);
  }

  /** {@return the same, in a new array} It blocks. */
  public <T extends Numeric<?>> DeviceArray<T> inverse(DeviceArray<T> a) {
    return filled(a.type(), Batches.squareShape(a), inverse -> divide(a, null, inverse, true));
  }

  /** A null b is the identity. A fresh x is new, so that a failure may spoil it. */
  private <T extends Numeric<?>> void divide(
      DeviceArray<T> a, @Nullable DeviceArray<T> b, DeviceArray<T> x, boolean fresh) {
    try (Work<T> work = solving(a.type())) {
      if (!(a instanceof DeviceMatrix<T> matrix)
          || (b != null && b.shape().length > 2)
          || work.call.isCapturing()) {
        StackedLu.solve(work, a, b, x, fresh);
        return;
      }
      Work.requireSquare(matrix);
      Region.of(x).requireWritable();
      work.admitSides(matrix, b == null ? matrix : b, x);
      work.admit(matrix, overwrite);
      Lu<T> lu =
          Lu.of(work, work.job.temporaryOwner("an LU"), matrix, mayOverwrite(a, b == null ? x : b));
      if (b == null && matrix.rows() > 0) {
        lu.requireSolvable(work);
        work.setIdentity(x);
      }
      lu.solve(stream, b == null ? x : b, x);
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

  /** {@return the determinant of each matrix of a stack, by LU} It blocks. */
  public <T extends Numeric<?>> Determinants<T> determinant(DeviceArray<T> a) {
    long[] batch = Batches.ending(Batches.squareShape(a));
    try (Work<T> work = Work.blocking(stream, a.type(), "determinant")) {
      Job job = work.job;
      Determinants<T> found =
          new Determinants<>(
              array(job, a.type(), batch),
              array(job, a.type(), batch),
              array(job, F64.TYPE, batch));
      StackedLu.determinants(work, a, found);
      return job.finish(found);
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

  /** {@return the x of {@code leastSquares(a, b, x)} in a new array, and the rank} It blocks. */
  public <T extends Numeric<?>> Fit<T> leastSquares(DeviceMatrix<T> a, DeviceArray<T> b) {
    return newFit(a, b, x -> leastSquares(a, b, x));
  }

  /** {@return the same, with a cut-off for the singular values} It blocks. */
  public <T extends Numeric<?>> Fit<T> leastSquares(
      DeviceMatrix<T> a, DeviceArray<T> b, double cutoff) {
    return newFit(a, b, x -> leastSquares(a, b, x, cutoff));
  }

  private <T extends Numeric<?>> Fit<T> newFit(
      DeviceMatrix<T> a, DeviceArray<T> b, ToLongFunction<DeviceArray<T>> routine) {
    long[] shape =
        b.shape().length < 2 ? new long[] {a.cols()} : new long[] {a.cols(), Checks.cols(b)};
    return allocating(
        a.type(),
        job -> {
          DeviceArray<T> x = array(job, a.type(), shape);
          return new Fit<>(x, routine.applyAsLong(x));
        });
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
   * Stores the eigenvalues, ascending, of a Hermitian matrix or of each of a stack. The lower
   * triangle counts. Their errors are a few roundings of the largest. It blocks.
   *
   * @throws FactorisationException if the iteration does not converge
   * @throws IllegalArgumentException if it is 0 below its diagonal and not above: pass a view
   */
  public <R extends Real<R>, T extends Numeric<R>> void eigh(
      DeviceArray<T> a, DeviceArray<R> values) {
    hermitian(a, false, values, null);
  }

  /** The same, with an orthonormal eigenvector in each column of {@code vectors}. It blocks. */
  public <R extends Real<R>, T extends Numeric<R>> void eigh(
      DeviceArray<T> a, DeviceArray<R> values, DeviceArray<T> vectors) {
    hermitian(a, false, values, Objects.requireNonNull(vectors, "vectors"));
  }

  /** Does what {@link #eigh(DeviceArray, DeviceArray)} does, under the vendors' name. */
  public <R extends Real<R>, T extends Numeric<R>> void eighBatched(
      DeviceArray<T> a, DeviceArray<R> values) {
    eigh(a, values);
  }

  /** The same, with the eigenvectors. */
  public <R extends Real<R>, T extends Numeric<R>> void eighBatched(
      DeviceArray<T> a, DeviceArray<R> values, DeviceArray<T> vectors) {
    eigh(a, values, vectors);
  }

  /** Stores the eigenvalues of the matrix that either triangle defines. It blocks. */
  public <R extends Real<R>> void eigh(Symmetric<DeviceMatrix<R>> a, DeviceArray<R> values) {
    hermitian(Linalg.<R>lower(a.elements(), a.fill()), true, values, null);
  }

  /** The same, with its eigenvectors. It blocks. */
  public <R extends Real<R>> void eigh(
      Symmetric<DeviceMatrix<R>> a, DeviceArray<R> values, DeviceArray<R> vectors) {
    hermitian(
        lower(a.elements(), a.fill()), true, values, Objects.requireNonNull(vectors, "vectors"));
  }

  /** Stores the eigenvalues of the complex matrix that either triangle defines. It blocks. */
  public <R extends Real<R>, T extends Complex<R>> void eigh(
      Hermitian<DeviceMatrix<T>> a, DeviceArray<R> values) {
    hermitian(Linalg.<T>lower(a.elements(), a.fill()), true, values, null);
  }

  /** The same, with its eigenvectors. It blocks. */
  public <R extends Real<R>, T extends Complex<R>> void eigh(
      Hermitian<DeviceMatrix<T>> a, DeviceArray<R> values, DeviceArray<T> vectors) {
    hermitian(
        lower(a.elements(), a.fill()), true, values, Objects.requireNonNull(vectors, "vectors"));
  }

  /** {@return the eigenvalues and eigenvectors of a matrix or a stack, in new arrays} It blocks. */
  public <R extends Real<R>, T extends Numeric<R>> Eigenpairs<R, T> eigh(DeviceArray<T> a) {
    return eigenpairs(
        a, ElementType.realOf(a.type()), a.type(), (values, vectors) -> eigh(a, values, vectors));
  }

  /** {@return the same, of the matrix that either triangle defines} It blocks. */
  public <R extends Real<R>> Eigenpairs<R, R> eigh(Symmetric<DeviceMatrix<R>> a) {
    return declared(Linalg.<R>lower(a.elements(), a.fill()));
  }

  /** {@return the same, of a complex matrix} It blocks. */
  public <R extends Real<R>, T extends Complex<R>> Eigenpairs<R, T> eigh(
      Hermitian<DeviceMatrix<T>> a) {
    return declared(Linalg.<T>lower(a.elements(), a.fill()));
  }

  private <R extends Real<R>, T extends Numeric<R>> Eigenpairs<R, T> declared(DeviceMatrix<T> a) {
    return eigenpairs(
        a,
        ElementType.realOf(a.type()),
        a.type(),
        (values, vectors) -> hermitian(a, true, values, vectors));
  }

  private <V extends Numeric<?>, U extends Numeric<?>> Eigenpairs<V, U> eigenpairs(
      DeviceArray<?> a,
      ElementType<V> ofValues,
      ElementType<U> ofVectors,
      BiConsumer<DeviceArray<V>, DeviceArray<U>> routine) {
    long[] shape = Batches.squareShape(a);
    return allocating(
        a.type(),
        job -> {
          var pairs =
              new Eigenpairs<>(
                  array(job, ofValues, Batches.valuesOf(shape)), array(job, ofVectors, shape));
          routine.accept(pairs.values(), pairs.vectors());
          return pairs;
        });
  }

  /** Checks the outputs of an eigensolver, and passes them through the gate. */
  private static void admitPairs(
      Work<?> work,
      DeviceArray<?> a,
      DeviceArray<?> values,
      ElementType<?> ofValues,
      @Nullable DeviceArray<?> vectors,
      ElementType<?> ofVectors) {
    long[] shape = Batches.squareShape(a);
    work.admitOutput("values", values, ofValues, Batches.valuesOf(shape));
    if (vectors != null) {
      work.admitOutput("vectors", vectors, ofVectors, shape);
      Checks.disjoint("values", values, "vectors", vectors);
    }
  }

  private <R extends Real<R>, T extends Numeric<R>> void hermitian(
      DeviceArray<T> a, boolean declared, DeviceArray<R> values, @Nullable DeviceArray<T> vectors) {
    try (Work<T> work = Work.blocking(stream, a.type(), "eigh")) {
      admitPairs(work, a, values, ElementType.realOf(a.type()), vectors, a.type());
      work.admit(a, overwrite);
      work.backend().checkEigh(work.job, Shapes.fromEnd(a.shape(), 0), vectors != null);
      if (a.count() == 0) {
        return;
      }
      // A matrix is checked before it can be overwritten, and a stack once it is side by side.
      DeviceMatrix<T> given =
          a instanceof DeviceMatrix<T> matrix ? matrix : Batches.gather(work, a, false);
      if (!declared) {
        work.requireLower(Strided.of(given));
      }
      boolean inPlace =
          !(a instanceof DeviceMatrix<T>)
              || (vectors == null ? overwrite : mayOverwrite(a, vectors));
      Strided found = Strided.of(work.columns(given, inPlace, null));
      DeviceBuffer<?> spectrum = Spectra.eigh(work, found, vectors != null);
      if (vectors != null) {
        Batches.scatter(work, found, vectors);
      }
      Batches.scatterValues(work, Strided.of(spectrum), values);
    }
  }

  /**
   * {@return the eigenpairs of a x = value b x, ascending, for a symmetric a and a positive
   * definite b} Their lower triangles count. The vectors are orthonormal in b's inner product. The
   * values' errors are a few roundings of the largest, times the condition of b once it is scaled.
   * It blocks.
   *
   * @throws FactorisationException if b is not positive definite, or is singular to working
   *     precision
   * @throws IllegalArgumentException if one is 0 below its diagonal and not above: pass views
   */
  public <R extends Real<R>> Eigenpairs<R, R> eigh(DeviceMatrix<R> a, DeviceMatrix<R> b) {
    return generalised(a, b, false);
  }

  /** {@return the same, of the matrices that either triangle defines} It blocks. */
  public <R extends Real<R>> Eigenpairs<R, R> eigh(
      Symmetric<DeviceMatrix<R>> a, Symmetric<DeviceMatrix<R>> b) {
    return generalised(
        Linalg.<R>lower(a.elements(), a.fill()), lower(b.elements(), b.fill()), true);
  }

  /** {@return the same, of complex matrices} It blocks. */
  public <R extends Real<R>, T extends Complex<R>> Eigenpairs<R, T> eigh(
      Hermitian<DeviceMatrix<T>> a, Hermitian<DeviceMatrix<T>> b) {
    return generalised(
        Linalg.<T>lower(a.elements(), a.fill()), lower(b.elements(), b.fill()), true);
  }

  private <R extends Real<R>, T extends Numeric<R>> Eigenpairs<R, T> generalised(
      DeviceMatrix<T> a, DeviceMatrix<T> b, boolean declared) {
    Checks.sameShape("b", b, "a", a);
    Checks.type(b, a.type());
    return eigenpairs(
        a,
        ElementType.realOf(a.type()),
        a.type(),
        (values, vectors) -> {
          try (Work<T> work = Work.blocking(stream, a.type(), "eigh")) {
            admitPairs(work, a, values, values.type(), vectors, a.type());
            work.admit(a, false);
            work.admit(b, false);
            work.backend().checkEigh(work.job, a.rows(), true);
            if (!declared) {
              work.requireLower(Strided.of(a));
            }
            if (a.rows() > 0) {
              Cholesky<T> root =
                  Cholesky.of(
                      work,
                      work.job.temporaryOwner("a Cholesky factor"),
                      b,
                      declared ? null : "b",
                      false);
              DeviceMatrix<T> found = work.copyOf(a);
              work.copy(Spectra.eigh(work, found, root), values);
              work.copy(found, vectors);
            }
          }
        });
  }

  /**
   * Stores the complex eigenvalues, in no order, of any square matrix or of each of a stack. It
   * blocks. On a GPU, the host's LAPACK does the work, but for a large matrix that cuSOLVER takes.
   *
   * @throws FactorisationException if the iteration does not converge
   */
  public <R extends Real<R>, T extends Numeric<R>, C extends Complex<R>> void eig(
      DeviceArray<T> a, DeviceArray<C> values) {
    general(a, values, null);
  }

  /** The same, with an eigenvector of length 1 in each column of {@code vectors}. It blocks. */
  public <R extends Real<R>, T extends Numeric<R>, C extends Complex<R>> void eig(
      DeviceArray<T> a, DeviceArray<C> values, DeviceArray<C> vectors) {
    general(a, values, Objects.requireNonNull(vectors, "vectors"));
  }

  /** {@return the same, in new arrays of the complex type of a's precision} It blocks. */
  public <R extends Real<R>, T extends Numeric<R>, C extends Complex<R>> Eigenpairs<C, C> eig(
      DeviceArray<T> a, ElementType<C> type) {
    return eigenpairs(a, type, type, (values, vectors) -> general(a, values, vectors));
  }

  private <T extends Numeric<?>> void general(
      DeviceArray<T> a, DeviceArray<?> values, @Nullable DeviceArray<?> vectors) {
    try (Work<T> work = Work.blocking(stream, a.type(), "eig")) {
      ElementType<?> complex = work.job.precision().isSingle() ? C64.TYPE : C128.TYPE;
      admitPairs(work, a, values, complex, vectors, complex);
      work.call.read(a);
      if (a.count() > 0) {
        DeviceMatrix<T> all = Batches.gather(work, a, false);
        Strided spectrum = Strided.scratch(work.call, complex.kind(), all.cols(), 1);
        Strided columns =
            vectors == null
                ? Strided.NONE
                : Strided.scratch(work.call, complex.kind(), all.rows(), all.cols());
        Spectra.eig(work, all, spectrum, columns);
        Batches.scatterValues(work, spectrum, values);
        if (vectors != null) {
          Batches.scatter(work, columns, vectors);
        }
      }
    }
  }

  /**
   * Stores the singular values, descending, of a matrix or of each of a stack: as many as its
   * lesser side. It blocks.
   *
   * @throws FactorisationException if the iteration does not converge
   */
  public <R extends Real<R>, T extends Numeric<R>> void singularValues(
      DeviceArray<T> a, DeviceArray<R> values) {
    singular(a, null, values, null);
  }

  /** {@return the same, in a new array} It blocks. */
  public <R extends Real<R>, T extends Numeric<R>> DeviceArray<R> singularValues(DeviceArray<T> a) {
    return filled(
        ElementType.realOf(a.type()),
        Batches.valuesOf(Batches.shape(a)),
        values -> singularValues(a, values));
  }

  /**
   * Stores the thin SVD, a = u diag(values) vh, of a matrix or of each of a stack. The values
   * descend. With k the lesser of a's sides, u has k columns and vh has k rows. It blocks.
   *
   * @throws FactorisationException if the iteration does not converge
   */
  public <R extends Real<R>, T extends Numeric<R>> void svd(
      DeviceArray<T> a, DeviceArray<T> u, DeviceArray<R> values, DeviceArray<T> vh) {
    Checks.disjoint("u", u, values, vh);
    Checks.disjoint("values", values, "vh", vh);
    singular(a, u, values, vh);
  }

  /** {@return the same, in new arrays} It blocks. */
  public <R extends Real<R>, T extends Numeric<R>> Svd<R, T> svd(DeviceArray<T> a) {
    long[] shape = Batches.shape(a);
    return allocating(
        a.type(),
        job -> {
          Svd<R, T> svd =
              new Svd<>(
                  array(job, a.type(), Batches.thinned(shape, 0)),
                  array(job, ElementType.realOf(a.type()), Batches.valuesOf(shape)),
                  array(job, a.type(), Batches.thinned(shape, 1)));
          svd(a, svd.u(), svd.values(), svd.vh());
          return svd;
        });
  }

  private <R extends Real<R>, T extends Numeric<R>> void singular(
      DeviceArray<T> a,
      @Nullable DeviceArray<T> u,
      DeviceArray<R> values,
      @Nullable DeviceArray<T> vh) {
    long[] shape = Batches.shape(a);
    try (Work<T> work = Work.blocking(stream, a.type(), "svd")) {
      work.admitOutput("values", values, ElementType.realOf(a.type()), Batches.valuesOf(shape));
      if (u != null && vh != null) {
        work.admitOutput("u", u, a.type(), Batches.thinned(shape, 0));
        work.admitOutput("vh", vh, a.type(), Batches.thinned(shape, 1));
      }
      work.admit(a, overwrite);
      if (a.count() == 0) {
        return;
      }
      long k = Shapes.fromEnd(values.shape(), 0);
      if (k > Spectra.WIDEST_IN_ONE_PASS) {
        work.backend().checkSvd(work.job, k, u != null);
      }
      boolean wide = k < Shapes.fromEnd(shape, 0);
      DeviceMatrix<T> tall = Batches.gather(work, wide ? Batches.transposed(a) : a, overwrite);
      Spectra.Thin<T> found = Spectra.svd(work, tall, k, u != null, wide);
      Batches.scatterValues(work, Strided.of(found.values()), values);
      if (u != null && vh != null) {
        Batches.scatter(
            work, Strided.of(Objects.requireNonNull(found.u())), wide ? Batches.transposed(vh) : u);
        Batches.scatter(
            work,
            Strided.of(Objects.requireNonNull(found.vh())),
            wide ? Batches.transposed(u) : vh);
      }
    }
  }
}
