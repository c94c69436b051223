package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.blas.Blas;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.linalg.Entries;
import dev.culebra.internal.linalg.Rearrangements;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/**
 * Householder's reflectors, below a matrix's diagonal as LAPACK's QR leaves them. They are applied
 * in blocks, by BLAS: cuSOLVER's own routine takes a kilobyte for each row.
 */
record Reflectors<T extends Numeric<?>>(DeviceMatrix<T> packed, DeviceBuffer<T> tau) {
  private static final int BLOCK = 128;

  /**
   * Replaces a column-major matrix by R and its reflectors.
   *
   * @param owner keeps the taus; null for those that end with the call
   */
  static <T extends Numeric<?>> Reflectors<T> of(
      Work<T> work, @Nullable Owner owner, DeviceMatrix<T> a) {
    DeviceBuffer<T> tau = work.allocate(owner, work.type, Math.min(a.rows(), a.cols()));
    if (tau.length() > 0) {
      work.backend().geqrf(work.job, Strided.of(a), Strided.write(work.call, tau).values());
    }
    return new Reflectors<>(a, tau);
  }

  /** {@return R, of a matrix that is not wide} */
  Triangular<DeviceMatrix<T>> r() {
    return Triangular.of(
        packed.submatrix(0, 0, tau.length(), tau.length()), Fill.UPPER, Diagonal.NON_UNIT);
  }

  /** {@return the same in a temporary, with its zeros} */
  DeviceMatrix<T> copyOfR(Work<T> work) {
    DeviceMatrix<T> r = work.temporary(tau.length(), tau.length());
    Rearrangements.triangle(work.job, Strided.of(packed), false, r.cols(), Strided.of(r));
    return r;
  }

  /** {@return the thin Q times a matrix, in a temporary} */
  DeviceMatrix<T> expand(Work<T> work, DeviceMatrix<T> top) {
    DeviceMatrix<T> all = work.temporary(packed.rows(), top.cols());
    work.stream.fill(all, 0.0);
    work.copy(top, all.submatrix(0, 0, top.rows(), top.cols()));
    multiply(work, false, all);
    return all;
  }

  /** Multiplies c by the square Q, or by its adjoint. */
  void multiply(Work<T> work, boolean adjoint, DeviceMatrix<T> c) {
    long blocks = c.cols() == 0 ? 0 : Math.ceilDiv(tau.length(), BLOCK);
    for (long k = 0; k < blocks; k++) {
      try (Call _ = work.call.nest()) {
        multiplyBlock(work, BLOCK * (adjoint ? k : blocks - 1 - k), adjoint, c);
      }
    }
  }

  /** A block is I - V T V', where T's inverse is the upper triangle of V'V with 1 / tau on it. */
  private void multiplyBlock(Work<T> work, long first, boolean adjoint, DeviceMatrix<T> c) {
    Blas blas = work.stream.blas();
    long width = Math.min(BLOCK, tau.length() - first);
    long below = first + width;
    DeviceMatrix<T> top = work.temporary(width, width);
    DeviceMatrix<T> rest = packed.submatrix(below, first, packed.rows() - below, width);
    DeviceMatrix<T> inverses = work.temporary(width, 1);
    Rearrangements.triangle(
        work.job,
        Strided.of(packed.submatrix(first, first, width, width)),
        true,
        width,
        Strided.of(top));
    Entries.invertTaus(
        work.job, Strided.of(tau).values().from(first), Strided.of(top), Strided.of(inverses));

    DeviceMatrix<T> products = work.temporary(width, width);
    blas.gemm(1, top.adjoint(), top, 0, products);
    blas.gemm(1, rest.adjoint(), rest, 1, products);
    work.copy(inverses, products.diagonal());
    Triangular<DeviceMatrix<T>> inverseOfT = Triangular.of(products, Fill.UPPER, Diagonal.NON_UNIT);

    DeviceMatrix<T> cTop = c.submatrix(first, 0, width, c.cols());
    DeviceMatrix<T> cRest = c.submatrix(below, 0, rest.rows(), c.cols());
    DeviceMatrix<T> weights = work.temporary(width, c.cols());
    blas.gemm(1, top.adjoint(), cTop, 0, weights);
    blas.gemm(1, rest.adjoint(), cRest, 1, weights);
    work.substitute(adjoint ? inverseOfT.adjoint() : inverseOfT, weights);
    blas.gemm(-1, top, weights, 1, cTop);
    blas.gemm(-1, rest, weights, 1, cRest);
  }
}
