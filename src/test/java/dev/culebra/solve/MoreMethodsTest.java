package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.testing.DeviceTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What MINRES, flexible GMRES and LSQR solve that the other methods do not. */
class MoreMethodsTest extends DeviceTest {
  static List<ElementType<? extends Numeric<?>>> types() {
    return TestSystem.TYPES;
  }

  private static double tolerance(ElementType<?> type) {
    return TestSystem.isSingle(type) ? 1e-5 : 1e-8;
  }

  static <T extends Numeric<?>> HostCsr<T> indefinite(ElementType<T> type, int order) {
    return TestSystem.matrix(
        type,
        order,
        i ->
            Map.of(
                i - 1,
                new double[] {1, 0.5},
                i,
                new double[] {(i % 3 == 0 ? -4 : 4) * (1 + i % 7), 0},
                i + 1,
                new double[] {1, -0.5}));
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void minresSolvesAnIndefiniteSystem(ElementType<T> type) {
    for (int order : new int[] {2, 700, device.isGpu() && isLarge() ? 400_003 : limited(40_001)}) {
      TestSystem<T> system = TestSystem.withRandomRightHand(stream, indefinite(type, order));
      SolveResult plain = system.solve(Solver.minres());
      assertThat(system.residual()).isLessThan(1.1 * tolerance(type));
      double[] history = plain.history();
      assertThat(IntStream.range(1, history.length))
          .allMatch(i -> history[i] <= 1.01 * history[i - 1]);

      var sizes = TestSystem.matrix(type, order, i -> Map.of(i, new double[] {1 + i % 7, 0}));
      stream.fill(system.x, 0);
      SolveResult scaled =
          system.solve(Solver.minres().preconditioner(Jacobi.of(stream, stream.upload(sizes))));
      assertThat(system.residual()).isLessThan(1.1 * tolerance(type));
      assertThat(scaled.iterations()).isLessThanOrEqualTo(Math.max(2, plain.iterations() * 2 / 3));
    }
  }

  /** On a Hermitian matrix both minimise the residual over the same space. */
  @Test
  void minresFollowsFullGmres() {
    TestSystem<C128> system = TestSystem.withRandomRightHand(stream, indefinite(C128.TYPE, 500));
    double[] full = system.solve(Solver.gmres(20).maxIterations(20)).history();
    stream.fill(system.x, 0);
    assertThat(system.solve(Solver.minres().maxIterations(20)).history())
        .containsExactly(full, within(1e-8));
  }

  @Test
  void minresNamesAnIndefinitePreconditioner() {
    TestSystem<F64> system = new TestSystem<>(stream, indefinite(F64.TYPE, 2), 1, 0);
    SolveResult result = system.solve(Solver.minres().preconditioner(Jacobi.of(stream, system.a)));
    assertThat(result.reason()).isEqualTo(StopReason.BREAKDOWN);
    assertThat(result.detail()).contains("preconditioner");
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void flexibleGmresTakesAnInnerSolve(ElementType<T> type) {
    TestSystem<T> system =
        TestSystem.withRandomRightHand(stream, TestSystem.banded(type, 900, 0.5));
    int[] calls = {0};
    Preconditioner<T> inner =
        (s, r, z) -> {
          s.fill(z, 0);
          Solver.gmres().maxIterations(2 + calls[0]++ % 4).solve(s, system.a, r, z);
        };
    SolveResult result = system.solve(Solver.flexibleGmres(50).preconditioner(inner));
    assertThat(system.residual()).isLessThan(1.1 * tolerance(type));
    double[] history = result.history();
    assertThat(IntStream.range(1, history.length))
        .as("no restart undoes a gain")
        .allMatch(i -> history[i] < history[i - 1]);
    stream.fill(system.x, 0);
    assertThat(result.iterations()).isLessThan(system.solve(Solver.gmres(50)).iterations() / 2);
  }

  /** The residual of the least squares is orthogonal to every column. */
  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void lsqrFitsATallSystem(ElementType<T> type) {
    TestSystem<T> square =
        TestSystem.withRandomRightHand(stream, TestSystem.banded(type, 400, 0.5));
    CsrMatrix<T> tall = stream.sparse().submatrix(square.a, 0, 0, 400, 250);
    Jacobi<T> columnSizes = Jacobi.of(stream, stream.sparse().multiply(tall.adjoint(), tall));
    List<Integer> steps = new ArrayList<>();
    for (Solver<? super T> solver :
        List.<Solver<? super T>>of(Solver.lsqr(), Solver.lsqr().preconditioner(columnSizes))) {
      stream.fill(square.x, 0);
      SolveResult result = solver.solve(stream, tall, square.b, square.x.slice(0, 250));
      assertThat(result.converged()).as("%s", result).isTrue();
      assertThat(result.measure()).isLessThanOrEqualTo(tolerance(type));
      assertThat(result.residual()).isGreaterThan(0.5).isCloseTo(square.residual(), within(1e-5));
      double[] residual = TestSystem.times(square.host, square.download(square.x));
      Arrays.setAll(residual, i -> residual[i] - square.rightHand[i]);
      double[] gradient = TestSystem.times(stream.sparse().download(tall.adjoint()), residual);
      assertThat(Math.sqrt(TestSystem.dot(gradient, gradient) / TestSystem.dot(residual, residual)))
          .isLessThan(42 * tolerance(type));
      steps.add(result.iterations());
    }
    assertThat(steps.getLast()).isLessThan(steps.getFirst());
  }

  @Test
  void lsqrFindsTheLeastSolution() {
    CsrMatrix<F64> twice =
        stream.upload(
            TestSystem.dense(new double[] {1, 2, 2}, new double[] {2, 4, 4}, new double[3]));
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 3);
    assertThat(
            Solver.lsqr()
                .solve(stream, twice, stream.upload(new double[] {5, 20, 7}), x)
                .converged())
        .isTrue();
    assertThat(stream.download(x))
        .as("rank 1")
        .containsExactly(new double[] {1, 2, 2}, within(1e-12));

    stream.fill(x, 0);
    Solver.lsqr()
        .solve(
            stream,
            stream.sparse().submatrix(twice, 0, 0, 1, 3),
            stream.upload(new double[] {18}),
            x);
    assertThat(stream.download(x))
        .as("wide")
        .containsExactly(new double[] {2, 4, 4}, within(1e-12));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.lsqr().solve(stream, twice, x.slice(0, 2), x));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.lsqr().criterion(Criterion.SCALED));
  }
}
