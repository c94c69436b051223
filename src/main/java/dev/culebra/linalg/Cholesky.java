package dev.culebra.linalg;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.Owner;
import dev.culebra.internal.compute.Fault;
import dev.culebra.internal.compute.Indices;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.linalg.Reports;

/**
 * A = L L<sup>H</sup>, from {@link Linalg#cholesky}.
 *
 * @param <T> the element type
 */
public final class Cholesky<T extends Numeric<?>> extends DenseFactors<T> {
  private Cholesky(Owner owner, DeviceMatrix<T> packed) {
    super(owner, packed);
  }

  static <T extends Numeric<?>> Cholesky<T> of(
      Work<T> work, Owner owner, DeviceMatrix<T> a, boolean overwrite) {
    DeviceMatrix<T> packed = work.columns(a, overwrite, owner);
    if (a.rows() > 0) {
      factor(work, Strided.of(packed));
    }
    return new Cholesky<>(owner, packed);
  }

  /** Factors matrices that stand side by side. */
  static void factor(Work<?> work, Strided batch) {
    long n = batch.rows();
    Indices info = work.job.indices(batch.cols() / n, 0);
    work.backend().potrf(work.job, batch, info);
    Fault fault = Reports.firstBadPivot(work.job, batch, info);
    if (fault != null) {
      long pivot = fault.position() % n;
      throw new FactorisationException(
          FactorisationException.Reason.NOT_POSITIVE_DEFINITE,
          Work.item(batch, n, fault.position()),
          pivot,
          "is not positive definite: its pivot " + pivot + " is not a positive, finite number");
    }
  }

  @Override
  void substitute(Work<T> work, DeviceMemory<T> b, DeviceMemory<T> x) {
    Triangular<DeviceMatrix<T>> lower = Triangular.of(packed, Fill.LOWER, Diagonal.NON_UNIT);
    DeviceMatrix<T> y = work.copyOf(b);
    work.substitute(lower, y);
    work.substitute(lower.adjoint(), y);
    work.copy(y, x);
  }

  @Override
  Determinant fromDiagonal(Work<T> work, Determinant diagonal) {
    return diagonal.squared();
  }

  /** {@return a new matrix that holds L} It does not block. */
  public DeviceMatrix<T> lower(DeviceStream stream) {
    return using(Work.queued(stream, packed.type()), work -> triangle(work, true));
  }
}
