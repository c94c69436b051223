package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/** Launches the radix sort. */
final class RadixSort {
  private static final int DIGIT_BITS = 8;
  private static final int DIGITS = 1 << DIGIT_BITS;

  /** From here on, a count and two bits of status need 64 bits. */
  private static final long LARGE = 1L << 29;

  private RadixSort() {}

  static PortableSource source(ElementKind key, @Nullable ElementKind value, boolean large) {
    int widest = Math.max(key.byteSize(), value == null ? 0 : value.byteSize());
    // A tile must fit in 48 KiB of shared memory beside its counts.
    int items = widest == Long.BYTES ? 16 : value == null && !large ? 32 : 20;
    PortableSource source =
        PortableSource.of(
                "radix_sort.cu",
                DIGITS,
                Elements.unsigned(key),
                value == null ? ElementKind.U8 : value,
                large ? ElementKind.U64 : ElementKind.U32)
            .with("ITEMS", items)
            .withIf(value != null, "PAIRS");
    return Scans.chained(source, 1, widest);
  }

  static void sort(
      Launcher on, Pairs in, Pairs spare, Pairs out, boolean descending, int beginBit, int endBit) {
    Strided keys = in.keys();
    long count = keys.length();
    PortableSource source = source(keys.kind(), Launcher.kindOf(in.values()), count >= LARGE);
    long sign = keys.kind().isUnsigned() ? 0 : Long.MIN_VALUE >>> Elements.spare(keys.kind());
    long[] order = {descending ? ~sign : sign, beginBit, endBit};
    int passes = Math.ceilDiv(endBit - beginBit, DIGIT_BITS);
    int threads = source.threads();
    int tiles = Launcher.tiles(count, (long) threads * source.get("ITEMS"));
    long chainBytes = (tiles + 1L) * DIGITS * (count >= LARGE ? Long.BYTES : Integer.BYTES);
    long chain = on.scratch(chainBytes);
    long starts = on.zeroed((long) keys.width() * DIGITS * Long.BYTES);
    on.launch(source, "count_digits")
        .arg(keys.address())
        .arg(count)
        .words(order)
        .arg(starts)
        .run(on.countingBlocks(count, 16L * threads, 6), threads);
    on.launch(source, "place_digits").arg(starts).run(passes, threads);

    // The passes alternate, so that the last ends in the output, unless the first would start
    // there.
    boolean home = passes % 2 == 1 && keys.address() != out.keys().address();
    Pairs from = in;
    for (int pass = 0; pass < passes; pass++, home = !home) {
      Pairs to = home ? out : spare;
      on.stream().fillBytes(chain, (byte) 0, chainBytes);
      on.launch(source, "sort_digit")
          .arg(from.keys().address())
          .arg(from.values().address())
          .arg(count)
          .words(order)
          .arg(beginBit + pass * DIGIT_BITS)
          .arg(starts + (long) pass * DIGITS * Long.BYTES)
          .arg(chain)
          .arg(to.keys().address())
          .arg(to.values().address())
          .run(tiles, threads);
      from = to;
    }
    Moves.copy(on.call(), from.keys(), out.keys());
    Moves.copy(on.call(), from.values(), out.values());
  }
}
