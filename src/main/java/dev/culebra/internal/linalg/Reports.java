package dev.culebra.internal.linalg;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.linalg.spi.Tolerances;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/** Finds the first failure in what a back end leaves on the device. Each method blocks. */
public final class Reports {
  /** The kind of fault of a diagonal whose elements differ in size. */
  public static final int UNEVEN = 1;

  private static final int COLUMNS_AT_ONCE = 8;

  private Reports() {}

  /** {@return the first matrix whose info is not 0} */
  public static @Nullable FailedCheck firstFailure(Job job, Indices info, long count) {
    return FailedCheck.find(job, count, report -> new CheckInfo(info, report));
  }

  @Cpp("if (info[i] != 0) report.add(0, i);\n")
  private record CheckInfo(Indices info, FailedCheck.Report report) implements Step {
    @Override
    public void at(long i) {
      if (info.get(i) != 0) {
        report.add(0, i);
      }
    }
  }

  /**
   * Sets the info of each matrix whose eigenvalues' squares do not add up to its elements'. The
   * iteration for values alone works on squares, and loses digits unnoticed when they underflow.
   */
  public static void checkSquares(Job job, Strided lower, Values reals, Indices info) {
    Values excess = job.values(lower.cols());
    double allowed = (64 + 4 * Math.sqrt((double) lower.rows())) * job.precision().epsilon();
    job.run(lower.cols(), new SubtractSquares(lower, reals, excess));
    job.run(
        lower.cols() / lower.rows(), new CheckSquares(lower.rows(), reals, excess, allowed, info));
  }

  @Cpp(
      """
      index_t row = i % a.rows;
      double value = ((const real_t*)reals.address)[i], sum = value * value;
      LOOP for (index_t k = 0; k <= row; k++) {
        double re = real_part(a.get(row, i - k)), im = imag_part(a.get(row, i - k));
        sum -= (k == 0 ? 1 : 2) * (re * re + im * im);
      }
      excess[i] = make_scalar(sum);
      """)
  private record SubtractSquares(Strided a, Values reals, Values excess) implements Step {
    @Override
    public void at(long i) {
      long row = i % a.rows();
      double sum = reals.part(i) * reals.part(i);
      for (long k = 0; k <= row; k++) {
        Num value = a.get(row, i - k);
        sum -= (k == 0 ? 1 : 2) * (value.re() * value.re() + value.im() * value.im());
      }
      excess.set(i, Num.real(sum));
    }
  }

  @Cpp(
      """
      double sum = 0, squares = 0;
      LOOP for (index_t k = i * order; k < (i + 1) * order; k++) {
        double value = ((const real_t*)reals.address)[k];
        sum += real_part(excess[k]);
        squares += value * value;
      }
      if (!(fabs(sum) <= allowed * squares)) info.set(i, 1);
      """)
  private record CheckSquares(long order, Values reals, Values excess, double allowed, Indices info)
      implements Step {
    @Override
    public void at(long i) {
      double sum = 0;
      double squares = 0;
      for (long k = i * order; k < (i + 1) * order; k++) {
        sum += excess.get(k).re();
        squares += reals.part(k) * reals.part(k);
      }
      if (!(Math.abs(sum) <= allowed * squares)) {
        info.set(i, 1);
      }
    }
  }

  /**
   * {@return the first column of a batch of Cholesky factors whose pivot is not a positive number}
   * Not every library counts NaN as a failure.
   */
  public static @Nullable FailedCheck firstBadPivot(Job job, Strided factors, Indices info) {
    return FailedCheck.find(job, factors.cols(), report -> new CheckRoots(factors, info, report));
  }

  @Cpp(
      """
      index_t row = i % factors.rows;
      real_t root = real_part(factors.get(row, i));
      if (info[i / factors.rows] == row + 1 || !(root > 0 && isfinite(root))) report.add(0, i);
      """)
  private record CheckRoots(Strided factors, Indices info, FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long i) {
      long row = i % factors.rows();
      double root = factors.get(row, i).re();
      if (info.get(i / factors.rows()) == row + 1 || !(root > 0 && Double.isFinite(root))) {
        report.add(0, i);
      }
    }
  }

  /**
   * {@return the first matrix of a batch that is 0 below its diagonal, and not above} NaN above
   * shows that nothing is stored there.
   */
  public static @Nullable FailedCheck firstUpperTriangle(Job job, Strided batch) {
    return FailedCheck.during(job, report -> findUpperTriangles(job, batch, report));
  }

  private static void findUpperTriangles(Job job, Strided batch, FailedCheck.Report report) {
    long count = batch.cols() / batch.rows();
    Indices hasLower = job.indices(count, 0);
    job.fill(hasLower.address(), count * hasLower.width(), 0);
    job.run(batch.cols(), new FindLower(batch, hasLower));
    job.run(batch.cols(), new CheckUpper(batch, hasLower, report));
  }

  /**
   * {@return the same if the batch is {@code plain}; or failing that, of the kind {@link #UNEVEN},
   * a diagonal that may need scaling} One wait serves both.
   *
   * @param diagonals takes their real parts, unless it is {@link Values#NONE}
   */
  public static @Nullable FailedCheck surveyHermitian(
      Job job, Strided batch, boolean plain, Values diagonals) {
    return FailedCheck.during(
        job,
        report -> {
          if (plain) {
            findUpperTriangles(job, batch, report);
          }
          job.run(
              batch.cols(),
              new CheckDiagonal(
                  batch,
                  diagonals,
                  Tolerances.EVEN / 2,
                  Tolerances.safeExponent(job.precision()),
                  report));
        });
  }

  @Cpp(
      """
      index_t row = i % a.rows;
      double own = real_part(a.get(row, i)), first = real_part(a.get(0, i - row));
      if (copy.address) copy[i] = make_scalar(own);
      if (!(own > 0 && first > 0 && isfinite(own) && isfinite(first))) return;
      index_t power = ilogb(own), gap = power - ilogb(first);
      if (greater(gap, -gap) > reach || greater(power, -power) >= safe) report.add(1, 0);
      """)
  private record CheckDiagonal(
      Strided a, Values copy, long reach, long safe, FailedCheck.Report report) implements Step {
    @Override
    public void at(long i) {
      long row = i % a.rows();
      double own = a.get(row, i).re();
      double first = a.get(0, i - row).re();
      if (copy.isPresent()) {
        copy.set(i, Num.real(own));
      }
      int power = Tolerances.exponent(own);
      if (own > 0
          && first > 0
          && Double.isFinite(own)
          && Double.isFinite(first)
          && (Math.abs(power - Tolerances.exponent(first)) > reach || Math.abs(power) >= safe)) {
        report.add(UNEVEN, 0);
      }
    }
  }

  @Cpp(
      """
      index_t row = i % a.rows + 1;
      LOOP while (row < a.rows && is_zero(a.get(row, i))) row++;
      if (row < a.rows) found.set(i / a.rows, 1);
      """)
  private record FindLower(Strided a, Indices found) implements Step {
    @Override
    public void at(long col) {
      long row = col % a.rows() + 1;
      while (row < a.rows() && a.get(row, col).isZero()) {
        row++;
      }
      if (row < a.rows()) {
        found.set(col / a.rows(), 1);
      }
    }
  }

  @Cpp(
      """
      if (hasLower[i / a.rows]) return;
      index_t row = i % a.rows - 1;
      LOOP while (row >= 0 && !(size_of(a.get(row, i)) > 0)) row--;
      if (row >= 0) report.add(0, i / a.rows);
      """)
  private record CheckUpper(Strided a, Indices hasLower, FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long col) {
      long row = hasLower.get(col / a.rows()) != 0 ? -1 : col % a.rows() - 1;
      while (row >= 0 && !(a.get(row, col).abs() > 0)) {
        row--;
      }
      if (row >= 0) {
        report.add(0, col / a.rows());
      }
    }
  }

  /** {@return the first element that is not finite, counted down the columns} */
  public static @Nullable FailedCheck firstNotFinite(Job job, Strided a) {
    long items = a.rows() * Math.ceilDiv(a.cols(), COLUMNS_AT_ONCE);
    return FailedCheck.find(job, items, report -> new CheckFinite(a, report));
  }

  @Cpp(
      """
      index_t row = i % a.rows, first = i / a.rows * 8;
      scalar_t values[8];
      for (int k = 0; k < 8; k++) values[k] = first + k < a.cols ? a.get(row, first + k) : make_scalar(0);
      for (int k = 0; k < 8; k++) if (!is_finite(values[k])) report.add(0, (first + k) * a.rows + row);
      """)
  private record CheckFinite(Strided a, FailedCheck.Report report) implements Step {
    @Override
    public void at(long i) {
      long row = i % a.rows();
      long first = i / a.rows() * COLUMNS_AT_ONCE;
      for (long col = first; col < Math.min(a.cols(), first + COLUMNS_AT_ONCE); col++) {
        if (!a.get(row, col).isFinite()) {
          report.add(0, col * a.rows() + row);
        }
      }
    }
  }
}
