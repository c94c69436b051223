package dev.culebra.blas;

import dev.culebra.Complex;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.Routine;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Routines on matrices. */
abstract sealed class Level3 extends Updates permits Extensions {
  Level3(DeviceStream stream) {
    super(stream);
  }

  /** c = alpha a b + beta c. */
  public <T extends Numeric<?>> void gemm(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, DeviceMatrix<T> c) {
    try (Invocation in = begin(c)) {
      gemm(in.alpha(alpha).beta(beta), a, b, c);
    }
  }

  /** c = alpha a b + beta c. */
  public <T extends Numeric<?>> void gemm(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      Scalar<? super T> beta,
      DeviceMatrix<T> c) {
    try (Invocation in = begin(c)) {
      gemm(in.alpha(alpha).beta(beta), a, b, c);
    }
  }

  private void gemm(Invocation in, DeviceMatrix<?> a, DeviceMatrix<?> b, DeviceMatrix<?> c) {
    Checks.product(a, b, c);
    load(in, a, b, c);
    equations.matrixProduct(Routine.GEMM);
  }

  private void load(
      Invocation in, DeviceMatrix<?> a, @Nullable DeviceMatrix<?> b, DeviceMatrix<?> c) {
    Checks.disjoint("c", c, "a", a);
    if (b != null) {
      Checks.disjoint("c", c, "b", b);
      in.read(args.b, b);
    }
    in.read(args.a, a);
    in.write(args.c, c);
  }

  /** c = alpha a b + beta c, or on the right side, alpha b a + beta c. */
  public <T extends Numeric<?>> void symm(
      Side side,
      double alpha,
      Symmetric<DeviceMatrix<T>> a,
      DeviceMatrix<T> b,
      double beta,
      DeviceMatrix<T> c) {
    symm(side, Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /** c = alpha a b + beta c, or on the right side, alpha b a + beta c. */
  public <T extends Numeric<?>> void symm(
      Side side,
      Scalar<? super T> alpha,
      Symmetric<DeviceMatrix<T>> a,
      DeviceMatrix<T> b,
      Scalar<? super T> beta,
      DeviceMatrix<T> c) {
    selfAdjointProduct(symmetric(c, Routine.SYMM, Routine.HEMM), side, alpha, a, b, beta, c);
  }

  /** c = alpha a b + beta c, or on the right side, alpha b a + beta c. */
  public <T extends Complex<?>> void hemm(
      Side side,
      double alpha,
      Hermitian<DeviceMatrix<T>> a,
      DeviceMatrix<T> b,
      double beta,
      DeviceMatrix<T> c) {
    hemm(side, Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /** c = alpha a b + beta c, or on the right side, alpha b a + beta c. */
  public <T extends Complex<?>> void hemm(
      Side side,
      Scalar<? super T> alpha,
      Hermitian<DeviceMatrix<T>> a,
      DeviceMatrix<T> b,
      Scalar<? super T> beta,
      DeviceMatrix<T> c) {
    selfAdjointProduct(Routine.HEMM, side, alpha, a, b, beta, c);
  }

  private void selfAdjointProduct(
      Routine routine,
      Side side,
      Scalar<?> alpha,
      SquareView a,
      DeviceMatrix<?> b,
      Scalar<?> beta,
      DeviceMatrix<?> c) {
    Checks.sameShape("c", c, "b", b);
    try (Invocation in = begin(c)) {
      args.left = Checks.side(side, a.order(), b);
      load(in.alpha(alpha).beta(beta), a.triangle.elements(), b, c);
      a.triangle.describe(args);
      equations.selfAdjointProduct(routine);
    }
  }

  /** c = alpha a a<sup>T</sup> + beta c. */
  public <T extends Numeric<?>> void syrk(
      double alpha, DeviceMatrix<T> a, double beta, Symmetric<DeviceMatrix<T>> c) {
    syrk(Scalar.of(alpha), a, Scalar.of(beta), c);
  }

  /** c = alpha a a<sup>T</sup> + beta c. */
  public <T extends Numeric<?>> void syrk(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      Scalar<? super T> beta,
      Symmetric<DeviceMatrix<T>> c) {
    update(symmetric(a, Routine.SYRK, Routine.HERK), alpha, a, null, beta, c);
  }

  /** c = alpha a a<sup>H</sup> + beta c, for real coefficients. */
  public <R extends Real<R>, T extends Complex<R>> void herk(
      double alpha, DeviceMatrix<T> a, double beta, Hermitian<DeviceMatrix<T>> c) {
    herk(Scalar.of(alpha), a, Scalar.of(beta), c);
  }

  /** c = alpha a a<sup>H</sup> + beta c, for real coefficients. */
  public <R extends Real<R>, T extends Complex<R>> void herk(
      Scalar<? super R> alpha,
      DeviceMatrix<T> a,
      Scalar<? super R> beta,
      Hermitian<DeviceMatrix<T>> c) {
    update(Routine.HERK, alpha, a, null, beta, c);
  }

  /** c = alpha a b<sup>T</sup> + alpha b a<sup>T</sup> + beta c. */
  public <T extends Numeric<?>> void syr2k(
      double alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      double beta,
      Symmetric<DeviceMatrix<T>> c) {
    syr2k(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /** c = alpha a b<sup>T</sup> + alpha b a<sup>T</sup> + beta c. */
  public <T extends Numeric<?>> void syr2k(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      Scalar<? super T> beta,
      Symmetric<DeviceMatrix<T>> c) {
    update(
        symmetric(a, Routine.SYR2K, Routine.HER2K),
        alpha,
        a,
        Objects.requireNonNull(b, "b"),
        beta,
        c);
  }

  /** c = alpha a b<sup>H</sup> + conj(alpha) b a<sup>H</sup> + beta c, for a real beta. */
  public <R extends Real<R>, T extends Complex<R>> void her2k(
      double alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      double beta,
      Hermitian<DeviceMatrix<T>> c) {
    her2k(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /** c = alpha a b<sup>H</sup> + conj(alpha) b a<sup>H</sup> + beta c, for a real beta. */
  public <R extends Real<R>, T extends Complex<R>> void her2k(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      DeviceMatrix<T> b,
      Scalar<? super R> beta,
      Hermitian<DeviceMatrix<T>> c) {
    update(Routine.HER2K, alpha, a, Objects.requireNonNull(b, "b"), beta, c);
  }

  private void update(
      Routine routine,
      Scalar<?> alpha,
      DeviceMatrix<?> a,
      @Nullable DeviceMatrix<?> b,
      Scalar<?> beta,
      SquareView c) {
    Checks.sameSize("a's row count", a.rows(), "c's order", c.order());
    if (b != null) {
      Checks.sameShape("b", b, "a", a);
    }
    try (Invocation in = begin(a)) {
      load(in.alpha(alpha).beta(beta), a, b, c.triangle.elements());
      c.triangle.describe(args);
      equations.matrixUpdate(routine, c instanceof Hermitian);
    }
  }

  /** b = alpha a b, or on the right side, alpha b a. */
  public <T extends Numeric<?>> void trmm(
      Side side, double alpha, Triangular<DeviceMatrix<T>> a, DeviceMatrix<T> b) {
    trmm(side, Scalar.of(alpha), a, b);
  }

  /** b = alpha a b, or on the right side, alpha b a. */
  public <T extends Numeric<?>> void trmm(
      Side side, Scalar<? super T> alpha, Triangular<DeviceMatrix<T>> a, DeviceMatrix<T> b) {
    triangular(Routine.TRMM, side, alpha, a, b);
  }

  /** Replaces b by the solution of a x = alpha b, or on the right side, of x a = alpha b. */
  public <T extends Numeric<?>> void trsm(
      Side side, double alpha, Triangular<DeviceMatrix<T>> a, DeviceMatrix<T> b) {
    trsm(side, Scalar.of(alpha), a, b);
  }

  /** Replaces b by the solution of a x = alpha b, or on the right side, of x a = alpha b. */
  public <T extends Numeric<?>> void trsm(
      Side side, Scalar<? super T> alpha, Triangular<DeviceMatrix<T>> a, DeviceMatrix<T> b) {
    triangular(Routine.TRSM, side, alpha, a, b);
  }

  private void triangular(
      Routine routine, Side side, Scalar<?> alpha, Triangular<?> a, DeviceMatrix<?> b) {
    Checks.disjoint("b", b, "a", a.triangle.elements());
    try (Invocation in = begin(b)) {
      args.left = Checks.side(side, a.order(), b);
      in.alpha(alpha).read(args.a, a.triangle.elements());
      in.write(args.b, b);
      a.describe(args);
      equations.triangularMatrix(routine);
    }
  }
}
