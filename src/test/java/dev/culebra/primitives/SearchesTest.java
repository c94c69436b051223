package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.U8;
import dev.culebra.testing.Simulator;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

@Tag(Simulator.TAG)
class SearchesTest extends PrimitivesTest {
  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void bounds(Type<T> type) {
    forEachSize(
        n -> {
          // One of the two is short, so that the reference can count.
          for (int[] lengths : new int[][] {{n, 5}, {5, n}}) {
            long[] sorted = type.sorted(type.any(random, lengths[0]));
            long[] queries = type.any(random, lengths[1]);
            long[] below =
                generate(queries.length, i -> count(sorted, v -> type.compare(v, queries[i]) < 0));
            long[] equal = generate(queries.length, i -> count(sorted, v -> v == queries[i]));
            DeviceBuffer<T> haystack = type.upload(stream, sorted);
            DeviceBuffer<T> needles = type.upload(stream, queries);
            DeviceBuffer<I32> out = Type.INT.allocate(stream, queries.length);
            p.lowerBound(haystack, needles, out);
            assertHolds(out, below);
            p.upperBound(haystack, needles, out);
            assertHolds(out, generate(below.length, i -> below[i] + equal[i]));
            DeviceBuffer<U8> found = stream.allocate(U8.TYPE, queries.length);
            p.binarySearch(haystack, needles, found);
            assertHolds(found, generate(equal.length, i -> Math.min(1, equal[i])));
          }
        });
  }

  private static long count(long[] values, LongPredicate test) {
    long count = 0;
    for (long value : values) {
      count += test.test(value) ? 1 : 0;
    }
    return count;
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void histograms(Type<T> type) {
    forEachSize(
        n -> {
          int channels = n % 3 == 0 ? 3 : n % 4 == 0 ? 4 : 1;
          // The larger number does not fit in a block's shared memory.
          int bins = n % 2 == 0 ? 7 : 10_000;
          long[] samples =
              generate(
                  n,
                  i -> i % 9 == 0 ? type.any(random) : type.of(random.nextInt(-10, 3 * bins + 10)));
          long[] expected = new long[channels * bins];
          for (int i = 0; i < n; i++) {
            double sample = type.number(samples[i]).doubleValue();
            if (sample >= -2 && sample < 3 * bins - 2) {
              expected[i % channels * bins + ((int) Math.floor(sample) + 2) / 3]++;
            }
          }
          DeviceBuffer<T> in = type.upload(stream, samples);
          DeviceBuffer<I64> counts = stream.allocate(I64.TYPE, expected.length);
          p.histogramEven(in, channels, -2, 3 * bins - 2, counts);
          assertHolds(counts, expected);
          DeviceBuffer<T> edges = type.upload(stream, generate(bins + 1, k -> type.of(3L * k - 2)));
          p.histogram(in, channels, edges, counts);
          assertHolds(counts, expected);
          p.histogram(in.strided(0, n / channels, channels), edges, counts.slice(0, bins));
          assertHolds(counts, expected);
        });
  }

  @Test
  void everyByteHasItsOwnBinAndUnevenEdgesCount() {
    DeviceBuffer<U8> bytes = new Type<>(U8.TYPE).upload(stream, generate(512, i -> i % 256));
    DeviceBuffer<I64> counts = stream.allocate(I64.TYPE, 256);
    p.histogramEven(bytes, 0, 256, counts);
    assertHolds(counts, generate(256, _ -> 2));
    p.histogram(bytes, new Type<>(U8.TYPE).upload(stream, 1, 2, 2, 200, 255), counts.slice(0, 4));
    assertHolds(counts.slice(0, 4), 2, 0, 396, 110);
  }

  @Test
  void aSampleOnAnEdgeIsInTheBinAbove() {
    double[] edges = IntStream.range(0, 49).mapToDouble(k -> k / 49.0).toArray();
    DeviceBuffer<I64> counts = stream.allocate(I64.TYPE, 49);
    p.histogramEven(stream.upload(edges), 0, 1, counts);
    assertHolds(counts, generate(49, _ -> 1));
  }
}
