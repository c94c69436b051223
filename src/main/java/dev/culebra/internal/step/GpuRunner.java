package dev.culebra.internal.step;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/** Launches steps, and the fills and copies that the vendors' memset and memcpy cannot do. */
record GpuRunner(GpuStream stream) implements Runner {
  static final KernelSource MOVES = new KernelSource.InPrecision("memory.cu", Precision.D);

  private static final int THREADS = 256;
  private static final int TILE = 32;
  private static final int MAX_BLOCKS = 65_535;

  @Override
  public void run(Call call, Precision precision, long count, Step step) {
    stream
        .launch(call, new StepSource(step.getClass(), precision), "run")
        .arg(count)
        .words(StepSource.flatten(step))
        .forEach(count);
  }

  @Override
  public int chunk() {
    return 8;
  }

  @Override
  public void move(Call call, @Nullable Strided source, Strided target, Bits bits) {
    boolean tiled =
        source != null
            && source.prefersTranspose()
            && Math.min(target.rows(), target.cols()) >= TILE / 2;
    int down = tiled ? TILE : (int) Math.min(THREADS, Long.highestOneBit(2 * target.rows() - 1));
    int across = THREADS / down;
    int width = target.width();
    Strided from = source != null ? source : Strided.NONE;
    stream
        .launch(call, MOVES, (tiled ? "move_across_" : "move_") + width)
        .arg(from.address())
        .arg(from.rowStep() * width)
        .arg(from.colStep() * width)
        .arg(target.address())
        .arg(target.rowStep() * width)
        .arg(target.colStep() * width)
        .arg(target.rows())
        .arg(target.cols())
        .arg(bits.low())
        .arg(bits.high())
        .run(
            blocks(target.rows(), down),
            blocks(target.cols(), tiled ? TILE : across),
            1,
            down,
            across,
            1,
            0);
  }

  private static int blocks(long count, int threads) {
    return (int) Math.min(MAX_BLOCKS, Math.ceilDiv(count, threads));
  }
}
