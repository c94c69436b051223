package dev.culebra.internal.sparse.host;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.spi.SparseBackend.PivotBoost;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/** Incomplete factorisations in place. Rows meet by searching, so a very long one costs little. */
final class HostFactors {
  private HostFactors() {}

  static void lu(Compressed a, @Nullable PivotBoost boost) {
    Values values = a.values();
    for (long row = 0; row < a.rows(); row++) {
      long at = a.start(row);
      for (; a.columns().get(at) < row; at++) {
        long above = a.columns().get(at);
        long pivot = a.find(above, above);
        values.set(at, values.get(at).over(values.get(pivot)));
        subtractMultiple(a, at, a.end(row), pivot, a.end(above));
      }
      if (boost != null && values.get(at).abs() <= boost.tolerance()) {
        values.set(at, boost.value());
      }
    }
  }

  /** Subtracts from what follows {@code multiplier} that multiple of what follows the pivot. */
  private static void subtractMultiple(
      Compressed a, long multiplier, long end, long pivot, long pivotEnd) {
    Values values = a.values();
    Num factor = values.get(multiplier);
    for (Meeting both = new Meeting(a.columns(), multiplier + 1, end, pivot + 1, pivotEnd);
        both.find();
        both.pass()) {
      values.set(both.own, values.get(both.own).minus(factor.times(values.get(both.other))));
    }
  }

  /** The matrix is a lower triangle, so each row ends with its diagonal. */
  static void cholesky(Compressed a) {
    Values values = a.values();
    for (long row = 0; row < a.rows(); row++) {
      for (long at = a.start(row); at < a.end(row); at++) {
        long above = a.columns().get(at);
        long pivot = a.end(above) - 1;
        Num rest = values.get(at).minus(dot(a, a.start(row), at, a.start(above), pivot));
        values.set(
            at, above == row ? new Num(Math.sqrt(rest.re()), 0) : rest.over(values.get(pivot)));
      }
    }
  }

  private static Num dot(Compressed a, long own, long ownEnd, long other, long otherEnd) {
    double re = 0;
    double im = 0;
    for (Meeting both = new Meeting(a.columns(), own, ownEnd, other, otherEnd);
        both.find();
        both.pass()) {
      Num term = a.values().get(both.own).times(a.values().get(both.other).conjugatedIf(true));
      re += term.re();
      im += term.im();
    }
    return new Num(re, im);
  }

  /** Walks the columns that two ranges of entries share. */
  private static final class Meeting {
    private final Indices columns;
    private final long ownEnd;
    private final long otherEnd;
    long own;
    long other;

    Meeting(Indices columns, long own, long ownEnd, long other, long otherEnd) {
      this.columns = columns;
      this.own = own;
      this.ownEnd = ownEnd;
      this.other = other;
      this.otherEnd = otherEnd;
    }

    boolean find() {
      while (own < ownEnd && other < otherEnd) {
        long ownColumn = columns.get(own);
        long otherColumn = columns.get(other);
        if (ownColumn == otherColumn) {
          return true;
        } else if (ownColumn < otherColumn) {
          own = columns.lowerBound(own + 1, ownEnd, otherColumn);
        } else {
          other = columns.lowerBound(other + 1, otherEnd, ownColumn);
        }
      }
      return false;
    }

    void pass() {
      own++;
      other++;
    }
  }
}
