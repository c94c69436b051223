package dev.culebra.internal.blas.host;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.view.Strided;

/**
 * LU with partial pivoting, on CBLAS's trsm and gemm. OpenBLAS's own getrf needs more stack than a
 * Java thread has.
 */
final class HostLu {
  private final CblasLevel3 cblas;
  private final Precision p;
  private final Arguments step;
  private final long order;
  private final long pivots;
  private int firstZeroPivot;

  HostLu(CblasLevel3 cblas, Arguments args) {
    this.cblas = cblas;
    this.p = args.precision;
    this.step = new Arguments(p);
    this.order = args.n;
    this.pivots = args.x.addressOf(0);
  }

  /** {@return LAPACK's info} */
  int factor(Operand a) {
    factor(a, 0, order);
    return firstZeroPivot;
  }

  /** Factors the columns {@code from} to {@code to}, by halves. */
  private void factor(Operand a, long from, long to) {
    if (to - from == 1) {
      factorColumn(a.view(p), from);
      return;
    }
    long middle = (from + to) / 2;
    long left = middle - from;
    long right = to - middle;
    factor(a, from, middle);
    exchangeRows(a.block(0, middle, order, right), from, middle, true);
    Operand top = a.block(from, middle, left, right);
    solveTriangle(a.block(from, from, left, left), false, top);
    step.a.set(a.block(middle, from, order - middle, left));
    step.b.set(top);
    step.c.set(a.block(middle, middle, order - middle, right));
    step.alpha.set(-1, 0);
    step.beta.set(1, 0);
    step.shape(order - middle, right, left);
    cblas.run(Routine.GEMM, step);
    factor(a, middle, to);
    exchangeRows(a.block(0, from, order, left), middle, to, true);
  }

  private void factorColumn(Strided a, long col) {
    long pivot = col;
    double largest = 0;
    for (long row = col; row < order; row++) {
      double size = a.get(row, col).size();
      if (size > largest || Double.isNaN(size)) {
        largest = size;
        pivot = row;
      }
    }
    ALL.set(JAVA_INT, pivots + col * Integer.BYTES, (int) pivot + 1);
    if (largest == 0) {
      firstZeroPivot = firstZeroPivot == 0 ? (int) col + 1 : firstZeroPivot;
      return;
    }
    exchange(a, col, pivot, col);
    Num diagonal = a.get(col, col);
    for (long row = col + 1; row < order; row++) {
      a.set(row, col, a.get(row, col).over(diagonal));
    }
  }

  void solve(Operand factors, Operand b) {
    if (!factors.transposed) {
      exchangeRows(b, 0, order, true);
    }
    solveTriangle(factors, factors.transposed, b);
    solveTriangle(factors, !factors.transposed, b);
    if (factors.transposed) {
      exchangeRows(b, 0, order, false);
    }
  }

  void invert(Operand factors, Operand inverse) {
    Strided identity = inverse.view(p);
    for (long col = 0; col < order; col++) {
      for (long row = 0; row < order; row++) {
        identity.set(row, col, row == col ? Num.ONE : Num.ZERO);
      }
    }
    solve(factors, inverse);
  }

  private void solveTriangle(Operand factors, boolean upper, Operand b) {
    step.a.set(factors);
    step.b.set(b);
    step.alpha.set(1, 0);
    step.left = true;
    step.upper = upper;
    step.unit = !upper;
    step.shape(b.rows(), b.cols(), 0);
    cblas.run(Routine.TRSM, step);
  }

  private void exchangeRows(Operand columns, long from, long to, boolean forwards) {
    Strided view = columns.view(p);
    for (long col = 0; col < columns.cols(); col++) {
      for (long i = from; i < to; i++) {
        long row = forwards ? i : from + to - 1 - i;
        // Clamped, since a getrf that was captured may never have run.
        long other = Math.clamp(ALL.get(JAVA_INT, pivots + row * Integer.BYTES), 1, order) - 1;
        exchange(view, row, other, col);
      }
    }
  }

  private static void exchange(Strided a, long row, long other, long col) {
    Num held = a.get(row, col);
    a.set(row, col, a.get(other, col));
    a.set(other, col, held);
  }
}
