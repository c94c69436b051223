package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.linalg.Powers;
import dev.culebra.internal.linalg.Rearrangements;
import dev.culebra.internal.linalg.Reports;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A = L L<sup>H</sup>, from {@link Linalg#cholesky}.
 *
 * @param <T> the element type
 */
public final class Cholesky<T extends Numeric<?>> extends DenseFactors<T> {
  /** That of the scaled matrix, for the estimate of its condition. */
  private final DeviceBuffer<T> diagonal;

  private Cholesky(
      Work<T> work,
      Owner owner,
      DeviceMatrix<T> matrix,
      Equilibration scaling,
      DeviceBuffer<T> diagonal) {
    super(work, owner, matrix, scaling);
    this.diagonal = diagonal;
    rowExponents.scale(work, diagonal.asColumnMajor(matrix.rows(), 1), -2, 0, Exponents.NONE);
  }

  /**
   * @param plain the name of a matrix whose triangle no view has declared, or null
   */
  static <T extends Numeric<?>> Cholesky<T> of(
      Work<T> work, Owner owner, DeviceMatrix<T> a, @Nullable String plain, boolean overwrite) {
    // The survey's launches hide behind the copy.
    DeviceMatrix<T> own = overwrite ? a : work.columns(a, false, owner);
    DeviceBuffer<T> diagonal = work.allocate(owner, work.type, a.rows());
    Values saved = Strided.write(work.call, diagonal).values();
    boolean even = a.rows() == 0 || isEven(work, Strided.of(own), plain, saved);
    DeviceMatrix<T> matrix = overwrite ? work.columns(a, true, owner) : own;
    Cholesky<T> factors =
        new Cholesky<>(
            work,
            owner,
            matrix,
            even ? Equilibration.NONE : Equilibration.ofDiagonal(work, diagonal),
            diagonal);
    if (matrix.rows() > 0) {
      factor(work, Strided.of(matrix));
    }
    return factors;
  }

  /** {@return whether a batch certainly needs no scaling} It refuses a plain upper triangle. */
  private static boolean isEven(
      Work<?> work, Strided batch, @Nullable String plain, Values diagonals) {
    FailedCheck found = Reports.surveyHermitian(work.job, batch, plain != null, diagonals);
    if (found != null && found.kind() != Reports.UNEVEN) {
      throw Work.upperTriangle(Objects.requireNonNull(plain), batch, found);
    }
    return found == null;
  }

  /** Replaces plain matrices that stand side by side by their factors, with zeros above. */
  static void replace(Work<?> work, Strided batch) {
    long n = batch.rows();
    Indices halves =
        isEven(work, batch, "a", Values.NONE) ? Indices.NONE : Powers.ofDiagonals(work.job, batch);
    if (halves.isPresent()) {
      Powers.scale(work.job, batch, n, -1, halves, -1, halves);
    }
    factor(work, batch);
    Rearrangements.triangle(work.job, batch, true, n, batch);
    if (halves.isPresent()) {
      Powers.scale(work.job, batch, n, 1, halves, 0, Indices.NONE);
    }
  }

  /** Factors matrices that stand side by side. */
  private static void factor(Work<?> work, Strided batch) {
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

  Triangular<DeviceMatrix<T>> factor() {
    return Triangular.of(packed, Fill.LOWER, Diagonal.NON_UNIT);
  }

  @Override
  void enter(Work<T> work) {
    super.enter(work);
    work.call.read(diagonal);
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
    if (Conditioning.isSingular(work, factor(), diagonal)) {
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
