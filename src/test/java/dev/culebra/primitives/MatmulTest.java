package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.BF16;
import dev.culebra.C128;
import dev.culebra.CarriedBy;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceGraph;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Ordered;
import dev.culebra.sparse.CsrMatrix;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatmulTest extends VerbTest {
  /** Each operand's matrices follow each other, and repeat if they are too few. */
  private static double[] product(double[] a, double[] b, int count, int m, int k, int n) {
    double[] c = new double[count * m * n];
    for (int i = 0; i < c.length; i++) {
      int item = i / (m * n);
      for (int inner = 0; inner < k; inner++) {
        c[i] +=
            a[((item * m + i / n % m) * k + inner) % a.length]
                * b[((item * k + inner) * n + i % n) % b.length];
      }
    }
    return c;
  }

  /** {@return a stack by rows, by columns, or with gaps that no vendor takes} */
  private <T extends Element> DeviceArray<T> room(ElementType<T> type, int layout, long... shape) {
    return switch (layout % 3) {
      case 0 -> stream.allocateArray(type, shape);
      case 1 ->
          stream
              .allocateArray(type, shape[0], shape[2], shape[1] + 3)
              .slice(2, 1, shape[1])
              .permute(0, 2, 1);
      default -> stream.allocateArray(type, shape[0], shape[1], shape[2], 2).at(3, 1);
    };
  }

  private <T extends Ordered> DeviceArray<T> stack(
      ElementType<T> type, double[] values, int layout, long... shape) {
    DeviceArray<T> array = room(type, layout, shape);
    p.evaluate(doubles(values).cast(type).reshape(shape), array);
    return array;
  }

  @ParameterizedTest
  @CsvSource({
    "1,1,3,4,5",
    "1,1,70,90,50",
    "5,5,33,40,35",
    "5,1,33,40,35",
    "1,5,33,40,35",
    "900,900,6,6,3",
    "1,1,1,700,90",
    "3,3,80,300,1",
    "2,2,5,0,4"
  })
  void agreesWithPlainLoopsInAnyLayout(int left, int right, int m, int k, int n) {
    double[] a = wholeNumbers(left, m, k);
    double[] b = wholeNumbers(right, k, n);
    int count = Math.max(left, right);
    double[] expected = product(a, b, count, m, k, n);
    for (int layout = 0; layout < 3; layout++) {
      DeviceArray<F32> c = room(F32.TYPE, 2 * layout + m, count, m, n);
      p.evaluate(
          Expr.of(stack(F32.TYPE, a, layout, left, m, k))
              .matmul(stack(F32.TYPE, b, layout + n, right, k, n)),
          c);
      assertGives(c, expected);
    }
    assertGives(doubles(a).reshape(left, m, k).matmul(doubles(b).reshape(right, k, n)), expected);
  }

  @Test
  void aVectorLosesItsAxisAndBatchesBroadcast() {
    Expr<F64> v = doubles(1, 2, 3);
    Expr<F64> a = doubles(1, 0, 2, 0, 1, 1).reshape(2, 3);
    assertThat(a.matmul(v).shape()).containsExactly(2);
    assertGives(a.matmul(v), 7, 5);
    assertGives(v.matmul(a.transposed()), 7, 5);
    assertThat(v.matmul(v).shape()).isEmpty();
    assertGives(v.matmul(v), 14);

    double[] left = wholeNumbers(2, 30, 40);
    double[] right = wholeNumbers(3, 40, 20);
    Expr<F64> all = doubles(left).reshape(2, 1, 30, 40).matmul(doubles(right).reshape(3, 40, 20));
    assertThat(all.shape()).containsExactly(2, 3, 30, 20);
    assertGives(all.at(0, 1), product(Arrays.copyOfRange(left, 1200, 2400), right, 3, 30, 40, 20));
    assertThatThrownBy(() -> a.matmul(a))
        .hasMessageContaining("matmul: the shapes [2, 3] and [2, 3]");
  }

  @Test
  void aLargeProductTakesNoCopyAndASmallOneFuses() {
    Expr<F64> a = doubles(wholeNumbers(64, 64)).reshape(64, 64);
    assertThat(planOf(a.transposed().matmul(a)))
        .containsExactly("product of F64[1, 64, 64] and F64[1, 64, 64]");
    Expr<F64> small = a.reshape(-1, 4, 4);
    assertThat(planOf(small.matmul(small).plus(1))).singleElement().asString().startsWith("pass");
  }

  @Test
  void mayOverwriteItsOperandAndFeedOthers() {
    double[] values = wholeNumbers(48, 48);
    double[] square = product(values, values, 1, 48, 48, 48);
    DeviceArray<F64> a = stream.upload(values).asArray(48, 48);
    Expr<F64> twice = Expr.of(a).matmul(a);
    List<DeviceArray<F64>> both = p.evaluate(List.of(twice, twice.negate().matmul(a)));
    assertGives(both.get(0), square);
    assertGives(Expr.of(both.get(1)).negate(), product(square, values, 1, 48, 48, 48));
    p.evaluate(twice, a);
    assertGives(a, square);
  }

  static Stream<ElementType<? extends CarriedBy<short[]>>> halves() {
    return Stream.of(F16.TYPE, BF16.TYPE);
  }

  @ParameterizedTest
  @MethodSource("halves")
  <H extends CarriedBy<short[]>> void halvesGoToTheVendorAsTheyAre(ElementType<H> half) {
    double[] a = wholeNumbers(3, 40, 64);
    double[] b = wholeNumbers(3, 64, 24);
    double[] expected = product(a, b, 3, 40, 64, 24);
    DeviceArray<H> left = p.evaluateRounded(doubles(a).cast(F32.TYPE).reshape(3, 40, 64), half);
    Expr<F32> right = doubles(b).cast(F32.TYPE).reshape(3, 64, 24).roundedTo(half);
    Expr<F32> product = Expr.of(left, F32.TYPE).matmul(right);
    assertThat(planOf(product).getLast()).startsWith("product of " + half);
    assertGives(product, expected);
    assertGives(
        product
            .at(0, 0)
            .minus(Expr.of(left, F32.TYPE).at(0, 0).matmul(right.at(0, 0)))
            .abs()
            .maxAll(),
        0);
    assertGives(
        Expr.of(p.evaluateRounded(product, half), F32.TYPE),
        valuesOf(doubles(expected).cast(F32.TYPE).roundedTo(half)));
  }

  /** The result is large enough for NVIDIA's product to add the bias itself. */
  @ParameterizedTest
  @CsvSource({"16400, 8, 264", "4096, 24, 1024"})
  void aLayerKeepsItsNaNs(int m, int k, int n) {
    ElementType<? extends CarriedBy<short[]>> half = k == 8 ? F16.TYPE : BF16.TYPE;
    double[] a = wholeNumbers(m, k);
    double[] b = wholeNumbers(k, n);
    double[] bias = wholeNumbers(n);
    a[77] = NAN;
    bias[5] = NAN;
    double[] sums = product(a, b, 1, m, k, n);
    Arrays.setAll(sums, i -> sums[i] + bias[i % n]);
    double[] rectified = Arrays.stream(sums).map(sum -> Math.max(sum, 0)).toArray();

    Expr<F32> single =
        doubles(a)
            .cast(F32.TYPE)
            .reshape(4, -1, k)
            .matmul(doubles(b).cast(F32.TYPE).reshape(k, n))
            .plus(doubles(bias).cast(F32.TYPE));
    assertGives(p.evaluate(single.max(0)), rectified);
    assertGives(single.max(0).plus(single).minus(single.max(0)), sums);

    List<Expr<F32>> parts =
        Stream.of(a, b, bias)
            .map(
                values ->
                    Expr.of(p.evaluateRounded(doubles(values).cast(F32.TYPE), half), F32.TYPE))
            .toList();
    Expr<F32> layer =
        parts.get(2).plus(parts.get(0).reshape(m, k).matmul(parts.get(1).reshape(k, n)));
    assertGives(layer, sums);
    assertGives(
        Expr.of(p.evaluateRounded(layer.max(0), half), F32.TYPE),
        valuesOf(doubles(rectified).cast(F32.TYPE).roundedTo(half)));
    DeviceArray<F32> byColumns = stream.allocateArray(F32.TYPE, n, m).permute(1, 0);
    p.evaluate(layer.max(0), byColumns);
    assertGives(byColumns, rectified);
    assertThat(planOf(layer).getLast().contains("plus a bias"))
        .isEqualTo(DEVICE_ID.startsWith("cuda"));
  }

  @Test
  void roundsToTheNearestHalf() {
    Expr<F32> x = doubles(257, 259, 2049, 1e30).cast(F32.TYPE);
    assertGives(x.roundedTo(BF16.TYPE).slice(0, 0, 3), 256, 260, 2048);
    assertGives(x.roundedTo(F16.TYPE), 257, 259, 2048, INFINITY);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 40})
  void multipliesComplexNumbers(int n) {
    double[][] parts = Stream.generate(() -> wholeNumbers(n, n)).limit(4).toArray(double[][]::new);
    ComplexExpr<F64> a =
        new ComplexExpr<>(doubles(parts[0]), doubles(parts[1])).map(x -> x.reshape(n, n));
    ComplexExpr<F64> b =
        new ComplexExpr<>(doubles(parts[2]), doubles(parts[3])).map(x -> x.reshape(n, n));
    double[] expected = new double[2 * n * n];
    for (int i = 0; i < n * n; i++) {
      for (int k = 0; k < n; k++) {
        int l = i / n * n + k;
        int r = k * n + i % n;
        expected[2 * i] += parts[0][l] * parts[2][r] - parts[1][l] * parts[3][r];
        expected[2 * i + 1] += parts[0][l] * parts[3][r] + parts[1][l] * parts[2][r];
      }
    }
    DeviceArray<C128> c = p.evaluate(ComplexExpr.of(p.evaluate(a, C128.TYPE)).matmul(b), C128.TYPE);
    assertArrayEquals(expected, stream.download(c), 0);
  }

  @Test
  void integersDoNotWrap() {
    Expr<I8> a = longs(100, 100).cast(I8.TYPE);
    assertGives(a.matmul(a), 20_000);
    assertThatThrownBy(() -> stream.download(p.evaluate(a.matmul(a))))
        .isInstanceOf(ArithmeticException.class)
        .hasMessageContaining("20000");
  }

  @Test
  void aDiscardedRowRaisesNothing() {
    Expr<I64> rows = Expr.index(0, 64);
    Expr<F64> ones = doubles(1).broadcast(63, 64);
    Expr<F64> product = ones.take(0, rows).matmul(ones.transposed());
    assertGives(product.slice(0, 0, 63).minAll(), 64);
    assertThatThrownBy(() -> p.sum(product)).hasMessageContaining("index 63");
  }

  /** The expected values are those of NumPy's manual. */
  @Test
  void contractsSeveralAxes() {
    Expr<F64> a = Expr.index(0, 60).cast(F64.TYPE).reshape(3, 4, 5);
    Expr<F64> b = Expr.index(0, 24).cast(F64.TYPE).reshape(4, 3, 2);
    Expr<F64> c = a.tensordot(b, new int[] {1, 0}, new int[] {0, 1});
    assertThat(c.shape()).containsExactly(5, 2);
    assertGives(c, 4400, 4730, 4532, 4874, 4664, 5018, 4796, 5162, 4928, 5306);
    assertThatThrownBy(() -> a.tensordot(b, new int[] {0}, new int[] {0}))
        .hasMessageContaining("[3] and [4]");
  }

  @Test
  void aSparseMatrixMultipliesTheSameWay() {
    CsrMatrix<F64> a =
        stream.sparse().fromDense(stream.upload(new double[] {1, 0, 2, 0, 3, 0}).asRowMajor(2, 3));
    assertGives(a.matmul(doubles(1, 2, 3).plus(1)).times(2), 20, 18);
    assertGives(a.transposed().matmul(doubles(1, 2, 3, 4).reshape(2, 2)), 1, 2, 9, 12, 2, 4);
    List<Expr<F64>> twice =
        Expr.loop(
            30,
            List.of(doubles(1, 1)),
            (_, x) ->
                List.of(a.matmul(a.transposed().matmul(x.getFirst())).dividedBy(doubles(5, 4.5))));
    assertGives(twice.getFirst(), 1, 1 << 30);
    assertThatThrownBy(() -> a.matmul(doubles(1, 2)))
        .hasMessageContaining("cannot multiply F64[2]");
    assertThatThrownBy(() -> a.matmul(doubles(1, 2, 3).cast(F32.TYPE)))
        .hasMessageContaining("F32[3]");

    CsrMatrix<C128> z =
        stream
            .sparse()
            .fromDense(
                stream.upload(new double[] {0, 1, 2, 0}).reinterpret(C128.TYPE).asRowMajor(1, 2));
    ComplexExpr<F64> y = z.conjugated().matmul(new ComplexExpr<>(doubles(1, 3), doubles(2, 4)));
    assertGives(Expr.concat(0, y.re(), y.im()), 8, 7);

    Expr<F64> stale = a.matmul(doubles(1, 2, 3));
    a.close();
    assertThatThrownBy(() -> p.evaluate(stale)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void canBeCaptured() {
    double[] values = wholeNumbers(40, 40);
    DeviceArray<F64> a = stream.upload(values).asArray(40, 40);
    DeviceGraph squaring = stream.capture(() -> p.evaluate(Expr.of(a).matmul(a), a));
    squaring.launch();
    squaring.launch();
    double[] square = product(values, values, 1, 40, 40, 40);
    assertGives(a, product(square, square, 1, 40, 40, 40));
  }
}
