package dev.culebra.internal.primitives.host;

import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.primitives.Lanes;
import dev.culebra.internal.primitives.PrimitiveBackend.Pairs;
import dev.culebra.internal.primitives.Program;
import dev.culebra.internal.primitives.Span;
import java.util.function.LongBinaryOperator;

/** Stable radix sort, merge sort and merge. */
final class HostSorts {
  private static final int DIGIT_BITS = 8;

  private HostSorts() {}

  /** Sorts {@code data} in place, with {@code spare} of the same size to move through. */
  static void radixSort(Pairs data, Pairs spare, boolean descending, int beginBit, int endBit) {
    Span keys = data.keys();
    long sign = keys.kind().isUnsigned() ? 0 : Long.MIN_VALUE >>> Lanes.spare(keys.kind());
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
    Span keys = in.keys();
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

  /**
   * Sorts {@code data} in place. Each pass cuts its output into chunks, so all passes are parallel.
   */
  static void mergeSort(Pairs data, Pairs spare, Program comparator) {
    Loops loops = Loops.of(comparator);
    long length = data.keys().length();
    boolean home = true;
    for (long width = 1; width < length; width *= 2, home = !home) {
      Pairs in = home ? data : spare;
      Pairs out = home ? spare : data;
      long run = width;
      Chunks.of(length)
          .forEach(
              (chunk, from, to) -> {
                Merger merger = new Merger(in, in, loops.bind(comparator), out);
                for (long start = from - from % (2 * run); start < to; start += 2 * run) {
                  long middle = Math.min(start + run, length);
                  long end = Math.min(middle + run, length);
                  merger.merge(
                      start, middle, middle, end, Math.max(from, start), Math.min(to, end));
                }
              });
    }
    if (!home) {
      copy(spare, data);
    }
  }

  static void merge(Pairs first, Pairs second, Program comparator, Pairs out) {
    Loops loops = Loops.of(comparator);
    Chunks.of(out.keys().length())
        .forEach(
            (chunk, from, to) ->
                new Merger(first, second, loops.bind(comparator), out)
                    .merge(0, first.keys().length(), 0, second.keys().length(), from, to));
  }

  static void copy(Pairs source, Pairs target) {
    Memory.copy(source.keys(), target.keys());
    Memory.copy(source.values(), target.values());
  }

  private record Merger(Pairs left, Pairs right, LongBinaryOperator less, Pairs out) {
    /** Writes part of the merge of two ranges. The whole of it would begin at {@code leftStart}. */
    void merge(long leftStart, long leftEnd, long rightStart, long rightEnd, long from, long to) {
      long done = from - leftStart;
      long low = Math.max(0, done - (rightEnd - rightStart));
      long high = Math.min(done, leftEnd - leftStart);
      while (low < high) {
        long taken = (low + high) >>> 1;
        if (rightComesFirst(leftStart + taken, rightStart + done - taken - 1)) {
          high = taken;
        } else {
          low = taken + 1;
        }
      }
      long l = leftStart + low;
      long r = rightStart + done - low;
      for (long i = from; i < to; i++) {
        boolean takeRight = l == leftEnd || (r < rightEnd && rightComesFirst(l, r));
        Pairs source = takeRight ? right : left;
        long index = takeRight ? r++ : l++;
        Memory.move(source.keys(), index, out.keys(), i);
        Memory.move(source.values(), index, out.values(), i);
      }
    }

    private boolean rightComesFirst(long l, long r) {
      return less.applyAsLong(Memory.get(right.keys(), r), Memory.get(left.keys(), l)) != 0;
    }
  }
}
