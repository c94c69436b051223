package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.blas.Batch;
import dev.culebra.linalg.FactorisationException.Reason;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Plain.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FactorsTest extends LinalgTest {
  private static final int[] ORDERS = {0, 1, 2, 5, 70};

  private <T extends Numeric<?>> void assertSolves(
      ElementType<T> type,
      Plain a,
      Layout layout,
      BiConsumer<DeviceArray<T>, DeviceArray<T>> solver) {
    for (int count : new int[] {0, 1, 3}) {
      Plain b = a.times(Plain.random(type, a.cols(), count, 7));
      DeviceArray<T> right = count == 1 ? b.on(stream, type) : b.on(stream, type, layout);
      DeviceArray<T> x =
          count == 1
              ? stream.allocate(type, a.cols()).reversed()
              : layout.next().allocate(stream, type, a.cols(), count);
      solver.accept(right, x);
      assertNear("A x", type, a.times(read(x)), b, a.norm() * read(x).norm());
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void luMultipliesBackAndSolves(ElementType<T> type) {
    for (Kind kind : List.of(Kind.RANDOM, Kind.GRADED)) {
      for (int n : ORDERS) {
        for (Layout layout : Layout.values()) {
          Plain a = kind.make(type, n, n);
          DeviceMatrix<T> matrix = a.on(stream, type, layout);
          assertSolves(type, a, layout, (b, x) -> linalg.solve(matrix, b, x));
          DeviceMatrix<T> inverse = layout.next().allocate(stream, type, n, n);
          linalg.inverse(matrix, inverse);
          assertNear(
              "A inv(A)",
              type,
              a.times(read(inverse)),
              Plain.identity(n),
              a.norm() * read(inverse).norm());
          assertThat(read(matrix).distanceTo(a)).isZero();

          Lu<T> lu = (n % 2 == 0 ? linalg.overwriting() : linalg).lu(matrix);
          Plain lower = read(lu.lower(stream));
          Plain upper = read(lu.upper(stream));
          int[] rows = lu.permutation();
          assertTriangular(lower, true);
          assertTriangular(upper, false);
          assertNear(
              "L U",
              type,
              lower.times(upper),
              Plain.of(n, n, (i, j) -> a.at(rows[i], j)),
              a.norm());
          assertSolves(type, a, layout, (b, x) -> lu.solve(stream, b, x));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void choleskyReadsOneTriangle(ElementType<T> type) {
    for (int n : ORDERS) {
      for (Layout layout : Layout.values()) {
        Plain grades = Plain.of(n, 1, (i, _) -> new ComplexValue(Math.scalb(1.0, -10 * i / n), 0));
        Plain a = definite(type, n, n).scaledBy(grades).adjoint().scaledBy(grades);
        Cholesky<T> c =
            (n % 2 == 0 ? linalg.overwriting() : linalg)
                .cholesky(lowerOnly(a).on(stream, type, layout));
        Plain lower = read(c.lower(stream));
        assertTriangular(lower, true);
        assertNear("L L'", type, lower.times(lower.adjoint()), a, a.norm());
        assertSolves(type, a, layout, (b, x) -> c.solve(stream, b, x));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void qrOfAnyShapeAndRank(ElementType<T> type) {
    for (Kind kind : List.of(Kind.RANDOM, Kind.GRADED, Kind.RANK_DEFICIENT, Kind.ZERO)) {
      for (int[] shape : new int[][] {{0, 0}, {3, 0}, {0, 3}, {1, 1}, {5, 5}, {90, 40}, {4, 9}}) {
        for (Layout layout : Layout.values()) {
          Plain a = kind.make(type, shape[0], shape[1]);
          Qr<T> qr =
              (kind == Kind.GRADED ? linalg.overwriting() : linalg).qr(a.on(stream, type, layout));
          Plain q = read(qr.q(stream));
          Plain r = read(qr.r(stream));
          assertTriangular(r, false);
          assertOrthonormal(kind, type, q);
          assertNear(kind, type, q.times(r), a, a.norm());
          if (kind == Kind.RANDOM && a.rows() >= a.cols()) {
            assertSolves(type, a, layout, (b, x) -> qr.solve(stream, b, x));
          }
        }
      }
    }
  }

  private static ComplexValue byMinors(Plain a) {
    ComplexValue sum = new ComplexValue(a.rows() == 0 ? 1 : 0, 0);
    for (int col = 0; col < a.cols(); col++) {
      int out = col;
      Plain minor =
          Plain.of(a.rows() - 1, a.cols() - 1, (i, j) -> a.at(i + 1, j < out ? j : j + 1));
      sum = sum.plus(a.at(0, col).times(byMinors(minor)).times(col % 2 == 0 ? 1 : -1));
    }
    return sum;
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void determinantsMatchLaplacesExpansion(ElementType<T> type) {
    for (int n = 0; n < 6; n++) {
      Plain a = Plain.random(type, n, n, n);
      Plain positive = definite(type, n, n);
      DeviceMatrix<T> matrix = a.on(stream, type, Layout.ROWS);
      assertDeterminant(linalg.determinant(matrix), byMinors(a));
      assertDeterminant(linalg.qr(matrix).determinant(stream), byMinors(a));
      assertDeterminant(
          linalg.cholesky(positive.on(stream, type, Layout.ROWS)).determinant(stream),
          byMinors(positive));
    }
    Determinant beyond =
        linalg.determinant(Plain.identity(41).times(-1e30).on(stream, type, Layout.ROWS));
    assertThat(beyond.logAbs()).isCloseTo(41 * 30 * Math.log(10), within(1e-4));
    assertThat(beyond.sign().re()).isEqualTo(-1);
    assertThat(beyond.doubleValue()).isEqualTo(Double.NEGATIVE_INFINITY);
    Determinant zero =
        linalg.determinant(Plain.real(2, 2, 1, 2, 2, 4).on(stream, type, Layout.ROWS));
    assertThat(zero.doubleValue()).isZero();
    assertThat(zero.logAbs()).isEqualTo(Double.NEGATIVE_INFINITY);
  }

  private static void assertDeterminant(Determinant actual, ComplexValue expected) {
    assertThat(actual.complexValue().minus(expected).abs()).isLessThan(1e-4 * expected.abs());
    assertThat(actual.sign().times(Math.exp(actual.logAbs())).minus(expected).abs())
        .isLessThan(1e-4 * expected.abs());
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void leastSquaresGivesTheLeastNorm(ElementType<T> type) {
    for (int[] shape :
        new int[][] {
          {0, 3}, {3, 0}, {1, 1}, {6, 6}, {order(60) + 50, order(60)}, {5, 12}, {1, 4}
        }) {
      for (Kind kind : List.of(Kind.RANDOM, Kind.RANK_DEFICIENT, Kind.ZERO)) {
        for (Layout layout : Layout.values()) {
          int least = Math.min(shape[0], shape[1]);
          Plain a = kind.make(type, shape[0], shape[1]);
          // Only the x of least norm lies in the row space, and a's repeated rows hide the noise.
          Plain x = a.adjoint().times(Plain.random(type, a.rows(), 2, 3));
          int half = a.rows() / 2;
          double noise = kind == Kind.RANK_DEFICIENT && a.rows() % 2 == 0 ? 1 : 0;
          Plain b =
              a.times(x)
                  .plus(
                      Plain.of(
                          a.rows(), 2, (i, _) -> new ComplexValue(i < half ? noise : -noise, 0)));
          DeviceMatrix<T> found = layout.allocate(stream, type, a.cols(), 2);
          long rank =
              linalg.leastSquares(
                  a.on(stream, type, layout), b.on(stream, type, layout.next()), found);
          assertThat(rank)
              .as("%s %s", kind, Arrays.toString(shape))
              .isEqualTo(kind == Kind.RANDOM ? least : kind == Kind.ZERO ? 0 : (least + 1) / 2);
          assertNear(kind, type, read(found), x, 10 * x.norm());
        }
      }
    }
  }

  /** Its diagonal is all 1, and its least singular value is below 2^-58. */
  @Test
  void leastSquaresFindsARankThatTheDiagonalHides() {
    int n = 60;
    Plain a =
        Plain.of(
            n,
            n,
            (i, j) -> new ComplexValue(Integer.signum(i - j) < 0 ? -1 : i.equals(j) ? 1 : 0, 0));
    DeviceMatrix<F64> matrix = a.on(stream, F64.TYPE, Layout.COLUMNS);
    DeviceBuffer<F64> b = Plain.random(F64.TYPE, n, 1, 1).on(stream, F64.TYPE);
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, n);
    assertThat(linalg.leastSquares(matrix, b, x)).isEqualTo(n - 1);
    assertThat(read(x).norm()).isLessThan(read(b).norm());
    assertThat(linalg.leastSquares(matrix, b, x, 0.99)).isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void failuresNameTheirPlaceAndLoseNothing(ElementType<T> type) {
    DeviceBuffer<T> x = Plain.real(3, 1, 7, 8, 9).on(stream, type);
    for (Layout layout : Layout.values()) {
      DeviceMatrix<T> singular =
          Plain.real(3, 3, 2, 0, 1, 1, 0, 1, 0, 0, 5).on(stream, type, layout);
      assertFails(() -> linalg.solve(singular, x, x), Reason.SINGULAR, 0, 1);
      assertFails(() -> linalg.qr(singular).solve(stream, x, x), Reason.SINGULAR, 0, 1);
      DeviceMatrix<T> indefinite =
          Plain.identity(300).with(270, 4, new ComplexValue(2, 0)).on(stream, type, layout);
      assertFails(() -> linalg.cholesky(indefinite), Reason.NOT_POSITIVE_DEFINITE, 0, 270);
      for (double bad : new double[] {Double.NaN, Double.NEGATIVE_INFINITY}) {
        DeviceMatrix<T> a =
            Plain.identity(3).with(2, 1, new ComplexValue(bad, 0)).on(stream, type, layout);
        assertFails(() -> linalg.lu(a), Reason.NOT_FINITE, 0, 2);
        assertFails(() -> linalg.qr(a), Reason.NOT_FINITE, 0, 2);
        assertFails(() -> linalg.cholesky(a), Reason.NOT_POSITIVE_DEFINITE, 0, 2);
        assertFails(
            () -> linalg.leastSquares(a.submatrix(1, 0, 2, 3).transposed(), x, x.slice(0, 2)),
            Reason.NOT_FINITE,
            0,
            1);
        assertFails(
            () -> linalg.leastSquares(a.submatrix(2, 0, 1, 3), x.slice(0, 1), x),
            Reason.NOT_FINITE,
            0,
            0);
      }
    }
    assertThat(read(x).distanceTo(Plain.real(3, 1, 7, 8, 9))).isZero();
  }

  @Test
  void wrongShapesAndClosedFactorsAreRefused() {
    DeviceMatrix<F64> wide = Plain.random(F64.TYPE, 2, 3, 1).on(stream, F64.TYPE, Layout.ROWS);
    DeviceBuffer<F64> two = stream.zeros(F64.TYPE, 2);
    DeviceBuffer<F64> three = stream.zeros(F64.TYPE, 3);
    assertThatThrownBy(() -> linalg.lu(wide)).hasMessage("a's height is 2, but its width is 3");
    assertThatThrownBy(() -> linalg.leastSquares(wide, two, two))
        .hasMessage("x is 2 x 1, but must be 3 x 1");
    assertThatThrownBy(() -> linalg.qr(wide).solve(stream, two, three))
        .hasMessageContaining("use leastSquares");
    assertThatThrownBy(() -> stream.capture(() -> linalg.qr(wide)))
        .hasMessageContaining("cannot be captured");
    Lu<F64> lu = linalg.lu(wide.submatrix(0, 0, 2, 2));
    lu.close();
    assertThatThrownBy(() -> lu.solve(stream, two, two))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
  }

  @Test
  void solvesCanBeCapturedAndOutliveTheirMatrix() {
    DeviceMatrix<F64> a = stream.upload(new double[] {4, 2, 2, 3}).asRowMajor(2, 2);
    List<DenseFactors<F64>> both = List.of(linalg.lu(a), linalg.cholesky(a));
    a.close();
    for (DenseFactors<F64> factors : both) {
      try (DeviceStream other = device.newStream()) {
        DeviceBuffer<F64> x = other.zeros(F64.TYPE, 2);
        DeviceGraph graph = other.capture(() -> factors.solve(other, x, x));
        other.upload(new double[] {8, 8}, x);
        graph.launch();
        assertThat(other.download(x)).containsExactly(new double[] {1, 2}, within(1e-14));
      }
    }
  }

  @Test
  void overwritingSparesTheCopy() {
    DeviceMatrix<F64> a = definite(F64.TYPE, 64, 1).on(stream, F64.TYPE, Layout.ROWS);
    long before = device.pool().usage().usedBytes();
    linalg.overwriting().cholesky(a);
    // The factors keep a copy of the diagonal.
    assertThat(device.pool().usage().usedBytes()).isLessThanOrEqualTo(before + 64 * Double.BYTES);
  }

  /** OpenBLAS's threaded LU needs more stack than any Java thread has by default. */
  @Test
  void aLargeLuRunsFromAVirtualThread() throws Exception {
    int n = limited(2000, 100);
    double[] a = new Random(1).doubles((long) n * n, -1, 1).toArray();
    double[] sums = new double[n];
    Arrays.setAll(sums, row -> Arrays.stream(a, row * n, row * n + n).sum());
    DeviceBuffer<F64> x = stream.upload(sums);
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      threads.submit(() -> linalg.solve(stream.upload(a).asRowMajor(n, n), x, x)).get();
    }
    assertThat(stream.download(x)).containsOnly(new double[] {1}, within(1e-8));
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void aBatchOfAFewLargeMatricesIsFactoredAsAnyOther(ElementType<T> type) {
    int n = 260;
    for (Layout layout : Layout.values()) {
      List<Plain> all = List.of(Plain.random(type, n, n, 1), Plain.random(type, n, n, 2));
      Plain b = Plain.random(type, n, 1, 3);
      Batch<DeviceMatrix<T>> x =
          Batch.of(all.stream().map(_ -> b.on(stream, type, Layout.COLUMNS)).toList());
      stream
          .blas()
          .getrs(
              stream
                  .blas()
                  .getrf(Batch.of(all.stream().map(a -> a.on(stream, type, layout)).toList())),
              x);
      for (int item = 0; item < 2; item++) {
        Plain found = read(x.get(item));
        assertNear(
            layout, type, all.get(item).times(found), b, all.get(item).norm() * found.norm() / n);
      }
    }
    Plain singular = Plain.identity(n).with(200, 200, Plain.ZERO);
    Batch<DeviceMatrix<T>> batch =
        Batch.of(
            Stream.of(Plain.identity(n), singular)
                .map(a -> a.on(stream, type, Layout.ROWS))
                .toList());
    assertThatThrownBy(() -> stream.blas().getrf(batch))
        .hasMessage("matrix 1 of the batch is singular: its pivot 200 is 0");
  }
}
