package dev.culebra.linalg;

import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.blas.Blas;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Side;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.linalg.Entries;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;

/**
 * The pseudo-inverse of a deficient R. Its rank was found with the columns scaled, but the least
 * norm is that of the user's units. So it solves within the scaled row space, and then takes away
 * the solution's part in the null space.
 */
final class PseudoInverse<T extends Numeric<?>> {
  private final Work<T> work;
  private final Blas blas;
  private final DeviceMatrix<T> rowSpace;
  private final Exponents units;

  /** R times the row space, which has independent columns. */
  private final Qr<T> reduced;

  /** An orthonormal basis, in the user's units. */
  private final DeviceMatrix<T> nullSpace;

  /**
   * @param noise the error of the scaled null space's elements
   */
  PseudoInverse(Work<T> work, Qr<T> qr, ColumnSpace.Split<T> split, double noise) {
    this.work = work;
    this.blas = work.stream.blas();
    rowSpace = split.rowSpace();
    units = Exponents.upload(work, null, split.units());
    reduced = factor(product(ColumnSpace.in(work, qr, split.units()).r(), rowSpace));

    DeviceMatrix<T> basis = echelon(split.nullSpace(), noise);
    int middle = Equilibration.middle(split.units());
    Exponents.upload(work, null, Arrays.stream(split.units()).map(unit -> unit - middle).toArray())
        .divideRows(work, basis);
    nullSpace = factor(basis).formQ(work, work.temporary(basis.rows(), basis.cols()));
  }

  private Qr<T> factor(DeviceMatrix<T> a) {
    return Qr.of(work, work.job.temporaryOwner("a QR"), a, true, false);
  }

  /**
   * {@return a basis of the same space in reduced echelon form} Each vector then holds one
   * dependence alone, so its noise can be dropped before a change of units magnifies it.
   */
  private DeviceMatrix<T> echelon(DeviceMatrix<T> vectors, double noise) {
    DeviceMatrix<T> basis = work.copyOf(vectors);
    Pivots pivots = Pivots.of(work, null, basis);
    DeviceMatrix<T> top = basis.submatrix(0, 0, basis.cols(), basis.cols());
    DeviceMatrix<T> rest = basis.submatrix(top.rows(), 0, basis.rows() - top.rows(), basis.cols());
    blas.trsm(Side.RIGHT, 1, Triangular.of(top, Fill.LOWER, Diagonal.UNIT), rest);
    work.setIdentity(top);
    Strided one =
        Strided.of(top)
            .columns(0, 1)
            .repeat(rest.rows())
            .transposed()
            .repeat(rest.cols())
            .transposed();
    Entries.dropNegligible(work.job, Strided.of(rest), noise, one);
    pivots.exchange(work, true, basis);
    return basis;
  }

  /** Replaces y by the pseudo-inverse, or its adjoint, times y. */
  void apply(boolean adjoint, DeviceMatrix<T> y) {
    if (adjoint) {
      project(y);
      units.divideRows(work, y);
      DeviceMatrix<T> side = product(rowSpace.adjoint(), y);
      work.copy(reduced.leastNorm(work, side, z -> reduced.solveTriangle(work, true, z)), y);
    } else {
      DeviceMatrix<T> weights =
          reduced.leastResidual(work, y, z -> reduced.solveTriangle(work, false, z));
      blas.gemm(1, rowSpace, weights, 0, y);
      units.divideRows(work, y);
      project(y);
    }
  }

  /** Twice, since the part that goes may be far larger than what stays. */
  private void project(DeviceMatrix<T> y) {
    for (int pass = 0; pass < 2; pass++) {
      blas.gemm(-1, nullSpace, product(nullSpace.adjoint(), y), 1, y);
    }
  }

  private DeviceMatrix<T> product(DeviceMatrix<T> left, DeviceMatrix<T> right) {
    DeviceMatrix<T> result = work.temporary(left.rows(), right.cols());
    blas.gemm(1, left, right, 0, result);
    return result;
  }
}
