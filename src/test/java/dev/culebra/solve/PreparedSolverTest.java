package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.sparse.Ilu0;
import dev.culebra.sparse.IluOptions;
import dev.culebra.testing.DeviceTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PreparedSolverTest extends DeviceTest {
  @ParameterizedTest
  @MethodSource("dev.culebra.solve.SolverTest#methodsAndTypes")
  <T extends Numeric<?>> void seesNewValuesAndKeepsNothingOfAFailure(
      Solver<Numeric<?>> method, ElementType<T> type, double skew) {
    TestSystem<T> system =
        TestSystem.withRandomRightHand(stream, TestSystem.banded(type, 600, skew));
    Ilu0<T> ilu = stream.sparse().ilu0(system.a, IluOptions.DEFAULT.multicolour());
    Solver<T> solver = method.tolerance(1e-5).preconditioner(ilu);
    PreparedSolver<T> prepared = solver.prepare(stream, system.a);
    double[] history;
    try (Scope _ = stream.scope()) {
      history = prepared.solve(system.b, system.x).history();
    }
    assertThat(system.residual()).isLessThan(1.1e-5);
    double[] first = system.download(system.x);
    long used = device.pool().usage().usedBytes();

    stream.fill(system.x, Double.NaN);
    assertThat(prepared.solve(system.b, system.x).reason()).isEqualTo(StopReason.NOT_FINITE);
    stream.blas().scal(4, system.a.values());
    ilu.refactor(stream, system.a);
    stream.fill(system.x, 0);
    assertThat(prepared.solve(system.b, system.x).history()).containsExactly(history, within(1e-6));
    assertThat(system.download(system.x))
        .containsExactly(Arrays.stream(first).map(x -> x / 4).toArray(), within(1e-6));
    assertThat(device.pool().usage().usedBytes()).isEqualTo(used);
  }

  @Test
  void solvesForEachColumn() {
    TestSystem<F64> system =
        TestSystem.withRandomRightHand(stream, TestSystem.banded(F64.TYPE, 300, 0));
    double[] sides =
        Arrays.stream(system.rightHand).flatMap(b -> DoubleStream.of(b, 0, -2 * b)).toArray();
    DeviceMatrix<F64> b = stream.upload(sides).asRowMajor(300, 3);
    DeviceMatrix<F64> x = stream.zeros(F64.TYPE, 900).asColumnMajor(300, 3);
    PreparedSolver<F64> prepared = Solver.cg().prepare(stream, system.a);
    assertThat(prepared.solve(b, x)).hasSize(3).allMatch(SolveResult::converged);
    assertThat(system.download(x.column(1))).containsOnly(0);
    stream.blas().scal(-0.5, x.column(2));
    assertThat(List.of(0, 2)).allMatch(column -> system.residual(x.column(column)) < 1.1e-8);

    assertThatIllegalArgumentException().isThrownBy(() -> prepared.solve(b, b));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> prepared.solve(b, x.submatrix(0, 0, 300, 2)));
    prepared.close();
    assertThatIllegalStateException().isThrownBy(() -> prepared.solve(b, x));
  }

  @Test
  void refusesToBeUsedWithinItsOwnSolve() {
    TestSystem<F64> system =
        TestSystem.withRandomRightHand(stream, TestSystem.banded(F64.TYPE, 30, 0));
    List<PreparedSolver<F64>> self = new ArrayList<>();
    self.add(
        Solver.cg()
            .onProgress((_, _) -> self.getFirst().solve(system.b, system.x).converged())
            .prepare(stream, system.a));
    assertThatIllegalStateException()
        .isThrownBy(() -> self.getFirst().solve(system.b, system.x))
        .withMessageContaining("its own solve");
  }
}
