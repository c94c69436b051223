package dev.culebra.internal.primitives.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Bins;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Search;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;
import java.util.function.LongUnaryOperator;

/** Binary searches, and the histograms that find their bins that way. */
final class HostSearches {
  private HostSearches() {}

  static void search(Strided sorted, Strided queries, Search search, Strided out) {
    ElementKind kind = sorted.kind();
    Arithmetic.Body cast = Arithmetic.of(Op.CAST, queries.kind(), kind);
    Chunks.of(queries.length())
        .forEach(
            (chunk, from, to) -> {
              for (long i = from; i < to; i++) {
                long key = Arithmetic.sortKey(kind, cast.apply(Memory.get(queries, i), 0, 0));
                long bound = bound(sorted, key, search == Search.UPPER_BOUND);
                if (search == Search.CONTAINS) {
                  bound = bound < sorted.length() && keyAt(sorted, bound) == key ? 1 : 0;
                }
                Memory.set(out, i, bound);
              }
            });
  }

  private static long bound(Strided sorted, long key, boolean upper) {
    long low = 0;
    long high = sorted.length();
    while (low < high) {
      long middle = (low + high) >>> 1;
      long there = keyAt(sorted, middle);
      if (there < key || (upper && there == key)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static long keyAt(Strided sorted, long index) {
    return Arithmetic.sortKey(sorted.kind(), Memory.get(sorted, index));
  }

  static void histogram(Strided samples, int channels, Bins bins, Strided counts) {
    LongUnaryOperator binOf =
        bins.edges().isPresent() ? byEdges(bins.edges()) : evenly(samples.kind(), bins);
    Object lock = new Object();
    Chunks.of(samples.length(), 64, Math.max(1 << 14, 4 * counts.length()))
        .forEach(
            (chunk, from, to) -> {
              long[] own = new long[(int) counts.length()];
              int channel = (int) (from % channels);
              for (long i = from; i < to; i++) {
                long bin = binOf.applyAsLong(Memory.get(samples, i));
                if (bin >= 0 && bin < bins.count()) {
                  own[channel * bins.count() + (int) bin]++;
                }
                channel = channel + 1 == channels ? 0 : channel + 1;
              }
              synchronized (lock) {
                for (int i = 0; i < own.length; i++) {
                  Memory.set(counts, i, Memory.get(counts, i) + own[i]);
                }
              }
            });
  }

  private static LongUnaryOperator byEdges(Strided edges) {
    Arithmetic.Body atMost = Arithmetic.of(Op.LESS_OR_EQUAL, edges.kind(), ElementKind.U8);
    return sample -> {
      long below = 0;
      for (long step = Long.highestOneBit(edges.length()); step > 0; step >>= 1) {
        long next = below + step;
        if (next <= edges.length() && atMost.apply(Memory.get(edges, next - 1), sample, 0) != 0) {
          below = next;
        }
      }
      return below - 1;
    };
  }

  private static LongUnaryOperator evenly(ElementKind kind, Bins bins) {
    Arithmetic.Body toDouble = Arithmetic.of(Op.CAST, kind, ElementKind.F64);
    double lower = bins.lower();
    double range = bins.upper() - lower;
    int count = bins.count();
    return sample -> {
      double x = Double.longBitsToDouble(toDouble.apply(sample, 0, 0));
      if (!(x >= lower && x < bins.upper())) {
        return -1;
      }
      // The quotient is rounded, so the edges have the last word.
      int bin = Math.min(count - 1, (int) ((x - lower) / range * count));
      while (x < lower + range * bin / count) {
        bin--;
      }
      while (bin + 1 < count && x >= lower + range * (bin + 1) / count) {
        bin++;
      }
      return bin;
    };
  }
}
