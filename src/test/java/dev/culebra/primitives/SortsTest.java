package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.DeviceBuffer;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class SortsTest extends PrimitivesTest {
  /** Asserts that {@code indices} is the one permutation that sorts stably. */
  private static void assertStableOrder(long[] indices, IntBinaryOperator compareAt) {
    BitSet seen = new BitSet();
    for (int i = 0; i < indices.length; i++) {
      seen.set((int) indices[i]);
      int order = i == 0 ? -1 : compareAt.applyAsInt((int) indices[i - 1], (int) indices[i]);
      if (order > 0 || (order == 0 && indices[i - 1] >= indices[i])) {
        throw new AssertionError("out of order at " + i);
      }
    }
    assertThat(seen.nextClearBit(0)).isEqualTo(indices.length);
  }

  private <K extends Ordered, V extends Ordered> void assertSortedPairs(
      long[] original, DeviceBuffer<K> keys, DeviceBuffer<V> indices, IntBinaryOperator compareAt) {
    long[] order = new Type<>(indices.type()).download(stream, indices);
    assertStableOrder(order, compareAt);
    assertHolds(keys, generate(order.length, i -> original[(int) order[i]]));
  }

  private DeviceBuffer<I32> indices(int n) {
    return Type.INT.upload(stream, generate(n, i -> i));
  }

  @ParameterizedTest
  @FieldSource("ALL_TYPES")
  <T extends Ordered> void keysAndIndices(Type<T> type) {
    forEachSize(
        n -> {
          long[] keys = type.any(random, n);
          DeviceBuffer<T> in = type.upload(stream, keys);
          DeviceBuffer<I32> indices = Type.INT.allocate(stream, n);
          p.argsort(in, Order.DESCENDING, indices);
          assertStableOrder(
              Type.INT.download(stream, indices), (a, b) -> type.compare(keys[b], keys[a]));
          assertHolds(in, keys);
          p.sort(in);
          assertHolds(in, type.sorted(keys));
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void pairsInEveryMixOfPlaces(Type<T> type) {
    forEachSize(
        n -> {
          long[] keys = type.any(random, n);
          DeviceBuffer<T> in = type.upload(stream, keys);
          DeviceBuffer<T> descending = type.allocate(stream, n);
          p.sort(in, Order.DESCENDING, descending);
          DeviceBuffer<I64> values = stream.upload(generate(n, i -> i));
          DeviceBuffer<T> keysOut = random.nextBoolean() ? in : type.allocate(stream, n);
          DeviceBuffer<I64> valuesOut =
              random.nextBoolean() ? values : Type.LONG.allocate(stream, n);
          p.sortPairs(in, values, Order.ASCENDING, keysOut, valuesOut);
          assertSortedPairs(keys, keysOut, valuesOut, (a, b) -> type.compare(keys[a], keys[b]));
          assertHolds(descending.reversed(), type.download(stream, keysOut));
        });
  }

  @Test
  void rangeOfBits() {
    forEachSize(
        n -> {
          int begin = random.nextInt(32);
          int end = n % 3 == 0 ? 32 : random.nextInt(begin, 32) + 1;
          long[] keys = Type.INT.any(random, n);
          long[] fields = generate(n, i -> ((keys[i] - Integer.MIN_VALUE) % (1L << end)) >> begin);
          DeviceBuffer<I32> in = Type.INT.upload(stream, keys);
          DeviceBuffer<I32> values = indices(n);
          int sign = n % 2 == 0 ? 1 : -1;
          p.sortPairs(
              in, values, (sign == 1 ? Order.ASCENDING : Order.DESCENDING).bits(begin, end));
          assertSortedPairs(
              keys,
              in,
              values,
              (a, b) -> sign * Integer.signum(Long.compare(fields[a], fields[b])));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1_000_000})
  void nanAndNegativeZero(int others) {
    double nan = Double.NaN;
    double[] keys = new double[7 + others];
    Arrays.setAll(keys, _ -> random.nextDouble(3, 4));
    double[] special = {2, nan, 0.0, Double.NEGATIVE_INFINITY, -0.0, Math.copySign(nan, -1), 1};
    int step = keys.length / 7;
    IntStream.range(0, 7).forEach(i -> keys[i * step] = special[i]);
    DeviceBuffer<F64> in = stream.upload(keys);
    DeviceBuffer<I32> values = indices(keys.length);
    p.sortPairs(in, values, Order.ASCENDING);
    assertHolds(
        in.slice(0, 5),
        Stream.of(Double.NEGATIVE_INFINITY, -0.0, 0.0, 1.0, 2.0)
            .mapToLong(Type.DOUBLE::ofReal)
            .toArray());
    assertHolds(in.slice(5L + others, 2), Type.DOUBLE.ofReal(nan), Type.DOUBLE.ofReal(nan));
    assertHolds(values.slice(0, 5), LongStream.of(3, 4, 2, 6, 0).map(i -> i * step).toArray());
    assertHolds(values.slice(5L + others, 2), step, 5L * step);
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void segments(Type<T> type) {
    forEachSize(
        n -> {
          long[] offsets = offsets(n);
          int[] segment = new int[n];
          for (int s = 0; s + 1 < offsets.length; s++) {
            Arrays.fill(segment, (int) offsets[s], (int) offsets[s + 1], s);
          }
          long[] keys = type.any(random, n);
          Segments segments = p.segments(stream.upload(offsets));
          DeviceBuffer<T> in = type.upload(stream, keys);
          DeviceBuffer<T> alone = type.upload(stream, keys);
          DeviceBuffer<I32> values = indices(n);
          int sign = n % 2 == 0 ? 1 : -1;
          Order order = sign == 1 ? Order.ASCENDING : Order.DESCENDING;
          p.segmentedSortPairs(in, values, segments, order);
          assertSortedPairs(
              keys,
              in,
              values,
              (a, b) ->
                  segment[a] != segment[b]
                      ? segment[a] - segment[b]
                      : sign * Integer.signum(type.compare(keys[a], keys[b])));
          p.segmentedSort(alone, segments, order);
          assertHolds(alone, type.download(stream, in));
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void comparatorWithNaNLast(Type<T> type) {
    forEachSize(
        n -> {
          long[] keys = type.any(random, n);
          double[] ranks =
              Arrays.stream(keys)
                  .mapToDouble(key -> -Math.max(10, type.number(key).doubleValue()))
                  .toArray();
          DeviceBuffer<T> in = type.upload(stream, keys);
          DeviceBuffer<I32> values = indices(n);
          p.mergeSortPairs(in, values, PrimitivesTest::largerFirst);
          assertSortedPairs(keys, in, values, (a, b) -> Double.compare(ranks[a], ranks[b]));
          DeviceBuffer<T> halves = type.upload(stream, keys);
          DeviceBuffer<T> first = halves.slice(0, n / 3);
          DeviceBuffer<T> second = halves.slice(n / 3, n - n / 3);
          p.mergeSort(first, PrimitivesTest::largerFirst);
          p.mergeSort(second, PrimitivesTest::largerFirst);
          DeviceBuffer<T> merged = type.allocate(stream, n);
          p.merge(first, second, PrimitivesTest::largerFirst, merged);
          assertHolds(merged, type.download(stream, in));
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void merge(Type<T> type) {
    forEachSize(
        n -> {
          int cut = n % 5 == 0 ? n / 2 : random.nextInt(n + 1);
          long[] keys =
              LongStream.concat(
                      Arrays.stream(type.sorted(type.any(random, cut))),
                      Arrays.stream(type.sorted(type.any(random, n - cut))))
                  .toArray();
          DeviceBuffer<T> in = type.upload(stream, keys);
          DeviceBuffer<I32> values = indices(n);
          DeviceBuffer<T> out = type.allocate(stream, n);
          DeviceBuffer<I32> valuesOut = Type.INT.allocate(stream, n);
          p.mergePairs(
              in.slice(0, cut),
              values.slice(0, cut),
              in.slice(cut, n - cut),
              values.slice(cut, n - cut),
              out,
              valuesOut);
          assertSortedPairs(keys, out, valuesOut, (a, b) -> type.compare(keys[a], keys[b]));
          DeviceBuffer<T> alone = type.allocate(stream, n);
          p.merge(in.slice(0, cut), in.slice(cut, n - cut), alone);
          assertHolds(alone, type.download(stream, out));
        });
  }
}
