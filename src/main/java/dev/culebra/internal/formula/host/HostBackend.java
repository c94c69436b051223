package dev.culebra.internal.formula.host;

import dev.culebra.internal.formula.lower.Backend;
import dev.culebra.internal.formula.lower.Kernel;

/** The host's cores. None of its choices depends on how many there are. */
public final class HostBackend implements Backend {
  public static final HostBackend INSTANCE = new HostBackend();

  private HostBackend() {}

  @Override
  public Executable compile(Kernel kernel) {
    return new HostKernel(kernel);
  }

  @Override
  public boolean isBusyWith(long rows, long length, boolean rowsAreNearer) {
    return rows * length <= 2 * HostKernel.PART
        || rows >= (rowsAreNearer ? 256L : 1) * HostKernel.MANY_ROWS;
  }

  @Override
  public boolean isBusyScanning(long rows, long length, boolean rowsAreNearer) {
    return isBusyWith(rows, length, rowsAreNearer);
  }

  @Override
  public boolean chainsScans() {
    return false;
  }

  @Override
  public boolean hasEpilogues() {
    return false;
  }

  @Override
  public double kernelCost() {
    return 1e4;
  }

  @Override
  public int leastParts(long rows, long length, int k) {
    return rows >= HostKernel.MANY_ROWS ? 1 : Math.clamp(length / HostKernel.PART, 1, 256);
  }

  @Override
  public int scatterCopies(long count, long cells) {
    return Math.clamp(count / Math.max(HostKernel.PART, 4 * cells), 1, 32);
  }

  @Override
  public int mostFoldedCells() {
    return 0;
  }
}
