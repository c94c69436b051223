package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.F64;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.linalg.spi.Tolerances;
import dev.culebra.internal.scaling.Magnitudes;
import dev.culebra.primitives.Expr;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;

/**
 * The binary exponents by which a matrix's rows and columns are divided, so that its factors and
 * its rank do not depend on their units. An empty array stands for zeros.
 */
record Equilibration(int[] rows, int[] cols) {
  static final Equilibration NONE = new Equilibration(new int[0], new int[0]);

  /** The sweeps work on binary exponents. */
  private static final double SETTLED = Math.log(Tolerances.SETTLED) / Math.log(2);

  private static final double MOST_MOMENTUM = Math.getExponent(Tolerances.MOST_MOMENTUM);

  /** {@return whether some sizes are alike, and their squares are far from any overflow} */
  private static boolean needsNone(Work<?> work, double[] sizes) {
    IntSummaryStatistics range = Sizes.range(sizes);
    int safe = Tolerances.safeExponent(work.job.precision());
    return range.getMax() - range.getMin() <= Tolerances.EVEN
        && range.getMax() < safe
        && range.getMin() > -safe;
  }

  static boolean isEven(Work<?> work, Sizes.Survey survey) {
    return survey.rowSpread() <= Tolerances.EVEN && needsNone(work, survey.columns());
  }

  /** {@return what brings the largest element of each column near 1} */
  static Equilibration ofColumns(Work<?> work, Sizes.Survey survey) {
    return needsNone(work, survey.columns())
        ? NONE
        : new Equilibration(new int[0], Sizes.exponents(survey.columns()));
  }

  /** {@return what brings the diagonal of a Hermitian matrix near 1} It blocks. */
  static Equilibration ofDiagonal(Work<?> work, DeviceVector<?> elements) {
    double[] diagonal = work.downloadRealParts(elements);
    if (needsNone(work, diagonal)) {
      return NONE;
    }
    int[] halves =
        Arrays.stream(Sizes.exponents(diagonal)).map(exponent -> exponent >> 1).toArray();
    return new Equilibration(halves, halves);
  }

  /**
   * {@return what makes the sums of all rows alike, and those of all columns} It blocks.
   *
   * <p>Dividing by each row's and column's largest element is not enough where a matrix is sparse:
   * several rows may be left to share one large column. So this is Sinkhorn's iteration, in which a
   * column that keeps moving one way gathers speed.
   */
  static Equilibration of(Work<?> work, DeviceMatrix<?> a, Sizes.Survey survey) {
    if (isEven(work, survey)) {
      return NONE;
    }
    IntSummaryStatistics range = Sizes.range(survey.columns());
    int sweeps =
        Math.clamp(
            (survey.rowSpread() + range.getMax() - range.getMin()) / 2, 2, Tolerances.MOST_SWEEPS);
    double[] exponents = new double[(int) a.cols()];
    double[] speeds = new double[exponents.length];
    try (Call call = work.call.nest()) {
      DeviceBuffer<F64> rows = call.temporary(F64.TYPE, a.rows());
      DeviceBuffer<F64> cols = call.temporary(F64.TYPE, a.cols());
      Expr<F64> rowSums = Magnitudes.of(a).dividedBy(Expr.of(cols)).sumAlong(1);
      Expr<F64> shares = Magnitudes.of(a).dividedBy(Expr.of(rows.asRowMajor(a.rows(), 1)));
      Expr<F64> columnSums = shares.sumAlong(0).times((double) a.cols() / (double) a.rows());
      for (int sweep = 1; ; sweep++) {
        work.stream.upload(Arrays.stream(exponents).map(e -> Math.pow(2, e)).toArray(), cols);
        work.stream
            .primitives()
            .evaluate(rowSums.greaterThan(0).select(rowSums.min(Double.MAX_VALUE), 1), rows);
        double[] sums = Sizes.download(work, columnSums, a.cols());
        if (sweep == sweeps || !advance(exponents, speeds, sums, sweep > 2)) {
          return centred(Sizes.exponents(work.stream.download(rows)), Sizes.exponents(sums));
        }
      }
    }
  }

  /** Moves each column's exponent towards that of its sum. {@return whether any was far off} */
  private static boolean advance(
      double[] exponents, double[] speeds, double[] sums, boolean gathering) {
    boolean moving = false;
    for (int j = 0; j < sums.length; j++) {
      double step = sums[j] > 0 ? Math.log(sums[j]) / Math.log(2) - exponents[j] : 0;
      boolean sameWay = gathering && step * speeds[j] > 0;
      speeds[j] = step + (sameWay ? Math.clamp(speeds[j], -MOST_MOMENTUM, MOST_MOMENTUM) : 0);
      exponents[j] += speeds[j];
      moving |= Math.abs(step) > SETTLED;
    }
    DoubleSummaryStatistics range = Arrays.stream(exponents).summaryStatistics();
    Arrays.setAll(exponents, j -> exponents[j] - (range.getMin() + range.getMax()) / 2);
    return moving;
  }

  /** Shares the whole scale between the sides, so that a scaled b lies between b and x in size. */
  private static Equilibration centred(int[] rows, int[] cols) {
    int shift = (middle(rows) - middle(cols)) / 2;
    Arrays.setAll(rows, i -> rows[i] - shift);
    Arrays.setAll(cols, j -> cols[j] + shift);
    return new Equilibration(rows, cols);
  }

  static int middle(int[] exponents) {
    IntSummaryStatistics range = Arrays.stream(exponents).summaryStatistics();
    return (range.getMin() + range.getMax()) / 2;
  }

  int ofColumn(int col) {
    return cols.length == 0 ? 0 : cols[col];
  }

  /** {@return the binary exponent of the most by which it changes the ratio of two elements} */
  int spread() {
    return spreadOf(rows) + spreadOf(cols);
  }

  private static int spreadOf(int[] exponents) {
    IntSummaryStatistics range = Arrays.stream(exponents).summaryStatistics();
    return exponents.length == 0 ? 0 : range.getMax() - range.getMin();
  }

  /** {@return the binary exponent by which it divides a determinant} */
  long total() {
    return Arrays.stream(rows).asLongStream().sum() + Arrays.stream(cols).asLongStream().sum();
  }
}
