package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Backend;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.KernelSource;
import java.util.List;

/** The GPUs that have so many processors. */
public record GpuBackend(int processors, boolean hasEpilogues) implements Backend {
  public static final KernelSource UPLOAD = new FormulaSource.Upload();

  /** Atomic operations on fewer cells than this wait for each other. */
  private static final int BUSY_CELLS = 1 << 16;

  /** A longer row's team is so wide that a warp has several of its members in any case. */
  private static final int SHORT_ROW = 512;

  @Override
  public Executable compile(Kernel given) {
    Kernel kernel = fitted(given);
    return new Launches(kernel, Tiling.of(kernel, processors));
  }

  public KernelSource sourceOf(Kernel given) {
    Kernel kernel = fitted(given);
    return new KernelText(kernel, Tiling.of(kernel, processors)).write();
  }

  /**
   * Where short rows interleave in twos or threes, neighbouring threads read a longer run along a
   * row than across the rows.
   */
  private static Kernel fitted(Kernel kernel) {
    boolean interleaves =
        kernel.rowsAreNearer()
            && kernel.rows().size() > 1
            && kernel.rows().getLast().size() < Tiling.PACK
            && !kernel.isRecurrence()
            && kernel.scans().isEmpty()
            && Axis.count(kernel.elements()) <= SHORT_ROW
            && kernel.accesses().stream().anyMatch(kernel::streams)
            && kernel.accesses().stream()
                .filter(kernel::streams)
                .allMatch(
                    access ->
                        Math.abs(access.step(kernel.elements().getLast()))
                            < (long) Tiling.PACK * access.kind().byteSize());
    return new Kernel(
        kernel.rows(),
        kernel.elements(),
        kernel.rowsAreNearer() && !interleaves,
        kernel.body(),
        kernel.values(),
        kernel.sinks());
  }

  @Override
  public void prepare(Call call, List<Executable> kernels) {
    ((GpuStream) call.backend())
        .device()
        .modules()
        .loadTogether(kernels.stream().map(kernel -> ((Launches) kernel).source).toList());
    call.activate();
  }

  @Override
  public boolean isBusyWith(long rows, long length, boolean rowsAreNearer) {
    long packs = rowsAreNearer && rows % Tiling.PACK == 0 ? rows / Tiling.PACK : rows;
    return Teams.of(packs, packs, length, rowsAreNearer, processors).parts() == 1;
  }

  @Override
  public boolean isBusyScanning(long rows, long length, boolean rowsAreNearer) {
    return Teams.areBusyScanning(rows, length, rowsAreNearer, processors);
  }

  @Override
  public boolean chainsScans() {
    return true;
  }

  @Override
  public double kernelCost() {
    return 5e5 * processors;
  }

  @Override
  public int leastParts(long rows, long length, int k) {
    long warps = Teams.threadsToFill(processors) / Teams.WARP;
    // A part's first keys are all kept, and each costs far more than one that is passed over.
    return (int) Math.max(1, Math.min(warps / rows, length / (1024 + 64L * k)));
  }

  @Override
  public int scatterCopies(long count, long cells) {
    return Math.clamp(Math.min(BUSY_CELLS, count / 16) / cells, 1, BUSY_CELLS);
  }

  @Override
  public int mostFoldedCells() {
    return 48;
  }
}
