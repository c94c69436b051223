package dev.culebra.internal.krylov;

import dev.culebra.internal.element.Num;
import java.util.Arrays;
import java.util.stream.Stream;

/** The small problem at the end of a GMRES cycle. */
final class LeastSquares {
  private LeastSquares() {}

  /**
   * {@return the y that minimises ‖norm · e₁ − H y‖} It leaves out the columns from the first that
   * is within rounding of those before it: dividing by noise would give a huge y, and no less a
   * residual.
   *
   * @param columns H, whose column j has j + 2 entries; overwritten
   * @param epsilon that of the vectors' precision
   */
  static Num[] solve(Num[][] columns, double norm, double epsilon) {
    Num[] y = new Num[columns.length + 1];
    Arrays.fill(y, Num.ZERO);
    y[0] = Num.real(norm);
    int rank = 0;
    for (; rank < columns.length; rank++) {
      Num[] column = columns[rank];
      Num pivot = Num.real(Math.hypot(column[rank].abs(), column[rank + 1].abs()));
      double length = Stream.of(column).mapToDouble(Num::abs).reduce(0, Math::hypot);
      if (pivot.re() <= epsilon * length) {
        break;
      }
      Num cosine = column[rank].over(pivot);
      Num sine = column[rank + 1].over(pivot);
      for (int later = rank; later < columns.length; later++) {
        rotate(columns[later], rank, cosine, sine);
      }
      rotate(y, rank, cosine, sine);
    }
    Arrays.fill(y, rank, y.length, Num.ZERO);
    for (int j = rank - 1; j >= 0; j--) {
      y[j] = y[j].over(columns[j][j]);
      for (int i = 0; i < j; i++) {
        y[i] = y[i].minus(columns[j][i].times(y[j]));
      }
    }
    return Arrays.copyOf(y, columns.length);
  }

  private static void rotate(Num[] column, int row, Num cosine, Num sine) {
    Num upper = column[row];
    Num lower = column[row + 1];
    column[row] = cosine.conjugate().times(upper).plus(sine.conjugate().times(lower));
    column[row + 1] = cosine.times(lower).minus(sine.times(upper));
  }
}
