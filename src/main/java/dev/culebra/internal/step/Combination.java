package dev.culebra.internal.step;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/** Scales and adds dense operands. A term whose coefficient is 0 is not read. */
public final class Combination {
  private Combination() {}

  public static void scale(Job job, Num beta, Strided y) {
    if (!beta.equals(Num.ONE)) {
      combine(job, Num.ZERO, y, beta, y);
    }
  }

  /** Sets y to alpha x + beta y. */
  public static void combine(Job job, Num alpha, Strided x, Num beta, Strided y) {
    combine(job, Coefficient.of(alpha), x, Coefficient.of(beta), y);
  }

  public static void combine(Job job, Coefficient alpha, Strided x, Coefficient beta, Strided y) {
    boolean byRows = y.prefersTranspose();
    job.run(
        y.count(),
        new Combine(
            Term.of(job, alpha, byRows ? x.transposed() : x),
            Term.of(job, beta, byRows ? y.transposed() : y)));
  }

  /** An operand and its factor, which is the one on the device unless that address is 0. */
  @Cpp(
      """
      METHOD scalar_t factor() const {
        if (!onDevice.address) return onHost.get();
        return real ? make_scalar(*(const real_t*)onDevice.address) : onDevice[0];
      }
      """)
  private record Term(Values onDevice, boolean real, Num onHost, Strided operand) {
    static Term of(Job job, Coefficient factor, Strided operand) {
      Precision precision = factor.real ? job.precision().real() : job.precision();
      long address = factor.address == null ? 0 : factor.address.address();
      return new Term(
          new Values(address, precision), factor.real, new Num(factor.re, factor.im), operand);
    }

    Num factor() {
      return onDevice.address() == 0 ? onHost : onDevice.get(0);
    }
  }

  @Cpp(
      """
      index_t rows = y.operand.rows, col = y.operand.cols == 1 ? 0 : i / rows, row = i - col * rows;
      scalar_t a = x.factor(), b = y.factor();
      scalar_t sum = is_zero(a) ? make_scalar(0) : scaled(a, x.operand.get(row, col));
      y.operand.set(row, col, is_zero(b) ? sum : sum + scaled(b, y.operand.get(row, col)));
      """)
  private record Combine(Term x, Term y) implements Step {
    @Override
    public void at(long i) {
      long col = y.operand.cols() == 1 ? 0 : i / y.operand.rows();
      long row = i - col * y.operand.rows();
      Num a = x.factor();
      Num b = y.factor();
      Num sum = a.isZero() ? Num.ZERO : a.times(x.operand.get(row, col));
      y.operand.set(row, col, b.isZero() ? sum : sum.plus(b.times(y.operand.get(row, col))));
    }
  }
}
