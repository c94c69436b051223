package dev.culebra.internal.sparse.host;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/** A sparse matrix times dense columns: c becomes alpha a b + beta c. */
record HostProduct(Num alpha, Compressed a, boolean conjugated, Strided b, Num beta, Strided c) {
  /** Multiplies by {@code a}, sharing its rows between threads. */
  void gather() {
    Chunks.share(a.rows(), (a.rows() + a.nnz()) * c.cols(), this::gather);
  }

  private void gather(long from, long to) {
    boolean real = !a.values().precision().isComplex();
    for (long col = 0; col < c.cols(); col++) {
      Values x = b.columns(col, 1).values();
      if (real) {
        gatherReal(from, to, x, c.columns(col, 1).values());
        continue;
      }
      for (long row = from; row < to; row++) {
        Num sum = complexDot(a, a.start(row), a.end(row), conjugated, b, col);
        c.set(row, col, alpha.times(sum).plus(scaled(row, col)));
      }
    }
  }

  private void gatherReal(long from, long to, Values x, Values y) {
    for (long row = from; row < to; row++) {
      double sum = alpha.re() * realDot(a, a.start(row), a.end(row), x, b.rowStep());
      long at = row * c.rowStep();
      y.setPart(at, beta.re() == 0 ? sum : sum + beta.re() * y.part(at));
    }
  }

  /** {@return the product of some of a row's entries with a real vector} */
  static double realDot(Compressed a, long from, long to, Values x, long step) {
    Indices columns = a.columns();
    Values values = a.values();
    double sum = 0;
    if (!columns.wide() && !values.precision().isSingle()) {
      // The usual case. The JIT takes this for no counted loop, and so spares a short row the
      // set-up of an unrolled one, which costs more than the row.
      long value = values.address() + Double.BYTES * from;
      long end = columns.address() + Integer.BYTES * to;
      for (long column = columns.address() + Integer.BYTES * from;
          column != end;
          column += Integer.BYTES, value += Double.BYTES) {
        long element = x.address() + Double.BYTES * step * ALL.get(JAVA_INT_UNALIGNED, column);
        sum += ALL.get(JAVA_DOUBLE_UNALIGNED, value) * ALL.get(JAVA_DOUBLE_UNALIGNED, element);
      }
      return sum;
    }
    for (long at = from; at < to; at++) {
      sum += values.part(at) * x.part(columns.get(at) * step);
    }
    return sum;
  }

  static Num complexDot(Compressed a, long from, long to, boolean conjugated, Strided x, long col) {
    double re = 0;
    double im = 0;
    for (long at = from; at < to; at++) {
      Num term = a.values().get(at).conjugatedIf(conjugated).times(x.get(a.columns().get(at), col));
      re += term.re();
      im += term.im();
    }
    return new Num(re, im);
  }

  /**
   * Multiplies by the transpose. Threads share the output's rows, so that sums keep one order.
   *
   * @param sums room for one column, in double precision
   */
  void scatter(Values sums) {
    // Each thread searches every row of the matrix, which pays only if the rows are long.
    Chunks.share(
        c.rows(), (a.nnz() - 16 * a.rows()) * c.cols(), (from, to) -> scatter(sums, from, to));
  }

  private void scatter(Values sums, long from, long to) {
    for (long col = 0; col < c.cols(); col++) {
      for (long target = from; target < to; target++) {
        sums.set(target, scaled(target, col));
      }
      for (long row = 0; row < a.rows(); row++) {
        Num factor = alpha.times(b.get(row, col));
        long end = a.end(row);
        long at = from == 0 ? a.start(row) : a.columns().lowerBound(a.start(row), end, from);
        for (; at < end && a.columns().get(at) < to; at++) {
          long target = a.columns().get(at);
          Num term = a.values().get(at).conjugatedIf(conjugated).times(factor);
          sums.set(target, sums.get(target).plus(term));
        }
      }
      for (long target = from; target < to; target++) {
        c.set(target, col, sums.get(target));
      }
    }
  }

  private Num scaled(long row, long col) {
    return beta.isZero() ? Num.ZERO : beta.times(c.get(row, col));
  }
}
