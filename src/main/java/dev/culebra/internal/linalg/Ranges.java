package dev.culebra.internal.linalg;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/**
 * The sizes of some matrices that stand side by side. The vendors' iterations may never end on NaN,
 * and some square their elements, so they get finite matrices that are scaled to about 1.
 *
 * @param period the columns of each matrix
 * @param gaps for each matrix, how far its largest binary exponent is below {@code CEILING}
 */
@Cpp(
    """
    METHOD int exponent(index_t matrix) const { return gaps[matrix] > 4096 ? 0 : 2048 - gaps[matrix]; }
    """)
public record Ranges(long period, Indices gaps) {
  private static final int CEILING = 2048;

  /** {@return room for the sizes of a's matrices, each as if it were 0} */
  public static Ranges of(Job job, Strided a, long period) {
    long count = a.cols() / period;
    Indices gaps = job.keys(count);
    job.fill(gaps.address(), count * Long.BYTES, 0x7f);
    return new Ranges(period, gaps);
  }

  private int exponent(long matrix) {
    return gaps.get(matrix) > 2 * CEILING ? 0 : (int) (CEILING - gaps.get(matrix));
  }

  /**
   * {@return the first element that is not finite, counted down the columns} It blocks.
   *
   * @param hermitian whether only the lower triangles count, and only the diagonals' real parts
   */
  public @Nullable FailedCheck measure(Job job, Strided a, boolean hermitian) {
    return FailedCheck.find(job, a.count(), report -> new Measure(a, hermitian, this, report));
  }

  @Cpp(
      """
      index_t row = i % a.rows, col = i / a.rows, own = col % ranges.period;
      if (hermitian && row < own) return;
      scalar_t value = a.get(row, col);
      if (hermitian && row == own) value = make_scalar(real_part(value));
      double size = fmax(fabs((double)real_part(value)), fabs((double)imag_part(value)));
      if (!is_finite(value)) report.add(0, i);
      else if (size > 0) ranges.gaps.lower(col / ranges.period, 2048 - greater(-1023, ilogb(size)));
      """)
  private record Measure(Strided a, boolean hermitian, Ranges ranges, FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long i) {
      Num value = ranges.element(a, hermitian, i);
      double size = Math.max(Math.abs(value.re()), Math.abs(value.im()));
      if (!value.isFinite()) {
        report.add(0, i);
      } else if (size > 0) {
        ranges.gaps.lower(i / a.rows() / ranges.period, CEILING - Math.getExponent(size));
      }
    }
  }

  private Num element(Strided a, boolean hermitian, long i) {
    long row = i % a.rows();
    long col = i / a.rows();
    if (hermitian && row <= col % period) {
      return row == col % period ? Num.real(a.get(row, col).re()) : Num.ZERO;
    }
    return a.get(row, col);
  }

  /** Divides each matrix by its power of two, and zeroes what does not count. */
  public void shrink(Job job, Strided a, boolean hermitian) {
    job.run(a.count(), new Shrink(a, hermitian, this));
  }

  @Cpp(
      """
      index_t row = i % a.rows, col = i / a.rows, own = col % ranges.period;
      scalar_t value = hermitian && row < own ? make_scalar(0) : a.get(row, col);
      int power = -ranges.exponent(col / ranges.period);
      real_t im = hermitian && row == own ? 0 : (real_t)ldexp((double)imag_part(value), power);
      a.set(row, col, make_scalar((real_t)ldexp((double)real_part(value), power), im));
      """)
  private record Shrink(Strided a, boolean hermitian, Ranges ranges) implements Step {
    @Override
    public void at(long i) {
      Num value = ranges.element(a, hermitian, i);
      long col = i / a.rows();
      int power = -ranges.exponent(col / ranges.period);
      a.set(
          i % a.rows(), col, new Num(Math.scalb(value.re(), power), Math.scalb(value.im(), power)));
    }
  }

  /** Copies square matrices that stand side by side, adding {@code shift} to their diagonals. */
  public static void shift(Job job, Strided source, double shift, Strided target) {
    job.run(target.count(), new Shift(source, shift, target));
  }

  @Cpp(
      """
      index_t row = i % target.rows, col = i / target.rows;
      target.set(row, col, source.get(row, col) + make_scalar(row == col % target.rows ? shift : 0));
      """)
  private record Shift(Strided source, double shift, Strided target) implements Step {
    @Override
    public void at(long i) {
      long row = i % target.rows();
      long col = i / target.rows();
      target.set(
          row, col, source.get(row, col).plus(Num.real(row == col % target.rows() ? shift : 0)));
    }
  }

  /** Undoes a shift and {@link #shrink} on real numbers, one for each column of each matrix. */
  public void restore(Job job, Values reals, double shift, long count) {
    job.run(count, new Restore(reals, shift, this));
  }

  @Cpp(
      """
      real_t* value = (real_t*)reals.address + i;
      *value = (real_t)ldexp(*value - shift, ranges.exponent(i / ranges.period));
      """)
  private record Restore(Values reals, double shift, Ranges ranges) implements Step {
    @Override
    public void at(long i) {
      reals.setPart(i, Math.scalb(reals.part(i) - shift, ranges.exponent(i / ranges.period)));
    }
  }
}
