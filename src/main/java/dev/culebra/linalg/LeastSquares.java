package dev.culebra.linalg;

import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.internal.Call;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.linalg.Ranges;
import dev.culebra.internal.linalg.Rearrangements;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The x of least norm among those of least residual. QR reduces the problem to a triangle. That is
 * solved by substitution if it is certainly of full rank, and otherwise by its SVD.
 */
final class LeastSquares<T extends Numeric<?>> {
  private final Work<T> work;
  private final Qr<T> qr;
  private final boolean wide;
  private final long order;

  /** The matrix is not empty. */
  LeastSquares(Work<T> work, DeviceMatrix<T> a, boolean overwrite) {
    this.work = work;
    this.wide = a.rows() < a.cols();
    this.order = Math.min(a.rows(), a.cols());
    this.qr = Qr.of(work, work.job.temporaryOwner("a QR"), wide ? a.adjoint() : a, overwrite, wide);
  }

  /**
   * {@return the rank}
   *
   * @param y b in its first rows, and afterwards x; it has as many as the matrix's longer side
   */
  long solve(DeviceMatrix<T> y, double cutoff) {
    DeviceMatrix<T> top = y.submatrix(0, 0, order, y.cols());
    if (!wide && y.cols() > 0) {
      qr.multiply(work, true, y);
    }
    DeviceMatrix<T> r = work.temporary(order, order);
    Rearrangements.triangle(work.job, Strided.of(qr.packed), false, order, Strided.of(r));
    long rank = order;
    if (conditionBound(r) * cutoff < 1) {
      work.substitute(wide ? qr.square().adjoint() : qr.square(), top);
    } else {
      rank = truncate(r, top, cutoff);
    }
    if (wide && y.cols() > 0) {
      work.stream.fill(y.submatrix(order, 0, y.rows() - order, y.cols()), 0.0);
      qr.multiply(work, false, y);
    }
    return rank;
  }

  /** {@return at least the condition number, or NaN} R's diagonal alone may hide a small value. */
  private double conditionBound(DeviceMatrix<T> r) {
    try (Call _ = work.call.nest()) {
      DeviceMatrix<T> inverse = work.temporary(order, order);
      work.setIdentity(inverse);
      work.substitute(qr.square(), inverse);
      double bound = norm(r) * norm(inverse);
      return bound >= 0.5 ? bound : Double.NaN;
    }
  }

  private double norm(DeviceMatrix<T> packed) {
    return work.stream.blas().nrm2(packed.transposed().asArray().asVector());
  }

  /** Multiplies y by the pseudo-inverse of R, or of its adjoint. {@return the rank} */
  private long truncate(DeviceMatrix<T> r, DeviceMatrix<T> y, double cutoff) {
    Spectra.Svd<T> svd = Spectra.svd(work, r, true, false);
    Num[] values = work.download(svd.values());
    long rank = Stream.of(values).filter(value -> value.re() > cutoff * values[0].re()).count();
    DeviceMatrix<T> u = Objects.requireNonNull(svd.u()).submatrix(0, 0, order, rank);
    DeviceMatrix<T> vh = Objects.requireNonNull(svd.vh()).submatrix(0, 0, rank, order);
    DeviceMatrix<T> weights = work.temporary(rank, y.cols());
    work.stream.blas().gemm(1, wide ? vh : u.adjoint(), y, 0, weights);
    Ranges.divideRows(work.job, Strided.of(weights), Strided.of(svd.values()).values());
    work.stream.blas().gemm(1, wide ? u : vh.adjoint(), weights, 0, y);
    return rank;
  }
}
