package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.U64;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class LoopsTest extends VerbTest {
  /** On both sides of each size at which a row is cut, or more threads share it. */
  @ParameterizedTest
  @CsvSource({
    "1,3,1",
    "7,100,1",
    "600,129,1",
    "3,4095,1",
    "17,4100,1",
    "1,70001,1",
    "1,300,70",
    "2,5003,13",
    "1,40,4096"
  })
  void scansRunInOrderAlongAnyAxis(int outer, int length, int inner) {
    long[] given = random.longs((long) outer * length * inner, -50, 50).toArray();
    Table table = new Table(new long[] {outer, length, inner}, given);
    Expr<I64> x = Expr.of(stream.upload(given).asArray(table.shape()));
    assertGives(x.cast(F32.TYPE).cumulativeSumAlong(1), table.running(1, 0, Long::sum));
    assertGives(
        x.scanAlong(1, 0, (a, b) -> b.abs().greaterThan(48).select(b, a)),
        table.running(1, 0, (a, b) -> Math.abs(b) > 48 ? b : a));
  }

  @Test
  void runningSumsOfFloatsKeepTheirDigits() {
    int n = Simulator.isChosen() ? 70_000 : 3_000_000;
    Expr<F32> sums = Expr.constant(F32.TYPE, 0.1f).broadcast(n).cumulativeSumAlong(0);
    Expr<F64> exact = Expr.index(0, n).plus(1).cast(F64.TYPE).times((double) 0.1f);
    assertNear(sums.cast(F64.TYPE).dividedBy(exact).minus(1).abs().maxAll(), 0x1p-23, 0);
    assertGives(
        doubles(1, INFINITY, 1).cast(F32.TYPE).cumulativeSumAlong(0), 1, INFINITY, INFINITY);
  }

  @Test
  void aScanFusesWithWhatSurroundsIt() {
    Expr<F64> x = doubles(1, -3, 1, 4, -1, -1, 2, 2).reshape(2, 4);
    Expr<F64> level = x.cumulativeSumAlong(1);
    Expr<F64> drawdown = level.scanAlong(1, -INFINITY, Expr::max).minus(level).maxAlong(1);
    assertGives(drawdown, 3, 1);
    assertThat(planOf(drawdown))
        .containsExactly("pass over 2 x 4 elements: 1 read, 1 reduced, 2 scanned, 1 written");
  }

  @Test
  void aRecurrenceTakesAnyStep() {
    DeviceArray<F64> a = stream.upload(new double[] {8, 4, NAN, 2, 0, 1}).asArray(3, 2);
    Expr<F64> smoothed =
        Expr.of(a)
            .recurAlong(
                0,
                0,
                (before, now) ->
                    now.isNaN().select(before, before.times(doubles(0.5, 2)).plus(now)));
    assertThat(planOf(smoothed))
        .containsExactly("pass over 2 x 3 steps: 2 read, 1 carried, 1 written");
    assertGives(smoothed, 8, 4, 8, 10, 4, 21);
    p.evaluate(smoothed, a);
    assertGives(a, 8, 4, 8, 10, 4, 21);
    // Here each element needs the whole of the row before.
    assertGives(
        doubles(1, 2, 3, 4, 5, 6)
            .reshape(3, 2)
            .recurAlong(0, doubles(1, 0), (before, now) -> before.sumAlong(1).plus(now)),
        2,
        3,
        8,
        9,
        22,
        23);
    assertThat(doubles().reshape(0, 2).recurAlong(0, 0, Expr::plus).shape()).containsExactly(0, 2);
    assertThatThrownBy(() -> smoothed.recurAlong(0, 0, (before, _) -> before.plus(a)))
        .hasMessageContaining("[3, 2], but must have a length of 1");
  }

  @Test
  void aLoopKeepsItsStatesInOneKernel() {
    Expr<F64> first = doubles(0, 1, 2);
    List<Expr<F64>> pair =
        Expr.loop(
            50,
            List.of(first, Expr.constant(F64.TYPE, 1)),
            (_, state) -> List.of(state.get(1), state.get(0).plus(state.get(1))));
    assertThat(planOf(pair.get(1)))
        .containsExactly("pass over 3 x 50 steps: 1 read, 2 carried, 1 written");
    // Fibonacci's 50th, 51st and Lucas's 50th numbers.
    assertGives(pair.get(0), 12_586_269_025.0, 20_365_011_074.0, 28_143_753_123.0);
  }

  @Test
  void aBodyLooksUpByItsStepAndByItsState() {
    Expr<I64> successor = longs(2, 0, 3, 1);
    Expr<I64> weights = Expr.index(0, 99).times(Expr.index(0, 99));
    List<Expr<I64>> end =
        Expr.loop(
            99,
            List.of(longs(0, 1), Expr.constant(I64.TYPE, 0)),
            (step, state) ->
                List.of(successor.take(0, state.get(0)), state.get(1).plus(weights.take(0, step))));
    assertThat(planOf(end.get(0))).hasSize(1);
    assertGives(end.get(0), 1, 3);
    assertThat(end.get(1).shape()).isEmpty();
    assertGives(end.get(1), 98 * 99 * 197 / 6.0);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aDrawIsFreshAtEachStepOnlyIfTheBodyMakesIt(int shift) {
    Draws draws = Draws.seeded(3);
    Expr<U64> fixed = draws.bits(5);
    Expr<U64> looped =
        Expr.loop(
                20,
                List.of(fixed),
                (_, state) ->
                    List.of(
                        (shift == 0 ? state.getFirst() : state.getFirst().roll(0, 5))
                            .xor(draws.bits(5))
                            .plus(fixed)))
            .getFirst();
    Draws same = Draws.seeded(3);
    long[] outside = stream.download(p.evaluate(same.bits(5)));
    long[] expected = outside.clone();
    for (int step = 0; step < 20; step++) {
      long[] drawn = stream.download(p.evaluate(same.bits(5)));
      Arrays.setAll(expected, i -> (expected[i] ^ drawn[i]) + outside[i]);
    }
    assertThat(stream.download(p.evaluate(looped))).isEqualTo(expected);
    assertThat(stream.download(p.evaluate(draws.bits(5))))
        .isEqualTo(stream.download(p.evaluate(same.bits(5))));
  }

  @Test
  void loopsNest() {
    Expr<I64> total =
        Expr.loop(
                30,
                List.of(longs(0, 1)),
                (outer, state) ->
                    Expr.loop(
                        40,
                        state,
                        (inner, own) ->
                            List.of(
                                own.getFirst().times(3).plus(inner.times(outer)).remainder(1009))))
            .getFirst();
    double[] expected = {0, 1};
    for (int step = 0; step < 1200; step++) {
      int term = step / 40 * (step % 40);
      Arrays.setAll(expected, i -> (expected[i] * 3 + term) % 1009);
    }
    assertGives(total, expected);
  }

  @Test
  void aLoopOfStencilsCanBeCaptured() {
    DeviceBuffer<I64> cells = stream.upload(new long[] {1, 0, 0, 0, 0, 0, 0});
    Expr<I64> moved =
        Expr.loop(25, List.of(cells), (_, s) -> List.of(s.getFirst().roll(0, 1).plus(1)))
            .getFirst();
    assertThat(planOf(moved))
        .containsExactly("loop of 25 steps over I64[7], each with passes of its own");
    DeviceGraph graph = stream.capture(() -> p.evaluate(moved, cells));
    graph.launch();
    graph.launch();
    assertGives(cells, 50, 51, 50, 50, 50, 50, 50);
  }

  @Test
  void anErrorInALoopCountsWhereItsResultIsUsed() {
    Expr<I64> divisor = longs(100, 30);
    Expr<I64> total =
        Expr.loop(
                60,
                List.of(longs(0, 0)),
                (step, s) ->
                    List.of(s.getFirst().plus(Maths.divide(1, divisor.minus(step)).plus(1))))
            .getFirst();
    assertGives(divisor.atLeast(60).select(total, -1), 60, -1);
    assertThatThrownBy(() -> p.sum(total)).isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> p.sum(divisor.atLeast(0).select(total, -1)))
        .isInstanceOf(ArithmeticException.class);
  }

  @Test
  void aWrongBodyIsRefused() {
    List<Expr<F64>> one = List.of(doubles(1, 2));
    assertThatThrownBy(() -> Expr.loop(-1, one, (_, state) -> state))
        .hasMessageContaining("-1 steps");
    assertThatThrownBy(() -> Expr.loop(9, one, (_, _) -> List.of()))
        .hasMessageContaining("1 states, but its body gives 0");
    assertThatThrownBy(() -> Expr.loop(9, one, (_, _) -> List.of(doubles(1, 2, 3))))
        .hasMessageContaining("[2] and [3]");
    assertGives(
        Expr.loop(0, one, (_, state) -> List.of(state.getFirst().plus(1))).getFirst(), 1, 2);
  }
}
