package dev.culebra.internal.primitives.host;

import dev.culebra.internal.element.Elements;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;

/** Stable radix sort. */
final class HostSorts {
  private static final int DIGIT_BITS = 8;

  private HostSorts() {}

  /** Sorts {@code data} in place, with {@code spare} of the same size to move through. */
  static void radixSort(Pairs data, Pairs spare, boolean descending, int beginBit, int endBit) {
    Strided keys = data.keys();
    long sign = keys.kind().isUnsigned() ? 0 : Long.MIN_VALUE >>> Elements.spare(keys.kind());
    long flip = descending ? ~sign : sign;
    boolean home = true;
    for (int shift = beginBit; shift < endBit; shift += DIGIT_BITS) {
      int digits = 1 << Math.min(DIGIT_BITS, endBit - shift);
      if (distribute(home ? data : spare, flip, shift, digits, home ? spare : data)) {
        home = !home;
      }
    }
    if (!home) {
      copy(spare, data);
    }
  }

  /** Orders by one digit. {@return false, having moved nothing, if all keys agree in it} */
  private static boolean distribute(Pairs in, long flip, int shift, int digits, Pairs out) {
    Strided keys = in.keys();
    Chunks chunks = Chunks.of(keys.length(), 128, 1 << 16);
    long[][] next = new long[chunks.count()][digits];
    chunks.forEach(
        (chunk, from, to) -> {
          long[] counts = next[chunk];
          for (long i = from; i < to; i++) {
            counts[(int) ((Memory.get(keys, i) ^ flip) >>> shift) & (digits - 1)]++;
          }
        });
    long position = 0;
    for (int digit = 0; digit < digits; digit++) {
      long start = position;
      for (long[] counts : next) {
        long count = counts[digit];
        counts[digit] = position;
        position += count;
      }
      if (position - start == keys.length()) {
        return false;
      }
    }
    chunks.forEach(
        (chunk, from, to) -> {
          long[] positions = next[chunk];
          for (long i = from; i < to; i++) {
            long key = Memory.get(keys, i);
            long target = positions[(int) ((key ^ flip) >>> shift) & (digits - 1)]++;
            Memory.set(out.keys(), target, key);
            Memory.move(in.values(), i, out.values(), target);
          }
        });
    return true;
  }

  static void copy(Pairs source, Pairs target) {
    Memory.copy(source.keys(), target.keys());
    Memory.copy(source.values(), target.values());
  }
}
