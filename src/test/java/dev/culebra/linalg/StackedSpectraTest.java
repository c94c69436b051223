package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.Complex;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.linalg.FactorisationException.Reason;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The SVDs of stacks, and the eigenpairs of general matrices. */
@Tag(Simulator.TAG)
class StackedSpectraTest extends LinalgTest {
  private <R extends Real<R>, T extends Numeric<R>> void decompose(
      ElementType<T> type, int rows, int cols) {
    List<Plain> all =
        new ArrayList<>(Stream.of(Kind.values()).map(kind -> kind.make(type, rows, cols)).toList());
    all.add(Plain.of(rows, cols, (i, _) -> new ComplexValue(i == 0 ? 1 : 0, 0)));
    DeviceArray<T> a = stack(type, all);
    int k = Math.min(rows, cols);
    try (Svd<R, T> svd = linalg.svd(a)) {
      List<Plain> u = members(svd.u());
      List<Plain> vh = members(svd.vh());
      List<Plain> values = members(svd.values().reshape(-1, k, 1));
      List<Plain> alone = members(linalg.singularValues(a).reshape(-1, k, 1));
      for (int item = 0; item < all.size(); item++) {
        Plain own = all.get(item);
        assertThat(Stream.of(values.get(item).byRows()).map(ComplexValue::abs).toList().reversed())
            .isSorted();
        assertOrthonormal(item, type, u.get(item));
        assertOrthonormal(item, type, vh.get(item).adjoint());
        assertNear(
            item,
            type,
            u.get(item).scaledBy(values.get(item)).times(vh.get(item)),
            own,
            own.norm());
        assertNear(item, type, alone.get(item), values.get(item), own.norm());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Numeric<R>> void svdsMultiplyBack(ElementType<T> type) {
    for (int[] shape : new int[][] {{3, 3}, {9, 4}, {20, 20}}) {
      decompose(type, shape[0], shape[1]);
    }
  }

  @Test
  void svdsOfAnyShapeMultiplyBack() {
    for (int[] shape : new int[][] {{1, 1}, {2, 5}, {64, 64}, {1024, 7}}) {
      decompose(F64.TYPE, shape[0], shape[1]);
    }
    assertThat(linalg.svd(stream.allocateArray(F64.TYPE, 0, 2, 5)).vh().shape())
        .containsExactly(0, 2, 5);
    Plain good = Plain.random(F64.TYPE, 2, 5, 1);
    DeviceArray<F64> a =
        stack(F64.TYPE, List.of(good, good.with(1, 4, new ComplexValue(Double.NaN, 0))));
    assertThatThrownBy(() -> linalg.svd(a))
        .hasMessage("matrix 1 of the batch has an infinity or NaN at (1, 4)");
  }

  @Test
  void largerMatricesAreTakenInTurn() {
    assumeNotSimulated();
    decompose(F64.TYPE, 65, 65);
    decompose(F64.TYPE, 1025, 7);
  }

  private void assertEigenpairs(ElementType<?> type, List<Plain> all, Eigenpairs<?, ?> pairs) {
    int n = all.getFirst().rows();
    List<Plain> values = members(pairs.values().reshape(-1, n, 1));
    List<Plain> vectors = members(pairs.vectors());
    for (int k = 0; k < all.size(); k++) {
      Plain a = all.get(k);
      assertNear(
          k, type, a.times(vectors.get(k)), vectors.get(k).scaledBy(values.get(k)), a.norm());
      assertThat(vectors.get(k).norm()).isCloseTo(Math.sqrt(n), within(1e-3));
      ComplexValue trace =
          IntStream.range(0, n).mapToObj(i -> a.at(i, i)).reduce(Plain.ZERO, ComplexValue::plus);
      assertThat(
              Stream.of(values.get(k).byRows())
                  .reduce(Plain.ZERO, ComplexValue::plus)
                  .minus(trace)
                  .abs())
          .isLessThanOrEqualTo(15 * n * Plain.epsilon(type) * a.norm());
    }
  }

  private <R extends Real<R>, T extends Numeric<R>, C extends Complex<R>> void diagonalise(
      ElementType<T> type, ElementType<C> complex, int n, Kind... kinds) {
    List<Plain> all = Stream.of(kinds).map(kind -> kind.make(type, n, n)).toList();
    try (Eigenpairs<C, C> pairs = linalg.eig(stack(type, all), complex)) {
      assertEigenpairs(type, all, pairs);
    }
  }

  @Test
  void generalEigenpairsMultiplyBack() {
    Kind[] kinds = {Kind.RANDOM, Kind.ZERO, Kind.HUGE, Kind.TINY};
    diagonalise(F32.TYPE, C64.TYPE, 9, kinds);
    diagonalise(F64.TYPE, C128.TYPE, 9, kinds);
    diagonalise(C64.TYPE, C64.TYPE, 9, kinds);
    diagonalise(C128.TYPE, C128.TYPE, 9, kinds);
  }

  /** From this order on, cuSOLVER has them. */
  @Test
  void largeGeneralEigenpairsMultiplyBack() {
    assumeNotSimulated();
    int n = order(256);
    diagonalise(F64.TYPE, C128.TYPE, n, Kind.RANDOM);
    diagonalise(C64.TYPE, C64.TYPE, n, Kind.RANDOM);
    Plain shift = Plain.of(n, n, (i, j) -> new ComplexValue((i + 1) % n == j ? 2 : 0, 0));
    DeviceBuffer<C128> values = stream.allocate(C128.TYPE, n);
    linalg.eig(stack(F64.TYPE, List.of(shift)).at(0, 0), values);
    assertThat(read(values).byRows())
        .allSatisfy(value -> assertThat(value.abs()).isCloseTo(2, within(1e-10)));
  }

  /** It is the companion of (x - 2)(x² + 1), in very different units. */
  @Test
  void generalEigenvaluesDoNotDependOnUnits() {
    Plain companion = Plain.real(3, 3, 2, -1, 2, 1, 0, 0, 0, 1, 0);
    Plain scaled = Plain.of(3, 3, (i, j) -> companion.at(i, j).times(Math.pow(1e30, i - j)));
    DeviceBuffer<C128> values = stream.allocate(C128.TYPE, 3);
    linalg.eig(scaled.on(stream, F64.TYPE).asRowMajor(3, 3), values);
    for (ComplexValue root :
        List.of(new ComplexValue(2, 0), new ComplexValue(0, 1), new ComplexValue(0, -1))) {
      assertThat(read(values).byRows()).anyMatch(value -> value.minus(root).abs() < 1e-13);
    }
    DeviceArray<F64> a =
        stack(F64.TYPE, List.of(companion, companion.with(2, 0, new ComplexValue(Double.NaN, 0))));
    assertFails(() -> linalg.eig(a, C128.TYPE), Reason.NOT_FINITE, 1, 2);
  }
}
