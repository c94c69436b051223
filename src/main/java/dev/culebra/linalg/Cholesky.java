package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.linalg.Reports;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.util.List;

/**
 * A = L L<sup>H</sup>, from {@link Linalg#cholesky}.
 *
 * @param <T> the element type
 */
public final class Cholesky<T extends Numeric<?>> extends DenseFactors<T> {
  private Cholesky(Work<T> work, Owner owner, DeviceMatrix<T> matrix, Equilibration scaling) {
    super(work, owner, matrix, scaling);
  }

  /** The matrix is column-major, and is factored where it lies. */
  static <T extends Numeric<?>> Cholesky<T> of(Work<T> work, Owner owner, DeviceMatrix<T> matrix) {
    Cholesky<T> factors =
        new Cholesky<>(work, owner, matrix, Equilibration.ofDiagonal(work, matrix));
    if (matrix.rows() > 0) {
      factor(work, Strided.of(matrix));
    }
    return factors;
  }

  /** Factors matrices that stand side by side. */
  static void factor(Work<?> work, Strided batch) {
    long n = batch.rows();
    Indices info = work.job.indices(batch.cols() / n, 0);
    work.backend().potrf(work.job, batch, info);
    FailedCheck fault = Reports.firstBadPivot(work.job, batch, info);
    if (fault != null) {
      long pivot = fault.position() % n;
      throw new FactorisationException(
          FactorisationException.Reason.NOT_POSITIVE_DEFINITE,
          Work.item(batch, n, fault.position()),
          pivot,
          "is not positive definite: its pivot " + pivot + " is not a positive, finite number");
    }
  }

  private Triangular<DeviceMatrix<T>> factor() {
    return Triangular.of(packed, Fill.LOWER, Diagonal.NON_UNIT);
  }

  @Override
  void substitute(Work<T> work, DeviceArray<T> b, DeviceArray<T> x) {
    DeviceMatrix<T> y = work.copyOf(b);
    rowExponents.divideRows(work, y);
    work.substitute(factor(), y);
    work.substitute(factor().adjoint(), y);
    columnExponents.divideRows(work, y);
    work.copy(y, x);
  }

  @Override
  void check(Work<T> work) {
    // A unit diagonal is the best scaling but for a small factor, so none is left to allow for.
    if (new Conditioning<>(work, List.of(factor(), factor().adjoint())).isSingular(0)) {
      throw singular(work);
    }
  }

  @Override
  Determinant fromDiagonal(Work<T> work, Determinant diagonal) {
    return diagonal.squared();
  }

  /** {@return a new matrix that holds L} It does not block. */
  public DeviceMatrix<T> lower(DeviceStream stream) {
    return using(
        Work.queued(stream, packed.type()),
        work -> {
          DeviceMatrix<T> lower = triangle(work, true);
          rowExponents.scale(work, lower, 1, 0, Exponents.NONE);
          return lower;
        });
  }
}
