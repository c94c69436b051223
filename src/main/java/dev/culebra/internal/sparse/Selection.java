package dev.culebra.internal.sparse;

import dev.culebra.DeviceMatrix;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.Sorted;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Makes a matrix of some entries of another, sparse or dense. */
public final class Selection {
  private Selection() {}

  /** How to prune: by {@code threshold}, or by {@code percentage} unless that is NaN. */
  public record Rule(double threshold, double percentage, boolean keepsDiagonal) {}

  /** Keeps what is within a band of diagonals, and is large enough, NaN or exempt. */
  @Cpp(
      """
      METHOD bool keeps(index_t row, index_t col, scalar_t value) const {
        double size = size_of(value);
        bool wanted = size > threshold || (keepsDiagonal && row == col) || size != size;
        return wanted && col - row >= lowest && col - row <= highest;
      }
      """)
  private record Filter(long lowest, long highest, double threshold, boolean keepsDiagonal) {
    static Filter above(double threshold, boolean keepsDiagonal) {
      return new Filter(Long.MIN_VALUE, Long.MAX_VALUE, threshold, keepsDiagonal);
    }

    long keeps(long row, long col, double magnitude) {
      boolean wanted =
          magnitude > threshold || (keepsDiagonal && row == col) || Double.isNaN(magnitude);
      return wanted && col - row >= lowest && col - row <= highest ? 1 : 0;
    }
  }

  /** {@return the lower or upper triangle, with the diagonal} */
  static Csr triangle(Job job, Compressed a, boolean lower) {
    return beyond(job, a, lower, 0);
  }

  static Csr strictTriangle(Job job, Compressed a, boolean lower) {
    return beyond(job, a, lower, 1);
  }

  private static Csr beyond(Job job, Compressed a, boolean lower, long gap) {
    return select(
        job, a, new Filter(lower ? Long.MIN_VALUE : gap, lower ? -gap : Long.MAX_VALUE, -1, true));
  }

  public static Csr prune(Job job, SparseOperand operand, Rule rule) {
    Compressed a = Algebra.rowsOf(job, operand);
    double threshold = threshold(job, a.valuesAsColumn(), rule);
    if (a.nnz() > 0 && !a.offsets().wide() && !rule.keepsDiagonal && !hasNaN(job, a)) {
      Csr result = SparseFamily.on(job).tryPrune(job, a, threshold);
      if (result != null) {
        return result;
      }
    }
    return select(job, a, Filter.above(threshold, rule.keepsDiagonal));
  }

  /** The vendors' routine drops NaN. */
  private static boolean hasNaN(Job job, Compressed a) {
    return FailedCheck.find(job, a.nnz(), report -> new FindNaN(a.values(), report)) != null;
  }

  /** CUDA 13.0's assembler takes {@code fabsf(x) >= 0} to hold for NaN too, so that is no test. */
  @Cpp("if (isnan(size_of(values[i]))) report.add(0, i);\n")
  private record FindNaN(Values values, FailedCheck.Report report) implements Step {
    @Override
    public void at(long i) {
      if (Double.isNaN(values.sizeOf(i))) {
        report.add(0, i);
      }
    }
  }

  public static Csr prune(Job job, DeviceMatrix<?> dense, Rule rule) {
    Strided a = Strided.read(job.call(), dense);
    return select(job, a, Filter.above(threshold(job, a, rule), rule.keepsDiagonal));
  }

  public static Csr nonZeros(Job job, DeviceMatrix<?> dense) {
    return select(job, Strided.read(job.call(), dense), Filter.above(0, false));
  }

  private static double threshold(Job job, Strided values, Rule rule) {
    if (Double.isNaN(rule.percentage)) {
      return values.values().rounded(rule.threshold);
    }
    long count = values.count();
    // In decimal, as the user wrote it: 16.1% of 1000 is a little over 161 in binary.
    BigDecimal share = BigDecimal.valueOf(rule.percentage).multiply(BigDecimal.valueOf(count));
    long dropped = Math.min(count, share.movePointLeft(2).setScale(0, RoundingMode.UP).longValue());
    if (dropped == 0) {
      return 0;
    }
    Indices keys = job.keys(count);
    job.run(count, new KeyMagnitudes(values, keys));
    return Double.longBitsToDouble(
        job.fetch(Sorted.of(job, keys, count, Long.MAX_VALUE).keys(), dropped - 1));
  }

  private static Csr select(Job job, Compressed a, Filter filter) {
    Indices places = job.indices(a.nnz() + 1, a.nnz());
    job.run(a.nnz(), new MarkEntries(a, filter, places));
    Csr result = Csr.temporary(job, a.rows(), a.cols(), Counts.positions(job, places, a.nnz()));
    job.run(Math.max(a.rows() + 1, a.nnz()), new KeepEntries(a, places, result.write(job.call())));
    return result;
  }

  private static Csr select(Job job, Strided a, Filter filter) {
    Indices places = job.indices(a.count() + 1, a.count());
    job.run(a.count(), new MarkElements(a, filter, places));
    Csr result = Csr.temporary(job, a.rows(), a.cols(), Counts.positions(job, places, a.count()));
    job.run(
        Math.max(a.rows() + 1, a.count()), new KeepElements(a, places, result.write(job.call())));
    return result;
  }

  private static double magnitude(Strided a, long i) {
    return a.values().rounded(a.get(i / a.cols(), i % a.cols()).abs());
  }

  /**
   * The bits of doubles that are not negative ascend as they do. NaN, which stays, counts as
   * infinite.
   */
  @Cpp(
      """
      double size = size_of(a.get(i / a.cols, i % a.cols));
      keys.set(i, size == size ? __double_as_longlong(size) : 0x7ff0000000000000LL);
      """)
  private record KeyMagnitudes(Strided a, Indices keys) implements Step {
    @Override
    public void at(long i) {
      double magnitude = magnitude(a, i);
      keys.set(
          i,
          Double.doubleToRawLongBits(
              Double.isNaN(magnitude) ? Double.POSITIVE_INFINITY : magnitude));
    }
  }

  @Cpp("marks.set(i, filter.keeps(a.row_of(i), a.columns[i], a.values[i]));\n")
  private record MarkEntries(Compressed a, Filter filter, Indices marks) implements Step {
    @Override
    public void at(long i) {
      double magnitude = a.values().rounded(a.values().get(i).abs());
      marks.set(i, filter.keeps(a.rowOf(i), a.columns().get(i), magnitude));
    }
  }

  @Cpp(
      """
      marks.set(i, filter.keeps(i / a.cols, i % a.cols, a.get(i / a.cols, i % a.cols)));
      """)
  private record MarkElements(Strided a, Filter filter, Indices marks) implements Step {
    @Override
    public void at(long i) {
      marks.set(i, filter.keeps(i / a.cols(), i % a.cols(), magnitude(a, i)));
    }
  }

  @Cpp(
      """
      if (i <= a.rows) target.offsets.set(i, places[a.offsets[i]]);
      if (i < a.nnz && places[i + 1] > places[i]) {
        target.columns.set(places[i], a.columns[i]);
        target.values[places[i]] = a.values[i];
      }
      """)
  private record KeepEntries(Compressed a, Indices places, Compressed target) implements Step {
    @Override
    public void at(long i) {
      if (i <= a.rows()) {
        target.offsets().set(i, places.get(a.start(i)));
      }
      if (i < a.nnz() && places.get(i + 1) > places.get(i)) {
        target.columns().set(places.get(i), a.columns().get(i));
        target.values().set(places.get(i), a.values().get(i));
      }
    }
  }

  @Cpp(
      """
      if (i <= a.rows) target.offsets.set(i, places[i * a.cols]);
      if (i < a.rows * a.cols && places[i + 1] > places[i]) {
        target.columns.set(places[i], i % a.cols);
        target.values[places[i]] = a.get(i / a.cols, i % a.cols);
      }
      """)
  private record KeepElements(Strided a, Indices places, Compressed target) implements Step {
    @Override
    public void at(long i) {
      if (i <= a.rows()) {
        target.offsets().set(i, places.get(i * a.cols()));
      }
      if (i < a.count() && places.get(i + 1) > places.get(i)) {
        target.columns().set(places.get(i), i % a.cols());
        target.values().set(places.get(i), a.get(i / a.cols(), i % a.cols()));
      }
    }
  }
}
