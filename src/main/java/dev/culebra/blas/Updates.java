package dev.culebra.blas;

import dev.culebra.Complex;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.Routine;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Level 2's updates of rank 1 and 2. */
abstract sealed class Updates extends Level2 permits Level3 {
  Updates(DeviceStream stream) {
    super(stream);
  }

  /** a += alpha x y<sup>T</sup>. */
  public <T extends Real<T>> void ger(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    ger(Scalar.of(alpha), x, y, a);
  }

  /** a += alpha x y<sup>T</sup>. */
  public <T extends Real<T>> void ger(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    outerProduct(alpha, x, y, false, a);
  }

  /** a += alpha x y<sup>T</sup>. */
  public <T extends Complex<?>> void geru(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    geru(Scalar.of(alpha), x, y, a);
  }

  /** a += alpha x y<sup>T</sup>. */
  public <T extends Complex<?>> void geru(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    outerProduct(alpha, x, y, false, a);
  }

  /** a += alpha x y<sup>H</sup>. */
  public <T extends Complex<?>> void gerc(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    gerc(Scalar.of(alpha), x, y, a);
  }

  /** a += alpha x y<sup>H</sup>. */
  public <T extends Complex<?>> void gerc(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    outerProduct(alpha, x, y, true, a);
  }

  private void outerProduct(
      Scalar<?> alpha,
      DeviceVector<?> x,
      DeviceVector<?> y,
      boolean conjugateY,
      DeviceMatrix<?> a) {
    Checks.sameSize("x's length", x.length(), "a's row count", a.rows());
    Checks.sameSize("y's length", y.length(), "a's column count", a.cols());
    try (Invocation in = begin(a)) {
      load(in.alpha(alpha), x, y, a);
      args.y.conjugated = conjugateY;
      equations.outerProduct();
    }
  }

  private void load(
      Invocation in, DeviceVector<?> x, @Nullable DeviceVector<?> y, DeviceMatrix<?> a) {
    Checks.disjoint("a", a, "x", x);
    if (y != null) {
      Checks.disjoint("a", a, "y", y);
      in.read(args.y, y);
    }
    in.read(args.x, x);
    in.write(args.a, a);
  }

  /** a += alpha x x<sup>T</sup>. */
  public <T extends Numeric<?>> void syr(
      double alpha, DeviceVector<T> x, Symmetric<DeviceMatrix<T>> a) {
    syr(Scalar.of(alpha), x, a);
  }

  /** a += alpha x x<sup>T</sup>. */
  public <T extends Numeric<?>> void syr(
      Scalar<? super T> alpha, DeviceVector<T> x, Symmetric<DeviceMatrix<T>> a) {
    update(symmetric(x, Routine.SYR, Routine.HER), alpha, x, null, a);
  }

  /** a += alpha x x<sup>T</sup>. */
  public <T extends Real<T>> void spr(
      double alpha, DeviceVector<T> x, Symmetric<PackedMatrix<T>> a) {
    spr(Scalar.of(alpha), x, a);
  }

  /** a += alpha x x<sup>T</sup>. */
  public <T extends Real<T>> void spr(
      Scalar<? super T> alpha, DeviceVector<T> x, Symmetric<PackedMatrix<T>> a) {
    update(Routine.HPR, alpha, x, null, a);
  }

  /** a += alpha x x<sup>H</sup>, for a real alpha. */
  public <R extends Real<R>, T extends Complex<R>> void her(
      double alpha, DeviceVector<T> x, Hermitian<DeviceMatrix<T>> a) {
    her(Scalar.of(alpha), x, a);
  }

  /** a += alpha x x<sup>H</sup>, for a real alpha. */
  public <R extends Real<R>, T extends Complex<R>> void her(
      Scalar<? super R> alpha, DeviceVector<T> x, Hermitian<DeviceMatrix<T>> a) {
    update(Routine.HER, alpha, x, null, a);
  }

  /** a += alpha x x<sup>H</sup>, for a real alpha. */
  public <R extends Real<R>, T extends Complex<R>> void hpr(
      double alpha, DeviceVector<T> x, Hermitian<PackedMatrix<T>> a) {
    hpr(Scalar.of(alpha), x, a);
  }

  /** a += alpha x x<sup>H</sup>, for a real alpha. */
  public <R extends Real<R>, T extends Complex<R>> void hpr(
      Scalar<? super R> alpha, DeviceVector<T> x, Hermitian<PackedMatrix<T>> a) {
    update(Routine.HPR, alpha, x, null, a);
  }

  /** a += alpha x y<sup>T</sup> + alpha y x<sup>T</sup>. */
  public <T extends Numeric<?>> void syr2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, Symmetric<DeviceMatrix<T>> a) {
    syr2(Scalar.of(alpha), x, y, a);
  }

  /** a += alpha x y<sup>T</sup> + alpha y x<sup>T</sup>. */
  public <T extends Numeric<?>> void syr2(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, Symmetric<DeviceMatrix<T>> a) {
    update(symmetric(x, Routine.SYR2, Routine.HER2), alpha, x, Objects.requireNonNull(y, "y"), a);
  }

  /** a += alpha x y<sup>T</sup> + alpha y x<sup>T</sup>. */
  public <T extends Real<T>> void spr2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, Symmetric<PackedMatrix<T>> a) {
    spr2(Scalar.of(alpha), x, y, a);
  }

  /** a += alpha x y<sup>T</sup> + alpha y x<sup>T</sup>. */
  public <T extends Real<T>> void spr2(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, Symmetric<PackedMatrix<T>> a) {
    update(Routine.HPR2, alpha, x, Objects.requireNonNull(y, "y"), a);
  }

  /** a += alpha x y<sup>H</sup> + conj(alpha) y x<sup>H</sup>. */
  public <T extends Complex<?>> void her2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, Hermitian<DeviceMatrix<T>> a) {
    her2(Scalar.of(alpha), x, y, a);
  }

  /** a += alpha x y<sup>H</sup> + conj(alpha) y x<sup>H</sup>. */
  public <T extends Complex<?>> void her2(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, Hermitian<DeviceMatrix<T>> a) {
    update(Routine.HER2, alpha, x, Objects.requireNonNull(y, "y"), a);
  }

  /** a += alpha x y<sup>H</sup> + conj(alpha) y x<sup>H</sup>. */
  public <T extends Complex<?>> void hpr2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, Hermitian<PackedMatrix<T>> a) {
    hpr2(Scalar.of(alpha), x, y, a);
  }

  /** a += alpha x y<sup>H</sup> + conj(alpha) y x<sup>H</sup>. */
  public <T extends Complex<?>> void hpr2(
      Scalar<? super T> alpha, DeviceVector<T> x, DeviceVector<T> y, Hermitian<PackedMatrix<T>> a) {
    update(Routine.HPR2, alpha, x, Objects.requireNonNull(y, "y"), a);
  }

  private void update(
      Routine routine,
      Scalar<?> alpha,
      DeviceVector<?> x,
      @Nullable DeviceVector<?> y,
      SquareView a) {
    Checks.sameSize("x's length", x.length(), "a's order", a.order());
    if (y != null) {
      Checks.sameLength(x, y);
    }
    try (Invocation in = begin(x)) {
      load(in.alpha(alpha), x, y, a.triangle.elements());
      a.triangle.describe(args);
      equations.absorbTranspose(args.a, a instanceof Hermitian);
      equations.vectorUpdate(routine);
    }
  }
}
