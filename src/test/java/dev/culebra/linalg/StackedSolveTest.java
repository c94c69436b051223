package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.linalg.FactorisationException.Reason;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Simulator;
import dev.culebra.testing.Units;
import dev.culebra.testing.Units.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Solves, inverses and determinants of stacks. */
@Tag(Simulator.TAG)
class StackedSolveTest extends LinalgTest {
  private static final Plain MAGIC =
      Plain.real(4, 4, 16, 2, 3, 13, 5, 11, 10, 8, 9, 7, 6, 12, 4, 14, 15, 1);

  /** {@return a regular matrix whose largest elements are off the diagonal} */
  private static Plain regular(ElementType<?> type, int n, int seed) {
    return Plain.random(type, n, n, seed)
        .plus(
            Plain.of(
                n,
                n,
                (i, j) -> new ComplexValue((i + seed + 1) % n == j ? 3 * Math.sqrt(n) : 0, 0)));
  }

  private static void assertSolves(ElementType<?> type, Plain a, Plain x, Plain b) {
    assertNear("a x", type, a.times(x), b, a.norm() * x.norm() / Math.sqrt(a.rows()));
  }

  private <T extends Numeric<?>> void solveAndInvert(
      ElementType<T> type, int count, int n, int sides) {
    List<Plain> a = several(count, k -> regular(type, n, k));
    List<Plain> b = several(count, k -> Plain.random(type, n, sides, 100 + k));
    List<Plain> x = members(linalg.solve(stack(type, a), stack(type, b)));
    List<Plain> inverses = members(linalg.inverse(stack(type, a)));
    for (int k = 0; k < count; k++) {
      assertSolves(type, a.get(k), x.get(k), b.get(k));
      assertSolves(type, a.get(k), inverses.get(k).times(b.get(k)), b.get(k));
    }
  }

  /** Each form of the kernel takes a second to compile, so not all come in every precision. */
  @Test
  void eachMethodsSolutionsMultiplyBack() {
    for (int[] size :
        new int[][] {{2, 4, 65}, {3, 8, 1}, {3, 9, 17}, {3, 33, 2}, {3, 65, 3}, {9, 111, 1}}) {
      solveAndInvert(F64.TYPE, size[0], size[1], size[2]);
    }
    solveAndInvert(C64.TYPE, 3, 5, 17);
    solveAndInvert(F32.TYPE, 3, 65, 3);
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void solutionsMultiplyBack(ElementType<T> type) {
    solveAndInvert(type, 300, 4, 6);
    solveAndInvert(type, 5, 32, 1);
  }

  @Test
  void aFewLargeMatricesAreTakenInTurn() {
    assumeNotSimulated();
    solveAndInvert(F64.TYPE, 2, 130, 2);
    solveAndInvert(F64.TYPE, 2, 3, 700);
    Plain good = Plain.identity(130).times(-2);
    DeviceArray<F64> a = stack(F64.TYPE, List.of(good, good.with(7, 7, Plain.ZERO)));
    assertFails(() -> linalg.inverse(a), Reason.SINGULAR, 1, 7);
    Determinants<F64> found = linalg.determinant(a);
    assertThat(stream.download(found.values())).containsExactly(0x1p130, 0);
    assertThat(stream.download(found.signs())).containsExactly(1, 0);
    assertThat(stream.download(found.logAbs())[0]).isCloseTo(130 * Math.log(2), within(1e-12));
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 10})
  void batchesBroadcastInAnyLayout(int n) {
    ElementType<C128> type = C128.TYPE;
    List<Plain> a = several(3, k -> regular(type, n, k));
    List<Plain> b = several(2, k -> Plain.random(type, n, 2, 9 + k));
    DeviceArray<C128> matrices =
        stream.allocateArray(type, n, n, 3).permute(2, 1, 0).slice(0, 2, 3, -1);
    stream.copy(stack(type, a), matrices);
    DeviceArray<C128> sides = stack(type, b);
    DeviceArray<C128> x = stream.allocateArray(type, 2, n, 3, 2).permute(3, 2, 1, 0);
    linalg.solve(matrices, sides.reshape(2, 1, n, 2), x);
    List<Plain> crossed = members(x);
    for (int k = 0; k < 6; k++) {
      assertSolves(type, a.get(k % 3), crossed.get(k), b.get(k / 3));
    }

    DeviceMatrix<C128> adjoint = a.getFirst().adjoint().on(stream, type).asRowMajor(n, n).adjoint();
    linalg.solve(adjoint, sides, sides);
    assertSolves(type, a.getFirst(), members(sides).getLast(), b.getLast());

    Plain vector = Plain.random(type, n, 1, 5);
    DeviceArray<C128> each = linalg.solve(matrices, vector.on(stream, type));
    assertThat(each.shape()).containsExactly(3, n);
    assertSolves(type, a.getLast(), members(each.reshape(3, n, 1)).getLast(), vector);

    // The position is that in the broadcast batch.
    DeviceArray<C128> faulty =
        stack(type, List.of(a.getFirst(), a.getFirst().times(0))).reshape(2, 1, n, n);
    assertFails(() -> linalg.solve(faulty, matrices), Reason.SINGULAR, 3, 0);
  }

  @Test
  void emptyStacksHaveEmptyResults() {
    DeviceArray<F32> none = stream.allocateArray(F32.TYPE, 2, 0, 3, 3);
    assertThat(linalg.solve(none, stream.zeros(F32.TYPE, 3)).shape()).containsExactly(2, 0, 3);
    assertThat(linalg.inverse(none).shape()).containsExactly(2, 0, 3, 3);
    assertThat(linalg.determinant(none).values().shape()).containsExactly(2, 0);
    assertThat(
            stream.download(linalg.determinant(stream.allocateArray(F32.TYPE, 2, 0, 0)).values()))
        .containsExactly(1, 1);
  }

  @Test
  void shapesThatDoNotFitAreRefused() {
    DeviceArray<F32> a = stream.allocateArray(F32.TYPE, 5, 3, 3);
    assertThatThrownBy(() -> linalg.solve(a, a.at(2, 0))).hasMessageContaining("last axis of 1");
    assertThatThrownBy(() -> linalg.solve(a, a.slice(0, 0, 2)))
        .hasMessageContaining("do not broadcast");
    assertThatThrownBy(() -> linalg.inverse(a.slice(1, 0, 2))).hasMessageContaining("height is 2");
    assertThatThrownBy(() -> linalg.inverse(a, a.at(0, 0))).hasMessageContaining("shape [5, 3, 3]");
    assertThatThrownBy(() -> linalg.inverse(a.at(0, 0).at(0, 0)))
        .hasMessageContaining("must be a matrix");
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void membersInAnyUnitsAreSolved(ElementType<T> type) {
    boolean single = Plain.epsilon(type) > 1e-10;
    for (Plain base :
        List.of(
            regular(type, 4, 1),
            Units.grid(1, 4, 3),
            regular(type, 9, 2),
            Units.grid(1, 20, 3),
            Units.grid(4, 5, 4))) {
      List<Units> systems = new ArrayList<>();
      for (int seed = 0; seed < Integer.getInteger("culebra.test.rounds", 4); seed++) {
        for (Change change : Change.values()) {
          systems.add(Units.of(type, base, change, (single ? 3 : 6) * (1 + seed % 2), seed));
        }
      }
      List<Plain> x =
          members(
              linalg.solve(
                  stack(type, systems.stream().map(Units::a).toList()),
                  stack(type, systems.stream().map(Units::b).toList())));
      for (int k = 0; k < x.size(); k++) {
        assertThat(systems.get(k).errorOf(x.get(k)))
            .as(systems.get(k).name())
            .isLessThan(single ? 1e-3 : 1e-10);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void subnormalAndHugeMembersAreSolved(ElementType<T> type) {
    boolean single = Plain.epsilon(type) > 1e-10;
    for (Plain a : List.of(Units.grid(2, 2, 4), Units.grid(3, 3, 4))) {
      Plain x = Plain.of(a.rows(), 1, (i, _) -> new ComplexValue(i % 2, 0));
      double[] units = {single ? 0x1p-147 : 0x1p-1070, single ? 0x1p125 : 0x1p1021};
      DeviceArray<T> found =
          linalg.solve(
              stack(type, several(2, k -> a.times(units[k]))),
              stack(type, several(2, k -> a.times(x).times(units[k]))));
      members(found).forEach(own -> assertNear("x", type, own, x, 1));
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void aSingularMemberInAnyUnitsIsNamed(ElementType<T> type) {
    Plain hilbert = Plain.of(15, 15, (i, j) -> new ComplexValue(1.0 / (i + j + 1), 0));
    for (int seed = 0; seed < Integer.getInteger("culebra.test.rounds", 2); seed++) {
      Plain deficient = Plain.random(type, 30, 29, seed).times(Plain.random(type, 29, 30, 9));
      for (Plain base : List.of(MAGIC, hilbert, deficient)) {
        for (Change change : List.of(Change.NONE, Change.BOTH, Change.SYMMETRIC)) {
          Units system = Units.of(type, base, change, 3 + 3 * (seed % 2), seed);
          DeviceArray<T> a =
              stack(type, List.of(regular(type, base.rows(), 0), system.a(), base.times(0)));
          Plain before = read(a);
          assertThatThrownBy(() -> linalg.inverse(a, a), system.name())
              .hasMessageStartingWith("matrix 1 of the batch is singular");
          assertThat(read(a).distanceTo(before)).isZero();
        }
      }
    }
  }

  @Test
  void eachFailureHasItsReasonAndLeavesNoResult() {
    for (int n : new int[] {4, 12}) {
      Plain good = Plain.identity(n);
      DeviceArray<F64> a =
          stack(
              F64.TYPE,
              List.of(
                  good,
                  good.with(2, 2, Plain.ZERO),
                  good.with(3, 1, new ComplexValue(Double.NaN, 0))));
      long used = device.pool().usage().usedBytes();
      assertFails(() -> linalg.inverse(a), Reason.SINGULAR, 1, 2);
      assertFails(() -> linalg.determinant(a), Reason.NOT_FINITE, 2, 3);
      assertThatThrownBy(() -> linalg.inverse(a.slice(0, 2, 2, -1)))
          .hasMessage("matrix 0 of the batch has an infinity or NaN at (3, 1)");
      assertThat(device.pool().usage().usedBytes()).isLessThanOrEqualTo(used);
    }
    Plain steep = Plain.of(60, 60, (i, j) -> new ComplexValue(i < j ? -1 : i.equals(j) ? 1 : 0, 0));
    Plain growing = Plain.of(60, 60, (i, j) -> j == 59 ? new ComplexValue(1, 0) : steep.at(j, i));
    DeviceArray<F64> a = stack(F64.TYPE, List.of(steep, growing, growing));
    DeviceBuffer<F64> b = stream.zeros(F64.TYPE, 60);
    assertThatThrownBy(() -> linalg.solve(a, b)).hasMessageContaining("working precision");
    assertThatThrownBy(() -> linalg.solve(a.slice(0, 1, 2), b)).hasMessageContaining("grow");
  }

  @Test
  void illConditionedMembersAreSolvedAndInverseIterationMayGoOn() {
    Plain hilbert = Plain.of(10, 10, (i, j) -> new ComplexValue(1.0 / (i + j + 1), 0));
    // The first element of the inverse is the square of the order.
    assertThat(stream.download(linalg.inverse(stack(F64.TYPE, List.of(hilbert))))[0])
        .isCloseTo(100, within(0.1));
    double[] x =
        stream.download(
            linalg
                .allowingSingular()
                .solve(stack(F64.TYPE, List.of(MAGIC)), stream.upload(new double[] {1, 0, 0, 0})));
    assertThat(new double[] {x[1] / x[0], x[2] / x[0], x[3] / x[0]})
        .containsExactly(new double[] {3, -3, -1}, within(1e-10));
  }

  /** Rows of a triangle, rotated by one place, which is an odd permutation of an even number. */
  @Test
  void determinantsAreProductsOfADiagonal() {
    assertDeterminants(F64.TYPE);
    assertDeterminants(C64.TYPE);
  }

  private <R extends Real<R>, T extends Numeric<R>> void assertDeterminants(ElementType<T> type) {
    for (int n : type.kind().isComplex() ? new int[] {12} : new int[] {4, 12}) {
      Plain random = Plain.random(type, n, n, n);
      Plain upper =
          Plain.of(
              n,
              n,
              (i, j) ->
                  i > j
                      ? Plain.ZERO
                      : random.at(i, j).plus(new ComplexValue(i.equals(j) ? 2 : 0, 0)));
      Plain lower =
          Plain.of(
              n,
              n,
              (i, j) ->
                  i > j ? random.at(i, j).times(0.5) : new ComplexValue(i.equals(j) ? 1 : 0, 0));
      Plain product = lower.times(upper);
      Plain a = Plain.of(n, n, (i, j) -> product.at((i + 1) % n, j));
      ComplexValue expected =
          IntStream.range(0, n)
              .mapToObj(i -> upper.at(i, i))
              .reduce(new ComplexValue(-1, 0), ComplexValue::times);
      Plain hollow = Plain.of(n, n, (i, j) -> j == 2 ? Plain.ZERO : a.at(i, j));
      try (Determinants<T> found =
          linalg.determinant(stack(type, List.of(a, a.times(0x1p100), hollow)))) {
        double tolerance = 1000 * Plain.epsilon(type);
        assertThat(read(found.values()).at(0, 0).minus(expected).abs())
            .isLessThan(tolerance * expected.abs());
        assertThat(read(found.signs()).at(1, 0).minus(expected.times(1 / expected.abs())).abs())
            .isLessThan(tolerance);
        assertThat(read(found.logAbs()).at(1, 0).re())
            .isCloseTo(Math.log(expected.abs()) + 100 * n * Math.log(2), within(10 * tolerance));
        assertThat(read(found.values()).at(2, 0).abs() + read(found.signs()).at(2, 0).abs())
            .isZero();
        assertThat(read(found.logAbs()).at(2, 0).re()).isEqualTo(Double.NEGATIVE_INFINITY);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 12})
  void aCapturedSolveQueuesItsFailure(int n) {
    List<Plain> matrices = several(3, k -> regular(F64.TYPE, n, k));
    Plain side = Plain.random(F64.TYPE, n, 1, 7);
    DeviceArray<F64> a = stack(F64.TYPE, matrices);
    DeviceBuffer<F64> b = side.on(stream, F64.TYPE);
    DeviceArray<F64> x = stream.allocateArray(F64.TYPE, 3, n);
    try (DeviceGraph graph = stream.capture(() -> stream.copy(linalg.solve(a, b), x))) {
      graph.launch();
      assertSolves(F64.TYPE, matrices.get(1), read(x.at(0, 1)), side);
      for (double bad : new double[] {0, Double.NaN}) {
        stream.fill(a.at(0, 1), bad);
        graph.launch();
        assertThatThrownBy(stream::synchronize)
            .isInstanceOf(ArithmeticException.class)
            .hasMessageContainingAll("matrix 1 of the batch", bad == 0 ? "singular" : "NaN");
        assertThat(stream.download(x)[n]).isNaN();
        assertSolves(F64.TYPE, matrices.get(2), read(x.at(0, 2)), side);
      }
    }
  }
}
