package dev.culebra.internal.sparse.direct;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Maxima;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.step.StepSource;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/**
 * The steps between a user's numbers and those that a vendor factorises: doubles, scaled by powers
 * of two, with each row moved to the place of its matched column.
 */
public final class Scaled {
  public static final Family<Object> FAMILY = StepSource.family(Scaled.class);

  private Scaled() {}

  /** Doubles, of which a complex number has two, in a step of any precision. */
  @Cpp(
      """
      METHOD double* at(index_t i) const { return (double*)values.address + (IS_COMPLEX ? 2 : 1) * i; }
      METHOD double size(index_t i) const { return fabs(at(i)[0]) + (IS_COMPLEX ? fabs(at(i)[1]) : 0); }
      METHOD void set(index_t i, scalar_t value, int power) const {
        at(i)[0] = ldexp((double)real_part(value), power);
        if (IS_COMPLEX) at(i)[1] = ldexp((double)imag_part(value), power);
      }
      METHOD scalar_t get(index_t i, int power) const {
        return make_scalar(ldexp(at(i)[0], power), IS_COMPLEX ? ldexp(at(i)[1], power) : 0);
      }
      """)
  record Doubles(Values values) {
    double size(long i) {
      return sizeOf(values.get(i));
    }

    void set(long i, Num value, long power) {
      values.set(i, scaled(value, power));
    }

    Num get(long i, long power) {
      return scaled(values.get(i), power);
    }

    private static Num scaled(Num value, long power) {
      return new Num(Math.scalb(value.re(), (int) power), Math.scalb(value.im(), (int) power));
    }
  }

  private static double sizeOf(Num value) {
    return Math.abs(value.re()) + Math.abs(value.im());
  }

  /** For each scaled row, the user's; and the powers of the user's rows and of the columns. */
  record Scales(Indices rows, Indices rowPowers, Indices columnPowers) {}

  /**
   * Scales new values, and reports any that the host must look at: another pattern, or an entry
   * that has drifted from its scale, is not finite, or does not match its mirror image.
   *
   * @param side 1 if the user stores the lower triangle alone, -1 if the upper, and else 0
   */
  @Cpp(
      """
      index_t row = own.row_of(i), col = own.columns[i], from = scales.rows[row];
      bool mirrored = side * (col - row) > 0;
      index_t at = mirrored ? a.find(col, row) : a.find(from, col);
      if (at < 0) return report.add(0, 0);
      scalar_t value = mirrored ? conjugate(a.values[at]) : a.values[at];
      int power = scales.rowPowers[from] + scales.columnPowers[col];
      scaled.set(i, value, power);
      bool serves = scaled.size(i) <= drift && (row != col || scaled.size(i) >= 1 / drift);
      if (asymmetry > 0 && (side == 0 || row == col)) {
        index_t mirror = a.find(col, row);
        scalar_t gap = mirror < 0 ? value : value - conjugate(a.values[mirror]);
        serves &= ldexp(size_of(gap), power) <= asymmetry;
      }
      if (!serves) report.add(0, 0);
      """)
  record Load(
      Compressed a,
      Compressed own,
      Scales scales,
      long side,
      double drift,
      double asymmetry,
      Doubles scaled,
      FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long i) {
      long row = own.rowOf(i);
      long col = own.columns().get(i);
      long from = scales.rows.get(row);
      boolean mirrored = side * (col - row) > 0;
      long at = mirrored ? a.find(col, row) : a.find(from, col);
      if (at < 0) {
        report.add(0, 0);
        return;
      }
      Num value = a.values().get(at).conjugatedIf(mirrored);
      int power = (int) (scales.rowPowers.get(from) + scales.columnPowers.get(col));
      scaled.set(i, value, power);
      boolean serves = scaled.size(i) <= drift && (row != col || scaled.size(i) >= 1 / drift);
      if (asymmetry > 0 && (side == 0 || row == col)) {
        long mirror = a.find(col, row);
        Num gap = mirror < 0 ? value : value.minus(a.values().get(mirror).conjugate());
        serves &= Math.scalb(gap.abs(), power) <= asymmetry;
      }
      if (!serves) {
        report.add(0, 0);
      }
    }
  }

  @Cpp("if (!(pivots.size(i) >= least && pivots.size(i) <= 1 / least)) report.add(0, 0);\n")
  record CheckPivots(Doubles pivots, double least, FailedCheck.Report report) implements Step {
    @Override
    public void at(long i) {
      if (!(pivots.size(i) >= least && pivots.size(i) <= 1 / least)) {
        report.add(0, 0);
      }
    }
  }

  /**
   * Scales right-hand sides. Each has three marks, which it clears if it has an entry that is tiny,
   * moderate, or too large for any.
   */
  @Cpp(
      """
      index_t side = i / b.rows, from = scales.rows[i % b.rows];
      scaled.set(i, b.get(from, side), scales.rowPowers[from]);
      double size = scaled.size(i);
      if (!is_zero(b.get(from, side))) marks.set(3 * side + (size < 0x1p-600 ? 0 : size < 0x1p600 ? 1 : 2), 0);
      """)
  record Enter(Strided b, Scales scales, Doubles scaled, Indices marks) implements Step {
    static final int TINY = 0;
    static final int MODERATE = 1;
    static final int HUGE = 2;
    static final int MARKS = 3;

    @Override
    public void at(long i) {
      long side = i / b.rows();
      long from = scales.rows.get(i % b.rows());
      scaled.set(i, b.get(from, side), scales.rowPowers.get(from));
      double size = scaled.size(i);
      if (!b.get(from, side).isZero()) {
        marks.set(MARKS * side + (size < 0x1p-600 ? TINY : size < 0x1p600 ? MODERATE : HUGE), 0);
      }
    }
  }

  /**
   * Sets r to b - a x, in doubles. It raises the first maximum to each equation's error, as a share
   * of its terms, and the second to each element of the user's x; but only past their limits, since
   * every item's atomic operation would take longer than the solve.
   */
  @Cpp(
      """
      index_t row = i % a.rows;
      scalar_t rest = b.values[i];
      double terms = b.size(i);
      for (index_t at = a.offsets[row], end = a.offsets[row + 1]; at < end; at++) {
        scalar_t term = a.values[at] * x.values[i - row + a.columns[at]];
        rest = rest - term;
        terms += fabs(real_part(term)) + fabs(imag_part(term));
      }
      r.values[i] = rest;
      double error = r.size(i) / (terms + 0x1p-960), size = ldexp(x.size(i), (int)columnPowers[row]);
      if (!(error <= rounding)) maxima.raise(0, error);
      if (size > greatest) maxima.raise(1, size);
      """)
  record Residual(
      Compressed a,
      Doubles b,
      Doubles x,
      Doubles r,
      Indices columnPowers,
      double rounding,
      double greatest,
      Maxima maxima)
      implements Step {
    @Override
    public void at(long i) {
      long row = i % a.rows();
      Num rest = b.values.get(i);
      double terms = b.size(i);
      for (long at = a.start(row); at < a.end(row); at++) {
        Num term = a.values().get(at).times(x.values.get(i - row + a.columns().get(at)));
        rest = rest.minus(term);
        terms += sizeOf(term);
      }
      r.values.set(i, rest);
      double error = r.size(i) / (terms + 0x1p-960);
      double size = Math.scalb(x.size(i), (int) columnPowers.get(row));
      if (!(error <= rounding)) {
        maxima.raise(0, error);
      }
      if (size > greatest) {
        maxima.raise(1, size);
      }
    }
  }

  @Cpp("x.set(i % x.rows, i / x.rows, scaled.get(i, columnPowers[i % x.rows]));\n")
  record Leave(Doubles scaled, Indices columnPowers, Strided x) implements Step {
    @Override
    public void at(long i) {
      x.set(i % x.rows(), i / x.rows(), scaled.get(i, columnPowers.get(i % x.rows())));
    }
  }
}
