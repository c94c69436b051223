package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.DeviceBuffer;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Ordered;
import dev.culebra.U32;
import dev.culebra.testing.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The host runs a few cheap operations on a million elements as one loop, and not in tiles. */
class LongPassesTest extends DeviceTest {
  static final List<Type<?>> TYPES =
      List.of(new Type<>(I8.TYPE), new Type<>(U32.TYPE), new Type<>(F32.TYPE), Type.DOUBLE);

  /** Each row ends in a short turn, whose lanes do not split into quarters. */
  private static final int LENGTH = (1 << 19) + 7;

  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @FieldSource("TYPES")
  <T extends Ordered> void aMapReadsRowsStridesAndPositions(Type<T> type) {
    long[] values = type.any(random, 2 * LENGTH);
    DeviceBuffer<T> in = type.upload(stream, values);
    DeviceBuffer<T> out = type.upload(stream, values);
    Expr<T> x = Expr.of(in).reshape(2, LENGTH);
    Expr<T> across = Expr.of(in).reshape(LENGTH, 2).transposed();
    Expr<T> position = Expr.index(1, 2, LENGTH).cast(type.element());

    stream
        .primitives()
        .evaluate(
            x.lessThan(across).select(x.slice(1, 5, 1), position).minus(x), out.reshape(2, LENGTH));

    long[] expected = new long[values.length];
    Arrays.setAll(
        expected,
        i ->
            type.subtract(
                type.less(values[i], values[i % LENGTH * 2 + i / LENGTH])
                    ? values[i - i % LENGTH + 5]
                    : type.of(i % LENGTH),
                values[i]));
    assertThat(Arrays.mismatch(type.download(stream, out), expected)).isEqualTo(-1);

    stream.primitives().evaluate(x.minus(x.slice(1, 5, 1)), out.reshape(2, LENGTH));

    Arrays.setAll(expected, i -> type.subtract(values[i], values[i - i % LENGTH + 5]));
    assertThat(Arrays.mismatch(type.download(stream, out), expected)).isEqualTo(-1);
  }

  @ParameterizedTest
  @FieldSource("TYPES")
  <T extends Ordered> void aFoldSeesEachElementOnce(Type<T> type) {
    long[] numbers = random.longs(2 * LENGTH, 1, 9).toArray();
    numbers[LENGTH - 1] = 100;
    numbers[LENGTH + 70_000] = numbers[LENGTH + 70_001] = numbers[LENGTH + 300_000] = 99;
    Expr<T> x =
        Expr.of(type.upload(stream, Arrays.stream(numbers).map(type::of).toArray()))
            .reshape(2, LENGTH);

    assertThat(longs(x.cast(I64.TYPE).sumAlong(1)))
        .containsExactly(
            Arrays.stream(numbers, 0, LENGTH).sum(),
            Arrays.stream(numbers, LENGTH, 2 * LENGTH).sum());
    assertThat(longs(x.cast(F64.TYPE).plus(2).sumAll()))
        .containsExactly(Arrays.stream(numbers).sum() + 4L * LENGTH);
    assertThat(longs(x.maxAlong(1))).containsExactly(100, 99);
    assertThat(longs(x.minAlong(1))).containsExactly(1, 1);
    assertThat(longs(x.argmaxAlong(1))).containsExactly(LENGTH - 1, 70_000);
  }

  @Test
  void aSumKeepsWhatRoundingTakesAndItsInfinity() {
    double[] terms = new double[2 * LENGTH];
    Arrays.fill(terms, 1);
    terms[0] = 0x1p60;
    terms[terms.length - 1] = -0x1p60;
    Primitives p = stream.primitives();

    assertThat(p.value(Expr.of(stream.upload(terms)).sumAll()).doubleValue())
        .isCloseTo(terms.length - 2, within(32.0));
    terms[LENGTH] = Double.POSITIVE_INFINITY;
    assertThat(p.value(Expr.of(stream.upload(terms)).sumAll()).doubleValue())
        .isEqualTo(Double.POSITIVE_INFINITY);
  }

  private long[] longs(Expr<?> formula) {
    return stream.download(stream.primitives().evaluate(formula.cast(I64.TYPE)).asVector());
  }
}
