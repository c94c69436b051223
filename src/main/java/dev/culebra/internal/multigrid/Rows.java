package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.sparse.ZeroPivotException;
import dev.culebra.sparse.ZeroPivotException.Kind;

/**
 * A square matrix's rows, as steps see them. An isolated vertex need not store its diagonal entry.
 *
 * @param hubLength a row with more entries is a hub, which one thread must not go through
 */
@Cpp(
    """
    METHOD bool is_hub(index_t row) const { return all.offsets[row + 1] - all.offsets[row] > hubLength; }
    METHOD scalar_t diagonal(index_t row) const {
      index_t at = all.find(row, row);
      return at < 0 ? make_scalar(0) : all.values[at];
    }
    METHOD scalar_t sign(index_t row) const {
      scalar_t entry = diagonal(row);
      return is_zero(entry) ? entry : entry / (real_t)size_of(entry);
    }
    """)
record Rows(Compressed all, long hubLength) {
  private static final int SHORTEST_HUB = 64;
  private static final int HUB_OVER_AVERAGE = 8;

  static Rows of(Compressed a) {
    return new Rows(
        a, Math.max(SHORTEST_HUB, HUB_OVER_AVERAGE * (a.nnz() / Math.max(1, a.rows()))));
  }

  boolean isHub(long row) {
    return all.end(row) - all.start(row) > hubLength;
  }

  Num diagonal(long row) {
    long at = all.find(row, row);
    return at < 0 ? Num.ZERO : all.values().get(at);
  }

  /** {@return the diagonal entry over its magnitude, or 0} */
  Num sign(long row) {
    Num entry = diagonal(row);
    return entry.overOrZero(Num.real(entry.abs()));
  }

  /** Refuses a diagonal entry that is not finite, and one that is zero unless its whole row is. */
  void requireDiagonal(Job job, String what) {
    FailedCheck fault =
        FailedCheck.find(job, all.rows(), report -> new CheckDiagonal(this, report));
    if (fault != null) {
      long row = fault.position() / 2;
      throw fault.position() % 2 == 0
          ? new ZeroPivotException(
              row, Kind.STRUCTURAL, what + ": the matrix stores no diagonal entry there")
          : new ZeroPivotException(row, Kind.NUMERICAL, what + ": the pivot is zero or not finite");
    }
  }

  /** It reports twice the row, plus 1 if the entry is stored. */
  @Cpp(
      """
      scalar_t entry = a.diagonal(i);
      bool bad = !is_finite(entry);
      LOOP for (index_t at = a.all.offsets[i]; is_zero(entry) && !bad && at < a.all.offsets[i + 1]; at++) {
        bad = !is_zero(a.all.values[at]);
      }
      if (bad) report.add(0, 2 * i + (a.all.find(i, i) >= 0));
      """)
  private record CheckDiagonal(Rows a, FailedCheck.Report report) implements Step {
    @Override
    public void at(long row) {
      Num entry = a.diagonal(row);
      boolean bad = !entry.isFinite();
      for (long at = a.all.start(row); entry.isZero() && !bad && at < a.all.end(row); at++) {
        bad = !a.all.values().get(at).isZero();
      }
      if (bad) {
        report.add(0, 2 * row + (a.all.find(row, row) >= 0 ? 1 : 0));
      }
    }
  }
}
