package dev.culebra.internal.linalg;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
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
   */
  public static void scale(
      Job job, Strided a, int rowSign, Indices rows, int colSign, Indices cols) {
    job.run(a.count(), new Scale(a, rowSign, rows, colSign, cols));
  }

  @Cpp(
      """
      index_t row = i % a.rows, col = i / a.rows;
      int power = (rows.address ? rowSign * rows[row] : 0) + (cols.address ? colSign * cols[col] : 0);
      scalar_t value = a.get(row, col);
      a.set(row, col, make_scalar((real_t)ldexp((double)real_part(value), power), (real_t)ldexp((double)imag_part(value), power)));
      """)
  private record Scale(Strided a, long rowSign, Indices rows, long colSign, Indices cols)
      implements Step {
    @Override
    public void at(long i) {
      long row = i % a.rows();
      long col = i / a.rows();
      int power =
          (int)
              ((rows.isPresent() ? rowSign * rows.get(row) : 0)
                  + (cols.isPresent() ? colSign * cols.get(col) : 0));
      Num value = a.get(row, col);
      a.set(row, col, new Num(Math.scalb(value.re(), power), Math.scalb(value.im(), power)));
    }
  }
}
