package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.blas.Blas;
import dev.culebra.blas.Side;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.linalg.GeneralSpectra;
import dev.culebra.internal.linalg.Ranges;
import dev.culebra.internal.linalg.Reports;
import dev.culebra.internal.linalg.spi.Decompositions;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/** Eigenvalues and singular values of matrices that are not empty, which they overwrite. */
final class Spectra {
  /** For a matrix whose largest element is from 1 to 2. */
  private static final double SHIFT = 3;

  /** Up to these sizes, the SVDs of a batch take one pass. */
  static final int WIDEST_IN_ONE_PASS = 64;

  private static final int TALLEST_IN_ONE_PASS = 1024;

  /** Below this order, a general matrix is not worth a GPU's many launches. */
  private static final int LEAST_GENERAL_ON_DEVICE = 256;

  private Spectra() {}

  /** The thin SVD, in temporaries. The vectors are null if they were not asked for. */
  record Thin<T extends Numeric<?>>(
      @Nullable DeviceMatrix<T> u, DeviceBuffer<?> values, @Nullable DeviceMatrix<T> vh) {}

  static DeviceBuffer<?> reals(Work<?> work, long count) {
    return work.job.precision().isSingle()
        ? work.call.temporary(F32.TYPE, count)
        : work.call.temporary(F64.TYPE, count);
  }

  /** {@return the eigenvalues of matrices that stand side by side} The vectors replace them. */
  static DeviceBuffer<?> eigh(Work<?> work, Strided batch, boolean vectors) {
    DeviceBuffer<?> values = reals(work, batch.cols());
    Values found = Strided.of(values).values();
    long count = batch.cols() / batch.rows();
    Indices info = work.job.indices(count, 0);
    Ranges ranges = work.measure(batch, batch.rows(), true, false);
    ranges.shrink(work.job, batch, true);
    Strided spare = Moves.copyOf(work.call, batch);
    work.backend().eigh(work.job, batch, vectors, found, info);
    if (!vectors) {
      Reports.checkSquares(work.job, spare, found, info);
    }
    double shift = 0;
    if (Reports.firstFailure(work.job, info, count) != null) {
      // An iteration may give up on eigenvalues far below the largest. Shifted, they split off.
      shift = SHIFT;
      Ranges.shift(work.job, spare, shift, batch);
      work.backend().eigh(work.job, batch, vectors, found, info);
      requireConverged(work, info, count);
    }
    ranges.restore(work.job, found, shift, values.length());
    return values;
  }

  /**
   * {@return the eigenvalues of a x = value b x} The vectors replace a, of which the lower triangle
   * counts. With b = L L', they are those of inv(L) a inv(L'), times inv(L').
   */
  static <T extends Numeric<?>> DeviceBuffer<?> eigh(
      Work<T> work, DeviceMatrix<T> a, Cholesky<T> b) {
    Blas blas = work.stream.blas();
    Strided whole = Strided.of(a);
    b.requireSolvable(work);
    b.rowExponents.scale(work, a, -1, -1, b.columnExponents);
    Ranges ranges = work.measure(whole, a.cols(), true, false);
    ranges.shrink(work.job, whole, true);
    blas.scal(0.5, a.diagonal());
    blas.geam(1, a, 1, work.copyOf(a).adjoint(), a);
    blas.trsm(Side.LEFT, 1, b.factor(), a);
    blas.trsm(Side.RIGHT, 1, b.factor().adjoint(), a);
    DeviceBuffer<?> values = eigh(work, whole, true);
    ranges.restore(work.job, Strided.of(values).values(), 0, values.length());
    blas.trsm(Side.LEFT, 1, b.factor().adjoint(), a);
    b.columnExponents.divideRows(work, a);
    return values;
  }

  /**
   * Fills packed, complex results for general matrices. The vectors may be {@link Strided#NONE}.
   */
  static void eig(Work<?> work, DeviceMatrix<?> batch, Strided values, Strided vectors) {
    long n = batch.rows();
    long count = batch.cols() / n;
    work.requireFinite(Strided.of(batch), n, false);
    // LAPACK balances a badly scaled matrix, which cuSOLVER does not promise.
    boolean onDevice =
        count == 1
            && n >= LEAST_GENERAL_ON_DEVICE
            && Equilibration.isEven(work, Sizes.survey(work, batch, false));
    Indices info = work.job.indices(count, 0);
    GeneralSpectra.find(work.job, Strided.of(batch), onDevice, values, vectors, info);
    requireConverged(work, info, count);
  }

  /**
   * {@return the SVDs of matrices of n columns that stand side by side} None is wide. With {@code
   * transposed}, a message speaks of their transposes.
   */
  static <T extends Numeric<?>> Thin<T> svd(
      Work<T> work, DeviceMatrix<T> a, long n, boolean vectors, boolean transposed) {
    long count = a.cols() / n;
    DeviceBuffer<?> values = reals(work, a.cols());
    Values found = Strided.of(values).values();
    Ranges ranges = work.measure(Strided.of(a), n, false, transposed);
    ranges.shrink(work.job, Strided.of(a), false);
    Indices info = work.job.indices(count, 0);
    DeviceMatrix<T> vh = vectors ? work.temporary(n, a.cols()) : null;
    DeviceMatrix<T> u = vectors && count > 1 ? work.temporary(a.rows(), a.cols()) : null;
    if (count == 1) {
      u = svdAlone(work, a, found, orNone(vh), info);
    } else {
      svdOfEach(work, a, new Decompositions(Strided.of(a), n, orNone(u), found, orNone(vh), info));
    }
    ranges.restore(work.job, found, 0, a.cols());
    requireConverged(work, info, count);
    return new Thin<>(u, values, vh);
  }

  private static <T extends Numeric<?>> void svdOfEach(
      Work<T> work, DeviceMatrix<T> a, Decompositions batch) {
    long n = batch.width();
    if (n <= WIDEST_IN_ONE_PASS && a.rows() <= TALLEST_IN_ONE_PASS) {
      work.stacks().svd(work.job, batch);
      return;
    }
    for (long first = 0; first < a.cols(); first += n) {
      try (Work<T> one = work.nest()) {
        Strided vh = batch.vh().isPresent() ? batch.vh().columns(first, n) : Strided.NONE;
        DeviceMatrix<T> own = one.copyOf(a.submatrix(0, first, a.rows(), n));
        DeviceMatrix<T> u =
            svdAlone(one, own, batch.values().from(first), vh, batch.info().from(first / n));
        if (u != null) {
          Moves.copy(one.call, Strided.of(u), batch.u().columns(first, n));
        }
      }
    }
  }

  /** {@return u, if there is a vh} */
  private static <T extends Numeric<?>> @Nullable DeviceMatrix<T> svdAlone(
      Work<T> work, DeviceMatrix<T> a, Values values, Strided vh, Indices info) {
    // The libraries take far more workspace for a tall matrix than for its R.
    Reflectors<T> q = 2 * a.rows() >= 3 * a.cols() ? Reflectors.of(work, null, a) : null;
    DeviceMatrix<T> core = q == null ? a : q.copyOfR(work);
    DeviceMatrix<T> u = vh.isPresent() ? work.temporary(core.rows(), a.cols()) : null;
    work.backend().svd(work.job, Strided.of(core), orNone(u), values, vh, info);
    return q == null || u == null ? u : q.expand(work, u);
  }

  private static Strided orNone(@Nullable DeviceMatrix<?> matrix) {
    return matrix == null ? Strided.NONE : Strided.of(matrix);
  }

  private static void requireConverged(Work<?> work, Indices info, long count) {
    FailedCheck fault = Reports.firstFailure(work.job, info, count);
    if (fault != null) {
      long index = work.job.fetch(info, fault.position()) - 1;
      throw new FactorisationException(
          FactorisationException.Reason.NOT_CONVERGED,
          count == 1 ? -1 : fault.position(),
          index,
          "has a spectrum that did not converge, at index " + index);
    }
  }
}
