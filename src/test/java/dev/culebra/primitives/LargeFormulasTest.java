package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.I64;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Formulas past what one kernel can hold, and the one limit that there is. */
@Tag(Simulator.TAG)
@Timeout(300)
class LargeFormulasTest extends DeviceTest {
  private static final long[] START = {1, -2, 3, 400, 5};

  private long[] values(Expr<I64> formula) {
    DeviceArray<I64> out = stream.allocateArray(I64.TYPE, formula.shape());
    stream.primitives().evaluate(formula, out);
    return stream.download(out);
  }

  private static Expr<I64> chain(Expr<I64> start, int steps) {
    Expr<I64> x = start;
    for (int i = 0; i < steps; i++) {
      x = x.times(31).plus(i);
    }
    return x;
  }

  @Test
  void aChainOfAHundredThousandOperationsRunsAndALongerOneIsRefused() {
    Expr<I64> longest = chain(Expr.of(stream.upload(START)), 50_000);
    assertThat(values(longest))
        .isEqualTo(
            LongStream.of(START)
                .map(x -> LongStream.range(0, 50_000).reduce(x, (a, i) -> a * 31 + i))
                .toArray());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> values(longest.negate()))
        .withMessageContaining("at most 100000");
  }

  @Test
  void aThousandViewsAndConstantsCanBeCaptured() {
    DeviceBuffer<I64> series = stream.upload(LongStream.range(0, 1003).toArray());
    Expr<I64> filtered =
        IntStream.range(0, 1000)
            .mapToObj(k -> Expr.of(series.slice(k, 3)).times(k))
            .reduce(Expr::plus)
            .orElseThrow();
    DeviceBuffer<I64> out = stream.allocate(I64.TYPE, 3);
    stream.capture(() -> stream.primitives().evaluate(filtered, out)).launch();
    assertThat(stream.download(out))
        .isEqualTo(
            LongStream.range(0, 3)
                .map(i -> LongStream.range(0, 1000).map(k -> (i + k) * k).sum())
                .toArray());
  }

  @Test
  void lookupsOfLookupsDoNotMultiply() {
    long[] next = {3, 0, 4, 2, 1, 6, 5};
    Expr<I64> x = Expr.of(stream.upload(next));
    long[] expected = next;
    for (int i = 0; i < 40; i++) {
      x = x.take(0, x);
      long[] before = expected;
      expected = LongStream.of(before).map(at -> before[(int) at]).toArray();
    }
    assertThat(values(x)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 70_000})
  void aChainOfReductionsEnds(int length) {
    long[] expected = LongStream.range(0, length).toArray();
    Expr<I64> x = Expr.of(stream.upload(expected));
    for (int i = 0; i < 200; i++) {
      x = x.times(3).minus(x.sumAll());
      long sum = LongStream.of(expected).sum();
      expected = LongStream.of(expected).map(v -> 3 * v - sum).toArray();
    }
    assertArrayEquals(expected, values(x));
  }
}
