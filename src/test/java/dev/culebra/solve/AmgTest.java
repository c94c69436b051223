package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.ZeroPivotException;
import dev.culebra.testing.DeviceTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmgTest extends DeviceTest {
  static List<ElementType<? extends Numeric<?>>> types() {
    return TestSystem.TYPES;
  }

  static <T extends Numeric<?>> int steps(
      TestSystem<T> system, Preconditioner<T> inverse, double tolerance) {
    system.stream.fill(system.x, 0);
    SolveResult result = system.solve(Solver.cg().tolerance(tolerance).preconditioner(inverse));
    assertThat(result.converged()).as("%s", result).isTrue();
    assertThat(system.residual()).isLessThan(1.1 * tolerance);
    return result.iterations();
  }

  static <T extends Numeric<?>> double[] applied(TestSystem<T> system, Amg<T> amg) {
    amg.apply(system.stream, system.b, system.x);
    return system.download(system.x);
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void takesFewStepsAndIsTheSameEachTime(ElementType<T> type) {
    TestSystem<T> system = TestSystem.withRandomRightHand(stream, Lattices.laplacian(type, 70));
    Amg<T> amg = Amg.of(stream, system.a);
    assertThat(amg.levels())
        .hasSizeGreaterThan(1)
        .startsWith(new Amg.Level(4900, 5 * 4900 - 4 * 70));
    assertThat(steps(system, amg, 1e-5)).isLessThanOrEqualTo(10);
    double[] first = applied(system, amg);
    assertThat(applied(system, Amg.of(stream, system.a))).isEqualTo(first);

    stream.capture(() -> amg.apply(stream, system.b, system.b)).launch();
    assertThat(system.download(system.b)).as("in place, in a graph").isEqualTo(first);
  }

  @Test
  void stepsAndMemoryPerRowStayLevelOverAHundredfoldRange() {
    assumeWithinLimit(400 * 400);
    List<Integer> steps = new ArrayList<>();
    for (int side : new int[] {40, 130, 400}) {
      TestSystem<F64> system =
          TestSystem.withRandomRightHand(stream, Lattices.laplacian(F64.TYPE, side));
      Amg<F64> amg = Amg.of(stream, system.a);
      steps.add(steps(system, amg, 1e-8));
      assertThat(amg.levels().stream().mapToLong(Amg.Level::nnz).sum())
          .isLessThan(2 * system.a.nnz());
    }
    assertThat(steps).allMatch(count -> count <= Math.min(18, steps.getFirst() + 6));
  }

  /** CG relies on u* M v being the conjugate of v* M u, and on u* M u being positive. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void isHermitianAndPositive(int smoothing) {
    TestSystem<C128> system =
        TestSystem.withRandomRightHand(stream, TestSystem.banded(C128.TYPE, 3000, 0));
    Amg<C128> amg = Amg.of(stream, system.a, AmgOptions.DEFAULT.smoothing(smoothing));
    double[] u = system.rightHand;
    double[] mu = applied(system, amg);
    double[] v = new Random(1).doubles(u.length, -1, 1).toArray();
    amg.apply(stream, system.upload(v), system.x);
    double[] mv = system.download(system.x);
    assertThat(TestSystem.dot(u, mv)).isCloseTo(TestSystem.dot(v, mu), within(1e-10));
    assertThat(TestSystem.dot(u, mu)).isPositive();
    assertThat(steps(system, amg, 1e-8))
        .isLessThan(steps(system, Jacobi.of(stream, system.a), 1e-8) * 2 / 3);
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void solvesASingularNeumannProblem(ElementType<T> type) {
    for (int side : new int[] {3, 60}) {
      HostCsr<T> a = Lattices.diffusion(type, side, (_, other) -> other < 0 ? 0 : 1);
      double[] any =
          new Random(1)
              .ints((long) a.rows() * TestSystem.parts(type), -9, 9)
              .asDoubleStream()
              .toArray();
      TestSystem<T> system = new TestSystem<>(stream, a, TestSystem.times(a, any));
      assertThat(steps(system, Amg.of(stream, system.a), TestSystem.isSingle(type) ? 1e-5 : 1e-9))
          .isLessThanOrEqualTo(18);
    }
  }

  @Test
  void copesWithJumpsOfAMillion() {
    double[] draws = new Random(2).doubles(400).toArray();
    IntPredicate conducts = node -> node >= 0 && draws[node / 100 / 5 * 20 + node % 100 / 5] < 0.1;
    TestSystem<F64> system =
        TestSystem.withRandomRightHand(
            stream,
            Lattices.diffusion(
                F64.TYPE,
                100,
                (node, other) -> conducts.test(node) && conducts.test(other) ? 1e6 : 1));
    assertThat(steps(system, Amg.of(stream, system.a), 1e-6)).isLessThanOrEqualTo(30);
  }

  @Test
  void rigidMotionsHelpAnElasticBody() {
    TestSystem<F64> system = TestSystem.withRandomRightHand(stream, Lattices.truss(60));
    AmgOptions blocks = AmgOptions.DEFAULT.blockSize(2);
    AmgOptions rigid =
        blocks.nearNullSpace(stream.upload(Lattices.rigidMotions(60)).asRowMajor(7200, 3));
    assertThat(steps(system, Amg.of(stream, system.a, rigid), 1e-6))
        .isLessThanOrEqualTo(20)
        .isLessThan(steps(system, Amg.of(stream, system.a, blocks), 1e-6));
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void anEarlierGraphSeesNewValues(ElementType<T> type) {
    TestSystem<T> system = TestSystem.withRandomRightHand(stream, Lattices.laplacian(type, 50));
    Amg<T> amg = Amg.of(stream, system.a);
    double[] quarter = Arrays.stream(applied(system, amg)).map(z -> z / 4).toArray();
    DeviceGraph graph = stream.capture(() -> amg.apply(stream, system.b, system.x));
    amg.refactor(stream, stream.upload(Lattices.diffusion(type, 50, (_, _) -> 4)));
    graph.launch();
    double slack = TestSystem.isSingle(type) ? 1e-4 : 1e-12;
    assertThat(system.download(system.x)).containsExactly(quarter, within(slack));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> amg.refactor(stream, stream.upload(TestSystem.banded(type, 2500, 0))))
        .withMessageContaining("pattern");
    assertThatExceptionOfType(ZeroPivotException.class)
        .isThrownBy(
            () ->
                amg.refactor(
                    stream, stream.upload(Lattices.diffusion(type, 50, (_, _) -> Double.NaN))));
    assertThat(applied(system, amg)).containsExactly(quarter, within(slack));

    TestSystem<T> uneven =
        TestSystem.withRandomRightHand(
            stream, Lattices.diffusion(type, 50, (node, other) -> 1 + (node + other + 1) % 3));
    amg.refactor(stream, uneven.a);
    assertThat(steps(uneven, amg, 1e-5)).isLessThanOrEqualTo(12);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5000})
  void solvesADiagonalMatrixAtOnce(int order) {
    var system =
        TestSystem.withRandomRightHand(
            stream, TestSystem.matrix(F64.TYPE, order, i -> Map.of(i, new double[] {1 + i})));
    assertThat(steps(system, Amg.of(stream, system.a), 1e-10)).isEqualTo(1);
  }

  @Test
  void refusesWhatItCannotCoarsen() {
    CsrMatrix<F64> a = stream.upload(Lattices.laplacian(F64.TYPE, 3));
    DeviceBuffer<F64> nine = stream.zeros(F64.TYPE, 9);
    for (AmgOptions options :
        List.of(
            AmgOptions.DEFAULT.blockSize(2),
            AmgOptions.DEFAULT.nearNullSpace(nine.asRowMajor(3, 3)),
            AmgOptions.DEFAULT.nearNullSpace(stream.zeros(F32.TYPE, 9).asRowMajor(9, 1)))) {
      assertThatIllegalArgumentException().isThrownBy(() -> Amg.of(stream, a, options));
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Amg.of(stream, stream.sparse().submatrix(a, 0, 0, 2, 3)))
        .withMessageContaining("square");
    assertThatExceptionOfType(ZeroPivotException.class)
        .isThrownBy(
            () ->
                Amg.of(
                    stream,
                    stream.upload(TestSystem.dense(new double[] {1, 1}, new double[] {1, 0}))))
        .withMessageContaining("row 1");
    Amg<F64> amg = Amg.of(stream, a);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> amg.apply(stream, nine, nine.slice(0, 8)));
    amg.close();
    assertThatIllegalStateException().isThrownBy(() -> amg.apply(stream, nine, nine));
    assertThat(Amg.of(stream, stream.sparse().submatrix(a, 0, 0, 0, 0)).levels())
        .containsExactly(new Amg.Level(0, 0));
  }
}
