package dev.culebra.blas;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.view.Checks;

/** Products of a matrix and a vector, and triangular solves. */
final class Level2 extends Routines {

  Level2(Routines shared) {
    super(shared);
  }

  <T extends Numeric<?>> void gbmv(
      Scalar<? super T> alpha,
      BandMatrix<T> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    Shapes.matrixVector(a.rows(), a.cols(), x, y);
    BandMatrix<T> stored = a.storage().isRowMajor() ? a.transposed() : a;
    try (Invocation in = begin(y)) {
      loadProduct(in.alpha(alpha).beta(beta), a.storage(), x, y);
      args.shape(stored.rows(), stored.cols(), 0);
      args.below = stored.below();
      args.above = stored.above();
      equations.matrixVector(Routine.GBMV);
    }
  }

  void gemv(Invocation in, DeviceMatrix<?> a, DeviceVector<?> x, DeviceVector<?> y) {
    Shapes.matrixVector(a.rows(), a.cols(), x, y);
    loadProduct(in, a, x, y);
    args.shape(args.a.storedRows, args.a.storedCols, 0);
    equations.matrixVector(Routine.GEMV);
  }

  void loadProduct(Invocation in, DeviceMatrix<?> a, DeviceVector<?> x, DeviceVector<?> y) {
    Checks.disjoint("y", y, "a", a);
    Checks.disjoint("y", y, "x", x);
    in.read(args.a, a);
    in.read(args.x, x);
    in.write(args.y, y);
  }

  /** A real symmetric matrix is Hermitian, and is run as that. */
  static Routine symmetric(DeviceArray<?> operand, Routine complex, Routine real) {
    return operand.type().kind().isComplex() ? complex : real;
  }

  void selfAdjointProduct(
      Routine routine,
      Scalar<?> alpha,
      SquareView a,
      DeviceVector<?> x,
      Scalar<?> beta,
      DeviceVector<?> y) {
    Shapes.matrixVector(a.order(), a.order(), x, y);
    try (Invocation in = begin(y)) {
      loadProduct(in.alpha(alpha).beta(beta), a.triangle.elements(), x, y);
      a.triangle.describe(args);
      equations.absorbTranspose(args.a, a instanceof Hermitian);
      equations.matrixVector(routine);
    }
  }

  void triangular(Routine routine, Triangular<?> a, DeviceVector<?> x) {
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
