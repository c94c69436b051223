package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.testing.DeviceTest;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class StoppingTest extends DeviceTest {
  private static final String METHODS = "dev.culebra.solve.SolverTest#methods";

  private TestSystem<F64> penaltyRow() {
    return new TestSystem<>(
        stream,
        TestSystem.dense(
            new double[] {1e12 + 1, -1, 0}, new double[] {-1, 2, -1}, new double[] {0, -1, 1}),
        3e14,
        0,
        0);
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void aPenaltyRowHidesNothingUnderAnyCriterion(Solver<Numeric<?>> method) {
    TestSystem<F64> system = penaltyRow();
    Solver<F64> solver = method.preconditioner(Jacobi.of(stream, system.a));
    for (Criterion criterion : Criterion.values()) {
      stream.fill(system.x, 0);
      SolveResult result = system.solve(solver.criterion(criterion));
      assertThat(result.converged()).as("%s", result).isTrue();
      assertThat(result.warning()).isEmpty();
      assertThat(system.download(system.x))
          .containsExactly(new double[] {300, 300, 300}, within(1e-4));
    }
  }

  /** The diagonal is each row's largest entry, so the two weights are the same. */
  @ParameterizedTest
  @EnumSource(names = {"SCALED", "PRECONDITIONED"})
  void theMeasureIsTheWeightedResidual(Criterion criterion) {
    TestSystem<F64> system =
        TestSystem.withRandomRightHand(stream, TestSystem.banded(F64.TYPE, 500, 0));
    SolveResult result =
        system.solve(
            Solver.cg()
                .criterion(criterion)
                .tolerance(1e-6)
                .preconditioner(Jacobi.of(stream, system.a)));
    double[] diagonal = system.download(stream.sparse().diagonal(system.a));
    double[] miss = TestSystem.times(system.host, system.download(system.x));
    double[] size = new double[500];
    Arrays.setAll(size, i -> system.rightHand[i] / diagonal[i]);
    Arrays.setAll(miss, i -> size[i] - miss[i] / diagonal[i]);
    assertThat(result.measure())
        .isBetween(1e-8, 1e-6)
        .isCloseTo(
            Math.sqrt(TestSystem.dot(miss, miss) / TestSystem.dot(size, size)),
            withinPercentage(1e-3));
    assertThat(result.residual()).isCloseTo(system.residual(), withinPercentage(1e-3));
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void anAbsoluteToleranceEndsASolveSooner(Solver<Numeric<?>> method) {
    TestSystem<F64> system =
        TestSystem.withRandomRightHand(stream, TestSystem.banded(F64.TYPE, 500, 0));
    SolveResult result = system.solve(method.absoluteTolerance(1e-2));
    assertThat(result.converged()).isTrue();
    assertThat(result.warning()).isEmpty();
    assertThat(system.residual() * Math.sqrt(TestSystem.dot(system.rightHand, system.rightHand)))
        .isBetween(1e-4, 1e-2);
    assertThatIllegalArgumentException().isThrownBy(() -> method.absoluteTolerance(Double.NaN));
  }
}
