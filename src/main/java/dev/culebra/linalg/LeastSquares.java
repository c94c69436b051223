package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The x of least norm among those of least residual. QR reduces the problem to a triangle, which is
 * solved by substitution if it has full rank, and otherwise by its pseudo-inverse.
 */
final class LeastSquares<T extends Numeric<?>> {
  private static final double ROUNDINGS = 8;

  private final Work<T> work;
  private final Qr<T> qr;
  private final boolean wide;

  /** The matrix is not empty. */
  LeastSquares(Work<T> work, DeviceMatrix<T> a, boolean overwrite) {
    this.work = work;
    this.wide = a.rows() < a.cols();
    this.qr = Qr.of(work, work.job.temporaryOwner("a QR"), wide ? a.adjoint() : a, overwrite, wide);
  }

  /**
   * {@return the rank}
   *
   * @param cutoff for the singular values of the matrix as it is; null to judge it in even units
   */
  long solve(DeviceArray<T> b, DeviceArray<T> x, @Nullable Double cutoff) {
    double noise = ColumnSpace.noise(work, ROUNDINGS, (double) qr.packed.rows());
    ColumnSpace.Split<T> split = cutoff == null ? splitInEvenUnits(noise) : splitAsGiven(cutoff);
    long rank = split == null ? qr.packed.cols() : split.rank();
    if (rank == 0 || Strided.of(x).count() == 0) {
      work.stream.fill(x, 0.0);
      return rank;
    }
    Consumer<DeviceMatrix<T>> inverse = y -> qr.solveTriangle(work, wide, y);
    if (split != null && rank < qr.packed.cols()) {
      double error = Math.min(noise / split.gap(), Math.sqrt(work.job.precision().epsilon()));
      PseudoInverse<T> pseudo = new PseudoInverse<>(work, qr, split, cutoff == null ? error : 0);
      inverse = y -> pseudo.apply(wide, y);
    }
    work.copy(wide ? qr.leastNorm(work, b, inverse) : qr.leastResidual(work, b, inverse), x);
    return rank;
  }

  /** {@return null if the rank is certainly full} */
  private ColumnSpace.@Nullable Split<T> splitAsGiven(double cutoff) {
    int[] units = new int[(int) qr.packed.cols()];
    Arrays.fill(units, Arrays.stream(qr.scaling.cols()).max().orElse(0));
    ColumnSpace<T> space = ColumnSpace.in(work, qr, units);
    return space.hasFullRank(cutoff) ? null : space.split(cutoff);
  }

  /**
   * The same. A scaling can hide a rank but not raise it, so the greater of two is the true one.
   */
  private ColumnSpace.@Nullable Split<T> splitInEvenUnits(double noise) {
    ColumnSpace<T> byColumns = ColumnSpace.of(work, qr);
    if (byColumns.hasFullRank(noise)) {
      return null;
    } else if (qr.weighted == null) {
      return byColumns.split(noise);
    }
    ColumnSpace<T> byBoth = ColumnSpace.ofEquilibrated(work, qr.weighted.original());
    if (byBoth.hasFullRank(noise)) {
      return null;
    }
    ColumnSpace.Split<T> first = byColumns.split(noise);
    ColumnSpace.Split<T> second = byBoth.split(noise);
    return second.isClearerThan(first) ? second : first;
  }
}
