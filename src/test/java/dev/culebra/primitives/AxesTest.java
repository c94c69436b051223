package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Ordered;
import dev.culebra.Real;
import dev.culebra.testing.Simulator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are NumPy's. */
@Tag(Simulator.TAG)
class AxesTest extends VerbTest {
  private Expr<I64> counting(long... shape) {
    return longs(LongStream.range(0, LongStream.of(shape).reduce(1, (a, b) -> a * b)).toArray())
        .reshape(shape);
  }

  @Test
  void movesElements() {
    Expr<I64> x = counting(2, 3);
    assertGives(x.transposed(), 0, 3, 1, 4, 2, 5);
    assertGives(x.slice(-1, 2, 2, -2), 2, 0, 5, 3);
    assertGives(x.at(1, 1).broadcast(2, 2), 1, 4, 1, 4);
    assertGives(x.roll(1, -4), 1, 2, 0, 4, 5, 3);
    assertThat(x.windows(0, 2).shape()).containsExactly(1, 3, 2);
    assertGives(x.windows(0, 2), 0, 3, 1, 4, 2, 5);
    assertGives(Expr.stack(1, x.at(0, 0), Expr.constant(I64.TYPE, 9)), 0, 9, 1, 9, 2, 9);
    assertGives(x.takeAlong(1, longs(2, 0).reshape(2, 1)), 2, 3);
  }

  @Test
  void partsGoStraightToTheirPlaces() {
    Expr<I64> x = counting(2, 2);
    Expr<I64> joined = Expr.concat(1, x, x.slice(1, 0, 0), Expr.concat(0, x.sumAll(), x.maxAll()));
    assertGives(joined, 0, 1, 6, 2, 3, 3);
    assertThat(planOf(joined)).noneMatch(line -> line.startsWith("temporary"));
    List<Expr<I64>> many = LongStream.range(0, 300).mapToObj(x::times).toList();
    assertGives(Expr.stack(0, many).sumAll(), 6 * 299 * 150);
  }

  @Test
  void wrongShapesAreRefused() {
    Expr<I64> x = counting(2, 3);
    assertThatThrownBy(() -> Expr.concat(0, x, x.transposed()))
        .hasMessageContaining("[2, 3] and [3, 2]");
    assertThatThrownBy(() -> Expr.concat(0, List.<Expr<I64>>of()))
        .hasMessageContaining("at least one");
    assertThatThrownBy(() -> x.windows(0, 3)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> x.slice(1, 1, 3)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> x.broadcast(3, 3)).hasMessageContaining("does not broadcast");
    assertThatThrownBy(() -> x.takeAlong(1, longs(0, 1))).hasMessageContaining("as many axes");
    assertThatThrownBy(() -> x.sumAlong(1, -1)).hasMessageContaining("twice");
    assertThatThrownBy(x::sumAlong).hasMessageContaining("must name one");
    assertThatThrownBy(() -> x.quantileAlong(0, 0.5)).hasMessageContaining("cast it first");
    assertThatThrownBy(() -> doubles(1).quantileAlong(0, 50)).hasMessageContaining("from 0 to 1");
    assertThatThrownBy(() -> p.sum(x.takeAlong(1, x))).hasMessageContaining("out of range");
  }

  @Test
  void reducesSeveralAxes() {
    Expr<I64> x = counting(2, 3, 2);
    assertThat(x.sumAlong(0, 2).shape()).containsExactly(1, 3, 1);
    assertGives(x.sumAlong(0, 2), 14, 22, 30);
    assertGives(x.minus(7).abs().argminAlong(0, -1), 3, 2, 1);
    assertGives(x.plus(1).productAlong(1, 2), 720, 665_280);
    assertGives(x.greaterThan(9).anyAlong(0, 2).cast(I8.TYPE), 0, 0, 1);
    assertGives(x.lessThan(9).allAlong(1, 2).cast(I8.TYPE), 1, 0);
    assertThat(p.count(x.lessThan(12).all().and(x.equalTo(5).any()))).isEqualTo(1);
    assertThatThrownBy(() -> stream.download(p.evaluate(x.plus(1).cast(I16.TYPE).productAll())))
        .hasMessageStartingWith("product: 479001600 does not fit");
  }

  /** From 32 on, a window is folded in stages. */
  @ParameterizedTest
  @ValueSource(ints = {31, 32, 61, 300, 1999})
  void foldsLongWindows(int width) {
    Table table = new Table(new long[] {2000, 3}, random.longs(6000, -999, 999).toArray());
    Expr<F32> windows = longs(table.values()).cast(F32.TYPE).reshape(2000, 3).windows(0, width);
    double[] sums = new double[3 * (2001 - width)];
    double[] maxima = new double[sums.length];
    for (int i = 0; i < sums.length; i++) {
      int first = i;
      LongSummaryStatistics own =
          IntStream.range(0, width)
              .mapToLong(k -> table.values()[first + 3 * k])
              .summaryStatistics();
      sums[i] = (double) own.getSum();
      maxima[i] = (double) own.getMax();
    }
    assertGives(windows.sumAlong(2), sums);
    assertGives(windows.maxAlong(-1), maxima);
  }

  @Test
  void filtersAnImage() {
    double[] image = wholeNumbers(60, 50);
    double[] weights = wholeNumbers(5, 3);
    double[] expected = new double[56 * 48];
    for (int i = 0; i < 15 * expected.length; i++) {
      int at = i / 15;
      int tap = i % 15;
      expected[at] += weights[tap] * image[(at / 48 + tap / 3) * 50 + at % 48 + tap % 3];
    }
    Expr<F32> patches = doubles(image).cast(F32.TYPE).reshape(60, 50).windows(0, 5).windows(1, 3);
    assertGives(
        patches.times(doubles(weights).cast(F32.TYPE).reshape(5, 3)).sumAlong(2, 3), expected);
  }

  /** The expected values are StrictMath's and SciPy's. */
  @Test
  void exponentialsAndTailsOfDoublesHoldToTheirEnds() {
    double[] given =
        DoubleStream.concat(
                random.doubles(3000, -750, 712),
                DoubleStream.of(0, NAN, INFINITY, -INFINITY, 1e300, -1e300))
            .toArray();
    double[] found = valuesOf(Maths.exp(doubles(given)));
    for (int i = 0; i < given.length; i++) {
      double expected = StrictMath.exp(given[i]);
      assertEquals(expected, found[i], Double.isFinite(expected) ? 2 * Math.ulp(expected) : 0);
    }
    Expr<F64> tails = Maths.erfc(doubles(-3, 0, 0.5, 4, 26));
    Expr<F64> expected =
        doubles(
            1.9999779095030015,
            1,
            0.4795001221869535,
            1.541725790028002e-08,
            5.663192408856143e-296);
    assertNear(tails.dividedBy(expected).minus(1).abs().maxAll(), 2e-15, 0);
    assertGives(Maths.erfc(doubles(28, INFINITY, -INFINITY, NAN)), 0, 0, 2, NAN);
  }

  static Stream<ElementType<? extends Ordered>> reals() {
    return Stream.of(F32.TYPE, F64.TYPE);
  }

  @ParameterizedTest
  @MethodSource("reals")
  <T extends Ordered> void skipsNaN(ElementType<T> type) {
    Expr<T> x =
        doubles(NAN, 1e6 + 1, 1e6 + 2, 1e6 + 6, NAN, NAN, NAN, NAN, NAN, -INFINITY, NAN, 3)
            .reshape(3, 4)
            .cast(type);
    Reducible<T> known = x.skippingNaN();
    assertGives(known.sumAlong(1), 3e6 + 9, 0, -INFINITY);
    assertGives(known.meanAlong(1), 1e6 + 3, NAN, -INFINITY);
    assertGives(known.maxAlong(1), 1e6 + 6, NAN, 3);
    assertGives(known.argminAlong(1), 1, -1, 1);
    assertGives(known.correctedBy(1).varianceAlong(1), 7, NAN, NAN);
    assertNear(known.standardDeviationAlong(1), 1e-6, 2.160246899469287, NAN, NAN);
    assertGives(known.quantileAlong(1, 0.25, 1), 1e6 + 1.5, 1e6 + 6, NAN, NAN, -INFINITY, 3);
    assertGives(x.quantileAlong(1, 0), NAN, NAN, NAN);
    assertGives(x.where(Expr.index(0, 4).atLeast(2)).minAlong(1), 1e6 + 2, NAN, NAN);
  }

  @Test
  void aLogarithmOfExponentialsDoesNotOverflow() {
    Expr<F64> x = doubles(1000, 1000, -INFINITY, -INFINITY, INFINITY, 0).reshape(3, 2);
    assertNear(x.logSumExpAlong(1), 1e-12, 1000.6931471805599, -INFINITY, INFINITY);
    assertNear(x.slice(0, 0, 2).logSumExpAll(), 1e-12, 1000.6931471805599);
    assertGives(doubles(1, 5, 1, 5).reshape(2, 2).standardDeviationAll(), 2);
    assertNear(
        Maths.logAddExp(x.at(1, 0), x.at(1, 1)), 1e-12, 1000.6931471805599, -INFINITY, INFINITY);
  }

  @Test
  void sortsAlongAnyAxis() {
    Expr<F64> x = doubles(3, NAN, 1, -2, 3, 0).reshape(3, 2);
    assertGives(x.sortAlong(0, Order.ASCENDING), 1, -2, 3, 0, 3, NAN);
    assertGives(x.argsortAlong(0, Order.DESCENDING), 0, 0, 2, 2, 1, 1);
    assertNear(
        doubles(10, 7, 4, 3, 2, 1).quantileAlong(0, 0, 0.3, 0.5, 0.95), 1e-14, 1, 2.5, 3.5, 9.25);
    assertGives(doubles().quantileAlong(0, 0.5), NAN);
    assertGives(doubles(-1e308, 1e308).quantileAlong(0, 0.5), 0);
  }

  @ParameterizedTest
  @MethodSource("reals")
  <T extends Real<T>> void hasTheStandardsFunctions(ElementType<T> type) {
    double error = type == F32.TYPE ? 2e-5 : 3e-14;
    Expr<T> x = doubles(-1, 0, 0.25, 1, 8, 0x1p100).cast(type);
    assertGives(Maths.log2(x), NAN, -INFINITY, -2, 0, 3, 100);
    assertNear(
        Maths.asinh(x),
        error,
        -0.881373587019543,
        0,
        0.24746646154726346,
        0.881373587019543,
        2.7764722807237177,
        70.00786523655448);
    assertNear(Maths.acosh(x), error, NAN, NAN, NAN, 0, 2.7686593833135738, 70.00786523655448);
    assertNear(Maths.atanh(x), error, -INFINITY, 0, 0.25541281188299536, INFINITY, NAN, NAN);
    assertGives(Maths.copySign(x, x.minus(1)), -1, 0, -0.25, 1, 8, 0x1p100);
    assertGives(Maths.truncate(x.times(-1.5)).slice(0, 0, 4), 1, 0, 0, -1);
    assertGives(
        Maths.nextAfter(x.at(0, 3), x.at(0, 4)).minus(1), type == F32.TYPE ? 0x1p-23 : 0x1p-52);
    assertGives(Maths.subtract(1, Maths.divide(2, x)).isInfinite().cast(type), 0, 1, 0, 0, 0, 0);
    assertNear(Maths.pow(2, x.slice(0, 0, 2)), error, 0.5, 1);
  }

  @Test
  void aFormulaPrintsItself() {
    Expr<F32> x = Expr.of(stream.allocateArray(F32.TYPE, 2, 4));
    assertThat(Maths.exp(x.minus(x.maxAlong(1))).times(0.1))
        .hasToString("F32[2, 4] = exp(F32[2, 4] - max(F32[2, 4], 1)) * 0.1");
    Expr<F32> huge = Stream.iterate(x, y -> y.plus(y)).skip(50_000).findFirst().orElseThrow();
    assertThat(huge.toString()).contains("...").hasSizeLessThan(500);
  }

  @Test
  void aFailedEvaluationLeavesNoArray() {
    DeviceBuffer<F64> closed = stream.allocate(F64.TYPE, 1000);
    closed.close();
    stream.synchronize();
    long before = device.pool().usage().usedBytes();
    assertThatThrownBy(() -> p.evaluate(closed)).isInstanceOf(IllegalStateException.class);
    stream.synchronize();
    assertThat(device.pool().usage().usedBytes()).isEqualTo(before);
  }
}
