package dev.culebra.solve;

import static dev.culebra.internal.krylov.Arithmetic.conjugate;
import static dev.culebra.internal.krylov.Arithmetic.minus;
import static dev.culebra.internal.krylov.Arithmetic.over;
import static dev.culebra.internal.krylov.Arithmetic.plus;
import static dev.culebra.internal.krylov.Arithmetic.real;
import static dev.culebra.internal.krylov.Arithmetic.times;

import dev.culebra.ComplexValue;
import java.util.Arrays;

/** The small problem at the end of a GMRES cycle. */
final class LeastSquares {
  private LeastSquares() {}

  /**
   * {@return the y that minimises ‖norm · e₁ − H y‖}
   *
   * @param columns H, whose column j has j + 2 entries; overwritten
   */
  static ComplexValue[] solve(ComplexValue[][] columns, double norm) {
    int count = columns.length;
    ComplexValue[] y = new ComplexValue[count + 1];
    Arrays.fill(y, real(0));
    y[0] = real(norm);
    for (int j = 0; j < count; j++) {
      ComplexValue pivot = real(Math.hypot(columns[j][j].abs(), columns[j][j + 1].abs()));
      ComplexValue cosine = over(columns[j][j], pivot);
      ComplexValue sine = over(columns[j][j + 1], pivot);
      for (int later = j; later < count; later++) {
        rotate(columns[later], j, cosine, sine);
      }
      rotate(y, j, cosine, sine);
    }
    for (int j = count - 1; j >= 0; j--) {
      y[j] = over(y[j], columns[j][j]);
      for (int i = 0; i < j; i++) {
        y[i] = minus(y[i], times(columns[j][i], y[j]));
      }
    }
    return Arrays.copyOf(y, count);
  }

  private static void rotate(
      ComplexValue[] column, int row, ComplexValue cosine, ComplexValue sine) {
    ComplexValue upper = column[row];
    ComplexValue lower = column[row + 1];
    column[row] = plus(times(conjugate(cosine), upper), times(conjugate(sine), lower));
    column[row + 1] = minus(times(cosine, lower), times(sine, upper));
  }
}
