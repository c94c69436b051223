package dev.culebra.internal.primitives.gpu;

import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Offsets;
import dev.culebra.internal.view.Strided;

/**
 * Launches the reduction of segments, which adds in an order that depends only on the sizes and the
 * GPU.
 */
final class Folds {
  private static final int THREADS = 256;

  /** A block takes this much of a longer segment. */
  private static final int TILE = 8192;

  private Folds() {}

  static PortableSource segments(Program operator) {
    return PortableSource.of("segments.cu", THREADS, operator.code().resultKind())
        .operator(operator.widened())
        .with("TILE", TILE);
  }

  static void segmentedReduce(
      Launcher on, Strided in, Offsets offsets, Program operator, long initial, Strided out) {
    PortableSource source = segments(operator);
    long partials = 0;
    if (offsets.longest() > TILE) {
      int tiles = Launcher.tiles(in.length(), TILE);
      partials = on.scratch(2L * tiles * Long.BYTES);
      on.launch(source, "fold_long_segments")
          .arg(in.address())
          .arg(offsets.bounds().address())
          .arg(offsets.count())
          .arg(in.length())
          .words(operator.arguments())
          .arg(partials)
          .run(tiles, THREADS);
    }
    // As many lanes as give each 16 elements of a mean segment.
    long lanes = Math.clamp(in.length() / offsets.count() / 16, 1, 32);
    int logWidth = Long.numberOfTrailingZeros(Long.highestOneBit(lanes));
    on.launch(source, "fold_segments")
        .arg(in.address())
        .arg(offsets.bounds().address())
        .arg(offsets.count())
        .arg(logWidth)
        .words(operator.arguments())
        .arg(initial)
        .arg(partials)
        .arg(out.address())
        .run(Launcher.tiles(offsets.count() << logWidth, THREADS), THREADS);
  }
}
