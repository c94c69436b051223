package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Ordered;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

@Tag(Simulator.TAG)
class SelectionsTest extends PrimitivesTest {
  private static long[] concat(long[]... parts) {
    return Arrays.stream(parts).flatMapToLong(Arrays::stream).toArray();
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void byPredicateAndByFlags(Type<T> type) {
    forEachSize(
        n -> {
          long[] values = type.any(random, n);
          int threshold = random.nextInt(60);
          IntPredicate kept = i -> type.less(values[i], type.of(threshold));
          long[] expected = where(values, kept);
          long[] partitioned = concat(expected, where(values, kept.negate()));
          DeviceBuffer<T> in = type.upload(stream, values);
          DeviceBuffer<T> out = type.allocate(stream, n);
          assertStartsWith(out, p.select(in, v -> v.lessThan(threshold), out), expected);
          assertThat(p.partition(in, v -> v.lessThan(threshold), out)).isEqualTo(expected.length);
          assertHolds(out, partitioned);

          out = type.allocate(stream, n);
          DeviceScalar<I64> count = stream.scalar(I64.TYPE, -1);
          p.select(
              in, Type.INT.upload(stream, generate(n, i -> kept.test(i) ? 256 : 0)), out, count);
          assertStartsWith(out, stream.getLong(count), expected);
          DeviceBuffer<I8> bytes =
              new Type<>(I8.TYPE).upload(stream, generate(n, i -> kept.test(i) ? -1 - i % 100 : 0));
          assertThat(p.partition(in, bytes, out)).isEqualTo(expected.length);
          assertHolds(out, partitioned);
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void threeWay(Type<T> type) {
    forEachSize(
        n -> {
          long[] values = type.any(random, n);
          IntPredicate first = i -> type.less(values[i], type.of(0));
          IntPredicate second = first.negate().and(i -> type.less(values[i], type.of(40)));
          DeviceBuffer<T> out = type.allocate(stream, n);
          assertThat(
                  p.partitionThreeWay(
                      type.upload(stream, values), v -> v.lessThan(0), v -> v.lessThan(40), out))
              .isEqualTo(
                  new Primitives.PartSizes(
                      where(values, first).length, where(values, second).length));
          assertHolds(
              out,
              concat(
                  where(values, first),
                  where(values, second),
                  where(values, first.or(second).negate())));
        });
  }

  @ParameterizedTest
  @FieldSource("ALL_TYPES")
  <T extends Ordered> void unique(Type<T> type) {
    forEachSize(
        n -> {
          long[] keys = type.runs(random, n);
          long[] positions = generate(n, i -> i);
          long[] expected = where(keys, i -> startsRun(keys, i));
          DeviceBuffer<T> in = type.upload(stream, keys);
          DeviceBuffer<T> out = type.allocate(stream, n);
          assertStartsWith(out, p.unique(in, out), expected);
          out = type.allocate(stream, n);
          DeviceBuffer<I64> values = Type.LONG.allocate(stream, n);
          assertStartsWith(out, p.uniqueByKey(in, stream.upload(positions), out, values), expected);
          assertStartsWith(values, expected.length, where(positions, i -> startsRun(keys, i)));
        });
  }
}
