package dev.culebra.primitives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I8;
import dev.culebra.Ordered;
import java.util.Arrays;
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

  @ParameterizedTest
  @CsvSource({"5, 9001, 3", "2, 40000, 2", "70, 300, 7", "1, 256, 256", "3, 2000, 40"})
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
