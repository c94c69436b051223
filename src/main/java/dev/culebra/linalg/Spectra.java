package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.internal.compute.Fault;
import dev.culebra.internal.compute.Indices;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.compute.Values;
import dev.culebra.internal.linalg.Ranges;
import dev.culebra.internal.linalg.Reports;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Eigenvalues and singular values of matrices that are not empty, which they overwrite. */
final class Spectra {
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
    iterate(
        work,
        batch,
        work.measure(batch, batch.rows(), true, false),
        true,
        values,
        (found, info) -> work.backend().eigh(work.job, batch, vectors, found, info));
    return values;
  }

  /** With {@code transposed}, a message speaks of the transpose of {@code a}, which is not wide. */
  static <T extends Numeric<?>> Svd<T> svd(
      Work<T> work, DeviceMatrix<T> a, boolean vectors, boolean transposed) {
    DeviceBuffer<?> values = reals(work, a.cols());
    DeviceMatrix<T> u = vectors ? work.temporary(a.rows(), a.cols()) : null;
    DeviceMatrix<T> vh = vectors ? work.temporary(a.cols(), a.cols()) : null;
    Strided matrix = Strided.of(a);
    iterate(
        work,
        matrix,
        work.measure(matrix, a.cols(), false, transposed),
        false,
        values,
        (found, info) -> work.backend().svd(work.job, matrix, orNone(u), found, orNone(vh), info));
    return new Svd<>(u, values, vh);
  }

  private static Strided orNone(@Nullable DeviceMatrix<?> matrix) {
    return matrix == null ? Strided.NONE : Strided.of(matrix);
  }

  private static void iterate(
      Work<?> work,
      Strided batch,
      Ranges ranges,
      boolean hermitian,
      DeviceBuffer<?> values,
      BiConsumer<Values, Indices> routine) {
    long count = batch.cols() / ranges.period();
    Values found = Strided.of(values).values();
    Indices info = work.job.indices(count, 0);
    ranges.shrink(work.job, batch, hermitian);
    routine.accept(found, info);
    ranges.restore(work.job, found, values.length());
    Fault fault = Reports.firstFailure(work.job, info, count);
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
