package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.blas.Blas;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.linalg.Entries;
import dev.culebra.internal.view.Strided;
import java.util.List;

/**
 * Estimates a product of triangular factors' condition number, by a step of the power method at
 * each end of its singular values. The factors have passed the gate, and each method blocks.
 */
final class Conditioning<T extends Numeric<?>> {
  /** Rounding leaves a singular matrix a least singular value of up to about one epsilon. */
  static final double ROUNDINGS = 4;

  /** The largest error that rounding each element may cause in a solution that is still given. */
  private static final double MOST_ERROR = 1.0 / 16;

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
    normalise(right);

    work.stream.copy(right, left);
    blas.trmv(factors.getLast(), left);
    double partial = blas.nrm2(left);
    factors.subList(0, factors.size() - 1).reversed().forEach(factor -> blas.trmv(factor, left));
    normalise(left);
    factors.forEach(factor -> blas.trmv(factor.adjoint(), left));
    largest = blas.nrm2(left);
    growth = partial / largest;

    factors.forEach(factor -> blas.trsv(factor, right));
    normalise(right);
    work.stream.copy(right, left);
    factors.reversed().forEach(factor -> blas.trsv(factor.adjoint(), left));
    condition = largest * blas.nrm2(left);
  }

  private void normalise(DeviceVector<T> vector) {
    blas.scal(1 / blas.nrm2(vector), vector);
  }

  /**
   * {@return whether the matrix is singular to working precision}
   *
   * @param spread the binary exponent of the scaling that it has had, which may have left as much
   */
  boolean isSingular(int spread) {
    double excess = condition * ROUNDINGS * work.job.precision().epsilon();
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
    return blas.dotc(left, right).re() * work.job.precision().epsilon() < MOST_ERROR;
  }
}
