package dev.culebra.primitives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.culebra.DeviceArray;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Ordered;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrays that are large enough for the tiles and teams that only speed asks for. */
class LayoutsTest extends VerbTest {
  private static final List<ElementType<? extends Ordered>> TYPES =
      List.of(F32.TYPE, I8.TYPE, F64.TYPE, I16.TYPE);

  @ParameterizedTest
  @CsvSource({
    "301 277, 1 0",
    "3 3 9001, 0 2 1",
    "5 7001 3, 0 2 1",
    "2 67 2 300, 3 1 2 0",
    "40 90 20, 0 2 1",
    "190 201 2, 1 0 2",
    "9 33 5 70, 2 3 0 1",
    "100 47 31, 2 1 0"
  })
  void aPermutedOperandMeetsAPlainOne(String lengths, String axes) {
    long[] shape = Stream.of(lengths.split(" ")).mapToLong(Long::parseLong).toArray();
    int[] order = Stream.of(axes.split(" ")).mapToInt(Integer::parseInt).toArray();
    double[] a = wholeNumbers(shape);
    double[] b = wholeNumbers(shape);
    double[] moved = new double[a.length];
    for (int i = 0; i < a.length; i++) {
      long rest = i;
      long from = 0;
      for (int axis = order.length - 1; axis >= 0; axis--) {
        long step = LongStream.of(shape).skip(order[axis] + 1).reduce(1, (x, y) -> x * y);
        from += rest % shape[order[axis]] * step;
        rest /= shape[order[axis]];
      }
      moved[i] = a[(int) from];
    }
    ElementType<? extends Ordered> type = TYPES.get(a.length % 7 % TYPES.size());
    Expr<F64> x =
        Expr.of(p.evaluate(doubles(a).cast(type).reshape(shape))).permute(order).cast(F64.TYPE);
    assertGives(x, moved);
    Expr<F64> y =
        Expr.of(p.evaluate(doubles(b).cast(F32.TYPE).reshape(shape))).permute(order).cast(F64.TYPE);
    assertGives(
        x.plus(y).minus(doubles(b).reshape(x.shape())).minus(y),
        IntStream.range(0, a.length).mapToDouble(i -> moved[i] - b[i]).toArray());
  }

  /** Each operand and the result is stored in its own order of the axes. */
  @ParameterizedTest
  @CsvSource({
    "300001, 0",
    "90001 3, 0",
    "3 90001, 1",
    "2300 70, 0",
    "2 16 4100, 2",
    "24 56 59, 0",
    "130 36 24, 0",
    "2 8 701 12, 2",
    "2 190 201, 0",
    "700 129, 1"
  })
  void scansMeetOperandsInAnyOrder(String lengths, int axis) {
    long[] shape = Stream.of(lengths.split(" ")).mapToLong(Long::parseLong).toArray();
    Table a = Table.of(shape, _ -> random.nextInt(-50, 50));
    Table b = Table.of(shape, _ -> random.nextInt(-50, 50));
    Expr<F32> x = Expr.of(shuffled(F32.TYPE, a));
    Expr<F32> sum = x.plus(shuffled(F32.TYPE, b));
    Table sums = a.with(b, Long::sum);
    assertStores(sum, sums);

    Expr<F32> level = sum.cumulativeSumAlong(axis);
    Table levels = sums.running(axis, 0, Long::sum);
    assertStores(
        level.scanAlong(axis, 7, Expr::max).minus(level),
        levels.running(axis, 7, Math::max).with(levels, (most, own) -> most - own));
    assertStores(
        x.cast(I64.TYPE).scanAlong(axis, 3, (u, v) -> v.greaterThan(30).select(v, u)),
        a.running(axis, 3, (u, v) -> v > 30 ? v : u));
  }

  /** Its thousand tiles pass their totals on through three levels. */
  @Test
  void aLongScanGivesTheTriangularNumbers() {
    long n = limited(9_000_001);
    Expr<I64> i = Expr.index(0, n);
    DeviceArray<I64> sums = p.evaluate(i.cumulativeSumAlong(0));
    assertEquals(n, p.count(i.times(i.plus(1)).shiftRight(1).equalTo(sums)));
  }

  @Test
  void aScanOfFewRowsRepeatsItsRoundingAndJoinsReductions() {
    double[] a = random.doubles(2 * 150_000).toArray();
    Expr<F64> x = doubles(a).reshape(2, -1);
    Expr<F64> shares = x.cumulativeSumAlong(1).dividedBy(x.sumAlong(1));
    double[] first = valuesOf(shares);
    assertGives(shares, first);
    double[] expected = a.clone();
    for (int from = 0; from < a.length; from += a.length / 2) {
      int to = from + a.length / 2;
      Arrays.parallelPrefix(expected, from, to, Double::sum);
      for (int i = from; i < to; i++) {
        expected[i] /= expected[to - 1];
      }
    }
    assertArrayEquals(expected, first, 1e-12);
    assertNear(shares.maxAlong(1), 1e-12, 1, 1);
  }

  @Test
  void aStoredVectorsScanRepeatsItsRounding() {
    Expr<F64> sums = doubles(random.doubles(2_000_000).toArray()).cumulativeSumAlong(0);
    double[] first = valuesOf(sums);
    for (int run = 0; run < 3; run++) {
      assertArrayEquals(first, valuesOf(sums));
    }
  }

  private <T extends Ordered> DeviceArray<T> shuffled(ElementType<T> type, Table table) {
    DeviceArray<T> array = shuffled(type, table.shape());
    p.evaluate(longs(table.values()).cast(type).reshape(table.shape()), array);
    return array;
  }

  private <T extends Ordered> DeviceArray<T> shuffled(ElementType<T> type, long[] shape) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
    Collections.shuffle(order, random);
    return stream
        .allocateArray(type, order.stream().mapToLong(axis -> shape[axis]).toArray())
        .permute(IntStream.range(0, shape.length).map(order::indexOf).toArray());
  }

  private <T extends Ordered> void assertStores(Expr<T> formula, Table expected) {
    DeviceArray<T> out = shuffled(formula.type(), formula.shape());
    p.evaluate(formula, out);
    assertGives(out, LongStream.of(expected.values()).asDoubleStream().toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "5, 9001, 3",
    "2, 40000, 2",
    "70, 300, 7",
    "1, 256, 256",
    "3, 2000, 40",
    "300, 136, 2",
    "500, 70, 3",
    "1, 1200000, 4",
    "1, 1100001, 3"
  })
  void theMiddleAxisIsSummed(int outer, int length, int inner) {
    double[] a = wholeNumbers(outer, length, inner);
    double[] sums = new double[outer * inner];
    for (int i = 0; i < a.length; i++) {
      sums[i / (length * inner) * inner + i % inner] += a[i];
    }
    assertGives(
        Expr.of(p.evaluate(doubles(a).cast(F32.TYPE).reshape(outer, length, inner))).sumAlong(1),
        sums);
  }

  @ParameterizedTest
  @CsvSource({"40, 1024, 3", "900, 30, 3", "50, 700, 2"})
  void theMiddleAxisLosesItsMaximum(int outer, int length, int inner) {
    double[] a = wholeNumbers(outer, length, inner);
    Table table = tableOf(a, outer, length, inner);
    Table expected =
        table.with(
            table.fold(1, line -> LongStream.of(line).max().orElseThrow()), (v, most) -> v - most);
    Expr<F64> x = doubles(a).reshape(outer, length, inner);
    assertGives(x.minus(x.maxAlong(1)), expected);
  }

  private static Table tableOf(double[] wholeNumbers, long... shape) {
    return new Table(shape, Arrays.stream(wholeNumbers).mapToLong(Math::round).toArray());
  }

  @ParameterizedTest
  @CsvSource({"1, 9000, 20", "7, 1001, 9"})
  void windowsAlongARowAreSummed(int rows, int length, int width) {
    double[] a = wholeNumbers(rows, length);
    double[] sums =
        IntStream.range(0, a.length)
            .filter(i -> i % length + width <= length)
            .mapToDouble(i -> Arrays.stream(a, i, i + width).sum())
            .toArray();
    assertGives(doubles(a).reshape(rows, length).windows(1, width).sumAlong(2), sums);
  }

  @ParameterizedTest
  @CsvSource({"1, 9000, 2, 16", "3, 5000, 64, 2", "1, 20000, 3, 4"})
  void rowsThatAdjoinInAnotherOrderAreSummed(int outer, int length, int slow, int fast) {
    double[] a = wholeNumbers(outer, length, slow, fast);
    Table sums =
        tableOf(a, outer, length, slow, fast)
            .fold(1, line -> LongStream.of(line).sum())
            .swapped(2, 3);
    Expr<F32> x = Expr.of(p.evaluate(doubles(a).cast(F32.TYPE).reshape(outer, length, slow, fast)));
    assertGives(x.permute(0, 1, 3, 2).sumAlong(1), sums);
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 10, 34, 100, 129, 600, 772, 4100})
  void aRowOfAnyLengthLosesItsMaximum(int length) {
    int rows = 70_000 / length;
    double[] a = random.ints((long) rows * length, 0, 1 << 20).asDoubleStream().toArray();
    double[] expected = new double[a.length];
    for (int first = 0; first < a.length; first += length) {
      double most = Arrays.stream(a, first, first + length).max().orElseThrow();
      for (int i = first; i < first + length; i++) {
        expected[i] = a[i] - most;
      }
    }
    Expr<F32> x = Expr.of(p.evaluate(doubles(a).cast(F32.TYPE).reshape(rows, length)));
    assertGives(x.minus(x.maxAlong(1)), expected);
  }

  /** Half of the numbers have any bits, and half are moderate, as a GPU's quick forms need. */
  @Test
  void quotientsAndRootsOfFloatsAreRoundedAsInJava() {
    float[] a = new float[1 << 17];
    float[] b = new float[a.length];
    float[] special = {0, -0f, Float.MIN_VALUE, Float.MAX_VALUE, Float.NaN, 1 / 0f, -1 / 0f};
    for (int i = 0; i < a.length; i++) {
      boolean isModerate = i >= a.length / 2;
      a[i] = isModerate ? moderate(78) : Float.intBitsToFloat(random.nextInt());
      b[i] = isModerate ? moderate(38) : Float.intBitsToFloat(random.nextInt());
      a[i] = i % 11 == 0 ? special[random.nextInt(isModerate ? 2 : special.length)] : a[i];
      b[i] = i % 13 == 0 && !isModerate ? special[random.nextInt(special.length)] : b[i];
    }
    Expr<F32> x = Expr.of(stream.upload(a));
    assertArrayEquals(
        IntStream.range(0, a.length).mapToDouble(i -> a[i] / b[i]).toArray(),
        valuesOf(x.dividedBy(stream.upload(b))));
    assertArrayEquals(
        IntStream.range(0, a.length).mapToDouble(i -> (float) Math.sqrt(a[i])).toArray(),
        valuesOf(Maths.sqrt(x)));
  }

  private float moderate(int power) {
    return Math.scalb(random.nextFloat(1, 2), random.nextInt(-power, power))
        * (random.nextBoolean() ? 1 : -1);
  }
}
