package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.testing.DeviceTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NullSpaceTest extends DeviceTest {
  private static final int SIDE = 12;
  private static final int N = SIDE * SIDE;

  /** Two floating networks: the first three rows of a grid, and the rest. */
  private static <T extends Numeric<?>> HostCsr<T> islands(ElementType<T> type) {
    return Lattices.diffusion(
        type, SIDE, (i, j) -> j < 0 || (i < 3 * SIDE) != (j < 3 * SIDE) ? 0 : 1 + (i + j) % 3);
  }

  /** {@return a vector less its mean on each island} */
  private static double[] centred(double[] vector) {
    int parts = vector.length / N;
    double[][] means = new double[2][parts];
    IntUnaryOperator island = k -> k < 3 * SIDE * parts ? 0 : 1;
    for (int k = 0; k < vector.length; k++) {
      means[island.applyAsInt(k)][k % parts] +=
          vector[k] / (island.applyAsInt(k) == 0 ? 3 * SIDE : N - 3 * SIDE);
    }
    return IntStream.range(0, vector.length)
        .mapToDouble(k -> vector[k] - means[island.applyAsInt(k)][k % parts])
        .toArray();
  }

  private <T extends Numeric<?>> DeviceMatrix<T> ones(ElementType<T> type, int rows, int cols) {
    DeviceMatrix<T> ones = stream.allocate(type, (long) rows * cols).asRowMajor(rows, cols);
    stream.fill(ones, 1);
    return ones;
  }

  @ParameterizedTest
  @MethodSource("dev.culebra.solve.AmgTest#types")
  <T extends Numeric<?>> void isProjectedOutOfBAndOfX(ElementType<T> type) {
    TestSystem<T> system = TestSystem.withRandomRightHand(stream, islands(type));
    DeviceMatrix<T> skewed = ones(type, N, 2);
    stream.fill(skewed.column(1).slice(0, 3 * SIDE), -5);
    double slack = TestSystem.isSingle(type) ? 2e-4 : 2e-7;
    List<Solver<? super T>> solvers = new ArrayList<>();
    solvers.add(Solver.auto());
    solvers.add(Solver.cg().<T>preconditioner(Jacobi.of(stream, system.a)));
    if (type == F64.TYPE) {
      List<Solver<Numeric<?>>> plain =
          List.of(
              Solver.cg(),
              Solver.minres(),
              Solver.bicgstab(),
              Solver.gmres(),
              Solver.lsqr().tolerance(1e-10));
      solvers.addAll(plain);
    }
    for (Solver<? super T> solver : solvers) {
      stream.fill(system.x, 3);
      SolveResult result = system.solve(solver.nullSpace(skewed));
      assertThat(result.converged()).as("%s", result).isTrue();
      double[] x = system.download(system.x);
      assertThat(TestSystem.times(system.host, x))
          .containsExactly(centred(system.rightHand), within(slack));
      assertThat(x).containsExactly(centred(x), within(slack / 10));
    }
    assertThat(system.download(system.b)).containsExactly(system.rightHand);
  }

  /** Its rows sum to zero, and its columns do not. So a b that can be met has a mean. */
  @Test
  void leavesBAloneWhereTheAdjointHasAnother() {
    HostCsr<F64> a =
        TestSystem.dense(
            new double[] {3, -3, 0}, new double[] {-1, 4, -3}, new double[] {0, -1, 1});
    TestSystem<F64> system =
        new TestSystem<>(stream, a, TestSystem.times(a, new double[] {2, 1, -3}));
    for (Solver<Numeric<?>> solver : List.of(Solver.gmres(), Solver.auto())) {
      stream.fill(system.x, 0);
      assertThat(system.solve(solver.nullSpace(ones(F64.TYPE, 3, 1))).converged()).isTrue();
      assertThat(system.download(system.x)).containsExactly(new double[] {2, 1, -3}, within(1e-7));
    }
  }

  @Test
  void refusesVectorsThatAreNone() {
    TestSystem<F64> system = TestSystem.withRandomRightHand(stream, islands(F64.TYPE));
    DeviceMatrix<F64> stray = ones(F64.TYPE, N, 2);
    stream.fill(stray.column(1).slice(0, 5), 0);
    DeviceMatrix<F64> nan = ones(F64.TYPE, N, 1);
    stream.fill(nan, Double.NaN);
    stream.fill(system.x, 3);
    Map.of(
            "length 7",
            ones(F64.TYPE, 7, 1),
            "column 1 (counted from 0) of the null space is 0, not finite, or a combination",
            ones(F64.TYPE, N, 2),
            "column 0",
            nan,
            "column 1 (counted from 0) of the null space is no null vector",
            stray)
        .forEach(
            (words, vectors) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> system.solve(Solver.cg().nullSpace(vectors)))
                    .withMessageContaining(words));
    assertThat(system.download(system.x)).containsOnly(3);
  }

  /**
   * A free string of linear elements, whose k-th eigenvalue is (1 − c) / (2 + c) for c = cos(kπ /
   * (n − 1)).
   */
  @Test
  void lobpcgFindsThePairsBeyondIt() {
    int n = 40;
    BiFunction<Integer, Integer, CsrMatrix<F64>> string =
        (own, other) ->
            stream.upload(
                TestSystem.matrix(
                    F64.TYPE,
                    n,
                    i ->
                        Map.of(
                            i - 1,
                            new double[] {other},
                            i,
                            new double[] {i % (n - 1) == 0 ? own : 2 * own},
                            i + 1,
                            new double[] {other})));
    CsrMatrix<F64> a = string.apply(1, -1);
    Lobpcg<F64> search = Lobpcg.smallest().mass(string.apply(2, 1)).nullSpace(ones(F64.TYPE, n, 1));
    EigenResult result =
        search.solve(stream, a, stream.zeros(F64.TYPE, 3L * n).asColumnMajor(n, 3));
    assertThat(result.converged()).as("%s", result).isTrue();
    double[] exact =
        IntStream.rangeClosed(1, 3)
            .mapToDouble(k -> Math.cos(k * Math.PI / (n - 1)))
            .map(c -> (1 - c) / (2 + c))
            .toArray();
    assertThat(result.values()).containsExactly(exact, within(1e-12));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> search.solve(stream, a, ones(F64.TYPE, n, n)))
        .withMessageContaining("too small");
  }
}
