package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.U8;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class ColumnsTest extends VerbTest {
  @Test
  void filtersSeveralColumnsByOneCondition() {
    Expr<F64> price = doubles(5, 20, 7, 30);
    Expr<I64> table = longs(1, 2, 3, 4, 5, 6, 7, 8).reshape(4, 2);
    try (Selection dear = p.filter(price.greaterThan(10))) {
      assertGives(dear.positions(), 1, 3);
      assertGives(dear.of(price), 20, 30);
      assertGives(dear.of(table), 3, 4, 7, 8);
      assertThatThrownBy(() -> dear.of(doubles(1, 2)))
          .hasMessageContaining("[4] cannot filter [2]");
    }
    assertGives(p.filter(table.equalTo(6).anyAlong(1)).of(table), 5, 6);
    assertGives(p.filter(table.remainder(3).equalTo(0)).of(table), 3, 6);
    assertGives(p.filter(price.isNaN()).of(price));
    assertGives(p.filter(doubles().isNaN()).positions());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 1025, 70_000})
  void joinsAndGroupsOnWideKeys(int n) {
    long[] pool = random.longs(n / 3 + 1).toArray();
    long[] keys = random.ints(n, 0, pool.length).mapToLong(i -> pool[i]).toArray();
    TreeMap<Long, Long> counts = new TreeMap<>();
    Map<Long, Integer> first = new HashMap<>();
    for (int i = 0; i < n; i++) {
      counts.merge(keys[i], 1L, Long::sum);
      first.putIfAbsent(keys[i], i);
    }
    long[] names = counts.keySet().stream().mapToLong(key -> key).toArray();
    try (Distinct<I64> found = p.distinct(stream.upload(keys))) {
      assertThat(stream.download(found.keys())).isEqualTo(names);
      assertGives(found.counts(), counts.values().stream().mapToDouble(count -> count).toArray());
      assertGives(
          found.codes(),
          LongStream.of(keys).mapToDouble(key -> Arrays.binarySearch(names, key)).toArray());
    }
    assertGives(
        longs(pool).positionIn(longs(keys)),
        LongStream.of(pool).mapToDouble(key -> first.getOrDefault(key, -1)).toArray());
  }

  @Test
  void theZerosAreOneKey() {
    Expr<F32> x = doubles(NAN, -0.0, 2, 0, NAN, -INFINITY).cast(F32.TYPE).reshape(2, 3);
    Distinct<F32> found = p.distinct(x);
    assertGives(found.keys(), -INFINITY, 0, 2, NAN);
    assertThat(found.codes().shape()).containsExactly(2, 3);
    assertGives(found.codes(), 3, 1, 2, 1, 3, 0);
    assertGives(x.isIn(doubles(0, NAN).cast(F32.TYPE)).cast(I8.TYPE), 0, 1, 0, 1, 0, 0);
    assertGives(p.distinct(longs(200, 3, 200).cast(U8.TYPE)).keys(), 3, 200);
  }

  /** The expected values are NumPy's. */
  @Test
  void aHistogramCountsEverySample() {
    Histogram few = p.histogram(longs(1, 2, 2, 4, 9), 4);
    assertGives(few.edges(), 1, 3, 5, 7, 9);
    assertGives(few.counts(), 3, 1, 0, 1);
    Histogram equal = p.histogram(doubles(7, 7), 2);
    assertGives(equal.edges(), 6.5, 7, 7.5);
    assertGives(equal.counts(), 0, 2);
    assertGives(p.histogram(doubles(), 2).edges(), 0, 0.5, 1);
    assertGives(p.histogram(doubles(-1.7e308, 1, 1.7e308), 2).counts(), 1, 2);
    assertGives(p.histogram(doubles(1e300, 1e300), 3).counts(), 0, 2, 0);

    double[] tenths = IntStream.rangeClosed(0, 1000).mapToDouble(i -> i * 0.1).toArray();
    Histogram many = p.histogram(doubles(tenths), 1000);
    double[] edges = stream.download(many.edges());
    double[] expected = new double[1000];
    for (double sample : tenths) {
      expected[
          (int) DoubleStream.of(edges).skip(1).limit(999).filter(edge -> edge <= sample).count()]++;
    }
    assertGives(many.counts(), expected);
    assertThatThrownBy(() -> stream.download(p.histogram(doubles(1, NAN), 2).counts()))
        .hasMessageContaining("sample 1 is infinite or NaN");
  }

  @Test
  void theTopOfEachRowComesInNewArrays() {
    try (TopK<F64> top = p.topK(doubles(1, 9, 5, 7, 7, 8).reshape(2, 3), 2, Order.DESCENDING)) {
      assertGives(top.values(), 9, 5, 8, 7);
      assertGives(top.indices(), 1, 2, 2, 0);
    }
  }
}
