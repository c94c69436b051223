package dev.culebra.internal.formula.schedule;

/** What the compiler must know of a device. Equal ones share plans. */
public interface Target {
  /** {@return whether so many rows keep it busy, if each is folded in one piece} */
  boolean isBusyWith(long rows, long length, boolean rowsAreNearer);

  /** The same, if each is scanned in one piece. */
  boolean isBusyScanning(long rows, long length, boolean rowsAreNearer);

  /** {@return whether one kernel can scan the parts of a row in parallel} */
  boolean chainsScans();

  /** {@return whether its matrix products can add a bias, and rectify the sum} */
  boolean hasEpilogues();

  /** {@return what one more kernel costs, in operations on elements} */
  double kernelCost();

  /** {@return into how many parts to cut each row, to find its k least} */
  int leastParts(long rows, long length, int k);

  /** {@return how many copies of some cells to scatter into} */
  int scatterCopies(long count, long cells);

  /** {@return up to how many cells are better made by a fold each than by a scatter} */
  int mostFoldedCells();
}
