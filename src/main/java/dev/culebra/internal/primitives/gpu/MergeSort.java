package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Offsets;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Launches a merge, or a sort that is made of merges. */
final class MergeSort {
  private static final int THREADS = 256;

  /** Odd, so that threads' elements lie in different banks of shared memory. */
  private static final int ITEMS = 11;

  private static final int TILE = THREADS * ITEMS;
  private static final int CUT_BYTES = 3 * Long.BYTES;

  private final Launcher on;
  private final PortableSource source;
  private final long[] less;
  private final Pairs result;
  private final @Nullable Offsets segments;
  private final long count;
  private final int tiles;

  /** Merges runs of {@code width} in pairs, the first of which starts at {@code offset}. */
  private record Pass(long width, long offset) {}

  MergeSort(Launcher on, Program less, Pairs result, @Nullable Offsets segments) {
    this.on = on;
    this.source = source(less, Launcher.kindOf(result.values()), segments != null);
    this.less = less.arguments();
    this.result = result;
    this.segments = segments;
    this.count = result.keys().length();
    this.tiles = Launcher.tiles(count, TILE);
  }

  static PortableSource source(Program less, @Nullable ElementKind value, boolean bySegments) {
    return PortableSource.of(
            "merge_sort.cu", THREADS, ElementKind.U8, value == null ? ElementKind.U8 : value)
        .operator(less)
        .with("ITEMS", ITEMS)
        .withIf(value != null, "PAIRS")
        .withIf(bySegments, "SEGMENTS");
  }

  /**
   * Once runs are twice as long as any segment, a segment is sorted or straddles two runs, and one
   * pass over every boundary ends the sort.
   */
  private List<Pass> passes() {
    List<Pass> passes = new ArrayList<>();
    for (long width = TILE; width < count; width *= 2) {
      if (segments != null && width >= 2 * Math.max(TILE, segments.longest())) {
        passes.add(new Pass(width / 2, width / 2));
        break;
      }
      passes.add(new Pass(width, 0));
    }
    return passes;
  }

  void sort(Pairs spare) {
    List<Pass> passes = passes();
    Pairs from = passes.size() % 2 == 0 ? result : spare;
    on.launch(source, "sort_tiles")
        .arg(result.keys().address())
        .arg(result.values().address())
        .arg(count)
        .words(segmentsStruct())
        .words(less)
        .arg(from.keys().address())
        .arg(from.values().address())
        .run(tiles, THREADS);
    for (Pass pass : passes) {
      Pairs to = from == result ? spare : result;
      run(pass, from, from, to);
      from = to;
    }
  }

  void merge(Pairs first, Pairs second) {
    run(new Pass(0, 0), first, second, result);
  }

  private long[] segmentsStruct() {
    return segments == null
        ? new long[2]
        : new long[] {segments.bounds().address(), segments.count()};
  }

  private void run(Pass pass, Pairs first, Pairs second, Pairs to) {
    long[] struct = {
      first.keys().address(),
      second.keys().address(),
      first.values().address(),
      second.values().address(),
      first.keys().length(),
      count,
      pass.width,
      pass.offset
    };
    try (Call _ = on.call().nest()) {
      long cuts = on.scratch((long) tiles * CUT_BYTES);
      long crossed = on.zeroed(Integer.BYTES);
      int blocks = Math.ceilDiv(tiles, THREADS);
      on.launch(source, "cut_runs")
          .words(struct)
          .words(segmentsStruct())
          .words(less)
          .arg(cuts)
          .run(blocks, THREADS);
      on.launch(source, "check_cuts").words(struct).arg(cuts).arg(crossed).run(blocks, THREADS);
      on.launch(source, "merge_tiles")
          .words(struct)
          .arg(cuts)
          .arg(crossed)
          .words(less)
          .arg(to.keys().address())
          .arg(to.values().address())
          .run(tiles, THREADS);
    }
  }
}
