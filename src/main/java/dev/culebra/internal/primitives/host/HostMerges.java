package dev.culebra.internal.primitives.host;

import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.scalar.Loops;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;
import java.util.function.LongBinaryOperator;

/**
 * Stable merges, and sorts made of them. Threads take ranges of the inputs that meet exactly, so
 * whatever the comparator says, the result is a permutation.
 */
final class HostMerges {
  private final Program comparator;
  private final Loops loops;

  HostMerges(Program comparator) {
    this.comparator = comparator;
    this.loops = Loops.of(comparator);
  }

  /** Sorts {@code data} in place, with {@code spare} of the same size to move through. */
  void sort(Pairs data, Pairs spare) {
    long length = data.keys().length();
    boolean home = true;
    for (long width = 1; width < length; width *= 2, home = !home) {
      Pairs in = home ? data : spare;
      Pairs out = home ? spare : data;
      long run = width;
      Chunks.share(
          Math.ceilDiv(length, 2 * run),
          length,
          (from, to) -> {
            Merger merger = new Merger(in, in, loops.bind(comparator), out);
            for (long start = from * 2 * run; start < to * 2 * run; start += 2 * run) {
              long middle = Math.min(start + run, length);
              merge(merger, start, middle, middle, Math.min(middle + run, length));
            }
          });
    }
    if (!home) {
      HostSorts.copy(spare, data);
    }
  }

  void sortSegments(Pairs data, Pairs spare, Strided offsets) {
    Chunks.share(
        offsets.length() - 1,
        16 * data.keys().length(),
        (from, to) -> {
          for (long segment = from; segment < to; segment++) {
            long start = Memory.get(offsets, segment);
            long length = Memory.get(offsets, segment + 1) - start;
            sort(data.slice(start, length), spare.slice(start, length));
          }
        });
  }

  void merge(Pairs first, Pairs second, Pairs out) {
    Merger merger = new Merger(first, second, loops.bind(comparator), out);
    merge(merger, 0, first.keys().length(), 0, second.keys().length());
  }

  /** Merges two ranges, to where the left one starts. A long merge is cut into shares first. */
  private void merge(Merger merger, long left, long leftEnd, long right, long rightEnd) {
    long length = leftEnd - left + rightEnd - right;
    if (length < 1 << 16) {
      merger.merge(left, leftEnd, right, rightEnd, left);
      return;
    }
    Chunks chunks = Chunks.of(length);
    long[] taken = new long[chunks.count() + 1];
    for (int chunk = 0; chunk < chunks.count(); chunk++) {
      long from = chunk * chunks.size();
      long size = Math.min(chunks.size(), length - from);
      long l = left + taken[chunk];
      long r = right + from - taken[chunk];
      taken[chunk + 1] = taken[chunk] + merger.split(l, leftEnd, r, rightEnd, size);
    }
    chunks.forEach(
        (chunk, from, to) ->
            new Merger(merger.left, merger.right, loops.bind(comparator), merger.out)
                .merge(
                    left + taken[chunk],
                    left + taken[chunk + 1],
                    right + from - taken[chunk],
                    right + to - taken[chunk + 1],
                    left + from));
  }

  private record Merger(Pairs left, Pairs right, LongBinaryOperator less, Pairs out) {
    /** {@return how many of the next {@code count} outputs come from the left} */
    long split(long l, long leftEnd, long r, long rightEnd, long count) {
      long low = Math.max(0, count - (rightEnd - r));
      long high = Math.min(count, leftEnd - l);
      while (low < high) {
        long taken = (low + high) >>> 1;
        if (rightComesFirst(l + taken, r + count - taken - 1)) {
          high = taken;
        } else {
          low = taken + 1;
        }
      }
      return low;
    }

    void merge(long l, long leftEnd, long r, long rightEnd, long target) {
      for (long i = target; l < leftEnd || r < rightEnd; i++) {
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
