package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.culebra.BF16;
import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Ordered;
import dev.culebra.U8;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Sample;
import dev.culebra.internal.view.Axes;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class FormulasTest extends DeviceTest {
  private static final double NAN = Double.NaN;
  private Primitives p;

  @BeforeEach
  void findPrimitives() {
    p = stream.primitives();
  }

  private double[] values(Expr<? extends Ordered> formula) {
    DeviceArray<F64> out = stream.allocateArray(F64.TYPE, formula.shape());
    p.evaluate(formula.cast(F64.TYPE), out);
    return stream.download(out);
  }

  private Expr<F64> matrix(int rows, double... values) {
    return Expr.of(stream.upload(values).asRowMajor(rows, values.length / rows));
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "700, 3", "300, 1024", "5, 1001", "2, 100000"})
  void softmaxInPlace(int rows, int cols) {
    double[] given = new Random(1).doubles((long) rows * cols, 990, 1000).toArray();
    DeviceMatrix<F64> memory = stream.upload(given).asRowMajor(rows, cols);
    Expr<F64> x = Expr.of(memory);
    Expr<F64> e = Maths.exp(x.minus(x.maxAlong(1)));
    p.evaluate(e.dividedBy(e.sumAlong(1)), memory);
    double[] expected = DoubleStream.of(given).map(v -> Math.exp(v - 1000)).toArray();
    for (int row = 0; row < rows; row++) {
      double sum = Arrays.stream(expected, row * cols, (row + 1) * cols).sum();
      IntStream.range(row * cols, (row + 1) * cols).forEach(i -> expected[i] /= sum);
    }
    assertArrayEquals(expected, stream.download(memory), 1e-13);
  }

  @Test
  void aSoftmaxIsOnePassAndStandardisingReadsItsInputAtMostThrice() {
    DeviceArray<F32> memory = stream.allocateArray(F32.TYPE, 4096, 1024);
    Expr<F32> x = Expr.of(memory);
    Expr<F32> e = Maths.exp(x.minus(x.maxAlong(1)));
    assertThat(p.explain(e.dividedBy(e.sumAlong(1)).into(memory)))
        .isEqualTo("pass over 4096 x 1024 elements: 1 read, 2 reduced, 1 written");
    Expr<F32> scores = x.minus(x.meanAlong(0)).dividedBy(Maths.sqrt(x.varianceAlong(0)));
    assertThat(p.explain(scores.into(memory)).lines())
        .filteredOn(line -> line.matches("pass over (1024 x 4096|1 x 4194304) .*"))
        .hasSizeBetween(1, 3);
  }

  @Test
  void longSumsOfFloatsAndVariancesFarFromZeroKeepTheirAccuracy() {
    DeviceArray<F32> ones = stream.upload(new float[] {1}).asArray().broadcast(17 << 20);
    assertThat(p.sum(Expr.of(ones))).isEqualTo(17_825_792.0);
    Expr<F64> x = matrix(2, 1e9 + 1, 1e9 + 2, 1e9 + 3, 1e9 + 6);
    assertThat(values(x.meanAlong(0))).containsExactly(1e9 + 2, 1e9 + 4);
    assertThat(values(x.varianceAlong(0))).containsExactly(1, 4);
    assertThat(p.value(x.varianceAll())).isEqualTo(3.5);
  }

  @Test
  void nanWinsAndTiesGoToTheFirst() {
    Expr<F64> x = matrix(3, 2, NAN, NAN, 0.0, -0.0, -0.0, 5, 7, 7);
    assertThat(values(x.minAlong(1))).isEqualTo(new double[] {NAN, -0.0, 5});
    assertThat(values(x.argminAlong(1))).containsExactly(1, 1, 0);
    assertThat(values(x.argmaxAlong(1))).containsExactly(1, 0, 1);
    assertThat(p.value(matrix(2, 1, 2, 9, 3).argmaxAll())).isEqualTo(2L);
    assertThat(values(x.greaterThan(1).countAlong(0))).containsExactly(2, 1, 1);
  }

  @Test
  void emptyAxesGiveIdentities() {
    Expr<F64> none = Expr.of(stream.allocateArray(F64.TYPE, 2, 0));
    assertThat(values(none.sumAlong(1))).containsExactly(0, 0);
    assertThat(values(none.minAlong(1))).containsOnly(Double.POSITIVE_INFINITY);
    assertThat(values(none.argmaxAlong(1))).containsExactly(-1, -1);
    assertThat(p.value(none.meanAll())).isEqualTo(NAN);
    assertThat(values(none.cumulativeSumAlong(1).sumAlong(0))).isEmpty();
    assertThat(values(none.take(1, Expr.index(0, 2), 0))).containsExactly(0, 0, 0, 0);
  }

  @Test
  void takeUsesAnyShapeOfIndicesAndTheResultOfAReduction() {
    Expr<F64> table = matrix(3, 10, 11, 20, 21, 30, 31);
    Expr<U8> rows = Expr.of(stream.upload(new byte[] {2, 0, -1, 1}, U8.TYPE).asRowMajor(2, 2));
    assertThat(table.take(0, rows).shape()).containsExactly(2, 2, 2);
    assertThat(values(table.take(0, rows, -7))).containsExactly(30, 31, 10, 11, -7, -7, 20, 21);
    assertThat(values(table.take(0, matrix(2, 5, 1, 9, 3, 4, 2).argminAlong(1))))
        .containsExactly(20, 21, 30, 31);
  }

  @Test
  void takeKeepsAnAxisOfLengthOneUnlessAReductionLeftIt() {
    Expr<F64> table = matrix(3, 10, 11, 20, 21, 30, 31);
    Expr<I32> batchOfOne = Expr.of(stream.upload(new int[] {0, 2}).asArray(1, 2));
    assertThat(table.take(0, batchOfOne).shape()).containsExactly(1, 2, 2);
    assertThat(values(table.take(0, batchOfOne).meanAlong(1))).containsExactly(20, 21);
    Expr<I64> best = matrix(1, 5, 1, 9).argmaxAlong(1);
    assertThat(table.take(0, best).shape()).containsExactly(1, 2);
    assertThat(table.take(0, best.reshape(1, 1)).shape()).containsExactly(1, 1, 2);
  }

  @Test
  void aKeptAxisIsNotStretchedIntoAllPairs() {
    Expr<I64> best = matrix(3, 1, 0, 0, 1, 1, 0).argmaxAlong(1);
    Expr<I64> labels = Expr.of(stream.upload(new long[] {0, 1, 1}));
    for (Supplier<?> mistake :
        List.<Supplier<?>>of(
            () -> best.equalTo(labels),
            () -> labels.minus(best.plus(1)),
            () -> labels.greaterThan(0).select(best, 0))) {
      assertThatIllegalArgumentException()
          .isThrownBy(mistake::get)
          .withMessageContainingAll("reshape(3)", "reshape(1, 3)");
    }
    assertThat(p.count(best.reshape(-1).equalTo(labels))).isEqualTo(2);
    assertThat(p.count(best.equalTo(labels.reshape(1, 3)))).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"1, 1000003", "4, 250000", "250000, 4"})
  void theMeanOfEqualDoublesIsThatValue(long rows, long cols) {
    Expr<F64> tenths =
        Expr.of(
            stream
                .upload(DoubleStream.generate(() -> 0.1).limit(rows * cols).toArray())
                .asArray(rows, cols));
    for (Expr<F64> mean : List.of(tenths.meanAll(), tenths.meanAlong(rows > cols ? 0 : 1))) {
      assertThat(values(mean)).containsOnly(new double[] {0.1}, within(2 * Math.ulp(0.1)));
    }
  }

  @ParameterizedTest
  @ValueSource(floats = {3e38f, 1, 1e-30f})
  void meansAndDeviationsOfFloatsHoldInAnyUnit(float unit) {
    float[] given = new float[3000];
    IntStream.range(0, given.length).forEach(i -> given[i] = i % 2 == 0 ? unit : unit / 2);
    Expr<F32> x = Expr.of(stream.upload(given));
    assertThat(p.value(x.meanAll()).doubleValue()).isCloseTo(0.75 * unit, withinPercentage(1e-5));
    Node variance = new Sample(x.node, null, Axes.ALL).variance(0);
    assertThat(p.value(new Expr<F64>(variance)).doubleValue())
        .isCloseTo(unit / 16.0 * unit, withinPercentage(1e-5));
  }

  /** The expected values are NumPy's. */
  @ParameterizedTest
  @CsvSource({
    "1, 0, Infinity, 0, 0, 0",
    "1, 2, 1, -Infinity, -0.0, 0",
    "3e38, 0, 0.5, 0.5, 3e38, -3e38",
    "1, -1, 0, 0, Infinity, -Infinity",
    "1, 2, NaN, 0, NaN, NaN",
    "1e-30, 2e-30, 3e-30, -4e-30, -0.2, 0.4"
  })
  void complexDivisionAtTheEdges(float a, float b, float c, float d, double re, double im) {
    assertComplex(complex(a, b).dividedBy(complex(c, d)), re, im);
  }

  /** The expected values are NumPy's. */
  @ParameterizedTest
  @CsvSource({
    "Infinity, 0, Infinity, 0",
    "-Infinity, Infinity, 0, 0",
    "-Infinity, NaN, 0, 0",
    "Infinity, 2, -Infinity, Infinity",
    "Infinity, Infinity, Infinity, NaN",
    "NaN, 0, NaN, 0",
    "1, Infinity, NaN, NaN",
    "89, 1.5, 3.175826e37, Infinity",
    "1, 1, 1.4686939, 2.2873552"
  })
  void complexExponentialAtTheEdges(float a, float b, double re, double im) {
    assertComplex(complex(a, b).exp(), re, im);
  }

  private ComplexExpr<F32> complex(float re, float im) {
    return ComplexExpr.of(stream.upload(new float[] {re, im}, C64.TYPE));
  }

  private void assertComplex(ComplexExpr<F32> actual, double re, double im) {
    assertEquals(re, values(actual.re())[0], Double.isFinite(re) ? 1e-6 * Math.abs(re) + 1e-44 : 0);
    assertEquals(im, values(actual.im())[0], Double.isFinite(im) ? 1e-6 * Math.abs(im) + 1e-44 : 0);
  }

  @Test
  void bitsOfABitmap() {
    DeviceBuffer<I8> bitmap = stream.upload(new byte[] {(byte) 0b1010_0000, 0b0000_0011});
    assertThat(values(Condition.ofBits(bitmap, 5, 6).cast(U8.TYPE)))
        .containsExactly(1, 0, 1, 1, 1, 0);
    assertThat(p.count(Condition.ofBits(bitmap, 0, 16))).isEqualTo(4);
    assertThatThrownBy(() -> Condition.ofBits(bitmap, 9, 8))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void halvesWidenExactlyAndRoundToNearestEven() {
    short[] all = new short[1 << 16];
    IntStream.range(0, all.length).forEach(i -> all[i] = (short) i);
    assertThat(values(Expr.of(stream.upload(all, F16.TYPE), F32.TYPE)))
        .isEqualTo(
            IntStream.range(0, all.length)
                .mapToDouble(i -> Float.float16ToFloat(all[i]))
                .toArray());
    DeviceBuffer<F16> halves = stream.allocate(F16.TYPE, 4);
    p.evaluateRounded(Expr.of(stream.upload(new float[] {2049, 2051, 65520, 0x1p-25f})), halves);
    assertThat(stream.download(halves)).containsExactly(0x6800, 0x6802, 0x7c00, 0);
    DeviceBuffer<BF16> brains = stream.allocate(BF16.TYPE, 4);
    float nan = Float.intBitsToFloat(0x7fffffff);
    p.evaluateRounded(
        Expr.of(stream.upload(new float[] {257, 259, -Float.MAX_VALUE, nan})), brains);
    assertThat(values(Expr.of(brains, F32.TYPE)))
        .isEqualTo(new double[] {256, 260, Double.NEGATIVE_INFINITY, NAN});
  }

  @Test
  void errorFunctions() {
    Expr<F64> one = Expr.constant(F64.TYPE, 1);
    assertThat(p.value(Maths.erf(one.div(2))).doubleValue())
        .isCloseTo(0.5204998778130465, within(1e-15));
    assertThat(p.value(Maths.erfc(one.times(5))).doubleValue())
        .isCloseTo(1.537459794428035e-12, withinPercentage(1e-12));
    assertThat(p.value(Maths.normalCdf(Expr.constant(F32.TYPE, 1.96))).doubleValue())
        .isCloseTo(0.9750021, within(2e-7));
    assertThat(p.value(one.times(7).rem(4).unaryMinus())).isEqualTo(-3.0);
  }

  @Test
  void complexArithmeticInPlaceAndThroughAConjugatedView() {
    DeviceBuffer<C128> z = stream.upload(new double[] {1, 2, 3e200, 4e200}, C128.TYPE);
    ComplexExpr<F64> w = ComplexExpr.of(stream.upload(new double[] {3, -4, 0, 1e200}, C128.TYPE));
    p.evaluate(ComplexExpr.of(z).dividedBy(w).times(new ComplexValue(0, 5)).into(z));
    assertThat(stream.download(z)).containsExactly(new double[] {-2, -1, 15, 20}, within(1e-14));
    DeviceMatrix<C128> row = z.asRowMajor(1, 2);
    DeviceBuffer<C128> sum = stream.allocate(C128.TYPE, 1);
    p.evaluate(ComplexExpr.of(row.conjugated()).sumAlong(1).into(sum));
    assertThat(stream.download(sum)).containsExactly(new double[] {13, -19}, within(1e-13));
    assertThat(values(ComplexExpr.of(row).abs()))
        .containsExactly(new double[] {Math.sqrt(5), 25}, within(1e-13));
  }

  @Test
  void lambdasMayUseFormulasButOperatorsMayNot() {
    DeviceBuffer<I32> x = stream.upload(new int[] {2, 0, 1, 9});
    Expr<I32> table = Expr.of(stream.upload(new int[] {10, 20, 30, 40}));
    DeviceBuffer<I32> out = stream.allocate(I32.TYPE, 4);
    p.transform(x, v -> table.take(0, v, 0).minus(v.maxAll()), out);
    assertThat(stream.download(out)).containsExactly(21, 1, 11, -9);
    p.tabulate(i -> table.plus(i.cast(I32.TYPE)), out);
    assertThat(stream.download(out)).containsExactly(10, 21, 32, 43);
    assertThat(p.select(x, v -> v.times(table).greaterThan(25), out)).isEqualTo(2);
    assertThat(stream.download(out)).startsWith(1, 9);
    assertThat(p.transformReduce(x, I32.TYPE, v -> v.times(table), 1, Expr::plus)).isEqualTo(411L);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> p.reduce(x, 0, (a, b) -> a.plus(table)))
        .withMessageContaining("no array");
  }

  @Test
  void manyLeavesAndAGraph() {
    List<DeviceBuffer<I32>> leaves =
        IntStream.range(0, 40).mapToObj(i -> stream.upload(new int[] {i, 1})).toList();
    Expr<I32> sum = leaves.stream().map(Expr::of).reduce(Expr::plus).orElseThrow();
    DeviceBuffer<I32> first = leaves.getFirst();
    DeviceGraph graph = stream.capture(() -> p.evaluate(sum.cumulativeSumAlong(0), first));
    graph.launch();
    graph.launch();
    assertThat(stream.download(first)).containsExactly(1560, 1560 + 820 + 39);
  }

  @Test
  void aFormulaThatIsEvaluatedAgainSeesNewValuesStreamsAndCloses() {
    DeviceBuffer<I32> x = stream.upload(new int[] {1, 2});
    DeviceBuffer<I32> other = stream.allocate(I32.TYPE, 2);
    DeviceScalar<I32> factor = stream.scalar(I32.TYPE, 3);
    Expr<I32> scaled = Expr.of(x).times(Expr.of(factor));
    try (DeviceStream second = device.newStream()) {
      List.of(stream, stream, second, second, stream)
          .forEach(on -> on.primitives().evaluate(scaled, x));
    }
    p.evaluate(scaled, other);
    assertThat(stream.download(other)).containsExactly(729, 1458);
    factor.close();
    assertThatIllegalStateException().isThrownBy(() -> p.evaluate(scaled, other));
  }

  @Test
  void mistakesAreNamedBeforeAnythingRuns() {
    DeviceArray<F64> memory = stream.upload(new double[] {1, 2, 3, 4, 5, 6}).asArray(2, 3);
    Expr<F64> x = Expr.of(memory);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.plus(Expr.of(memory.permute(1, 0))))
        .withMessageContainingAll("[2, 3]", "[3, 2]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> p.evaluate(x, memory.reshape(6)))
        .withMessageContainingAll("[2, 3]", "[6]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> p.evaluate(x, memory.at(0, 0).broadcast(2, 3)))
        .withMessageContaining("broadcast view");
    assertThatThrownBy(() -> x.sumAlong(2))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageContaining("no axis 2");
    DeviceScalar<F64> closed = stream.scalar(F64.TYPE);
    closed.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> p.evaluate(x.cumulativeSumAlong(0).plus(Expr.of(closed)), memory))
        .withMessageEndingWith("is closed");
    assertThat(stream.download(memory)).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @Test
  void pastTwoToTheThirtyOne() {
    assumeLarge();
    long cols = (1L << 31) + 12;
    DeviceArray<U8> bytes = stream.allocateArray(U8.TYPE, 2, cols);
    p.evaluate(
        Expr.index(1, 2, cols).plus(Expr.index(0, 2, cols)).equalTo(cols).cast(U8.TYPE), bytes);
    assertThat(p.value(Expr.of(bytes).argmaxAll())).isEqualTo(2 * cols - 1);
    assertThat(values(Expr.of(bytes).equalTo(0).countAlong(1)))
        .containsExactly((double) cols, cols - 1.0);
  }
}
