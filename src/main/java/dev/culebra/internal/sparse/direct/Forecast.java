package dev.culebra.internal.sparse.direct;

import dev.culebra.HostCsr;
import dev.culebra.sparse.ZeroPivotException;
import java.util.stream.IntStream;

/** Predicts the cost of a factorisation from its ordering alone. */
public final class Forecast {
  /** Of Java's heap, that a matrix and the search for its ordering take. */
  private static final double BYTES_PER_ENTRY = 80;

  private Forecast() {}

  /** {@return whether the heap could hold the analysis of such a matrix} */
  public static boolean isFeasible(long rows, long nnz) {
    long size = nnz + 2 * rows;
    return size < Integer.MAX_VALUE / 2
        && BYTES_PER_ENTRY * (double) size < (double) Runtime.getRuntime().maxMemory();
  }

  /**
   * {@return about how many real multiplications the factors of a finite matrix take} It is
   * infinite as soon as it passes the limit.
   *
   * @param needsMatching whether the diagonal cannot supply the pivots
   */
  public static double work(
      HostCsr<?> matrix, boolean isCholesky, boolean needsMatching, double limit) {
    Rows a = Rows.of(matrix);
    double factor = (isCholesky ? 0.5 : 1) * a.parts() * a.parts();
    int[] rowOf = IntStream.range(0, a.order()).toArray();
    if (needsMatching) {
      try {
        rowOf = Supernodes.inverse(Matching.of(a).columnOf());
      } catch (ZeroPivotException _) {
        // Only a shifted matrix can then be factorised, and that has a diagonal.
      }
    }
    return factor * MinimumDegree.work(Supernodes.neighbours(a, rowOf), limit / factor);
  }
}
