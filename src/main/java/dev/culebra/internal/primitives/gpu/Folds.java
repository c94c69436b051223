package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Offsets;
import dev.culebra.internal.view.Strided;

/** Launches the reductions. Each adds in an order that depends only on the sizes and the GPU. */
final class Folds {
  private static final int THREADS = 256;

  /** A block takes this much of a longer segment. */
  private static final int TILE = 8192;

  private Folds() {}

  static PortableSource fold(Program function, Program operator) {
    return PortablePrimitives.map(function).operator(operator.widened()).with("FOLDS", 1);
  }

  static PortableSource extreme(ElementKind kind) {
    return PortableSource.of("extreme.cu", THREADS, kind);
  }

  static PortableSource segments(Program operator) {
    return PortableSource.of("segments.cu", THREADS, operator.code().result().kind())
        .operator(operator.widened())
        .with("TILE", TILE);
  }

  static void reduce(
      Launcher on,
      Program function,
      long length,
      Program operator,
      long initial,
      Strided out,
      Strided[] inputs) {
    PortableSource source = fold(function, operator);
    int blocks = on.blocks(length, 8 * THREADS, 16);
    long partials = on.scratch((long) blocks * Long.BYTES);
    on.launch(source, "fold_blocks")
        .words(PortablePrimitives.inputs(function, inputs))
        .arg(length)
        .words(operator.arguments())
        .arg(partials)
        .run(blocks, THREADS);
    on.launch(source, "fold_partials")
        .arg(partials)
        .arg((long) blocks)
        .words(operator.arguments())
        .arg(initial)
        .arg(out.address())
        .run(1, THREADS);
  }

  static Strided argExtreme(Launcher on, Strided in, boolean greatest) {
    PortableSource source = extreme(in.kind());
    int blocks = on.blocks(in.length(), 8 * THREADS, 16);
    // Each candidate is an index and a rank, and the best of all comes first.
    Strided found = Strided.scratch(on.call(), ElementKind.I64, 2L * (blocks + 1), 1);
    on.launch(source, "choose_in_blocks")
        .arg(in.address())
        .arg(in.length())
        .arg(greatest ? 1 : 0)
        .arg(found.addressOf(2))
        .run(blocks, THREADS);
    on.launch(source, "choose_among_blocks")
        .arg(found.addressOf(2))
        .arg((long) blocks)
        .arg(found.address())
        .run(1, THREADS);
    return found.slice(0, 1);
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
