package dev.culebra.internal.gpu;

import dev.culebra.internal.Bits;
import dev.culebra.internal.Block;
import dev.culebra.internal.Precision;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fills and copies that the vendors' memset and memcpy cannot do. */
final class StridedMove {
  private static final int THREADS = 256;
  private static final int MAX_BLOCKS = 65_535;
  private static final List<GpuKernel> BY_WIDTH =
      Stream.of(1, 2, 4, 8, 16).map(width -> new GpuKernel("memory.cu", "move_" + width)).toList();

  private StridedMove() {}

  /** Writes {@code bits}, combined by exclusive or with the source if there is one. */
  static void run(GpuStream stream, @Nullable Block source, Block target, Bits bits) {
    int down = (int) Math.min(THREADS, Long.highestOneBit(2 * target.rows() - 1));
    int across = THREADS / down;
    Block from = source != null ? source : Block.contiguous(0, 0, 0, 0);
    stream
        .launch(BY_WIDTH.get(Integer.numberOfTrailingZeros(target.width())), Precision.D)
        .arg(from.address())
        .arg(from.rowStep())
        .arg(from.columnStep())
        .arg(target.address())
        .arg(target.rowStep())
        .arg(target.columnStep())
        .arg(target.rows())
        .arg(target.columns())
        .arg(bits.low())
        .arg(bits.high())
        .run(blocks(target.rows(), down), blocks(target.columns(), across), 1, down, across, 1, 0);
  }

  private static int blocks(long count, int threads) {
    return (int) Math.min(MAX_BLOCKS, Math.ceilDiv(count, threads));
  }
}
