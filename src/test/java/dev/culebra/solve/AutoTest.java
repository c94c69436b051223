package dev.culebra.solve;

import static dev.culebra.solve.MoreMethodsTest.indefinite;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.internal.krylov.Survey;
import dev.culebra.io.MatrixMarket;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.SparseMatrix;
import dev.culebra.sparse.ZeroPivotException;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.SharedFiles;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AutoTest extends DeviceTest {
  /** A grid of this side is too large to be factorised before anything else is tried. */
  private static final int LARGE = 160;

  private static List<String> tried(SolveResult result) {
    return result.attempts().stream().map(attempt -> attempt.strategy().toString()).toList();
  }

  private static <T extends Numeric<?>> List<String> solved(
      TestSystem<T> system, Solver<? super T> solver) {
    SolveResult result = system.solve(solver);
    assertThat(result.converged()).as("%s", result.attempts()).isTrue();
    assertThat(system.residual())
        .isLessThan(TestSystem.isSingle(system.a.type()) ? 1.1e-5 : 1.01e-8);
    return tried(result);
  }

  private <T extends Numeric<?>> List<String> solved(HostCsr<T> a) {
    return solved(TestSystem.withRandomRightHand(stream, a), Solver.auto());
  }

  /** The Laplacian of a grid, plus a multiple of the identity, with a wind along its rows. */
  private static HostCsr<F64> grid(int side, double shift, double wind) {
    HostCsr<F64> a = Lattices.laplacian(F64.TYPE, side);
    for (int i = 0; i < a.rows(); i++) {
      for (int k = a.rowOffsets()[i]; k < a.rowOffsets()[i + 1]; k++) {
        int step = a.columns()[k] - i;
        a.values()[k] += step == 0 ? shift : Math.abs(step) == 1 ? step * wind : 0;
      }
    }
    return a;
  }

  private static <T extends Numeric<?>> LinearOperator<T> hidden(SparseMatrix<T> a) {
    return new LinearOperator<>() {
      @Override
      public long rows() {
        return a.rows();
      }

      @Override
      public long cols() {
        return a.cols();
      }

      @Override
      public void apply(DeviceStream s, DeviceVector<T> x, DeviceVector<T> y) {
        a.apply(s, x, y);
      }
    };
  }

  @ParameterizedTest
  @MethodSource("dev.culebra.solve.AmgTest#types")
  <T extends Numeric<?>> void factorisesASmallMatrix(ElementType<T> type) {
    assertThat(solved(TestSystem.banded(type, 300, 0))).containsExactly("direct with cholesky");
    assertThat(solved(TestSystem.banded(type, 300, 0.4))).containsExactly("direct with lu");
    assertThat(solved(indefinite(type, 300))).containsExactly("direct with lu");
  }

  @ParameterizedTest
  @MethodSource("dev.culebra.solve.AmgTest#types")
  <T extends Numeric<?>> void iteratesOnALargeEasyMatrix(ElementType<T> type) {
    int order = LARGE * LARGE;
    assumeWithinLimit(order);
    assertThat(solved(TestSystem.banded(type, order, 0))).containsExactly("cg with jacobi");
    assertThat(solved(TestSystem.banded(type, order, 0.4))).containsExactly("bicgstab with jacobi");
    assertThat(solved(indefinite(type, order))).containsExactly("minres with scaling");
  }

  /** The weak links are what cancellation leaves of an element's terms, as on a skewed mesh. */
  @Test
  void aRoundedMatrixIsHermitianInAnyUnits() {
    int n = 300;
    double[] units = new SplittableRandom(3).doubles(n, -5, 5).map(e -> Math.pow(10, e)).toArray();
    for (double asymmetry : new double[] {1e-16, 1e-9}) {
      double[] entries = new double[n * n];
      for (int i = 0; i < n; i++) {
        entries[i * n + i] = units[i] * units[i];
        if (i > 0) {
          entries[i * n + i - 1] = 1e-4 * units[i] * units[i - 1];
          entries[(i - 1) * n + i] = (1e-4 + asymmetry) * units[i] * units[i - 1];
        }
      }
      CsrMatrix<F64> a = stream.sparse().fromDense(stream.upload(entries).asRowMajor(n, n));
      assertThat(Survey.isHermitian(stream, F64.TYPE, a)).isEqualTo(asymmetry < 1e-15);
    }
  }

  @Test
  void soonLeavesASlowAttemptForMultigridOrFactors() {
    assumeWithinLimit(40L * LARGE * LARGE);
    TestSystem<F64> elliptic = TestSystem.withRandomRightHand(stream, grid(LARGE, 0, 0));
    SolveResult result = elliptic.solve(Solver.auto());
    assertThat(tried(result)).containsExactly("cg with jacobi", "cg with amg");
    assertThat(result.attempts().getFirst().iterations()).isLessThanOrEqualTo(200);
    assertThat(result.strategy()).isEqualTo(new Strategy("cg", "amg", 0));
    assertThat(elliptic.residual()).isLessThan(1.01e-8);

    assertThat(solved(grid(LARGE, -0.2, 0)))
        .containsExactly("minres with scaling", "direct with lu");
    assertThat(solved(grid(LARGE, 0, 0.002)))
        .containsExactly("bicgstab with jacobi", "bicgstab with amg");
    assertThat(solved(grid(LARGE, 0, 50)))
        .containsExactly("bicgstab with jacobi", "direct with lu");
  }

  @Test
  void theForecastIsThatOfTheFactorsAndKeepsToItsLimit() {
    int n = 60;
    double[][] full = new double[n][n];
    Arrays.stream(full).forEach(row -> Arrays.fill(row, 1));
    Survey<F64> dense = new Survey<>(stream, stream.upload(TestSystem.dense(full)));
    assertThat(dense.directWork(false, 1e6)).isCloseTo(n * n * n / 3.0, within(1.0));
    assertThat(dense.directWork(true, 1e6)).isCloseTo(n * n * n / 6.0, within(1.0));
    assertThat(dense.directWork(false, 5e4)).isInfinite();
    assertThat(
            new Survey<>(stream, stream.upload(indefinite(F64.TYPE, 1000))).directWork(false, 1e6))
        .isBetween(1e3, 4e3);
  }

  @ParameterizedTest
  @MethodSource("dev.culebra.solve.AmgTest#types")
  <T extends Numeric<?>> void solvesASingularSystemThatHasASolution(ElementType<T> type) {
    // Two copies of each equation and of each unknown.
    HostCsr<T> doubled =
        TestSystem.matrix(
            type,
            40,
            i ->
                Map.of(
                    i & ~1,
                    new double[] {(i & ~1) - 15, 0},
                    i | 1,
                    new double[] {(i & ~1) - 15, 0}));
    TestSystem<T> system = TestSystem.solvedByOnes(stream, doubled);
    SolveResult result = system.solve(Solver.auto());
    assertThat(tried(result)).containsExactly("direct with lu", "direct with shifted lu");
    assertThat(result.attempts().getFirst().failure()).containsInstanceOf(ZeroPivotException.class);
    assertThat(result.converged()).isTrue();
    assertThat(system.residual()).isLessThan(TestSystem.isSingle(type) ? 1.1e-5 : 1.01e-8);
    assertThat(Arrays.stream(system.download(system.x)).map(Math::abs).max().orElseThrow())
        .isLessThan(3);
  }

  @Test
  void aSystemWithNoSolutionGetsThatOfLeastSquaresAndDoesNotConverge() {
    TestSystem<F64> twice =
        new TestSystem<>(stream, TestSystem.dense(new double[] {1, 1}, new double[] {2, 2}), 5, 0);
    SolveResult result = twice.solve(Solver.auto());
    assertThat(result.reason()).isEqualTo(StopReason.STAGNATED);
    assertThat(result.detail()).contains("singular");
    assertThat(twice.download(twice.x)).containsExactly(new double[] {0.5, 0.5}, within(1e-9));

    TestSystem<F64> floating =
        new TestSystem<>(
            stream, TestSystem.dense(new double[] {1, -1}, new double[] {-1, 1}), 3, 1);
    result = floating.solve(Solver.auto());
    assertThat(result.reason()).isEqualTo(StopReason.STAGNATED);
    assertThat(result.residual()).isCloseTo(Math.sqrt(0.8), within(1e-9));
    assertThat(result.attempts()).hasSize(1);
    assertThat(floating.download(floating.x))
        .containsExactly(new double[] {0.5, -0.5}, within(1e-4));
  }

  /**
   * x is a parabola of height 125,000, whose floats cannot have second differences within 1e-5 of
   * 1.
   */
  @Test
  void stopsAtOnceWhereThePrecisionIsTheLimit() {
    int n = 999;
    double[] b = new double[n];
    Arrays.fill(b, 0.3f);
    TestSystem<F32> system =
        new TestSystem<>(
            stream,
            TestSystem.matrix(
                F32.TYPE,
                n,
                i ->
                    Map.of(
                        i - 1, new double[] {-1}, i, new double[] {2}, i + 1, new double[] {-1})),
            b);
    SolveResult result = system.solve(Solver.auto());
    assertThat(tried(result)).containsExactly("direct with cholesky");
    assertThat(result.reason()).isEqualTo(StopReason.STAGNATED);
    assertThat(result.detail()).contains("precision");
    double[] exact =
        IntStream.rangeClosed(1, n).mapToDouble(i -> b[0] * i * (n + 1 - i) / 2).toArray();
    assertThat(system.download(system.x)).containsExactly(exact, within(0.004));
  }

  /** The line nearest to (0, 1), (1, 0) and (2, 5) is y = 2x. */
  @Test
  void aRectangleIsLeastSquares() {
    CsrMatrix<F64> a =
        stream.sparse().fromDense(stream.upload(new double[] {1, 0, 1, 1, 1, 2}).asRowMajor(3, 2));
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 2);
    SolveResult result = Solver.auto().solve(stream, a, stream.upload(new double[] {1, 0, 5}), x);
    assertThat(result.converged()).isTrue();
    assertThat(tried(result)).containsExactly("lsqr");
    assertThat(stream.download(x)).containsExactly(new double[] {0, 2}, within(1e-12));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Solver.auto().criterion(Criterion.SCALED).prepare(stream, a))
        .withMessageContaining("LSQR");
  }

  @Test
  void anOperatorIsProbedAndMayBorrowAMatrix() {
    for (double skew : new double[] {0, 0.4}) {
      TestSystem<C128> system =
          TestSystem.withRandomRightHand(stream, TestSystem.banded(C128.TYPE, 300, skew));
      assertThat(tried(Solver.auto().solve(stream, hidden(system.a), system.b, system.x)))
          .containsExactly(skew == 0 ? "cg" : "bicgstab");
      assertThat(system.residual()).isLessThan(1.01e-8);
      stream.fill(system.x, 0);
      SolveResult borrowed =
          Solver.auto()
              .preconditionerFrom(system.a)
              .solve(stream, hidden(system.a), system.b, system.x);
      assertThat(borrowed.strategy().method()).isEqualTo("direct");
      assertThat(system.residual()).isLessThan(1e-12);
    }
  }

  @Test
  void keepsWhatItWasGiven() {
    TestSystem<F64> system =
        TestSystem.withRandomRightHand(stream, TestSystem.banded(F64.TYPE, 300, 0.4));
    assertThat(solved(system, Solver.auto().preconditioner(Jacobi.of(stream, system.a))))
        .containsExactly("bicgstab with given");
    stream.fill(system.x, 0);
    assertThat(solved(system, Solver.gmres(7).preconditionerFrom(system.a)))
        .containsExactly("gmres(7) with jacobi");
    stream.fill(system.x, 0);
    SolveResult cancelled =
        system.solve(
            Solver.gmres()
                .preconditionerFrom(system.a)
                .onProgress((iteration, _) -> iteration < 2));
    assertThat(cancelled.reason()).isEqualTo(StopReason.CANCELLED);
    assertThat(cancelled.attempts()).hasSize(1);
    assertThat(system.residual()).isCloseTo(cancelled.residual(), within(1e-12)).isLessThan(1);
  }

  @Test
  void aPreparedOneKeepsItsFactorsWhileTheyServe() {
    TestSystem<F64> system = TestSystem.withRandomRightHand(stream, grid(30, 0, 0));
    long before = device.pool().usage().usedBytes();
    try (PreparedSolver<F64> prepared = Solver.auto().prepare(stream, system.a)) {
      assertThat(prepared.solve(system.b, system.x).iterations()).isZero();
      double[] first = system.download(system.x);
      stream.blas().scal(2, system.a.values());
      SolveResult stale = prepared.solve(system.b, system.x);
      assertThat(tried(stale)).containsExactly("direct with cholesky");
      assertThat(stale.iterations()).isEqualTo(1);
      assertThat(system.download(system.x))
          .containsExactly(Arrays.stream(first).map(x -> x / 2).toArray(), within(1e-9));

      HostCsr<F64> changed = grid(30, -3.1, 0.01);
      stream.upload(changed.values(), system.a.values());
      assertThat(tried(prepared.solve(system.b, system.x)))
          .containsExactly("direct with cholesky", "direct with lu");
      assertThat(TestSystem.times(changed, system.download(system.x)))
          .containsExactly(system.rightHand, within(1e-9));
    }
    assertThat(device.pool().usage().usedBytes()).isCloseTo(before, within(4096L));
  }

  @Test
  void badInputEndsAtOnceAndLeavesXAlone() {
    HostCsr<F64> good = TestSystem.dense(new double[] {2, 1}, new double[] {1, 3});
    for (TestSystem<F64> system :
        List.of(
            new TestSystem<>(
                stream, TestSystem.dense(new double[] {2, Double.NaN}, new double[] {1, 3}), 1, 1),
            new TestSystem<>(
                stream,
                TestSystem.dense(new double[] {2, 1}, new double[] {Double.POSITIVE_INFINITY, 3}),
                1,
                1),
            new TestSystem<>(stream, good, 1, Double.NaN))) {
      stream.fill(system.x, 7);
      SolveResult result = system.solve(Solver.auto());
      assertThat(result.reason()).isEqualTo(StopReason.NOT_FINITE);
      assertThat(tried(result)).containsExactly("none");
      assertThat(system.download(system.x)).containsOnly(7);
    }
    TestSystem<F64> system = new TestSystem<>(stream, good, 1, 1);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                Solver.auto()
                    .preconditionerFrom(stream.upload(grid(2, 0, 0)))
                    .prepare(stream, system.a))
        .withMessageContaining("4 x 4");
    ZeroPivotException own =
        new ZeroPivotException(0, ZeroPivotException.Kind.NUMERICAL, "the user's");
    Preconditioner<F64> throwing =
        (_, _, _) -> {
          throw own;
        };
    assertThatThrownBy(() -> system.solve(Solver.auto().preconditioner(throwing))).isSameAs(own);
  }

  @TestFactory
  Stream<DynamicTest> solvesEverySquareReferenceMatrix() {
    return SharedFiles.testsOf(
        "matrices",
        (file, expected) ->
            expected.get("rows").equals(expected.get("cols"))
                ? List.of(
                    DynamicTest.dynamicTest(
                        file.getFileName().toString(),
                        () -> checkReference(MatrixMarket.read(file))))
                : List.of());
  }

  private <T extends Numeric<?>> void checkReference(HostCsr<T> a) {
    assumeWithinLimit(a.nnz());
    try (Scope _ = stream.scope()) {
      solved(TestSystem.solvedByOnes(stream, a), Solver.auto());
    }
  }
}
