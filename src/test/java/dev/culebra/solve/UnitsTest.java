package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.culebra.C128;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Units;
import dev.culebra.testing.Units.Change;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In any units, an answer is the same or is not called one. */
class UnitsTest extends DeviceTest {
  private static final int SEEDS = Integer.getInteger("culebra.test.rounds", 2);
  private static final Plain GRID = Units.grid(6, 7, 4.5);

  /** A user's own operator, which shows no entries. */
  private record Opaque<T extends Numeric<?>>(LinearOperator<T> inner, long rows, long cols)
      implements LinearOperator<T> {
    Opaque(LinearOperator<T> inner) {
      this(inner, inner.rows(), inner.cols());
    }

    @Override
    public void apply(DeviceStream s, DeviceVector<T> x, DeviceVector<T> y) {
      inner.apply(s, x, y);
    }

    @Override
    public void applyAdjoint(DeviceStream s, DeviceVector<T> x, DeviceVector<T> y) {
      inner.applyAdjoint(s, x, y);
    }
  }

  static List<ElementType<? extends Numeric<?>>> types() {
    return List.of(F64.TYPE, F32.TYPE, C128.TYPE);
  }

  private <T extends Numeric<?>> CsrMatrix<T> sparse(Plain a, ElementType<T> type) {
    return stream.sparse().fromDense(a.on(stream, type, Plain.Layout.ROWS));
  }

  private static double allowedError(ElementType<?> type) {
    return TestSystem.isSingle(type) ? 2e-2 : 1e-4;
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void whatConvergesIsRight(ElementType<T> type) {
    Map<String, Solver<Numeric<?>>> methods =
        new TreeMap<>(
            Map.of(
                "cg",
                Solver.cg(),
                "minres",
                Solver.minres(),
                "bicgstab",
                Solver.bicgstab(),
                "gmres",
                Solver.gmres(),
                "lsqr",
                Solver.lsqr()));
    for (int seed = 0; seed < SEEDS; seed++) {
      for (Change change : Change.values()) {
        int digits = (TestSystem.isSingle(type) ? 2 : 4) * (1 + seed % 2);
        Units system = Units.of(type, GRID, change, digits, seed);
        methods.forEach(
            (name, method) -> {
              if (change.keepsSymmetry() || !List.of("cg", "minres").contains(name)) {
                check(type, system, change, name, method.maxIterations(300));
              }
            });
      }
    }
  }

  private <T extends Numeric<?>> void check(
      ElementType<T> type, Units system, Change change, String name, Solver<Numeric<?>> method) {
    try (Scope _ = stream.scope()) {
      CsrMatrix<T> a = sparse(system.a(), type);
      for (boolean preconditioned : name.equals("lsqr") ? List.of(false) : List.of(false, true)) {
        for (LinearOperator<T> operator : List.of(a, new Opaque<>(a))) {
          Solver<? super T> solver =
              preconditioned ? method.preconditioner(Jacobi.of(stream, a)) : method;
          DeviceBuffer<T> x = stream.zeros(type, a.cols());
          SolveResult result = solver.solve(stream, operator, system.b().on(stream, type), x);
          String what =
              "%s: %s, %s, %s: %s"
                  .formatted(
                      system.name(),
                      name,
                      preconditioned,
                      operator.getClass().getSimpleName(),
                      result);
          if (result.converged()) {
            assertThat(system.errorOf(Plain.from(stream, x)))
                .as(what)
                .isLessThan(allowedError(type));
          } else {
            // Jacobi undoes these changes, so the solve must go on to the answer.
            assertThat(
                    preconditioned
                        && (change == Change.PENALTY
                            || change == Change.COLUMNS
                            || (name.equals("cg") && change.keepsSymmetry())))
                .as(what)
                .isFalse();
          }
        }
      }
    }
  }

  /** The plain test alone ends each of these at the first step whose residual meets it. */
  @Test
  void wellScaledProblemsTakeNoFurtherStep() {
    int n = 400;
    Plain saddle =
        Plain.of(
            n,
            n,
            (i, j) ->
                new ComplexValue(
                    i == (j ^ 1)
                        ? 1
                        : i % 2 == 0 && i.equals(j)
                            ? 1.5
                            : i % 2 == 0 && Math.abs(i - j) == 2 ? -0.5 : 0,
                    0));
    for (Plain matrix : List.of(Units.grid(20, 20, 4), Units.grid(1, n, 6), saddle)) {
      CsrMatrix<F64> a = sparse(matrix, F64.TYPE);
      for (Plain b :
          List.of(
              Plain.random(F64.TYPE, n, 1, 1),
              Plain.of(n, 1, (i, _) -> new ComplexValue(i == 210 ? 1 : 0, 0)))) {
        for (LinearOperator<F64> operator : List.of(a, new Opaque<>(a))) {
          SolveResult result =
              Solver.minres()
                  .solve(stream, operator, b.on(stream, F64.TYPE), stream.zeros(F64.TYPE, n));
          assertThat(result.converged()).isTrue();
          assertThat(result.history()[result.iterations() - 1]).isGreaterThan(1e-8);
        }
      }
    }
  }

  @Test
  void aSolutionThatDiesAwayConvergesBesideAPenalty() {
    int n = 300;
    CsrMatrix<F64> a =
        sparse(Units.grid(1, n, 5.2).with(0, 0, new ComplexValue(1e30, 0)), F64.TYPE);
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, n);
    DeviceBuffer<F64> b = stream.upload(Arrays.copyOf(new double[] {1e30}, n));
    SolveResult result = Solver.cg().preconditioner(Jacobi.of(stream, a)).solve(stream, a, b, x);

    assertThat(result.converged()).isTrue();
    assertThat(result.iterations()).isLessThan(20);
    // The roots of t * t - 5.2 t + 1 are 5 and 0.2.
    assertThat(stream.download(x.slice(0, 3)))
        .containsExactly(new double[] {1, 0.2, 0.04}, within(1e-6));
  }

  @Test
  void aHiddenEquationThatCannotBeMetIsExplained() {
    CsrMatrix<F64> a = sparse(Plain.real(3, 3, 1e20, 0, 0, 0, 1, -1, 0, -1, 1), F64.TYPE);
    SolveResult result =
        Solver.gmres()
            .solve(stream, a, stream.upload(new double[] {1e20, 1, 1}), stream.zeros(F64.TYPE, 3));

    assertThat(result.converged()).isFalse();
    assertThat(result.residual()).isLessThan(1e-8);
    assertThat(result.measure()).isGreaterThan(1e-8);
    assertThat(result.warning())
        .hasValueSatisfying(text -> assertThat(result.toString()).contains(text, "scale"));
  }

  /** Two heavy rows disagree about x[0]. The light ones, x[0] + j x[j] = 1 + j, decide the rest. */
  @Test
  void penaltiesThatConflictHideNoOtherRow() {
    Plain a =
        Plain.of(
            22,
            21,
            (i, j) ->
                new ComplexValue(i < 2 ? (j == 0 ? 1e7 : 0) : j == 0 ? 1 : j == i - 1 ? j : 0, 0));
    Plain b = Plain.of(22, 1, (i, _) -> new ComplexValue(i < 2 ? 2e7 * i : i, 0));
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 21);
    SolveResult result =
        Solver.lsqr().solve(stream, sparse(a, F64.TYPE), b.on(stream, F64.TYPE), x);
    double[] ones = new double[21];
    Arrays.fill(ones, 1);
    assertThat(result.converged()).isTrue();
    assertThat(stream.download(x)).containsExactly(ones, within(1e-4));
  }

  /** Each row comes twice, with opposite errors, so the least squares are at the solution. */
  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void lsqrFitsEveryColumn(ElementType<T> type) {
    for (int seed = 0; seed < 2 * SEEDS; seed++) {
      for (Change change : List.of(Change.NONE, Change.COLUMNS, Change.ROWS, Change.PENALTY)) {
        int digits = (TestSystem.isSingle(type) ? 2 : 4) * (1 + seed % 2);
        Plain base = seed % 4 < 2 ? Plain.random(type, 30, 4, seed) : Units.grid(2, 4, 5);
        Units half = Units.of(type, base, change, digits, seed);
        int m = base.rows();
        CsrMatrix<T> a =
            sparse(Plain.of(2 * m, base.cols(), (i, j) -> half.a().at(i % m, j)), type);
        // Large errors in heavy rows would leave the light rows' unknowns to rounding.
        double error =
            IntStream.range(0, m).mapToDouble(i -> half.b().at(i, 0).abs()).min().orElseThrow() / 2;
        Plain b =
            Plain.of(
                2 * m,
                1,
                (i, _) -> half.b().at(i % m, 0).plus(new ComplexValue(i < m ? error : -error, 0)));
        for (LinearOperator<T> operator : List.of(a, new Opaque<>(a))) {
          DeviceBuffer<T> x = stream.zeros(type, a.cols());
          SolveResult result =
              Solver.lsqr().maxIterations(300).solve(stream, operator, b.on(stream, type), x);
          if (result.converged() || change == Change.NONE) {
            assertThat(half.errorOf(Plain.from(stream, x)))
                .as("%s: %s", half.name(), result)
                .isLessThan(allowedError(type));
          }
          assertThat(result.converged() || change != Change.NONE).isTrue();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void aModeBesideAPenaltyIsRight(ElementType<T> type) {
    assumeNotSimulated();
    int side = 12;
    double expected = 8 * Math.pow(Math.sin(Math.PI / 2 / (side - 1)), 2);
    Plain grid = Units.grid(side, side, 4);
    for (double penalty : new double[] {1e8, 1e16, 1e30}) {
      Plain held =
          Plain.of(
              grid.rows(),
              grid.cols(),
              (i, j) ->
                  i.equals(j) && (i % side % (side - 1) == 0 || i / side % (side - 1) == 0)
                      ? new ComplexValue(penalty, 0)
                      : grid.at(i, j));
      CsrMatrix<T> a = sparse(held, type);
      for (LinearOperator<T> operator : List.of(a, new Opaque<>(a))) {
        EigenResult bare =
            Lobpcg.smallest().maxIterations(50).solve(stream, operator, start(type, a));
        EigenResult helped =
            Lobpcg.smallest()
                .maxIterations(150)
                .preconditioner(Jacobi.of(stream, a))
                .solve(stream, operator, start(type, a));
        assertRightIfConverged(bare, expected, penalty);
        assertRightIfConverged(helped, expected, penalty);
        assertThat(helped.converged() || TestSystem.isSingle(type))
            .as("%s: %s", penalty, helped)
            .isTrue();
      }
    }
  }

  private <T extends Numeric<?>> DeviceMatrix<T> start(ElementType<T> type, CsrMatrix<T> a) {
    return stream.zeros(type, 2 * a.rows()).asColumnMajor(a.rows(), 2);
  }

  private static void assertRightIfConverged(EigenResult result, double expected, Object what) {
    if (result.converged()) {
      assertThat(result.values()[0])
          .as("%s: %s", what, result)
          .isCloseTo(expected, withinPercentage(0.1));
    }
  }

  /** Two unknowns tied by a stiff spring move as one, with the mass of both. */
  @Test
  void aStiffPartInFloatsGivesNoFalseMode() {
    assumeNotSimulated();
    for (double stiffness : new double[] {1e4, 1e5, 1e6, 4e6}) {
      Plain a =
          Plain.real(
              4,
              4,
              1 + stiffness,
              -stiffness,
              0,
              0,
              -stiffness,
              1 + stiffness,
              -1,
              0,
              0,
              -1,
              2,
              -1,
              0,
              0,
              -1,
              2);
      // The least root of det [2 - 2t, -1, 0; -1, 2 - t, -1; 0, -1, 2 - t], by bisection.
      double low = 0;
      for (double step = 0.25; step > 1e-12; step /= 2) {
        double t = low + step;
        low += (2 - 2 * t) * ((2 - t) * (2 - t) - 1) - (2 - t) > 0 ? step : 0;
      }
      DeviceMatrix<F32> vector = stream.zeros(F32.TYPE, 4).asColumnMajor(4, 1);
      assertRightIfConverged(
          Lobpcg.smallest().maxIterations(40).solve(stream, sparse(a, F32.TYPE), vector),
          low,
          stiffness);
    }
  }

  @Test
  void theUnitsOfAPencilChangeNoEigenvalue() {
    assumeNotSimulated();
    double expected = 4.5 - 2 * Math.cos(Math.PI / 7) - 2 * Math.cos(Math.PI / 8);
    for (int seed = 0; seed < 2 * SEEDS; seed++) {
      for (Change change : List.of(Change.SYMMETRIC, Change.SYMMETRIC_BLOCKS)) {
        int digits = 2 + 3 * (seed % 4);
        CsrMatrix<F64> a = sparse(Units.of(F64.TYPE, GRID, change, digits, seed).a(), F64.TYPE);
        CsrMatrix<F64> mass =
            sparse(
                Units.of(F64.TYPE, Plain.identity(GRID.rows()), change, digits, seed).a(),
                F64.TYPE);
        Lobpcg<F64> search = Lobpcg.smallest().mass(mass).maxIterations(150);
        EigenResult helped =
            search.preconditioner(Jacobi.of(stream, a)).solve(stream, a, start(F64.TYPE, a));
        assertRightIfConverged(search.solve(stream, a, start(F64.TYPE, a)), expected, seed);
        assertRightIfConverged(helped, expected, seed);
        assertThat(helped.converged()).as("%s %d: %s", change, seed, helped).isTrue();
      }
    }
  }
}
