package dev.culebra.linalg;

import dev.culebra.DeviceMatrix;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.scaling.Magnitudes;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Maths;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The R of a matrix that is not wide, with its columns in the units in which its rank is judged.
 * Each method blocks.
 *
 * @param r a temporary
 * @param units the binary exponent by which each column of the matrix was divided
 */
record ColumnSpace<T extends Numeric<?>>(Work<T> work, DeviceMatrix<T> r, int[] units) {
  /** The libraries add long sums in blocks, so a float's noise stops growing below this. */
  private static final double MOST_NOISE = 1e-4;

  /**
   * {@return the relative size of what is left of a dependent column, after sums of some length}
   */
  static double noise(Work<?> work, double roundings, double terms) {
    return Math.min(roundings * work.job.precision().epsilon() * Math.sqrt(terms), MOST_NOISE);
  }

  /** {@return it with columns of about one length} */
  static <T extends Numeric<?>> ColumnSpace<T> of(Work<T> work, Qr<T> qr) {
    return normalised(work, qr.reflectors, qr.scaling);
  }

  /** {@return it with the rows made alike too} That changes no rank, but needs a QR of its own. */
  static <T extends Numeric<?>> ColumnSpace<T> ofEquilibrated(Work<T> work, DeviceMatrix<T> a) {
    DeviceMatrix<T> copy = work.copyOf(a);
    Equilibration scaling = Equilibration.of(work, copy, Sizes.survey(work, copy, false));
    Exponents.upload(work, null, scaling.rows())
        .scale(work, copy, -1, -1, Exponents.upload(work, null, scaling.cols()));
    return normalised(work, Reflectors.of(work, null, copy), scaling);
  }

  private static <T extends Numeric<?>> ColumnSpace<T> normalised(
      Work<T> work, Reflectors<T> reflectors, Equilibration scaling) {
    DeviceMatrix<T> r = reflectors.copyOfR(work);
    Expr<F64> lengths = Maths.sqrt(Magnitudes.of(r).times(Magnitudes.of(r)).sumAlong(0));
    int[] units = Sizes.exponents(Sizes.download(work, lengths, r.cols()));
    Arrays.setAll(units, j -> units[j] + scaling.ofColumn(j));
    return rescaled(work, r, scaling, units);
  }

  /** {@return it in some units} */
  static <T extends Numeric<?>> ColumnSpace<T> in(Work<T> work, Qr<T> qr, int[] units) {
    return rescaled(work, qr.reflectors.copyOfR(work), qr.scaling, units);
  }

  private static <T extends Numeric<?>> ColumnSpace<T> rescaled(
      Work<T> work, DeviceMatrix<T> r, Equilibration scaling, int[] units) {
    int[] change = new int[units.length];
    Arrays.setAll(change, j -> units[j] - scaling.ofColumn(j));
    Exponents.upload(work, null, change).divideRows(work, r.transposed());
    return new ColumnSpace<>(work, r, units);
  }

  private Triangular<DeviceMatrix<T>> triangle() {
    return Triangular.of(r, Fill.UPPER, Diagonal.NON_UNIT);
  }

  /** {@return whether no singular value seems to be as small as a part of the largest} */
  boolean isWellConditioned(double part) {
    return new Conditioning<>(work, List.of(triangle())).condition * part < 1;
  }

  /** {@return whether certainly none is} R's diagonal alone may hide a small value. */
  boolean hasFullRank(double part) {
    try (Call _ = work.call.nest()) {
      DeviceMatrix<T> inverse = work.identity(r.rows());
      work.substitute(triangle(), inverse);
      double bound = norm(r) * norm(inverse);
      return bound >= 0.5 && bound * part < 1;
    }
  }

  private double norm(DeviceMatrix<T> packed) {
    return work.stream.blas().nrm2(packed.transposed().asArray().asVector());
  }

  /**
   * The right singular vectors, in these units, split at the rank.
   *
   * @param gap the least singular value that counts, over the largest
   */
  record Split<T extends Numeric<?>>(
      DeviceMatrix<T> rowSpace, DeviceMatrix<T> nullSpace, int[] units, double gap) {
    long rank() {
      return rowSpace.cols();
    }

    boolean isClearerThan(Split<T> other) {
      return rank() == other.rank() ? gap > other.gap : rank() > other.rank();
    }
  }

  /** {@return its split, where singular values up to a part of the largest count as 0} */
  Split<T> split(double part) {
    Spectra.Thin<T> svd = Spectra.svd(work, work.copyOf(r), r.cols(), true, false);
    double[] values = work.downloadRealParts(svd.values());
    int rank = (int) Arrays.stream(values).filter(value -> value > part * values[0]).count();
    DeviceMatrix<T> v = Objects.requireNonNull(svd.vh()).adjoint();
    return new Split<>(
        v.submatrix(0, 0, v.rows(), rank),
        v.submatrix(0, rank, v.rows(), v.cols() - rank),
        units,
        rank == 0 ? 1 : values[rank - 1] / values[0]);
  }
}
