package dev.culebra.internal.sparse;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.sparse.ZeroPivotException;
import dev.culebra.sparse.ZeroPivotException.Kind;
import java.util.function.Function;

/**
 * Finds the first bad pivot. The vendors' {@code zeroPivot} waits for the whole device, which
 * stalls other streams and breaks their captures, and misses pivots that are negative or not
 * finite.
 */
public final class Pivots {
  private Pivots() {}

  public static void requireStored(Job job, Compressed a, String what) {
    require(
        job,
        a,
        Indices.NONE,
        report -> new CheckDiagonalStored(a, report),
        Kind.STRUCTURAL,
        what + ": the matrix stores no diagonal entry there");
  }

  /**
   * The diagonal must be stored. {@code order}, if present, gives the user's number of each row.
   */
  public static void requireNonZero(Job job, Compressed a, Indices order, String what) {
    require(
        job,
        a,
        order,
        report -> new CheckPivots(a, report),
        Kind.NUMERICAL,
        what + ": the pivot is zero or not finite");
  }

  /** Checks a Cholesky factor against the diagonal that it was made from. */
  static void requirePositive(
      Job job, Compressed factor, Strided diagonal, Indices order, String what) {
    require(
        job,
        factor,
        order,
        report -> new CheckSquareRoots(factor, diagonal, report),
        Kind.NUMERICAL,
        what + ": the pivot is not positive");
  }

  private static void require(
      Job job,
      Compressed a,
      Indices order,
      Function<FailedCheck.Report, Step> check,
      Kind kind,
      String message) {
    FailedCheck fault = FailedCheck.find(job, a.rows(), check);
    if (fault != null) {
      throw new ZeroPivotException(Patterns.usersRow(job, order, fault), kind, message);
    }
  }

  @Cpp("if (a.find(i, i) < 0) report.add(0, i);\n")
  private record CheckDiagonalStored(Compressed a, FailedCheck.Report report) implements Step {
    @Override
    public void at(long row) {
      if (a.find(row, row) < 0) {
        report.add(0, row);
      }
    }
  }

  @Cpp(
      """
      scalar_t pivot = a.values[a.find(i, i)];
      if (is_zero(pivot) || !is_finite(pivot)) report.add(0, i);
      """)
  private record CheckPivots(Compressed a, FailedCheck.Report report) implements Step {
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
  @Cpp(
      """
      index_t last = factor.offsets[i + 1] - 1;
      double pivot = real_part(diagonal.get(i, 0));
      LOOP for (index_t at = factor.offsets[i]; at < last; at++) {
        double re = real_part(factor.values[at]), im = imag_part(factor.values[at]);
        pivot -= re * re + im * im;
      }
      scalar_t root = factor.values[last];
      if (!(pivot > 0 && real_part(root) > 0 && is_finite(root))) report.add(0, i);
      """)
  private record CheckSquareRoots(Compressed factor, Strided diagonal, FailedCheck.Report report)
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
  @Cpp(
      """
      index_t at = a.find(i, i);
      if (size_of(a.values[at]) <= boost.tolerance) a.values[at] = boost.value.get();
      """)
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
