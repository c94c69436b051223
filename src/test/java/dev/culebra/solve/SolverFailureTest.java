package dev.culebra.solve;

import static dev.culebra.solve.TestSystem.banded;
import static dev.culebra.solve.TestSystem.dense;
import static dev.culebra.solve.TestSystem.withRandomRightHand;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Systems that cannot be solved, and calls that are refused. */
@Tag(Simulator.TAG)
class SolverFailureTest extends DeviceTest {
  private static final String METHODS = "dev.culebra.solve.SolverTest#methods";

  @Test
  void aZeroDivisorIsABreakdown() {
    var swap = new TestSystem<>(stream, dense(new double[] {0, 1}, new double[] {1, 0}), 1, 0);
    SolveResult cg = swap.solve(Solver.cg());
    assertThat(cg.reason()).isEqualTo(StopReason.BREAKDOWN);
    assertThat(cg.detail()).contains("matrix is not positive definite");
    assertThat(cg.history()).containsExactly(1);
    assertThat(swap.solve(Solver.bicgstab()).detail()).contains("breakdown", "shadow residual");
    SolveResult gmres = swap.solve(Solver.gmres());
    assertThat(gmres.converged()).as("%s", gmres).isTrue();
    assertThat(stream.download(swap.x)).containsExactly(new double[] {0, 1}, within(1e-15));
  }

  @Test
  void bicgstabRestartsWhenItsShadowResidualIsUsedUp() {
    // After one step the residual's first entry is 0, and the shadow residual has no other.
    var a = dense(new double[] {1, 0, 0}, new double[] {1, 2, 1}, new double[] {1, 0, 5});
    var system = new TestSystem<>(stream, a, 1, 0, 0);
    assertThat(system.solve(Solver.bicgstab()).converged()).isTrue();
    assertThat(stream.download(system.x))
        .containsExactly(new double[] {1, -0.4, -0.2}, within(1e-8));
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void anInconsistentSystemNeverConverges(Solver<Numeric<?>> solver) {
    var singular = new TestSystem<>(stream, dense(new double[] {1, 0}, new double[] {0, 0}), 1, 1);
    SolveResult result = singular.solve(solver);
    assertThat(result.reason()).isIn(StopReason.BREAKDOWN, StopReason.STAGNATED);
    assertThat(result.residual()).isGreaterThan(0.7).isCloseTo(singular.residual(), within(1e-12));

    var empty = new TestSystem<>(stream, TestSystem.matrix(F64.TYPE, 3, _ -> Map.of()), 1, 2, 3);
    assertThat(empty.solve(solver).reason()).isEqualTo(StopReason.BREAKDOWN);
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void aToleranceBelowRoundingStagnates(Solver<Numeric<?>> solver) {
    var system = withRandomRightHand(stream, banded(F32.TYPE, 500, 0));
    SolveResult result = system.solve(solver.tolerance(1e-12));
    assertThat(result.reason()).isEqualTo(StopReason.STAGNATED);
    assertThat(result.residual()).isBetween(1e-9, 1e-6);
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void infinityOrNanInAnyInput(Solver<Numeric<?>> solver) {
    for (double bad : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
      for (int where = 0; where < 3; where++) {
        var system = withRandomRightHand(stream, banded(F64.TYPE, 50, 0));
        stream.fill(
            (where == 0 ? system.a.values() : where == 1 ? system.b : system.x).element(9), bad);
        assertThat(system.solve(solver).reason()).isEqualTo(StopReason.NOT_FINITE);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void aNanOnTheWayLeavesXFinite(Solver<Numeric<?>> solver) {
    var system = withRandomRightHand(stream, banded(F64.TYPE, 50, 0));
    AtomicInteger calls = new AtomicInteger();
    Preconditioner<F64> failing =
        (s, r, z) -> {
          s.copy(r, z);
          if (calls.incrementAndGet() >= 6) {
            s.fill(z.element(3), Double.NaN);
          }
        };
    SolveResult result = system.solve(solver.preconditioner(failing));
    assertThat(result.reason()).isEqualTo(StopReason.NOT_FINITE);
    assertThat(result.iterations()).isBetween(2, 5);
    assertThat(stream.download(system.x)).containsOnly(0);
  }

  @ParameterizedTest
  @MethodSource(METHODS)
  void nothingToDo(Solver<Numeric<?>> solver) {
    var zero = new TestSystem<>(stream, banded(F64.TYPE, 3, 0), 0, 0, 0);
    stream.fill(zero.x, Double.NaN);
    assertThat(zero.solve(solver).history()).containsExactly(0);
    assertThat(stream.download(zero.x)).containsOnly(0);
    assertThat(new TestSystem<>(stream, banded(F64.TYPE, 0, 0)).solve(solver).converged()).isTrue();
    SolveResult none =
        withRandomRightHand(stream, banded(F64.TYPE, 3, 0)).solve(solver.maxIterations(0));
    assertThat(none.reason()).isEqualTo(StopReason.ITERATION_LIMIT);
    assertThat(none.history()).containsExactly(1);
  }

  @Test
  void aListenersExceptionIsPassedOnAndNothingLeaks() {
    var system = withRandomRightHand(stream, banded(F64.TYPE, 50, 0));
    system.solve(Solver.gmres().maxIterations(1)); // the matrix keeps what it prepares
    long used = device.pool().usage().usedBytes();
    RuntimeException failure = new RuntimeException("enough");
    ProgressListener failing =
        (_, _) -> {
          throw failure;
        };
    assertThatThrownBy(() -> system.solve(Solver.gmres().onProgress(failing))).isSameAs(failure);
    assertThat(device.pool().usage().usedBytes()).isEqualTo(used);
    assertThat(system.solve(Solver.gmres()).converged()).isTrue();
  }

  @Test
  void badCallsAreRefused() {
    var system = withRandomRightHand(stream, banded(F64.TYPE, 5, 0));
    var wide = stream.upload(HostCsr.of(F64.TYPE, 1, 5, new int[2], new int[0], new double[0]));
    var small = Jacobi.of(stream, stream.upload(banded(F64.TYPE, 4, 0)));
    Solver<Numeric<?>> cg = Solver.cg();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> cg.solve(stream, wide, system.b, system.x))
        .withMessageContaining("1 x 5");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> cg.solve(stream, system.a, system.b, system.x.slice(0, 4)))
        .withMessageContaining("x 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> cg.solve(stream, system.a, system.b, system.b))
        .withMessage("x overlaps b");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> system.solve(cg.preconditioner(small)))
        .withMessageContaining("order 4");
    assertThatIllegalArgumentException().isThrownBy(() -> cg.tolerance(Double.NaN));
    assertThatIllegalArgumentException().isThrownBy(() -> cg.tolerance(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> cg.maxIterations(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> cg.onProgress(0, (_, _) -> true));
    assertThatIllegalArgumentException().isThrownBy(() -> Solver.gmres(0));
    assertThatIllegalStateException()
        .isThrownBy(() -> stream.capture(() -> system.solve(cg)))
        .withMessageContaining("solve cannot be captured");

    var closed = Jacobi.of(stream, system.a);
    closed.close();
    assertThatIllegalStateException().isThrownBy(() -> system.solve(cg.preconditioner(closed)));
    system.a.close();
    assertThatIllegalStateException().isThrownBy(() -> system.solve(cg));
  }
}
