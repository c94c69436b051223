package dev.culebra.internal.linalg;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.linalg.spi.Tolerances;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;

/** Scales rows and columns by powers of two, which rounds nothing. */
public final class Powers {
  private Powers() {}

  /**
   * Multiplies each element by 2 to the power of its row's exponent times one sign, plus its
   * column's times another. Either array may be left out.
   *
   * @param period the columns of each matrix, where square ones stand side by side
   */
  public static void scale(
      Job job, Strided a, long period, int rowSign, Indices rows, int colSign, Indices cols) {
    job.run(a.count(), new Scale(a, period, rowSign, rows, colSign, cols));
  }

  @Cpp(
      """
      index_t row = i % a.rows, col = i / a.rows;
      int power = (rows.address ? rowSign * rows[col - col % period + row] : 0) + (cols.address ? colSign * cols[col] : 0);
      scalar_t value = a.get(row, col);
      a.set(row, col, make_scalar((real_t)ldexp((double)real_part(value), power), (real_t)ldexp((double)imag_part(value), power)));
      """)
  private record Scale(
      Strided a, long period, long rowSign, Indices rows, long colSign, Indices cols)
      implements Step {
    @Override
    public void at(long i) {
      long row = i % a.rows();
      long col = i / a.rows();
      int power =
          (int)
              ((rows.isPresent() ? rowSign * rows.get(col - col % period + row) : 0)
                  + (cols.isPresent() ? colSign * cols.get(col) : 0));
      Num value = a.get(row, col);
      a.set(row, col, new Num(Math.scalb(value.re(), power), Math.scalb(value.im(), power)));
    }
  }

  /** {@return half the binary exponent of each element of a batch's diagonals} */
  public static Indices ofDiagonals(Job job, Strided batch) {
    Indices halves = job.indices(batch.cols(), 0);
    job.run(batch.cols(), new HalveExponents(batch, halves));
    return halves;
  }

  @Cpp(
      """
      double size = real_part(a.get(i % a.rows, i));
      halves.set(i, size > 0 && isfinite(size) ? ilogb(size) >> 1 : 0);
      """)
  private record HalveExponents(Strided a, Indices halves) implements Step {
    @Override
    public void at(long i) {
      halves.set(i, Tolerances.exponent(a.get(i % a.rows(), i).re()) >> 1);
    }
  }
}
