package dev.culebra.internal.sparse;

import dev.culebra.sparse.ZeroPivotException;
import dev.culebra.sparse.ZeroPivotException.Kind;
import java.util.function.Function;

/**
 * Finds the first bad pivot. The vendors' {@code zeroPivot} waits for the whole device, which
 * stalls other streams and breaks their captures, and misses pivots that are negative or not
 * finite.
 */
final class Pivots {
  private Pivots() {}

  static void requireStored(Job job, Compressed a, String what) {
    require(
        job,
        a,
        report -> new CheckDiagonalStored(a, report),
        Kind.STRUCTURAL,
        what + ": the matrix stores no diagonal entry there");
  }

  /** The diagonal must be stored. */
  static void requireNonZero(Job job, Compressed a, String what) {
    require(
        job,
        a,
        report -> new CheckPivots(a, report),
        Kind.NUMERICAL,
        what + ": the pivot is zero or not finite");
  }

  /** Checks a Cholesky factor against the diagonal that it was made from. */
  static void requirePositive(Job job, Compressed factor, Dense diagonal, String what) {
    require(
        job,
        factor,
        report -> new CheckSquareRoots(factor, diagonal, report),
        Kind.NUMERICAL,
        what + ": the pivot is not positive");
  }

  private static void require(
      Job job, Compressed a, Function<Fault.Report, Step> check, Kind kind, String message) {
    Fault fault = Fault.find(job, a.rows(), check);
    if (fault != null) {
      throw new ZeroPivotException(fault.position(), kind, message);
    }
  }

  private record CheckDiagonalStored(Compressed a, Fault.Report report) implements Step {
    @Override
    public void at(long row) {
      if (a.find(row, row) < 0) {
        report.add(0, row);
      }
    }
  }

  private record CheckPivots(Compressed a, Fault.Report report) implements Step {
    @Override
    public void at(long row) {
      Num pivot = a.values().get(a.find(row, row));
      if (pivot.isZero() || !pivot.isFinite()) {
        report.add(0, row);
      }
    }
  }

  /**
   * A vendor may take the root of a negative pivot's magnitude, so the pivot is worked out anew.
   */
  private record CheckSquareRoots(Compressed factor, Dense diagonal, Fault.Report report)
      implements Step {
    @Override
    public void at(long row) {
      long last = factor.end(row) - 1;
      double pivot = diagonal.get(row, 0).re();
      for (long at = factor.start(row); at < last; at++) {
        Num entry = factor.values().get(at);
        pivot -= entry.re() * entry.re() + entry.im() * entry.im();
      }
      Num root = factor.values().get(last);
      if (!(pivot > 0 && root.re() > 0 && root.isFinite())) {
        report.add(0, row);
      }
    }
  }

  /** rocSPARSE boosts a pivot only when a later row divides by it. */
  record BoostPivots(Compressed a, SparseBackend.PivotBoost boost) implements Step {
    @Override
    public void at(long row) {
      long at = a.find(row, row);
      if (a.values().get(at).abs() <= boost.tolerance()) {
        a.values().set(at, boost.value());
      }
    }
  }
}
