package dev.culebra.solve;

import static dev.culebra.solve.TestSystem.banded;
import static dev.culebra.solve.TestSystem.withRandomRightHand;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.culebra.C128;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Downloads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Systems that have a solution. */
class SolverTest extends DeviceTest {
  static Stream<Named<Solver<Numeric<?>>>> methods() {
    return Stream.of(
        Named.of("cg", Solver.cg()),
        Named.of("bicgstab", Solver.bicgstab()),
        Named.of("gmres", Solver.gmres(12)),
        Named.of("flexible gmres", Solver.flexibleGmres(12)),
        Named.of("minres", Solver.minres()));
  }

  static Stream<Arguments> methodsAndTypes() {
    return methods()
        .flatMap(
            method ->
                TestSystem.TYPES.stream()
                    .map(
                        type ->
                            Arguments.of(
                                method, type, method.getName().matches("cg|minres") ? 0 : 0.5)));
  }

  @ParameterizedTest
  @MethodSource("methodsAndTypes")
  <T extends Numeric<?>> void convergesSoonerWithABetterPreconditioner(
      Solver<Numeric<?>> solver, ElementType<T> type, double skew) {
    TestSystem<T> system = withRandomRightHand(stream, banded(type, limited(1001, 100), skew));
    int plain = solveFromZero(system, solver);
    int jacobi = solveFromZero(system, solver.preconditioner(Jacobi.of(stream, system.a)));
    int ilu = solveFromZero(system, solver.preconditioner(stream.sparse().ilu0(system.a)));
    assertThat(jacobi).isLessThan(plain).isGreaterThan(ilu);
  }

  private <T extends Numeric<?>> int solveFromZero(TestSystem<T> system, Solver<? super T> solver) {
    double tolerance = TestSystem.isSingle(system.host.type()) ? 1e-5 : 1e-8;
    stream.fill(system.x, 0);
    SolveResult result = system.solve(solver);
    assertThat(result.reason()).isEqualTo(StopReason.CONVERGED);
    assertThat(system.residual())
        .isLessThan(1.05 * tolerance)
        .isCloseTo(result.residual(), within(0.05 * tolerance));
    double[] history = result.history();
    assertThat(history).hasSize(result.iterations() + 1).endsWith(result.residual());
    assertThat(history[0]).isCloseTo(1, within(1e-6));
    assertThat(history[result.iterations() - 1])
        .as("the iteration before the last")
        .isGreaterThan(tolerance / 2);
    return result.iterations();
  }

  /** The recurrence's figure for iteration k must be the true residual of stopping there. */
  @ParameterizedTest
  @MethodSource("methodsAndTypes")
  <T extends Numeric<?>> void historyMatchesShorterRuns(
      Solver<Numeric<?>> solver, ElementType<T> type, double skew) {
    TestSystem<T> system = withRandomRightHand(stream, banded(type, 300, skew));
    double[] history = system.solve(solver).history();
    for (int limit : new int[] {1, 2, 5, 11, 13}) {
      stream.fill(system.x, 0);
      SolveResult result = system.solve(solver.maxIterations(limit));
      assertThat(result.reason()).isEqualTo(StopReason.ITERATION_LIMIT);
      assertThat(result.iterations()).isEqualTo(limit);
      assertThat(system.residual()).isCloseTo(history[limit], withinPercentage(1));
    }
  }

  /** In exact arithmetic, each method needs as many steps as there are distinct eigenvalues. */
  @ParameterizedTest
  @MethodSource("methods")
  void fiveEigenvaluesTakeFiveIterations(Solver<Numeric<?>> solver) {
    var a = TestSystem.matrix(F64.TYPE, 700, i -> Map.of(i, new double[] {1 + i % 5}));
    assertThat(withRandomRightHand(stream, a).solve(solver).iterations()).isEqualTo(5);
  }

  /** A cyclic shift gives GMRES nothing until its last step, and then everything. */
  @Test
  void gmresSolvesAShiftAtTheLastStep() {
    var shift = TestSystem.matrix(C128.TYPE, 20, i -> Map.of((i + 19) % 20, new double[] {0, 1}));
    double[] first = new double[40];
    first[0] = 1;
    var system = new TestSystem<>(stream, shift, first);
    assertThat(system.solve(Solver.gmres(19)).reason()).isEqualTo(StopReason.STAGNATED);
    SolveResult result = system.solve(Solver.gmres(Integer.MAX_VALUE));
    assertThat(result.iterations()).isEqualTo(20);
    assertThat(result.history()[19]).isCloseTo(1, within(1e-14));
    assertThat(system.residual()).isLessThan(1e-14);
  }

  /** On a GPU the largest runs as a kernel for each stage, and the others in one launch. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 257, 40_001, 400_003})
  void anyOrder(int order) {
    if (order > 100_000) {
      assumeGpu();
      assumeWithinLimit(order);
    }
    TestSystem<F64> real = withRandomRightHand(stream, banded(F64.TYPE, limited(order), 0));
    TestSystem<C128> complex = withRandomRightHand(stream, banded(C128.TYPE, limited(order), 0));
    methods()
        .forEach(
            method -> {
              solveFromZero(real, method.getPayload());
              solveFromZero(
                  complex, method.getPayload().preconditioner(Jacobi.of(stream, complex.a)));
            });
  }

  /** The first row is full: the shorter fits in a tile of the fused product, the longer in none. */
  @ParameterizedTest
  @ValueSource(ints = {1000, 5000})
  void oneLongRow(int order) {
    var arrow =
        TestSystem.matrix(
            F64.TYPE,
            order,
            i -> {
              Map<Integer, double[]> row = new HashMap<>();
              IntStream.range(0, i == 0 ? order : 1).forEach(j -> row.put(j, new double[] {1}));
              row.put(i, new double[] {i == 0 ? order : 2 + i % 7});
              return row;
            });
    methods()
        .forEach(method -> solveFromZero(withRandomRightHand(stream, arrow), method.getPayload()));
  }

  @Test
  void thousandsOfIterationsAreCountedExactly() {
    // From one end, CG learns of one more unknown in each iteration.
    int order = 1300;
    var system =
        new TestSystem<>(
            stream,
            secondDifference(order),
            IntStream.range(0, order).mapToDouble(i -> i == 0 ? 1 : 0).toArray());
    double[] history = system.solve(Solver.cg()).history();
    assertThat(history).hasSize(order + 1);
    for (int k = 0; k < order; k++) {
      assertThat(history[k]).isCloseTo(1.0 / (k + 1), withinPercentage(1e-4));
    }
  }

  private static HostCsr<F64> secondDifference(int order) {
    return TestSystem.matrix(
        F64.TYPE,
        order,
        i -> Map.of(i - 1, new double[] {-1}, i, new double[] {2}, i + 1, new double[] {-1}));
  }

  @ParameterizedTest
  @MethodSource("methods")
  void startsFromX(Solver<Numeric<?>> solver) {
    var system = TestSystem.solvedByOnes(stream, banded(F64.TYPE, 500, 0));
    int cold = system.solve(solver).iterations();
    stream.fill(system.x, 1.0001);
    SolveResult warm = system.solve(solver);
    assertThat(warm.history()[0]).isCloseTo(1e-4, withinPercentage(1e-3));
    assertThat(warm.iterations()).isBetween(1, cold - 1);
    stream.fill(system.x, 1);
    assertThat(system.solve(solver).iterations()).isZero();
  }

  @ParameterizedTest
  @MethodSource("methods")
  void stridedViewsLeaveTheirNeighbours(Solver<Numeric<?>> solver) {
    var system = withRandomRightHand(stream, banded(F64.TYPE, 99, 0));
    DeviceBuffer<F64> shared = stream.zeros(F64.TYPE, 300);
    DeviceVector<F64> b = shared.strided(1, 99, 3);
    DeviceVector<F64> x = shared.strided(2, 99, 3).reversed();
    stream.copy(system.b, b);
    assertThat(solver.solve(stream, system.a, b, x).converged()).isTrue();
    assertThat(system.residual(x)).isLessThan(1e-8);
    assertThat(stream.download(b)).isEqualTo(system.rightHand);
    assertThat(stream.download(shared.strided(0, 100, 3))).containsOnly(0);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-250, 1e250})
  void theRightHandSidesScaleDoesNotMatter(double scale) {
    methods()
        .forEach(
            method -> {
              var system = new TestSystem<>(stream, secondDifference(3), scale, 0, 3 * scale);
              assertThat(system.solve(method.getPayload()).converged()).isTrue();
              assertThat(system.residual()).isLessThan(1e-8);
            });
  }

  /** The squares of b vanish in single precision. x is b / 5. */
  @Test
  void aTinyRightHandSideIsNotTakenForZero() {
    HostCsr<F32> a =
        HostCsr.of(F32.TYPE, 2, 2, new int[] {0, 1, 2}, new int[] {0, 1}, new double[] {5, 5});
    DeviceBuffer<F32> x = stream.zeros(F32.TYPE, 2);
    DeviceBuffer<F32> b = stream.upload(new float[] {6e-24f, 7e-24f});
    assertThat(Solver.cg().solve(stream, stream.upload(a), b, x).converged()).isTrue();
    assertThat(stream.download(x))
        .containsExactly(new float[] {1.2e-24f, 1.4e-24f}, within(1e-29f));
  }

  /** These go through the host, so no graph could hold them. */
  @ParameterizedTest
  @MethodSource("methods")
  void usersOperatorAndPreconditioner(Solver<Numeric<?>> solver) {
    var system = withRandomRightHand(stream, banded(F64.TYPE, 400, 0));
    record OnHost(HostCsr<F64> matrix, long rows, long cols) implements LinearOperator<F64> {
      @Override
      public void apply(DeviceStream stream, DeviceVector<F64> x, DeviceVector<F64> y) {
        stream.upload(TestSystem.times(matrix, stream.download(x)), y);
      }
    }
    Jacobi<F64> jacobi = Jacobi.of(stream, system.a);
    Preconditioner<F64> blocking = (s, r, z) -> jacobi.apply(s, s.upload(s.download(r)), z);
    int fused = solveFromZero(system, solver.preconditioner(jacobi));
    assertThat(solveFromZero(system, solver.preconditioner(blocking))).isCloseTo(fused, within(1));
    stream.fill(system.x, 0);
    SolveResult result =
        solver
            .preconditioner(jacobi)
            .solve(stream, new OnHost(system.host, 400, 400), system.b, system.x);
    assertThat(result.iterations()).isCloseTo(fused, within(1));
    assertThat(system.residual()).isLessThan(1e-8);
  }

  @Test
  void aTransposedViewIsAnOperator() {
    var system = withRandomRightHand(stream, banded(F64.TYPE, 400, 0.5));
    var transposed = stream.upload(banded(F64.TYPE, 400, -0.5)).transposed();
    assertThat(Solver.bicgstab().solve(stream, transposed, system.b, system.x).converged())
        .isTrue();
    assertThat(system.residual()).isLessThan(1e-8);
  }

  @ParameterizedTest
  @MethodSource("methods")
  void aListenerSeesEachIntervalAndCancelsExactly(Solver<Numeric<?>> solver) {
    var system = withRandomRightHand(stream, secondDifference(200));
    double[] history = system.solve(solver.maxIterations(40)).history();
    List<Integer> seen = new ArrayList<>();
    stream.fill(system.x, 0);
    SolveResult result =
        system.solve(
            solver.onProgress(
                7,
                (iteration, residual) -> {
                  seen.add(iteration);
                  assertThat(residual).isEqualTo(history[iteration]);
                  return iteration < 21;
                }));
    assertThat(seen).containsExactly(7, 14, 21);
    assertThat(result.reason()).isEqualTo(StopReason.CANCELLED);
    assertThat(result.iterations()).isEqualTo(21);
    assertThat(system.residual()).isCloseTo(history[21], withinPercentage(1e-4));
  }

  /** One residual an iteration, and for GMRES(12) its share of the Hessenberg matrix, 7.5. */
  @ParameterizedTest
  @MethodSource("methods")
  void onlyAFewScalarsReachTheHost(Solver<Numeric<?>> solver, @TempDir Path folder)
      throws IOException {
    assumeGpu();
    var system = withRandomRightHand(stream, secondDifference(limited(50_000, 10)));
    long bytes = Downloads.bytesDuring(() -> system.solve(solver.maxIterations(120)), folder);
    assertThat(bytes / Double.BYTES / 120).isBetween(1L, 9L);
  }

  @Test
  void solvesOnManyStreamsAtOnceRepeatExactly() {
    HostCsr<F64> a = banded(F64.TYPE, limited(30_000, 3), 0);
    List<double[]> histories =
        IntStream.range(0, 4)
            .parallel()
            .mapToObj(
                _ -> {
                  try (DeviceStream own = device.newStream()) {
                    return withRandomRightHand(own, a).solve(Solver.cg()).history();
                  }
                })
            .toList();
    assertThat(histories)
        .allSatisfy(history -> assertThat(history).isEqualTo(histories.getFirst()));
  }
}
