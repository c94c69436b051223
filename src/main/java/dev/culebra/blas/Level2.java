package dev.culebra.blas;

import dev.culebra.Complex;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.Routine;

/** Products of a matrix and a vector, and triangular solves. */
abstract sealed class Level2 extends Rotations permits Updates {
  Level2(DeviceStream stream) {
    super(stream);
  }

  /** y = alpha a x + beta y. */
  public <T extends Numeric<?>> void gemv(
      double alpha, DeviceMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    try (Invocation in = begin(y)) {
      gemv(in.alpha(alpha).beta(beta), a, x, y);
    }
  }

  /** y = alpha a x + beta y. */
  public <T extends Numeric<?>> void gemv(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    try (Invocation in = begin(y)) {
      gemv(in.alpha(alpha).beta(beta), a, x, y);
    }
  }

  private void gemv(Invocation in, DeviceMatrix<?> a, DeviceVector<?> x, DeviceVector<?> y) {
    Checks.matrixVector(a.rows(), a.cols(), x, y);
    loadProduct(in, a, x, y);
    args.shape(args.a.storedRows, args.a.storedCols, 0);
    equations.matrixVector(Routine.GEMV);
  }

  private void loadProduct(Invocation in, DeviceMatrix<?> a, DeviceVector<?> x, DeviceVector<?> y) {
    Checks.disjoint("y", y, "a", a);
    Checks.disjoint("y", y, "x", x);
    in.read(args.a, a);
    in.read(args.x, x);
    in.write(args.y, y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Numeric<?>> void gbmv(
      double alpha, BandMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    gbmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Numeric<?>> void gbmv(
      Scalar<? super T> alpha,
      BandMatrix<T> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    Checks.matrixVector(a.rows(), a.cols(), x, y);
    BandMatrix<T> stored = a.storage().isRowMajor() ? a.transposed() : a;
    try (Invocation in = begin(y)) {
      loadProduct(in.alpha(alpha).beta(beta), a.storage(), x, y);
      args.shape(stored.rows(), stored.cols(), 0);
      args.below = stored.below();
      args.above = stored.above();
      equations.matrixVector(Routine.GBMV);
    }
  }

  /** y = alpha a x + beta y. */
  public <T extends Numeric<?>> void symv(
      double alpha,
      Symmetric<DeviceMatrix<T>> a,
      DeviceVector<T> x,
      double beta,
      DeviceVector<T> y) {
    symv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Numeric<?>> void symv(
      Scalar<? super T> alpha,
      Symmetric<DeviceMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    selfAdjointProduct(symmetric(y, Routine.SYMV, Routine.HEMV), alpha, a, x, beta, y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Real<T>> void sbmv(
      double alpha, Symmetric<BandMatrix<T>> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    sbmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Real<T>> void sbmv(
      Scalar<? super T> alpha,
      Symmetric<BandMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    selfAdjointProduct(Routine.HBMV, alpha, a, x, beta, y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Real<T>> void spmv(
      double alpha,
      Symmetric<PackedMatrix<T>> a,
      DeviceVector<T> x,
      double beta,
      DeviceVector<T> y) {
    spmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Real<T>> void spmv(
      Scalar<? super T> alpha,
      Symmetric<PackedMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    selfAdjointProduct(Routine.HPMV, alpha, a, x, beta, y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Complex<?>> void hemv(
      double alpha,
      Hermitian<DeviceMatrix<T>> a,
      DeviceVector<T> x,
      double beta,
      DeviceVector<T> y) {
    hemv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Complex<?>> void hemv(
      Scalar<? super T> alpha,
      Hermitian<DeviceMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    selfAdjointProduct(Routine.HEMV, alpha, a, x, beta, y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Complex<?>> void hbmv(
      double alpha, Hermitian<BandMatrix<T>> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    hbmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Complex<?>> void hbmv(
      Scalar<? super T> alpha,
      Hermitian<BandMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    selfAdjointProduct(Routine.HBMV, alpha, a, x, beta, y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Complex<?>> void hpmv(
      double alpha,
      Hermitian<PackedMatrix<T>> a,
      DeviceVector<T> x,
      double beta,
      DeviceVector<T> y) {
    hpmv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /** y = alpha a x + beta y. */
  public <T extends Complex<?>> void hpmv(
      Scalar<? super T> alpha,
      Hermitian<PackedMatrix<T>> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    selfAdjointProduct(Routine.HPMV, alpha, a, x, beta, y);
  }

  /** A real symmetric matrix is Hermitian, and is run as that. */
  static Routine symmetric(DeviceMemory<?> operand, Routine complex, Routine real) {
    return operand.type().kind().isComplex() ? complex : real;
  }

  private void selfAdjointProduct(
      Routine routine,
      Scalar<?> alpha,
      SquareView a,
      DeviceVector<?> x,
      Scalar<?> beta,
      DeviceVector<?> y) {
    Checks.matrixVector(a.order(), a.order(), x, y);
    try (Invocation in = begin(y)) {
      loadProduct(in.alpha(alpha).beta(beta), a.triangle.elements(), x, y);
      a.triangle.describe(args);
      equations.absorbTranspose(args.a, a instanceof Hermitian);
      equations.matrixVector(routine);
    }
  }

  /** x = a x. */
  public <T extends Numeric<?>> void trmv(Triangular<DeviceMatrix<T>> a, DeviceVector<T> x) {
    triangular(Routine.TRMV, a, x);
  }

  /** x = a x. */
  public <T extends Numeric<?>> void tbmv(Triangular<BandMatrix<T>> a, DeviceVector<T> x) {
    triangular(Routine.TBMV, a, x);
  }

  /** x = a x. */
  public <T extends Numeric<?>> void tpmv(Triangular<PackedMatrix<T>> a, DeviceVector<T> x) {
    triangular(Routine.TPMV, a, x);
  }

  /** Replaces x by the solution of a y = x. A 0 on the diagonal gives infinities or NaN. */
  public <T extends Numeric<?>> void trsv(Triangular<DeviceMatrix<T>> a, DeviceVector<T> x) {
    triangular(Routine.TRSV, a, x);
  }

  /** Replaces x by the solution of a y = x. A 0 on the diagonal gives infinities or NaN. */
  public <T extends Numeric<?>> void tbsv(Triangular<BandMatrix<T>> a, DeviceVector<T> x) {
    triangular(Routine.TBSV, a, x);
  }

  /** Replaces x by the solution of a y = x. A 0 on the diagonal gives infinities or NaN. */
  public <T extends Numeric<?>> void tpsv(Triangular<PackedMatrix<T>> a, DeviceVector<T> x) {
    triangular(Routine.TPSV, a, x);
  }

  private void triangular(Routine routine, Triangular<?> a, DeviceVector<?> x) {
    Checks.sameSize("x's length", x.length(), "a's order", a.order());
    Checks.disjoint("x", x, "a", a.triangle.elements());
    try (Invocation in = begin(x)) {
      in.read(args.a, a.triangle.elements());
      in.write(args.x, x);
      a.describe(args);
      equations.triangularVector(routine);
    }
  }
}
