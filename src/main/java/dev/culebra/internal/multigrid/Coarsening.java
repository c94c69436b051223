package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Values;
import org.jspecify.annotations.Nullable;

/**
 * How to coarsen a level. A way that would fill in gives place to a plainer one.
 *
 * @param strength the share of its nodes' heaviest links that a link within an aggregate has
 * @param deeperStrength the same, for the coarser levels
 * @param reach the share of its row's heaviest that a link has for interpolation to follow it
 * @param steps how often interpolation is smoothed
 * @param budget the entries that all coarser levels together may have
 */
record Coarsening(double strength, double deeperStrength, double reach, int steps, long budget) {
  /** A level that would keep more than this share of the rows is not worth its cost. */
  private static final double MOST_ROWS = 0.75;

  /** A smoothed level leaves the rest of the budget to those below it. */
  private static final double SMOOTHED_SHARE = 0.75;

  /** All levels together have at most so many times the matrix's entries. */
  private static final int COMPLEXITY = 3;

  private static long budgetOf(Compressed a) {
    return (COMPLEXITY - 1) * a.nnz();
  }

  /** The strength is just above a quarter, which is a common ratio in stencils. */
  static Coarsening usual(Compressed a) {
    return new Coarsening(0.26, 0.26, 0.2, 1, budgetOf(a));
  }

  /**
   * Blocks make the second level costly, so the first aggregates are large. Deeper ones are small,
   * to let a slender body bend.
   */
  static Coarsening forBlocks(Compressed a) {
    return new Coarsening(0.1, 0.4, 0.05, 1, budgetOf(a));
  }

  /** Aggregates are thin lines, and interpolation makes up for their being off the direction. */
  static Coarsening forAnisotropy(Compressed a) {
    return new Coarsening(0.7, 0.45, 0.3, 4, budgetOf(a));
  }

  Coarsening withStrength(double threshold) {
    return new Coarsening(threshold, threshold, reach, steps, budget);
  }

  /** {@return how to coarsen the level that a transfer leads to} */
  Coarsening after(Transfer transfer) {
    return new Coarsening(
        deeperStrength,
        deeperStrength,
        reach,
        transfer.interpolation().steps(),
        budget - transfer.coarse().nnz());
  }

  /** {@return the next way to try: larger aggregates, less smoothing, and at last any link} */
  private @Nullable Coarsening plainer() {
    if (strength > deeperStrength) {
      return withStrength(deeperStrength);
    }
    if (steps > 0) {
      return new Coarsening(strength, deeperStrength, reach, Math.min(steps - 1, 1), budget);
    }
    return strength > 0 ? new Coarsening(0, 0, reach, 1, budget) : null;
  }

  /** {@return the transfer to the next level, or null if none is worth having} */
  @Nullable Transfer transfer(Job outer, Owner owner, Smoother fine, NearNullSpace space) {
    try (Job job = outer.nest()) {
      Compressed a = fine.a().all();
      Factor graph = Factor.of(job, space.isScalar() ? a : Nodes.graph(job, fine, space));
      Values units = space.isScalar() ? space.vectors() : Values.NONE;
      Aggregates aggregates = null;
      double used = Double.NaN;
      for (Coarsening way = this; way != null; way = way.plainer()) {
        if (aggregates == null || way.strength != used) {
          used = way.strength;
          aggregates = Aggregates.of(job, Links.of(job, graph.a(), units, used, reach));
        }
        long rows = aggregates.count() * space.count();
        if (rows == 0) {
          return null;
        }
        if ((double) rows <= MOST_ROWS * (double) a.rows()) {
          long most = way.steps == 0 ? budget : (long) (SMOOTHED_SHARE * (double) budget);
          try (Job trial = job.nest()) {
            Transfer transfer =
                Transfer.of(trial, owner, fine, space, graph, aggregates, way.steps, most);
            if (transfer != null) {
              return transfer;
            }
          }
        }
      }
      return null;
    }
  }
}
