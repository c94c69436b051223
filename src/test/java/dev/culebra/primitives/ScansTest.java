package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.I32;
import dev.culebra.Ordered;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

@Tag(Simulator.TAG)
class ScansTest extends PrimitivesTest {
  private static long[] inclusive(
      long[] values, IntPredicate starts, LongUnaryOperator first, LongBinaryOperator op) {
    long[] out = new long[values.length];
    for (int i = 0; i < out.length; i++) {
      out[i] =
          starts.test(i) ? first.applyAsLong(values[i]) : op.applyAsLong(out[i - 1], values[i]);
    }
    return out;
  }

  private static long[] inclusive(long[] values, LongBinaryOperator op) {
    return inclusive(values, i -> i == 0, v -> v, op);
  }

  private static long[] exclusive(
      long[] values, IntPredicate starts, long initial, LongBinaryOperator op) {
    long[] out = new long[values.length];
    for (int i = 0; i < out.length; i++) {
      out[i] = starts.test(i) ? initial : op.applyAsLong(out[i - 1], values[i - 1]);
    }
    return out;
  }

  @ParameterizedTest
  @FieldSource("ALL_TYPES")
  <T extends Ordered> void builtInOperators(Type<T> type) {
    forEachSize(
        n -> {
          long[] values = type.summable(random, n);
          DeviceBuffer<T> out = type.allocate(stream, n);
          p.inclusiveScan(type.upload(stream, values), Expr::plus, out);
          assertHolds(out, inclusive(values, type::add));
          // A named sum must fit at each step.
          Arrays.setAll(
              values,
              i -> type.of(!type.kind().isUnsigned() ? i % 7 - 3 : i % (n / 200 + 1) == 0 ? 1 : 0));
          DeviceBuffer<T> in = type.upload(stream, values);
          p.inclusiveSum(in, out);
          assertHolds(out, inclusive(values, type::add));
          p.exclusiveSum(in, in);
          assertHolds(in, exclusive(values, i -> i == 0, type.of(0), type::add));
          // Drifting, so that the extremes keep changing, and with the special values last.
          long[] drift =
              generate(
                  n, i -> i > n - 20 ? type.any(random) : type.of(random.nextLong(-i - 1, i + 1)));
          in = type.upload(stream, drift);
          p.inclusiveScan(in, Expr::min, out);
          assertHolds(out, inclusive(drift, type::min));
          p.inclusiveScan(in, Expr::max, in);
          assertHolds(in, inclusive(drift, type::max));
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void lambdaThatDoesNotCommute(Type<T> type) {
    LongBinaryOperator op = latestLarge(type);
    forEachSize(
        n -> {
          long[] values =
              generate(
                  n,
                  _ ->
                      type.of(random.nextInt(300) == 0 ? random.nextInt(1000) : random.nextInt(5)));
          DeviceBuffer<T> in = type.upload(stream, values);
          DeviceBuffer<T> out = type.allocate(stream, n);
          p.inclusiveScan(in, PrimitivesTest::latestLarge, out);
          assertHolds(out, inclusive(values, op));
          p.inclusiveScan(in, -9, PrimitivesTest::latestLarge, out);
          assertHolds(out, inclusive(values, i -> i == 0, v -> op.applyAsLong(type.of(-9), v), op));
          p.exclusiveScan(in, -9, PrimitivesTest::latestLarge, out);
          assertHolds(out, exclusive(values, i -> i == 0, type.of(-9), op));
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void initialValueStillBeingComputed(Type<T> type) {
    forEachSize(
        n -> {
          long[] values = type.summable(random, n);
          long total = Arrays.stream(values).reduce(type.of(0), type::add);
          DeviceBuffer<T> in = type.upload(stream, values);
          DeviceBuffer<T> out = type.allocate(stream, n);
          DeviceScalar<T> initial = stream.scalar(type.element());
          p.reduce(in, 0, Expr::plus, initial);
          p.exclusiveScan(in, initial, Expr::plus, out);
          p.inclusiveScan(in, initial, Expr::plus, in);
          assertHolds(out, exclusive(values, i -> i == 0, total, type::add));
          assertHolds(in, inclusive(values, i -> i == 0, v -> type.add(total, v), type::add));
        });
  }

  @Test
  void theInitialValueMayLieInTheOutput() {
    DeviceBuffer<I32> x = stream.upload(new int[] {1, 2, 3});
    p.exclusiveScan(x, x.element(2), Expr::plus, x);
    assertHolds(x, 3, 4, 6);
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void byKey(Type<T> type) {
    LongBinaryOperator op = latestLarge(type);
    forEachSize(
        n -> {
          long[] keys = type.runs(random, n);
          IntPredicate starts = i -> startsRun(keys, i);
          long[] values = random.longs(n, 0, 8).map(type::of).toArray();
          DeviceBuffer<T> k = type.upload(stream, keys);
          DeviceBuffer<T> in = type.upload(stream, values);
          DeviceBuffer<T> out = type.allocate(stream, n);
          p.inclusiveScanByKey(k, in, PrimitivesTest::latestLarge, out);
          assertHolds(out, inclusive(values, starts, v -> v, op));
          p.inclusiveScanByKey(k, in, -9, PrimitivesTest::latestLarge, out);
          assertHolds(out, inclusive(values, starts, v -> op.applyAsLong(type.of(-9), v), op));
          p.exclusiveScanByKey(
              k, in, stream.scalar(type.element(), -9), PrimitivesTest::latestLarge, in);
          assertHolds(in, exclusive(values, starts, type.of(-9), op));
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void segments(Type<T> type) {
    forEachSize(
        n -> {
          long[] offsets = offsets(n);
          BitSet starts = new BitSet();
          Arrays.stream(offsets).forEach(offset -> starts.set((int) offset));
          long[] values = type.summable(random, n);
          Segments segments = p.segments(stream.upload(offsets));
          DeviceBuffer<T> in = type.upload(stream, values);
          DeviceBuffer<T> out = type.allocate(stream, n);
          p.segmentedExclusiveScan(in, segments, 4, Expr::plus, out);
          assertHolds(out, exclusive(values, starts::get, type.of(4), type::add));
          p.segmentedInclusiveScan(in, segments, Expr::max, in);
          assertHolds(in, inclusive(values, starts::get, v -> v, type::max));
        });
  }
}
