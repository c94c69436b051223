package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.blas.Blas;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.linalg.Entries;
import dev.culebra.internal.linalg.spi.Tolerances;
import dev.culebra.internal.scaling.Magnitudes;
import dev.culebra.internal.view.Strided;
import dev.culebra.primitives.Expr;
import java.util.List;

/**
 * Estimates a product of triangular factors' condition number, by a step of the power method at
 * each end of its singular values. The factors have passed the gate, and each method blocks.
 */
final class Conditioning<T extends Numeric<?>> {
  /** Allows for what the fourth solve could still add to an estimate. */
  private static final double MARGIN = 4;

  private final Work<T> work;
  private final Blas blas;
  private final List<Triangular<DeviceMatrix<T>>> factors;

  /** The directions that the product shortens most: on its right, and on its left. */
  private final DeviceBuffer<T> right;

  private final DeviceBuffer<T> left;

  final double largest;

  /** It is infinite or NaN where a solve overflows. */
  final double condition;

  /** How much longer the last factor alone makes a vector than the product can. */
  final double growth;

  Conditioning(Work<T> work, List<Triangular<DeviceMatrix<T>>> factors) {
    this.work = work;
    this.blas = work.stream.blas();
    this.factors = factors;
    long n = factors.getFirst().order();
    right = work.noise(n);
    left = work.call.temporary(work.type, n);
    normalise(blas, right);
    work.stream.copy(right, left);
    blas.trmv(factors.getLast(), left);
    double partial = blas.nrm2(left);
    largest = largest(blas, factors, left);
    growth = partial / largest;

    factors.forEach(factor -> blas.trsv(factor, right));
    normalise(blas, right);
    work.stream.copy(right, left);
    factors.reversed().forEach(factor -> blas.trsv(factor.adjoint(), left));
    condition = largest * blas.nrm2(left);
  }

  /** {@return the largest singular value, from noise that the last factor has multiplied} */
  private static <T extends Numeric<?>> double largest(
      Blas blas, List<Triangular<DeviceMatrix<T>>> factors, DeviceVector<T> vector) {
    factors.subList(0, factors.size() - 1).reversed().forEach(factor -> blas.trmv(factor, vector));
    normalise(blas, vector);
    factors.forEach(factor -> blas.trmv(factor.adjoint(), vector));
    return blas.nrm2(vector);
  }

  /**
   * {@return whether L times its adjoint is singular to working precision} It is the same estimate,
   * but most matrices are cleared by three of its solves and one wait: those give a Rayleigh
   * quotient of the inverse, and the sum of the product's diagonal bounds the largest eigenvalue.
   */
  static <T extends Numeric<?>> boolean isSingular(
      Work<T> work, Triangular<DeviceMatrix<T>> lower, DeviceVector<T> diagonal) {
    Blas blas = work.stream.blas();
    long n = lower.order();
    double most = 1 / (Tolerances.ROUNDINGS * work.job.precision().epsilon());
    DeviceBuffer<T> first = work.noise(n);
    DeviceBuffer<T> second = work.call.temporary(work.type, n);
    blas.trsv(lower, first);
    blas.trsv(lower.adjoint(), first);
    work.stream.copy(first, second);
    blas.trsv(lower, second);

    Expr<F64> trace = Magnitudes.of(diagonal).sumAll();
    Expr<F64> quotient = squares(second).sumAll().dividedBy(squares(first).sumAll());
    // A complex element's size is that of its larger part, which may halve the quotient.
    double bound =
        Sizes.download(work, trace.times(quotient), 1)[0] * (work.type.kind().isComplex() ? 2 : 1);
    if (bound >= 0.5 && bound * MARGIN < most) {
      return false;
    }
    blas.trsv(lower.adjoint(), second);
    double inverse = blas.nrm2(second) / blas.nrm2(first);
    DeviceBuffer<T> noise = work.noise(n);
    blas.trmv(lower.adjoint(), noise);
    return !(largest(blas, List.of(lower, lower.adjoint()), noise) * inverse < most);
  }

  private static Expr<F64> squares(DeviceArray<?> view) {
    Expr<F64> sizes = Magnitudes.of(view);
    return sizes.times(sizes);
  }

  private static <T extends Numeric<?>> void normalise(Blas blas, DeviceVector<T> vector) {
    blas.scal(1 / blas.nrm2(vector), vector);
  }

  /**
   * {@return whether the matrix is singular to working precision}
   *
   * @param spread the binary exponent of the scaling that it has had, which may have left as much
   */
  boolean isSingular(int spread) {
    double excess = condition * Tolerances.ROUNDINGS * work.job.precision().epsilon();
    return !(excess < 1 || (excess < Math.scalb(1.0, spread) && isOnlyBadlyScaled()));
  }

  /** No scaling changes |left| |factors| |right|, which bounds what rounding does to a solution. */
  private boolean isOnlyBadlyScaled() {
    Entries.takeMagnitudes(work.job, Strided.of(left));
    Entries.takeMagnitudes(work.job, Strided.of(right));
    for (Triangular<DeviceMatrix<T>> factor : factors.reversed()) {
      try (Call _ = work.call.nest()) {
        DeviceMatrix<T> sizes = work.temporary(factor.order(), factor.order());
        work.copy(factor.elements(), sizes);
        Entries.takeMagnitudes(work.job, Strided.of(sizes));
        blas.trmv(Triangular.of(sizes, factor.fill(), factor.diagonal()), right);
      }
    }
    return blas.dotc(left, right).re() * work.job.precision().epsilon() < Tolerances.MOST_ERROR;
  }
}
