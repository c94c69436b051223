package dev.culebra.sparse;

import dev.culebra.internal.sparse.Selection;

/**
 * Which entries {@link Sparse#prune} keeps: those whose magnitude is strictly above a threshold. So
 * zeros always go. NaN always stays. It is immutable.
 */
public final class Pruning {
  final Selection.Rule rule;

  private Pruning(double threshold, double percentage, boolean keepsDiagonal) {
    rule = new Selection.Rule(threshold, percentage, keepsDiagonal);
  }

  /**
   * {@return pruning by a threshold, which is rounded to the matrix's precision}
   *
   * @throws IllegalArgumentException if it is negative or NaN
   */
  public static Pruning threshold(double threshold) {
    if (!(threshold >= 0)) {
      throw new IllegalArgumentException("threshold must be 0 or more, not " + threshold);
    }
    return new Pruning(threshold, Double.NaN, false);
  }

  /**
   * {@return pruning of the smallest {@code percentage} of the entries, rounded up, and of any that
   * tie with them} A dense matrix's zeros count as entries.
   *
   * @throws IllegalArgumentException unless it is 0 to 100
   */
  public static Pruning percentage(double percentage) {
    if (!(percentage >= 0 && percentage <= 100)) {
      throw new IllegalArgumentException("percentage must be 0 to 100, not " + percentage);
    }
    return new Pruning(0, percentage, false);
  }

  /** {@return the same threshold, but with every entry on the diagonal kept} */
  public Pruning keepingDiagonal() {
    return new Pruning(rule.threshold(), rule.percentage(), true);
  }
}
