package dev.culebra.solve;

import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.internal.multigrid.Hierarchy.Choices;

/**
 * How an {@link Amg} coarsens and smooths. It is immutable: each setting gives a new one. Any
 * thread may use it, and nothing here blocks.
 */
public final class AmgOptions {
  /** Leaves every choice to the matrix. */
  public static final AmgOptions DEFAULT = new AmgOptions(new Choices(null, null, null, 2));

  private static final int MOST_VECTORS = 64;
  private static final int HIGHEST_DEGREE = 4;

  final Choices choices;

  private AmgOptions(Choices choices) {
    this.choices = choices;
  }

  /**
   * {@return these options, for nodes of so many consecutive rows, such as 3 in elasticity} By
   * default, blocks of up to 6 are found where their rows store the same columns.
   *
   * @throws IllegalArgumentException unless it is from 1 to 64
   */
  public AmgOptions blockSize(int rows) {
    requireUpTo(MOST_VECTORS, rows, "blockSize");
    return new AmgOptions(
        new Choices(rows, choices.nearNullSpace(), choices.strength(), choices.degree()));
  }

  /**
   * {@return these options, with vectors that the matrix would annihilate but for its boundary,
   * such as the six rigid motions} They are the columns, of the matrix's type, and are copied when
   * an {@code Amg} is made. The default is a constant for each row of a node, in the unknowns' own
   * units.
   *
   * @throws IllegalArgumentException unless there are from 1 to 64
   */
  public AmgOptions nearNullSpace(DeviceMatrix<? extends Numeric<?>> vectors) {
    requireUpTo(MOST_VECTORS, vectors.cols(), "the number of near-null-space vectors");
    return new AmgOptions(
        new Choices(choices.blockSize(), vectors, choices.strength(), choices.degree()));
  }

  /**
   * {@return these options, with nodes aggregated only by a link that has at least this share of
   * the weight of the heaviest link at either end} A higher one makes smaller aggregates. The
   * default depends on the matrix, and is 0.26 for diffusion.
   *
   * @throws IllegalArgumentException unless it is from 0 to 1
   */
  public AmgOptions strength(double threshold) {
    if (!(threshold >= 0 && threshold <= 1)) {
      throw new IllegalArgumentException("strength must be from 0 to 1, but is " + threshold);
    }
    return new AmgOptions(
        new Choices(choices.blockSize(), choices.nearNullSpace(), threshold, choices.degree()));
  }

  /**
   * {@return these options, with so many smoothing steps before and after each coarser level} The
   * default is 2.
   *
   * @throws IllegalArgumentException unless it is from 1 to 4
   */
  public AmgOptions smoothing(int steps) {
    requireUpTo(HIGHEST_DEGREE, steps, "smoothing");
    return new AmgOptions(
        new Choices(choices.blockSize(), choices.nearNullSpace(), choices.strength(), steps));
  }

  private static void requireUpTo(int most, long value, String name) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(name + " must be from 1 to " + most + ", but is " + value);
    }
  }
}
