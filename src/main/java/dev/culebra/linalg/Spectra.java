package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.linalg.Ranges;
import dev.culebra.internal.linalg.Reports;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/** Eigenvalues and singular values of matrices that are not empty, which they overwrite. */
final class Spectra {
  /** For a matrix whose largest element is from 1 to 2. */
  private static final double SHIFT = 3;

  private Spectra() {}

  /** The thin SVD, in temporaries. The vectors are null if they were not asked for. */
  record Svd<T extends Numeric<?>>(
      @Nullable DeviceMatrix<T> u, DeviceBuffer<?> values, @Nullable DeviceMatrix<T> vh) {}

  private static DeviceBuffer<?> reals(Work<?> work, long count) {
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

  /** With {@code transposed}, a message speaks of the transpose of {@code a}, which is not wide. */
  static <T extends Numeric<?>> Svd<T> svd(
      Work<T> work, DeviceMatrix<T> a, boolean vectors, boolean transposed) {
    long n = a.cols();
    DeviceBuffer<?> values = reals(work, n);
    Values found = Strided.of(values).values();
    Ranges ranges = work.measure(Strided.of(a), n, false, transposed);
    ranges.shrink(work.job, Strided.of(a), false);
    // The libraries take far more workspace for a tall matrix than for its R.
    Reflectors<T> q = 2 * a.rows() >= 3 * n ? Reflectors.of(work, null, a) : null;
    DeviceMatrix<T> core = q == null ? a : q.copyOfR(work);
    DeviceMatrix<T> u = vectors ? work.temporary(core.rows(), n) : null;
    DeviceMatrix<T> vh = vectors ? work.temporary(n, n) : null;
    Indices info = work.job.indices(1, 0);
    work.backend().svd(work.job, Strided.of(core), orNone(u), found, orNone(vh), info);
    ranges.restore(work.job, found, 0, n);
    requireConverged(work, info, 1);
    return new Svd<>(q == null || u == null ? u : q.expand(work, u), values, vh);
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
