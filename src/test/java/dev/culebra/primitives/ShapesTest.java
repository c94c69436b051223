package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What is hard for a parallel algorithm: comparators that are no order, and skewed segments. */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ShapesTest extends PrimitivesTest {
  static Stream<Named<BiFunction<Expr<I32>, Expr<I32>, Condition>>> noOrders() {
    return Stream.of(
        Named.of("a difference that overflows", (a, b) -> a.minus(b).lessThan(0)),
        Named.of("any two that differ", (a, b) -> a.notEqualTo(b)),
        Named.of(
            "a hash",
            (a, b) ->
                a.times(31).xor(b.times(0x9e3779b9)).and(2).greaterThan(0).and(a.notEqualTo(b))));
  }

  @ParameterizedTest
  @MethodSource("noOrders")
  void anyComparatorGivesAPermutation(BiFunction<Expr<I32>, Expr<I32>, Condition> comesBefore) {
    for (int n : new int[] {5, 3000, isLarge() ? 2_000_000 : 150_000}) {
      int[] given = random.ints(n).toArray();
      DeviceBuffer<I32> keys = stream.upload(given);
      DeviceBuffer<I32> origins = stream.upload(IntStream.range(0, n).toArray());
      p.mergeSortPairs(keys, origins, comesBefore);
      int[] from = stream.download(origins);
      assertThat(stream.download(keys)).isEqualTo(IntStream.of(from).map(i -> given[i]).toArray());
      assertThat(IntStream.of(from).distinct().count()).isEqualTo(n);
    }
  }

  @Test
  void aMergeOfRunsThatOnlyLookSortedGivesAPermutation() {
    // Neighbours are in order under the difference, which wraps round many times.
    int[] a = IntStream.range(0, 70_000).map(i -> i * 1_000_003).toArray();
    int[] b = IntStream.range(0, 50_000).map(i -> i * 77_777_777).toArray();
    DeviceBuffer<I32> out = stream.zeros(I32.TYPE, a.length + b.length);
    p.merge(stream.upload(a), stream.upload(b), (x, y) -> x.minus(y).lessThan(0), out);
    assertThat(IntStream.of(stream.download(out)).sorted().toArray())
        .isEqualTo(IntStream.concat(IntStream.of(a), IntStream.of(b)).sorted().toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1",
    "8, 8",
    "128, 128",
    "0, 3",
    "0, 700",
    "2000, 6000",
    "0, 20000",
    "8192, 8192",
    "60000, 60000"
  })
  void segmentsOfAnyLengthsAreFoldedAndSorted(int shortest, int longest) {
    int n = 60_000;
    int[] offsets =
        IntStream.concat(
                IntStream.iterate(
                    0, at -> at < n, at -> at + random.nextInt(shortest, longest + 1)),
                IntStream.of(n))
            .toArray();
    int[] given = random.ints(n, -500, 500).toArray();
    int[] sums = new int[offsets.length - 1];
    Integer[] order = IntStream.range(0, n).boxed().toArray(Integer[]::new);
    for (int k = 0; k < sums.length; k++) {
      sums[k] = 7 + Arrays.stream(given, offsets[k], offsets[k + 1]).sum();
      Arrays.sort(order, offsets[k], offsets[k + 1], Comparator.comparingInt(i -> -given[i]));
    }
    Segments segments = p.segments(stream.upload(offsets));
    DeviceBuffer<I32> keys = stream.upload(given);
    DeviceBuffer<I32> out = stream.allocate(I32.TYPE, sums.length);
    p.segmentedReduce(keys, segments, 7, Expr::plus, out);
    assertThat(stream.download(out)).isEqualTo(sums);
    DeviceBuffer<I32> origins = stream.upload(IntStream.range(0, n).toArray());
    p.segmentedSortPairs(keys, origins, segments, Order.DESCENDING);
    assertThat(stream.download(origins)).isEqualTo(Stream.of(order).mapToInt(i -> i).toArray());
  }

  @Test
  void aSortOfSegmentsNeedsRoomForLittleMoreThanOneCopy() {
    int n = 100_000;
    try (Device own = Device.open(DEVICE_ID);
        DeviceStream s = own.newStream()) {
      Segments segments = s.primitives().segments(s.upload(new int[] {0, 10, n}));
      DeviceBuffer<I32> keys = s.upload(IntStream.range(0, n).map(i -> -i).toArray());
      DeviceBuffer<I8> values = s.zeros(I8.TYPE, n);
      own.pool().setLimit(own.pool().usage().usedBytes() + 5L * n * 102 / 100);
      s.primitives().segmentedSortPairs(keys, values, segments, Order.ASCENDING);
      assertThat(s.download(keys.slice(9, 2))).containsExactly(0, 1 - n);
    }
  }

  @Test
  void columnsOfAMatrixAreOperandsAndTheOthersAreLeftAlone() {
    DeviceMatrix<I32> table =
        stream.upload(new int[] {3, 30, 7, 1, 10, 7, 2, 20, 7}).asRowMajor(3, 3);
    DeviceVector<I32> keys = table.column(0);
    DeviceVector<I32> values = table.column(1);
    DeviceVector<I32> out = table.column(2);
    p.sortPairs(keys, values, Order.ASCENDING);
    assertThat(p.select(values.reversed(), v -> v.greaterThan(15), out)).isEqualTo(2);
    assertThat(stream.download(table)).containsExactly(1, 10, 30, 2, 20, 20, 3, 30, 7);
    p.exclusiveSum(values, values);
    p.lowerBound(values, out, out);
    assertThat(stream.download(table)).containsExactly(1, 0, 2, 2, 10, 2, 3, 30, 1);
    assertThat(List.of(p.sum(table), p.max(table), p.argmax(table.transposed())))
        .containsExactly(51L, 30L, 5L);
  }

  @Test
  void mapsAndGathersMayOverlapTheirInputs() {
    DeviceBuffer<I32> x = stream.upload(new int[] {3, 0, 1, 2});
    p.transform(x, v -> v, x.reversed());
    p.gather(x, x, x);
    assertThat(stream.download(x)).containsExactly(0, 1, 2, 3);
    p.convert(x.slice(1, 2), x.reinterpret(I64.TYPE));
    p.sum(x, x.element(0));
    assertThat(stream.download(x)).containsExactly(3, 0, 2, 0);
  }

  @Test
  void slicesAtOddAddressesAreScannedSelectedAndSorted() {
    int n = 30_001;
    int[] given = random.ints(n + 1).toArray();
    DeviceBuffer<I32> in = stream.upload(given).slice(1, n);
    DeviceBuffer<I32> out = stream.allocate(I32.TYPE, n + 3).slice(3, n);
    int[] expected = Arrays.copyOfRange(given, 1, n + 1);
    long count = p.select(in, v -> v.lessThan(0), out);
    assertThat(stream.download(out.slice(0, count)))
        .isEqualTo(IntStream.of(expected).filter(v -> v < 0).toArray());
    p.sort(in, Order.ASCENDING, out);
    assertThat(stream.download(out)).isEqualTo(IntStream.of(expected).sorted().toArray());
    p.inclusiveScan(in, Expr::plus, out);
    Arrays.parallelPrefix(expected, Integer::sum);
    assertThat(stream.download(out)).isEqualTo(expected);
  }
}
