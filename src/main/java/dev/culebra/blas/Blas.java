package dev.culebra.blas;

import dev.culebra.BF16;
import dev.culebra.CarriedBy;
import dev.culebra.Complex;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * A stream's dense linear algebra, under BLAS's names. Sizes, increments, transposes and fills come
 * from the operands:
 *
 * {@snippet :
 * Blas blas = stream.blas();
 * blas.gemv(1, a.transposed(), x, 0, y);
 * blas.trsv(Triangular.of(a, Fill.LOWER, Diagonal.UNIT), y);
 * double length = blas.nrm2(y);
 * }
 *
 * <p>It belongs to its stream and needs no closing. Any thread may use it. A routine joins the
 * stream's queue and returns; one that gives a value to the host blocks, and cannot be captured.
 * Any may throw what {@link DeviceStream} lists.
 *
 * <p>A coefficient is a {@code double} in every precision, or a {@link Scalar}: a complex value, or
 * a device scalar that is read when the routine runs. On every back end:
 *
 * <ul>
 *   <li>Empty operands are legal, and beta still scales the output.
 *   <li>Where beta is 0, the output is not read. Where alpha is 0, and is not a device scalar, the
 *       inputs are not.
 *   <li>Any view is an operand, at any alignment, in either order of storage.
 *   <li>Sizes that do not match, or an output that overlaps an input, throw {@link
 *       IllegalArgumentException} before anything runs. So does an operand of level 2 or 3 that
 *       spans 2<sup>31</sup> elements or more, on the host.
 *   <li>The order of a sum depends on the device, the library, its threads and the operands'
 *       alignment, and so do a result's last bits. With those the same, a result repeats.
 * </ul>
 */
public final class Blas {
  private final DeviceStream stream;
  private final Routines shared;
  private final Level1 level1;
  private final Rotations rotations;
  private final Level2 level2;
  private final Updates updates;
  private final Level3 level3;
  private final Extensions extensions;
  private final BatchedRoutines batches;
  private final Factorizations factorizations;

  Blas(DeviceStream stream) {
    this.stream = Objects.requireNonNull(stream, "stream");
    shared = new Routines(stream);
    level1 = new Level1(shared);
    rotations = new Rotations(shared);
    level2 = new Level2(shared);
    updates = new Updates(shared);
    level3 = new Level3(shared);
    extensions = new Extensions(shared);
    batches = new BatchedRoutines(shared, level1);
    factorizations = new Factorizations(shared);
  }

  /** {@return the stream that these routines run on} */
  public DeviceStream stream() {
    return stream;
  }

  private Invocation begin(DeviceArray<?> operand) {
    return shared.begin(operand);
  }

  private Invocation begin(ElementType<?> type) {
    return shared.begin(type);
  }

  /**
   * {@return a {@code cublasHandle_t} or {@code hipblasHandle_t} on this stream; null on the host}
   * Use it in {@link DeviceStream#runNative}, until the stream closes, and do not destroy it. It
   * starts in host pointer mode. The routines here have a handle of their own, so its modes are the
   * caller's to change. It does not block.
   *
   * @throws dev.culebra.OutOfDeviceMemoryException if it does not fit
   */
  public MemorySegment nativeHandle() {
    try (Invocation in = begin(F64.TYPE)) {
      return in.backend().userHandle(in.call());
    }
  }

  // Level 1

  /**
   * {@return the index, from 0, of the first element of greatest size, or -1 if there is none} A
   * complex element's size is |re| + |im|. With NaN among them, it is any element's. It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public long iamax(DeviceVector<? extends Numeric<?>> x) {
    return level1.index(Routine.IAMAX, x);
  }

  /**
   * Stores what {@link #iamax(DeviceVector)} returns. It does not block.
   *
   * @throws IllegalArgumentException if result overlaps x
   */
  public void iamax(DeviceVector<? extends Numeric<?>> x, DeviceScalar<I64> result) {
    level1.reduceTo(Routine.IAMAX, x, null, result, I64.TYPE);
  }

  /**
   * {@return the index of the first element of least size, as iamax counts} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public long iamin(DeviceVector<? extends Numeric<?>> x) {
    return level1.index(Routine.IAMIN, x);
  }

  /**
   * Stores what {@link #iamin(DeviceVector)} returns. It does not block.
   *
   * @throws IllegalArgumentException if result overlaps x
   */
  public void iamin(DeviceVector<? extends Numeric<?>> x, DeviceScalar<I64> result) {
    level1.reduceTo(Routine.IAMIN, x, null, result, I64.TYPE);
  }

  /**
   * {@return the sum of |re| + |im| over all elements} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public double asum(DeviceVector<? extends Numeric<?>> x) {
    return level1.reduce(Routine.ASUM, "asum", x, null).re();
  }

  /**
   * Stores what {@link #asum(DeviceVector)} returns. It does not block.
   *
   * @throws IllegalArgumentException if result overlaps x
   */
  public <R extends Real<R>> void asum(
      DeviceVector<? extends Numeric<R>> x, DeviceScalar<R> result) {
    level1.reduceTo(Routine.ASUM, x, null, result, ElementType.realOf(x.type()));
  }

  /**
   * {@return the Euclidean norm, even where the squares would overflow} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public double nrm2(DeviceVector<? extends Numeric<?>> x) {
    return level1.reduce(Routine.NRM2, "nrm2", x, null).re();
  }

  /**
   * Stores what {@link #nrm2(DeviceVector)} returns. It does not block.
   *
   * @throws IllegalArgumentException if result overlaps x
   */
  public <R extends Real<R>> void nrm2(
      DeviceVector<? extends Numeric<R>> x, DeviceScalar<R> result) {
    level1.reduceTo(Routine.NRM2, x, null, result, ElementType.realOf(x.type()));
  }

  /**
   * {@return the sum of x[i] y[i], for real vectors} It blocks.
   *
   * @throws IllegalArgumentException if the lengths differ
   * @throws IllegalStateException if the stream is capturing
   */
  public <R extends Real<R>> double dot(DeviceVector<R> x, DeviceVector<R> y) {
    return dotu(x, y).re();
  }

  /**
   * {@return the sum of x[i] y[i], for real or complex vectors} It blocks.
   *
   * @throws IllegalArgumentException if the lengths differ
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> ComplexValue dotu(DeviceVector<T> x, DeviceVector<T> y) {
    return level1.reduce(Routine.DOT, "dot", x, Objects.requireNonNull(y, "y"));
  }

  /**
   * Stores the sum of x[i] y[i]. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or result overlaps an input
   */
  public <R extends Real<R>> void dot(
      DeviceVector<R> x, DeviceVector<R> y, DeviceScalar<R> result) {
    dotu(x, y, result);
  }

  /**
   * Stores what {@link #dotu(DeviceVector, DeviceVector)} returns. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or result overlaps an input
   */
  public <T extends Numeric<?>> void dotu(
      DeviceVector<T> x, DeviceVector<T> y, DeviceScalar<T> result) {
    level1.reduceTo(Routine.DOT, x, Objects.requireNonNull(y, "y"), result, x.type());
  }

  /**
   * {@return the sum of conj(x[i]) y[i], for real or complex vectors} It blocks.
   *
   * @throws IllegalArgumentException if the lengths differ
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> ComplexValue dotc(DeviceVector<T> x, DeviceVector<T> y) {
    return level1.reduce(Routine.DOTC, "dotc", x, Objects.requireNonNull(y, "y"));
  }

  /**
   * Stores the sum of conj(x[i]) y[i], for real or complex vectors. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or result overlaps an input
   */
  public <T extends Numeric<?>> void dotc(
      DeviceVector<T> x, DeviceVector<T> y, DeviceScalar<T> result) {
    level1.reduceTo(Routine.DOTC, x, Objects.requireNonNull(y, "y"), result, x.type());
  }

  /**
   * y += alpha x. The two may be the same view. It does not block.
   *
   * @throws IllegalArgumentException if the sizes differ, or x and y overlap without being the same
   *     view
   */
  public <T extends Numeric<?>> void axpy(double alpha, DeviceVector<T> x, DeviceVector<T> y) {
    try (Invocation in = begin(y)) {
      level1.axpy(in.alpha(alpha), x, y);
    }
  }

  /**
   * y += alpha x. The two may be the same view. It does not block.
   *
   * @throws IllegalArgumentException if the sizes differ, or x and y overlap without being the same
   *     view
   */
  public <T extends Numeric<?>> void axpy(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y) {
    try (Invocation in = begin(y)) {
      level1.axpy(in.alpha(alpha), x, y);
    }
  }

  /**
   * x *= alpha. It always multiplies, so an alpha of 0 leaves NaN and makes it of an infinity. It
   * does not block.
   */
  public void scal(double alpha, DeviceVector<? extends Numeric<?>> x) {
    level1.scal(alpha, x);
  }

  /** x *= alpha. It does not block. */
  public <T extends Numeric<?>> void scal(Scalar<? super T> alpha, DeviceVector<T> x) {
    level1.scale(alpha, x);
  }

  /** x *= alpha, for a real alpha and complex data. It does not block. */
  public <R extends Real<R>> void scal(
      DeviceScalar<R> alpha, DeviceVector<? extends Complex<R>> x) {
    level1.scale(alpha, x);
  }

  /**
   * y = x. It does not block.
   *
   * @throws IllegalArgumentException if the sizes differ, or x and y overlap without being the same
   *     view
   */
  public <T extends Numeric<?>> void copy(DeviceVector<T> x, DeviceVector<T> y) {
    level1.move(Routine.COPY, x, y);
  }

  /**
   * Exchanges the elements of x and y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes differ, or x and y overlap without being the same
   *     view
   */
  public <T extends Numeric<?>> void swap(DeviceVector<T> x, DeviceVector<T> y) {
    level1.move(Routine.SWAP, x, y);
  }

  // Rotations

  /**
   * Replaces (x, y) by (cosine x + sine y, cosine y - sine x). It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or x and y overlap
   */
  public <T extends Numeric<?>> void rot(
      DeviceVector<T> x, DeviceVector<T> y, double cosine, double sine) {
    rotations.rotate(x, y, Scalar.of(cosine), Scalar.of(sine));
  }

  /**
   * Replaces (x, y) by (cosine x + sine y, cosine y - conj(sine) x). It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or x and y overlap
   */
  public <R extends Real<R>, T extends Numeric<R>> void rot(
      DeviceVector<T> x, DeviceVector<T> y, Scalar<? super R> cosine, Scalar<? super T> sine) {
    rotations.rotate(x, y, cosine, sine);
  }

  /**
   * Replaces complex (x, y) by (cosine x + sine y, cosine y - sine x), for a real sine. It does not
   * block.
   *
   * @throws IllegalArgumentException if the lengths differ, or x and y overlap
   */
  public <R extends Real<R>, T extends Complex<R>> void rot(
      DeviceVector<T> x, DeviceVector<T> y, DeviceScalar<R> cosine, DeviceScalar<R> sine) {
    rotations.rotate(x, y, cosine, sine);
  }

  /**
   * {@return the rotation that takes (a, b) to (r, 0)} It is computed on the host. It does not
   * block.
   */
  public Rotation rotg(double a, double b) {
    return Rotations.rotationOf(Precision.D, Num.real(a), Num.real(b));
  }

  /**
   * {@return the rotation that takes (a, b) to (r, 0)} It is computed on the host. It does not
   * block.
   */
  public Rotation rotg(ComplexValue a, ComplexValue b) {
    return Rotations.rotationOf(Precision.Z, Num.of(a), Num.of(b));
  }

  /**
   * Stores the rotation that takes (a, b) to (r, 0). It replaces a by r, and may change b. It does
   * not block.
   *
   * @throws IllegalArgumentException if two arguments overlap
   */
  public <R extends Real<R>, T extends Numeric<R>> void rotg(
      DeviceScalar<T> a, DeviceScalar<T> b, DeviceScalar<R> cosine, DeviceScalar<T> sine) {
    rotations.rotg(a, b, cosine, sine);
  }

  /**
   * Replaces each pair (x[i], y[i]) by its product with H. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or x and y overlap
   */
  public <R extends Real<R>> void rotm(DeviceVector<R> x, DeviceVector<R> y, ModifiedRotation h) {
    rotations.rotm(x, y, h);
  }

  /**
   * The same, with H in BLAS's five parameters, as the other {@code rotmg} stores them. It does not
   * block.
   *
   * @throws IllegalArgumentException if the lengths differ, two arguments overlap, or there are not
   *     five parameters
   */
  public <R extends Real<R>> void rotm(
      DeviceVector<R> x, DeviceVector<R> y, DeviceBuffer<R> parameters) {
    rotations.rotm(x, y, parameters);
  }

  /**
   * {@return the transformation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1)} It is
   * computed on the host. It does not block.
   */
  public ModifiedRotation rotmg(double d1, double d2, double x1, double y1) {
    return Rotations.modifiedRotationOf(d1, d2, x1, y1);
  }

  /**
   * Stores that transformation as five parameters, and updates d1, d2 and x1. Those that the first,
   * a flag, implies are left alone. It does not block.
   *
   * @throws IllegalArgumentException if two arguments overlap, or there are not five parameters
   */
  public <R extends Real<R>> void rotmg(
      DeviceScalar<R> d1,
      DeviceScalar<R> d2,
      DeviceScalar<R> x1,
      DeviceScalar<R> y1,
      DeviceBuffer<R> parameters) {
    rotations.rotmg(d1, d2, x1, y1, parameters);
  }

  // Level 2: products and solves

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Numeric<?>> void gemv(
      double alpha, DeviceMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    try (Invocation in = begin(y)) {
      level2.gemv(in.alpha(alpha).beta(beta), a, x, y);
    }
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Numeric<?>> void gemv(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    try (Invocation in = begin(y)) {
      level2.gemv(in.alpha(alpha).beta(beta), a, x, y);
    }
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Numeric<?>> void gbmv(
      double alpha, BandMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    gbmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Numeric<?>> void gbmv(
      Scalar<? super T> alpha,
      BandMatrix<T> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    level2.gbmv(alpha, a, x, beta, y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Numeric<?>> void symv(
      double alpha,
      Symmetric<DeviceMatrix<T>> a,
      DeviceVector<T> x,
      double beta,
      DeviceVector<T> y) {
    symv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Numeric<?>> void symv(
      Scalar<? super T> alpha,
      Symmetric<DeviceMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    level2.selfAdjointProduct(
        Level2.symmetric(y, Routine.SYMV, Routine.HEMV), alpha, a, x, beta, y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Real<T>> void sbmv(
      double alpha, Symmetric<BandMatrix<T>> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    sbmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Real<T>> void sbmv(
      Scalar<? super T> alpha,
      Symmetric<BandMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    level2.selfAdjointProduct(Routine.HBMV, alpha, a, x, beta, y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Real<T>> void spmv(
      double alpha,
      Symmetric<PackedMatrix<T>> a,
      DeviceVector<T> x,
      double beta,
      DeviceVector<T> y) {
    spmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Real<T>> void spmv(
      Scalar<? super T> alpha,
      Symmetric<PackedMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    level2.selfAdjointProduct(Routine.HPMV, alpha, a, x, beta, y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Complex<?>> void hemv(
      double alpha,
      Hermitian<DeviceMatrix<T>> a,
      DeviceVector<T> x,
      double beta,
      DeviceVector<T> y) {
    hemv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Complex<?>> void hemv(
      Scalar<? super T> alpha,
      Hermitian<DeviceMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    level2.selfAdjointProduct(Routine.HEMV, alpha, a, x, beta, y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Complex<?>> void hbmv(
      double alpha, Hermitian<BandMatrix<T>> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    hbmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Complex<?>> void hbmv(
      Scalar<? super T> alpha,
      Hermitian<BandMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    level2.selfAdjointProduct(Routine.HBMV, alpha, a, x, beta, y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Complex<?>> void hpmv(
      double alpha,
      Hermitian<PackedMatrix<T>> a,
      DeviceVector<T> x,
      double beta,
      DeviceVector<T> y) {
    hpmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /**
   * y = alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Complex<?>> void hpmv(
      Scalar<? super T> alpha,
      Hermitian<PackedMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    level2.selfAdjointProduct(Routine.HPMV, alpha, a, x, beta, y);
  }

  /**
   * x = a x. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or x overlaps an input
   */
  public <T extends Numeric<?>> void trmv(Triangular<DeviceMatrix<T>> a, DeviceVector<T> x) {
    level2.triangular(Routine.TRMV, a, x);
  }

  /**
   * x = a x. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or x overlaps an input
   */
  public <T extends Numeric<?>> void tbmv(Triangular<BandMatrix<T>> a, DeviceVector<T> x) {
    level2.triangular(Routine.TBMV, a, x);
  }

  /**
   * x = a x. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or x overlaps an input
   */
  public <T extends Numeric<?>> void tpmv(Triangular<PackedMatrix<T>> a, DeviceVector<T> x) {
    level2.triangular(Routine.TPMV, a, x);
  }

  /**
   * Replaces x by the solution of a y = x. A 0 on the diagonal gives infinities or NaN. It does not
   * block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or x overlaps an input
   */
  public <T extends Numeric<?>> void trsv(Triangular<DeviceMatrix<T>> a, DeviceVector<T> x) {
    level2.triangular(Routine.TRSV, a, x);
  }

  /**
   * Replaces x by the solution of a y = x. A 0 on the diagonal gives infinities or NaN. It does not
   * block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or x overlaps an input
   */
  public <T extends Numeric<?>> void tbsv(Triangular<BandMatrix<T>> a, DeviceVector<T> x) {
    level2.triangular(Routine.TBSV, a, x);
  }

  /**
   * Replaces x by the solution of a y = x. A 0 on the diagonal gives infinities or NaN. It does not
   * block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or x overlaps an input
   */
  public <T extends Numeric<?>> void tpsv(Triangular<PackedMatrix<T>> a, DeviceVector<T> x) {
    level2.triangular(Routine.TPSV, a, x);
  }

  // Level 2: updates

  /**
   * a += alpha x y<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Real<T>> void ger(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    ger(Scalar.of(alpha), x, y, a);
  }

  /**
   * a += alpha x y<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Real<T>> void ger(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    updates.outerProduct(alpha, x, y, false, a);
  }

  /**
   * a += alpha x y<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Complex<?>> void geru(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    geru(Scalar.of(alpha), x, y, a);
  }

  /**
   * a += alpha x y<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Complex<?>> void geru(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    updates.outerProduct(alpha, x, y, false, a);
  }

  /**
   * a += alpha x y<sup>H</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Complex<?>> void gerc(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    gerc(Scalar.of(alpha), x, y, a);
  }

  /**
   * a += alpha x y<sup>H</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Complex<?>> void gerc(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    updates.outerProduct(alpha, x, y, true, a);
  }

  /**
   * a += alpha x x<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Numeric<?>> void syr(
      double alpha, DeviceVector<T> x, Symmetric<DeviceMatrix<T>> a) {
    syr(Scalar.of(alpha), x, a);
  }

  /**
   * a += alpha x x<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Numeric<?>> void syr(
      Scalar<? super T> alpha, DeviceVector<T> x, Symmetric<DeviceMatrix<T>> a) {
    updates.update(Level2.symmetric(x, Routine.SYR, Routine.HER), alpha, x, null, a);
  }

  /**
   * a += alpha x x<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Real<T>> void spr(
      double alpha, DeviceVector<T> x, Symmetric<PackedMatrix<T>> a) {
    spr(Scalar.of(alpha), x, a);
  }

  /**
   * a += alpha x x<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Real<T>> void spr(
      Scalar<? super T> alpha, DeviceVector<T> x, Symmetric<PackedMatrix<T>> a) {
    updates.update(Routine.HPR, alpha, x, null, a);
  }

  /**
   * a += alpha x x<sup>H</sup>, for a real alpha. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <R extends Real<R>, T extends Complex<R>> void her(
      double alpha, DeviceVector<T> x, Hermitian<DeviceMatrix<T>> a) {
    her(Scalar.of(alpha), x, a);
  }

  /**
   * a += alpha x x<sup>H</sup>, for a real alpha. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <R extends Real<R>, T extends Complex<R>> void her(
      Scalar<? super R> alpha, DeviceVector<T> x, Hermitian<DeviceMatrix<T>> a) {
    updates.update(Routine.HER, alpha, x, null, a);
  }

  /**
   * a += alpha x x<sup>H</sup>, for a real alpha. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <R extends Real<R>, T extends Complex<R>> void hpr(
      double alpha, DeviceVector<T> x, Hermitian<PackedMatrix<T>> a) {
    hpr(Scalar.of(alpha), x, a);
  }

  /**
   * a += alpha x x<sup>H</sup>, for a real alpha. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <R extends Real<R>, T extends Complex<R>> void hpr(
      Scalar<? super R> alpha, DeviceVector<T> x, Hermitian<PackedMatrix<T>> a) {
    updates.update(Routine.HPR, alpha, x, null, a);
  }

  /**
   * a += alpha x y<sup>T</sup> + alpha y x<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Numeric<?>> void syr2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, Symmetric<DeviceMatrix<T>> a) {
    syr2(Scalar.of(alpha), x, y, a);
  }

  /**
   * a += alpha x y<sup>T</sup> + alpha y x<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Numeric<?>> void syr2(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, Symmetric<DeviceMatrix<T>> a) {
    updates.update(
        Level2.symmetric(x, Routine.SYR2, Routine.HER2),
        alpha,
        x,
        Objects.requireNonNull(y, "y"),
        a);
  }

  /**
   * a += alpha x y<sup>T</sup> + alpha y x<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Real<T>> void spr2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, Symmetric<PackedMatrix<T>> a) {
    spr2(Scalar.of(alpha), x, y, a);
  }

  /**
   * a += alpha x y<sup>T</sup> + alpha y x<sup>T</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Real<T>> void spr2(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, Symmetric<PackedMatrix<T>> a) {
    updates.update(Routine.HPR2, alpha, x, Objects.requireNonNull(y, "y"), a);
  }

  /**
   * a += alpha x y<sup>H</sup> + conj(alpha) y x<sup>H</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Complex<?>> void her2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, Hermitian<DeviceMatrix<T>> a) {
    her2(Scalar.of(alpha), x, y, a);
  }

  /**
   * a += alpha x y<sup>H</sup> + conj(alpha) y x<sup>H</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Complex<?>> void her2(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, Hermitian<DeviceMatrix<T>> a) {
    updates.update(Routine.HER2, alpha, x, Objects.requireNonNull(y, "y"), a);
  }

  /**
   * a += alpha x y<sup>H</sup> + conj(alpha) y x<sup>H</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Complex<?>> void hpr2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, Hermitian<PackedMatrix<T>> a) {
    hpr2(Scalar.of(alpha), x, y, a);
  }

  /**
   * a += alpha x y<sup>H</sup> + conj(alpha) y x<sup>H</sup>. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Complex<?>> void hpr2(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, Hermitian<PackedMatrix<T>> a) {
    updates.update(Routine.HPR2, alpha, x, Objects.requireNonNull(y, "y"), a);
  }

  // Level 3

  /**
   * c = alpha a b + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void gemm(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, DeviceMatrix<T> c) {
    try (Invocation in = begin(c)) {
      level3.gemm(in.alpha(alpha).beta(beta), a, b, c);
    }
  }

  /**
   * c = alpha a b + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void gemm(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      Scalar<? super T> beta,
      DeviceMatrix<T> c) {
    try (Invocation in = begin(c)) {
      level3.gemm(in.alpha(alpha).beta(beta), a, b, c);
    }
  }

  /**
   * c = alpha a b + beta c, or on the right side, alpha b a + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void symm(
      Side side,
      double alpha,
      Symmetric<DeviceMatrix<T>> a,
      DeviceMatrix<T> b,
      double beta,
      DeviceMatrix<T> c) {
    symm(side, Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * c = alpha a b + beta c, or on the right side, alpha b a + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void symm(
      Side side,
      Scalar<? super T> alpha,
      Symmetric<DeviceMatrix<T>> a,
      DeviceMatrix<T> b,
      Scalar<? super T> beta,
      DeviceMatrix<T> c) {
    level3.selfAdjointProduct(
        Level2.symmetric(c, Routine.SYMM, Routine.HEMM), side, alpha, a, b, beta, c);
  }

  /**
   * c = alpha a b + beta c, or on the right side, alpha b a + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Complex<?>> void hemm(
      Side side,
      double alpha,
      Hermitian<DeviceMatrix<T>> a,
      DeviceMatrix<T> b,
      double beta,
      DeviceMatrix<T> c) {
    hemm(side, Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * c = alpha a b + beta c, or on the right side, alpha b a + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Complex<?>> void hemm(
      Side side,
      Scalar<? super T> alpha,
      Hermitian<DeviceMatrix<T>> a,
      DeviceMatrix<T> b,
      Scalar<? super T> beta,
      DeviceMatrix<T> c) {
    level3.selfAdjointProduct(Routine.HEMM, side, alpha, a, b, beta, c);
  }

  /**
   * c = alpha a a<sup>T</sup> + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void syrk(
      double alpha, DeviceMatrix<T> a, double beta, Symmetric<DeviceMatrix<T>> c) {
    syrk(Scalar.of(alpha), a, Scalar.of(beta), c);
  }

  /**
   * c = alpha a a<sup>T</sup> + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void syrk(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      Scalar<? super T> beta,
      Symmetric<DeviceMatrix<T>> c) {
    level3.update(Level2.symmetric(a, Routine.SYRK, Routine.HERK), alpha, a, null, beta, c);
  }

  /**
   * c = alpha a a<sup>H</sup> + beta c, for real coefficients. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <R extends Real<R>, T extends Complex<R>> void herk(
      double alpha, DeviceMatrix<T> a, double beta, Hermitian<DeviceMatrix<T>> c) {
    herk(Scalar.of(alpha), a, Scalar.of(beta), c);
  }

  /**
   * c = alpha a a<sup>H</sup> + beta c, for real coefficients. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <R extends Real<R>, T extends Complex<R>> void herk(
      Scalar<? super R> alpha,
      DeviceMatrix<T> a,
      Scalar<? super R> beta,
      Hermitian<DeviceMatrix<T>> c) {
    level3.update(Routine.HERK, alpha, a, null, beta, c);
  }

  /**
   * c = alpha a b<sup>T</sup> + alpha b a<sup>T</sup> + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void syr2k(
      double alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      double beta,
      Symmetric<DeviceMatrix<T>> c) {
    syr2k(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * c = alpha a b<sup>T</sup> + alpha b a<sup>T</sup> + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void syr2k(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      Scalar<? super T> beta,
      Symmetric<DeviceMatrix<T>> c) {
    level3.update(
        Level2.symmetric(a, Routine.SYR2K, Routine.HER2K),
        alpha,
        a,
        Objects.requireNonNull(b, "b"),
        beta,
        c);
  }

  /**
   * c = alpha a b<sup>H</sup> + conj(alpha) b a<sup>H</sup> + beta c, for a real beta. It does not
   * block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <R extends Real<R>, T extends Complex<R>> void her2k(
      double alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      double beta,
      Hermitian<DeviceMatrix<T>> c) {
    her2k(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * c = alpha a b<sup>H</sup> + conj(alpha) b a<sup>H</sup> + beta c, for a real beta. It does not
   * block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <R extends Real<R>, T extends Complex<R>> void her2k(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      Scalar<? super R> beta,
      Hermitian<DeviceMatrix<T>> c) {
    level3.update(Routine.HER2K, alpha, a, Objects.requireNonNull(b, "b"), beta, c);
  }

  /**
   * b = alpha a b, or on the right side, alpha b a. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or b overlaps an input
   */
  public <T extends Numeric<?>> void trmm(
      Side side, double alpha, Triangular<DeviceMatrix<T>> a, DeviceMatrix<T> b) {
    trmm(side, Scalar.of(alpha), a, b);
  }

  /**
   * b = alpha a b, or on the right side, alpha b a. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or b overlaps an input
   */
  public <T extends Numeric<?>> void trmm(
      Side side, Scalar<? super T> alpha, Triangular<DeviceMatrix<T>> a, DeviceMatrix<T> b) {
    level3.triangular(Routine.TRMM, side, alpha, a, b);
  }

  /**
   * Replaces b by the solution of a x = alpha b, or on the right side, of x a = alpha b. It does
   * not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or b overlaps an input
   */
  public <T extends Numeric<?>> void trsm(
      Side side, double alpha, Triangular<DeviceMatrix<T>> a, DeviceMatrix<T> b) {
    trsm(side, Scalar.of(alpha), a, b);
  }

  /**
   * Replaces b by the solution of a x = alpha b, or on the right side, of x a = alpha b. It does
   * not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or b overlaps an input
   */
  public <T extends Numeric<?>> void trsm(
      Side side, Scalar<? super T> alpha, Triangular<DeviceMatrix<T>> a, DeviceMatrix<T> b) {
    level3.triangular(Routine.TRSM, side, alpha, a, b);
  }

  // Beyond BLAS

  /**
   * c = alpha a + beta b. Either input may be the same view as c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input in any other
   *     way
   */
  public <T extends Numeric<?>> void geam(
      double alpha, DeviceMatrix<T> a, double beta, DeviceMatrix<T> b, DeviceMatrix<T> c) {
    geam(Scalar.of(alpha), a, Scalar.of(beta), b, c);
  }

  /**
   * c = alpha a + beta b. Either input may be the same view as c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input in any other
   *     way
   */
  public <T extends Numeric<?>> void geam(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      Scalar<? super T> beta,
      DeviceMatrix<T> b,
      DeviceMatrix<T> c) {
    extensions.geam(alpha, a, beta, b, c);
  }

  /**
   * c = diag(x) a, or on the right side, a diag(x). The matrices may be the same view. It does not
   * block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input in any other
   *     way
   */
  public <T extends Numeric<?>> void dgmm(
      Side side, DeviceVector<T> x, DeviceMatrix<T> a, DeviceMatrix<T> c) {
    extensions.dgmm(side, x, a, c);
  }

  /**
   * c = alpha a b + beta c, from halves, summed in float. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public void gemmF16(
      double alpha, DeviceMatrix<F16> a, DeviceMatrix<F16> b, double beta, DeviceMatrix<F32> c) {
    gemmF16(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * c = alpha a b + beta c, from halves, summed in float. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public void gemmF16(
      Scalar<? super F32> alpha,
      DeviceMatrix<F16> a,
      DeviceMatrix<F16> b,
      Scalar<? super F32> beta,
      DeviceMatrix<F32> c) {
    try (Invocation in = begin(F32.TYPE)) {
      extensions.mixedGemm(in.alpha(alpha).beta(beta), Routine.GEMM_F16, F16.TYPE, a, b, c);
    }
  }

  /**
   * c = alpha a b + beta c, from bfloat16, summed in float. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public void gemmBF16(
      double alpha, DeviceMatrix<BF16> a, DeviceMatrix<BF16> b, double beta, DeviceMatrix<F32> c) {
    gemmBF16(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * c = alpha a b + beta c, from bfloat16, summed in float. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public void gemmBF16(
      Scalar<? super F32> alpha,
      DeviceMatrix<BF16> a,
      DeviceMatrix<BF16> b,
      Scalar<? super F32> beta,
      DeviceMatrix<F32> c) {
    try (Invocation in = begin(F32.TYPE)) {
      extensions.mixedGemm(in.alpha(alpha).beta(beta), Routine.GEMM_BF16, BF16.TYPE, a, b, c);
    }
  }

  /**
   * c = alpha a b + beta c, all in {@link F16} or all in {@link BF16}, so that layers chain. It is
   * summed in float, and rounded once, to nearest even. It does not block.
   *
   * @throws IllegalArgumentException if the type is another, the sizes do not match, or c overlaps
   *     an input
   */
  public <H extends CarriedBy<short[]>> void gemmRounded(
      double alpha, DeviceMatrix<H> a, DeviceMatrix<H> b, double beta, DeviceMatrix<H> c) {
    extensions.roundedGemm(alpha, a, b, beta, c);
  }

  /**
   * c = alpha a b + beta c, where a GPU may round a and b to the 11 bits of TF32. No other routine
   * does. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public void gemmTF32(
      double alpha, DeviceMatrix<F32> a, DeviceMatrix<F32> b, double beta, DeviceMatrix<F32> c) {
    gemmTF32(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * c = alpha a b + beta c, where a GPU may round a and b to the 11 bits of TF32. No other routine
   * does. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public void gemmTF32(
      Scalar<? super F32> alpha,
      DeviceMatrix<F32> a,
      DeviceMatrix<F32> b,
      Scalar<? super F32> beta,
      DeviceMatrix<F32> c) {
    try (Invocation in = begin(F32.TYPE)) {
      extensions.mixedGemm(in.alpha(alpha).beta(beta), Routine.GEMM_TF32, F32.TYPE, a, b, c);
    }
  }

  /**
   * c = alpha a b + beta c, from bytes, exactly while the sums fit in an int. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public void gemmI8(
      int alpha, DeviceMatrix<I8> a, DeviceMatrix<I8> b, int beta, DeviceMatrix<I32> c) {
    try (Invocation in = begin(F32.TYPE)) {
      extensions.mixedGemm(in.alpha(alpha).beta(beta), Routine.GEMM_I8, I8.TYPE, a, b, c);
    }
  }

  /**
   * {@return a copy of some diagonals of a, in new column-major storage that the stream owns} It
   * does not block.
   *
   * @throws IllegalArgumentException if below or above is negative
   */
  public <T extends Numeric<?>> BandMatrix<T> packBand(DeviceMatrix<T> a, long below, long above) {
    return extensions.packBand(a, below, above);
  }

  /**
   * {@return a copy of one triangle of a, in new column-major storage that the stream owns} It does
   * not block.
   *
   * @throws IllegalArgumentException if a is not square
   */
  public <T extends Numeric<?>> PackedMatrix<T> pack(DeviceMatrix<T> a, Fill fill) {
    return extensions.pack(a, fill);
  }

  /**
   * Copies a packed triangle to its place in a, and leaves the rest of a alone. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or a overlaps an input
   */
  public <T extends Numeric<?>> void unpack(PackedMatrix<T> packed, DeviceMatrix<T> a) {
    extensions.unpack(packed, a);
  }

  // Batches

  /**
   * x *= alpha, for each vector of a batch, in one launch. It does not block.
   *
   * @throws IllegalArgumentException if the items overlap each other
   */
  public <T extends Numeric<?>> void scal(double alpha, Batch<? extends DeviceVector<T>> x) {
    scal(Scalar.of(alpha), x);
  }

  /**
   * x *= alpha, for each vector of a batch, in one launch. It does not block.
   *
   * @throws IllegalArgumentException if the items overlap each other
   */
  public <T extends Numeric<?>> void scal(
      Scalar<? super T> alpha, Batch<? extends DeviceVector<T>> x) {
    batches.scale(alpha, x);
  }

  /**
   * x *= alpha, for a real alpha and each complex vector of a batch. It does not block.
   *
   * @throws IllegalArgumentException if the items overlap each other
   */
  public <R extends Real<R>> void scal(
      DeviceScalar<R> alpha, Batch<? extends DeviceVector<? extends Complex<R>>> x) {
    batches.scale(alpha, x);
  }

  /**
   * y += alpha x, for each pair of vectors. It does not block.
   *
   * @throws IllegalArgumentException if the sizes differ, or x and y overlap without being the same
   *     view
   */
  public <T extends Numeric<?>> void axpy(
      double alpha, Batch<? extends DeviceVector<T>> x, Batch<? extends DeviceVector<T>> y) {
    axpy(Scalar.of(alpha), x, y);
  }

  /**
   * y += alpha x, for each pair of vectors. It does not block.
   *
   * @throws IllegalArgumentException if the sizes differ, or x and y overlap without being the same
   *     view
   */
  public <T extends Numeric<?>> void axpy(
      Scalar<? super T> alpha,
      Batch<? extends DeviceVector<T>> x,
      Batch<? extends DeviceVector<T>> y) {
    batches.axpy(alpha, x, y);
  }

  /**
   * y = x, for each pair of vectors. It does not block.
   *
   * @throws IllegalArgumentException if the sizes differ, or x and y overlap without being the same
   *     view
   */
  public <T extends Numeric<?>> void copy(
      Batch<? extends DeviceVector<T>> x, Batch<? extends DeviceVector<T>> y) {
    batches.copy(x, y);
  }

  /**
   * Stores the sum of x[i] y[i], for each pair of vectors. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or results overlaps an input
   */
  public <T extends Numeric<?>> void dot(
      Batch<? extends DeviceVector<T>> x,
      Batch<? extends DeviceVector<T>> y,
      DeviceBuffer<T> results) {
    batches.reduce(Routine.DOT, x, Objects.requireNonNull(y, "y"), results);
  }

  /**
   * Stores the sum of conj(x[i]) y[i], for each pair of vectors. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or results overlaps an input
   */
  public <T extends Numeric<?>> void dotc(
      Batch<? extends DeviceVector<T>> x,
      Batch<? extends DeviceVector<T>> y,
      DeviceBuffer<T> results) {
    batches.reduce(Routine.DOTC, x, Objects.requireNonNull(y, "y"), results);
  }

  /**
   * Stores each vector's Euclidean norm. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or results overlaps an input
   */
  public <R extends Real<R>> void nrm2(
      Batch<? extends DeviceVector<? extends Numeric<R>>> x, DeviceBuffer<R> results) {
    batches.reduce(Routine.NRM2, x, null, results);
  }

  /**
   * y = alpha a x + beta y, for each item. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Numeric<?>> void gemv(
      double alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<? extends DeviceVector<T>> x,
      double beta,
      Batch<? extends DeviceVector<T>> y) {
    gemv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /**
   * y = alpha a x + beta y, for each item. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or y overlaps an input
   */
  public <T extends Numeric<?>> void gemv(
      Scalar<? super T> alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<? extends DeviceVector<T>> x,
      Scalar<? super T> beta,
      Batch<? extends DeviceVector<T>> y) {
    batches.gemv(alpha, a, x, beta, y);
  }

  /**
   * c = alpha a b + beta c, for each item. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void gemm(
      double alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<DeviceMatrix<T>> b,
      double beta,
      Batch<DeviceMatrix<T>> c) {
    gemm(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * c = alpha a b + beta c, for each item. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or c overlaps an input
   */
  public <T extends Numeric<?>> void gemm(
      Scalar<? super T> alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<DeviceMatrix<T>> b,
      Scalar<? super T> beta,
      Batch<DeviceMatrix<T>> c) {
    batches.gemm(alpha, a, b, beta, c);
  }

  /**
   * Replaces each b by the solution of a x = alpha b, or on the right side, of x a = alpha b. It
   * does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or b overlaps an input
   */
  public <T extends Numeric<?>> void trsm(
      Side side, double alpha, Batch<Triangular<DeviceMatrix<T>>> a, Batch<DeviceMatrix<T>> b) {
    trsm(side, Scalar.of(alpha), a, b);
  }

  /**
   * Replaces each b by the solution of a x = alpha b, or on the right side, of x a = alpha b. It
   * does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or b overlaps an input
   */
  public <T extends Numeric<?>> void trsm(
      Side side,
      Scalar<? super T> alpha,
      Batch<Triangular<DeviceMatrix<T>>> a,
      Batch<DeviceMatrix<T>> b) {
    batches.trsm(side, alpha, a, b);
  }

  // Batched LU

  /**
   * {@return the LU factors of each square matrix, which replace its elements} It blocks.
   *
   * @throws SingularMatrixException if a pivot cannot be inverted; the matrices are overwritten
   *     even so
   * @throws IllegalArgumentException if the matrices are not square or overlap
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> LuFactors<T> getrf(Batch<DeviceMatrix<T>> a) {
    return factorizations.getrf(a);
  }

  /**
   * {@return the LU factors of each square matrix, which replace its elements} It does not block.
   *
   * @param info gets, for each matrix, 0 if it is regular, or else the position from 1 of its first
   *     pivot that is 0, too small to invert or not finite; solving with such factors gives
   *     infinities or NaN
   * @throws IllegalArgumentException if the matrices are not square or overlap, or info has not one
   *     element for each
   */
  public <T extends Numeric<?>> LuFactors<T> getrf(
      Batch<DeviceMatrix<T>> a, DeviceBuffer<I32> info) {
    return factorizations.getrf(a, info);
  }

  /**
   * Replaces each b by the solution of a x = b. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or b overlaps an input
   */
  public <T extends Numeric<?>> void getrs(LuFactors<T> a, Batch<DeviceMatrix<T>> b) {
    factorizations.getrs(a, b);
  }

  /**
   * Stores the inverse of each matrix that was factored. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or inverses overlaps an input
   */
  public <T extends Numeric<?>> void getri(LuFactors<T> a, Batch<DeviceMatrix<T>> inverses) {
    factorizations.getri(a, inverses);
  }
}
