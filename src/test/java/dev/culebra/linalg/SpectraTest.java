package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.linalg.FactorisationException.Reason;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Plain.Layout;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SpectraTest extends LinalgTest {
  private static double[] reals(Plain column) {
    return Stream.of(column.byRows()).mapToDouble(ComplexValue::re).toArray();
  }

  private static void assertEigenpairs(
      Object what, ElementType<?> type, Plain a, Plain values, Plain vectors) {
    assertThat(reals(values)).isSortedAccordingTo((x, y) -> x < y ? -1 : x > y ? 1 : 0);
    assertOrthonormal(what, type, vectors);
    assertNear(what, type, vectors.scaledBy(values).times(vectors.adjoint()), a, a.norm());
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Numeric<R>> void eigenpairsMultiplyBack(ElementType<T> type) {
    for (Kind kind : Kind.values()) {
      Layout layout = Layout.ROWS;
      for (int n : new int[] {0, 1, 2, 5, 6, 7, order(60)}) {
        layout = layout.next();
        Plain half = kind.make(type, n, n);
        Plain a = half.plus(half.adjoint());
        DeviceMatrix<T> matrix = lowerOnly(a).on(stream, type, layout);
        DeviceVector<R> values = stream.allocate(ElementType.realOf(type), n).reversed();
        DeviceMatrix<T> vectors = layout.next().allocate(stream, type, n, n);
        linalg.eigh(matrix, values, vectors);
        Plain found = read(values);
        assertEigenpairs(kind, type, a, found, read(vectors));
        linalg.overwriting().eigh(matrix, values);
        assertNear(kind, type, read(values), found, a.norm());
      }
    }
  }

  @Test
  void eigenvaluesOfTheSecondDifferenceHaveTheirClosedForm() {
    int n = 150;
    Plain a =
        Plain.of(
            n, n, (i, j) -> new ComplexValue(i.equals(j) ? 2 : Math.abs(i - j) == 1 ? -1 : 0, 0));
    DeviceMatrix<F64> matrix = a.on(stream, F64.TYPE, Layout.ROWS);
    DeviceBuffer<F64> values = stream.allocate(F64.TYPE, n);
    linalg.overwriting().eigh(matrix, values, matrix);
    Plain expected =
        Plain.of(
            n, 1, (k, _) -> new ComplexValue(2 - 2 * Math.cos(Math.PI * (k + 1) / (n + 1)), 0));
    assertNear("values", F64.TYPE, read(values), expected, 1);
    assertEigenpairs("in place", F64.TYPE, a, expected, read(matrix));
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Numeric<R>> void theSvdOfAnyShapeMultipliesBack(
      ElementType<T> type) {
    for (Kind kind : Kind.values()) {
      Layout layout = Layout.ROWS;
      for (int[] shape :
          new int[][] {
            {0, 0},
            {0, 2},
            {1, 1},
            {4, 1},
            {1, 4},
            {5, 5},
            {7, 3},
            {3, 7},
            {order(50), order(50)},
            {order(100), order(100) + 30},
            {order(270) + 30, order(50)}
          }) {
        layout = layout.next();
        int k = Math.min(shape[0], shape[1]);
        Plain a = kind.make(type, shape[0], shape[1]);
        DeviceMatrix<T> matrix = a.on(stream, type, layout);
        DeviceMatrix<T> u = layout.next().allocate(stream, type, a.rows(), k);
        DeviceMatrix<T> vh = layout.allocate(stream, type, k, a.cols());
        DeviceVector<R> values = stream.allocate(ElementType.realOf(type), k).reversed();
        linalg.svd(matrix, u, values, vh);
        Plain found = read(values);
        assertThat(
                DoubleStream.concat(
                        DoubleStream.of(0), DoubleStream.of(reals(read(values.reversed()))))
                    .map(x -> x + 0.0)
                    .toArray())
            .isSorted();
        assertOrthonormal(kind, type, read(u));
        assertOrthonormal(kind, type, read(vh).adjoint());
        assertNear(kind, type, read(u).scaledBy(found).times(read(vh)), a, a.norm());
        linalg.overwriting().singularValues(matrix, values);
        assertNear(kind, type, read(values), found, a.norm());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Numeric<R>> void whatIsNotFiniteIsNamed(ElementType<T> type) {
    DeviceBuffer<R> values = stream.zeros(ElementType.realOf(type), 60);
    for (double bad : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
      DeviceMatrix<T> a =
          Plain.identity(60).with(40, 7, new ComplexValue(bad, 0)).on(stream, type, Layout.ROWS);
      assertFails(() -> linalg.eigh(a, values), Reason.NOT_FINITE, 0, 40);
      assertFails(() -> linalg.singularValues(a, values), Reason.NOT_FINITE, 0, 40);
      assertThatThrownBy(
              () -> linalg.singularValues(a.submatrix(0, 0, 50, 60), values.slice(0, 50)))
          .hasMessage("the matrix has an infinity or NaN at (40, 7)");
    }
    assertThat(read(values).norm()).isZero();
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Numeric<R>> void batchesAgreeWithTheirMatrices(
      ElementType<T> type) {
    for (int[] shape : new int[][] {{0, 3}, {3, 0}, {1, 4}, {5, 1}, {40, 3}, {6, 33}, {2, 40}}) {
      int count = shape[0];
      int n = shape[1];
      List<Plain> all =
          IntStream.range(0, count)
              .mapToObj(k -> definite(type, n, k).times(Math.scalb(1.0, 60 * (k % 3 - 1))))
              .toList();
      DeviceArray<T> a =
          count * n == 0
              ? stream.allocateArray(type, count, n, n)
              : stack(type, all.stream().map(LinalgTest::lowerOnly).toList());
      DeviceArray<T> lower = stream.allocateArray(type, count, n, n);
      DeviceArray<T> vectors = stream.allocateArray(type, count, n, n).permute(0, 2, 1);
      DeviceArray<R> values =
          stream.allocateArray(ElementType.realOf(type), n, count).permute(1, 0);
      DeviceArray<R> alone = stream.allocateArray(values.type(), count, n);
      linalg.cholesky(a, lower);
      linalg.eigh(a, values, vectors);
      linalg.eigh(a, alone);
      for (int k = 0; k < count; k++) {
        Plain own = all.get(k);
        Plain root = read(lower.at(0, k).asMatrix());
        assertTriangular(root, true);
        assertNear("L L'", type, root.times(root.adjoint()), own, own.norm());
        assertEigenpairs(
            "item " + k, type, own, read(values.at(0, k)), read(vectors.at(0, k).asMatrix()));
        assertNear("values", type, read(alone.at(0, k)), read(values.at(0, k)), own.norm());
      }
    }
  }

  @Test
  void aBatchNamesItsFirstBadMatrix() {
    Plain good = Plain.identity(4);
    Plain bad = good.with(3, 1, new ComplexValue(Double.NaN, 0));
    DeviceArray<F32> a =
        stack(F32.TYPE, List.of(good, good, good.with(2, 2, Plain.ZERO), bad)).reshape(2, 2, 4, 4);
    assertFails(() -> linalg.cholesky(a, a), Reason.NOT_POSITIVE_DEFINITE, 2, 2);
    assertFails(
        () -> linalg.eigh(a, stream.allocateArray(F32.TYPE, 2, 2, 4)), Reason.NOT_FINITE, 3, 3);
    assertThatThrownBy(() -> linalg.eigh(a, stream.allocateArray(F32.TYPE, 4, 4)))
        .hasMessageContaining("must have the shape [2, 2, 4]");
  }
}
