package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.U64;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

@Tag(Simulator.TAG)
class ReductionsTest extends PrimitivesTest {
  @ParameterizedTest
  @FieldSource("ALL_TYPES")
  <T extends Ordered> void sum(Type<T> type) {
    forEachSize(
        n -> {
          long[] values = type.summable(random, n);
          long expected = Arrays.stream(values).reduce(type.of(0), type::add);
          DeviceBuffer<T> in = type.upload(stream, values);
          assertThat(type.ofNumber(p.sum(in)))
              .isEqualTo(type.isFloat() ? expected : Arrays.stream(values).sum());
          DeviceScalar<T> result = stream.scalar(type.element());
          p.reduce(in, 7, (a, b) -> b.plus(a), result);
          assertHolds(result.asBuffer(), type.add(expected, type.of(7)));
        });
  }

  @ParameterizedTest
  @FieldSource("ALL_TYPES")
  <T extends Ordered> void extremesAndTheirFirstIndices(Type<T> type) {
    forEachSize(
        n -> {
          // With NaN among them it would win every time.
          long nan = n % 2 == 0 || !type.isFloat() ? 1 : type.ofReal(Double.NaN);
          long[] values =
              Arrays.stream(type.any(random, n + 1)).map(v -> v == nan ? type.of(3) : v).toArray();
          DeviceBuffer<T> in = type.upload(stream, values);
          long least = Arrays.stream(values).reduce(type::min).orElseThrow();
          long greatest = Arrays.stream(values).reduce(type::max).orElseThrow();
          assertThat(type.ofNumber(p.min(in))).isEqualTo(least);
          assertThat(type.ofNumber(p.max(in))).isEqualTo(greatest);
          assertThat(p.argmin(in)).isEqualTo(firstIndex(values, least));
          assertThat(p.argmax(in)).isEqualTo(firstIndex(values, greatest));
        });
  }

  private static long firstIndex(long[] values, long value) {
    return IntStream.range(0, values.length)
        .filter(i -> values[i] == value)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void infinitiesAndZerosAreOrdinaryExtremes() {
    double infinity = Double.POSITIVE_INFINITY;
    DeviceBuffer<F64> high = stream.upload(new double[] {infinity, infinity});
    DeviceBuffer<F64> low = stream.upload(new double[] {-infinity});
    assertThat(List.of(p.min(high), p.argmin(high), p.max(low), p.argmax(low)))
        .containsExactly(infinity, 0L, -infinity, 0L);
    DeviceBuffer<F64> zeros = stream.upload(new double[] {0.0, -0.0, 0.0, -0.0});
    assertThat(List.of(p.min(zeros), p.argmin(zeros))).containsExactly(-0.0, 1L);
    assertThat(List.of(p.max(zeros.slice(1, 3)), p.argmax(zeros.slice(1, 3))))
        .containsExactly(0.0, 1L);
  }

  @Test
  void nothingHasNoIndexAndNoExtreme() {
    DeviceBuffer<I32> none = stream.upload(new int[0]);
    assertThat(List.of(p.argmin(none), p.argmax(none))).containsExactly(-1L, -1L);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> p.min(none))
        .withMessageContaining("no elements");
    assertThatIllegalArgumentException().isThrownBy(() -> p.max(stream.upload(new float[0])));
  }

  @Test
  void theGreatestU64IsPositive() {
    DeviceBuffer<U64> values = stream.allocate(U64.TYPE, 2);
    p.evaluate(Expr.of(stream.upload(new long[] {-1, 5})).cast(U64.TYPE), values);
    assertThat(p.max(values).doubleValue()).isEqualTo(0x1p64);
    assertThat(p.max(values).longValue()).isEqualTo(-1);
    assertThat(p.min(values)).isEqualTo(5L);
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void transformReduceAndLambdas(Type<T> type) {
    forEachSize(
        n -> {
          long[] a = type.any(random, n);
          long[] b = type.any(random, n);
          DeviceBuffer<T> x = type.upload(stream, a);
          assertThat(
                  p.transformReduce(x, I64.TYPE, v -> v.lessThan(20).cast(I64.TYPE), 3, Expr::plus))
              .isEqualTo(3 + Arrays.stream(a).filter(v -> type.less(v, type.of(20))).count());
          DeviceScalar<I32> count = stream.scalar(I32.TYPE);
          p.transformReduce(
              x,
              type.upload(stream, b).reversed(),
              (u, v) -> u.lessThan(v).cast(I32.TYPE),
              0,
              Expr::plus,
              count);
          assertHolds(
              count.asBuffer(),
              IntStream.range(0, n).filter(i -> type.less(a[i], b[n - 1 - i])).count());
          long[] small = type.summable(random, n);
          assertThat(
                  type.ofNumber(
                      p.reduce(type.upload(stream, small), 2, (u, v) -> u.plus(v).plus(1))))
              .isEqualTo(type.add(Arrays.stream(small).reduce(type.of(2), type::add), type.of(n)));
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void runsOfKeys(Type<T> type) {
    forEachSize(
        n -> {
          long[] keys = type.runs(random, n);
          long[] values = type.summable(random, n);
          long[] unique = where(keys, i -> startsRun(keys, i));
          long[] sums = new long[unique.length];
          long[] maxima = new long[unique.length];
          long[] lengths = new long[unique.length];
          for (int i = 0, run = -1; i < n; i++) {
            boolean first = startsRun(keys, i);
            run += first ? 1 : 0;
            sums[run] = first ? values[i] : type.add(sums[run], values[i]);
            maxima[run] = first ? values[i] : type.max(maxima[run], values[i]);
            lengths[run]++;
          }
          DeviceBuffer<T> k = type.upload(stream, keys);
          DeviceBuffer<T> v = type.upload(stream, values);
          DeviceBuffer<T> keysOut = type.allocate(stream, n);
          DeviceBuffer<T> out = type.allocate(stream, n);
          assertStartsWith(out, p.reduceByKey(k, v, Expr::plus, keysOut, out), sums);
          assertStartsWith(out, p.reduceByKey(k, v, Expr::max, keysOut, out), maxima);
          assertStartsWith(keysOut, unique.length, unique);
          DeviceBuffer<T> encoded = type.allocate(stream, n);
          DeviceBuffer<I64> counts = Type.LONG.allocate(stream, n);
          assertStartsWith(counts, p.runLengthEncode(k, encoded, counts), lengths);
          assertStartsWith(encoded, unique.length, unique);
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void segments(Type<T> type) {
    forEachSize(
        n -> {
          long[] offsets = offsets(n);
          long[] values = type.summable(random, n);
          int count = offsets.length - 1;
          Segments segments = p.segments(Type.INT.upload(stream, offsets));
          DeviceBuffer<T> in = type.upload(stream, values);
          DeviceBuffer<T> out = type.allocate(stream, count);
          p.segmentedReduce(in, segments, 2, Expr::plus, out);
          assertHolds(
              out,
              generate(
                  count,
                  s ->
                      Arrays.stream(values, (int) offsets[s], (int) offsets[s + 1])
                          .reduce(type.of(2), type::add)));
          p.segmentedReduce(in, segments, 2, Expr::min, out);
          assertHolds(
              out,
              generate(
                  count,
                  s ->
                      Arrays.stream(values, (int) offsets[s], (int) offsets[s + 1])
                          .reduce(type.of(2), type::min)));
        });
  }
}
