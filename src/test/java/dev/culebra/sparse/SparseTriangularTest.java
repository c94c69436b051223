package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.testing.Simulator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Tag(Simulator.TAG)
class SparseTriangularTest extends SparseTestBase {
  /** Square matrices with a strong diagonal, on which solves and factorisations are stable. */
  static Stream<Arguments> systems() {
    return types().stream()
        .flatMap(
            type ->
                Stream.of(
                    system("0 x 0", type, 0, (_, _) -> true),
                    system("1 x 1", type, 1, (_, _) -> true),
                    system("diagonal", type, 5, (_, _) -> false),
                    system("random", type, 61, Reference.density(0.15, 1)),
                    system("long rows", type, 301, (i, j) -> i % 300 == 0 || j == 300)));
  }

  private static Arguments system(
      String name, ElementType<?> type, int n, Reference.Positions stored) {
    Reference small = Reference.random(type, n, n, 5, stored).times(new ComplexValue(1 / 64.0, 0));
    ComplexValue diagonal = new ComplexValue(4, type.kind().isComplex() ? 1 : 0);
    return arguments(type, named(name, small.withDiagonal(diagonal)));
  }

  @ParameterizedTest
  @MethodSource("systems")
  <T extends Numeric<?>> void solvesWithEitherTriangle(ElementType<T> type, Reference stored) {
    CsrMatrix<T> matrix = upload(type, stored);
    for (View view : List.of(View.PLAIN, View.ADJOINT)) {
      for (Fill triangle : Fill.values()) {
        for (Diagonal diagonal : Diagonal.values()) {
          Reference t = view.of(stored).where((i, j) -> triangle == Fill.LOWER ? j <= i : j >= i);
          check(
              type,
              sparse.triangularSolver(view.of(matrix), triangle, diagonal),
              diagonal == Diagonal.UNIT ? t.withDiagonal(Reference.ONE) : t,
              List.of(view, triangle, diagonal));
        }
      }
    }
  }

  private <T extends Numeric<?>> void check(
      ElementType<T> type, TriangularSolver<T> solver, Reference t, Object what) {
    double tolerance = tolerance(type);
    Reference x = Reference.full(type, t.rows, 1, 1);
    DeviceVector<T> b = vector(type, t.times(x));
    DeviceBuffer<T> out = vector(type, poison(t.rows, 1));
    stream.capture(() -> solver.solve(stream, b, out)).launch();
    assertDense(out, x, tolerance, what + " in a graph");
    solver.solve(stream, b, b);
    assertDense(b, x, tolerance, what + " in place");
    DeviceVector<T> scattered = strided(type, poison(t.rows, 1));
    solver.solve(stream, strided(type, t.times(x)), scattered);
    assertDense(scattered, x, tolerance, what + " strided");

    for (Layout layout : Layout.values()) {
      Reference many = Reference.full(type, t.rows, 2 + layout.ordinal() / 2, layout.ordinal());
      DeviceMatrix<T> sides = dense(type, t.times(many), layout);
      DeviceMatrix<T> solutions = dense(type, poison(t.rows, many.cols), layout);
      solver.solve(stream, sides, solutions);
      assertDense(solutions, many, tolerance, what + " " + layout);
      stream.capture(() -> solver.solve(stream, sides, sides)).launch();
      assertDense(sides, many, tolerance, what + " in a graph, " + layout);
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void aUnitDiagonalNeedNotBeStored(ElementType<T> type) {
    for (int entries : new int[] {0, 1}) {
      Reference a = new Reference(4, 4, (i, j) -> i == 2 && j < entries ? Reference.ONE : null);
      var solver = sparse.triangularSolver(upload(type, a), Fill.LOWER, Diagonal.UNIT);
      check(type, solver, a.withDiagonal(Reference.ONE), entries);
    }
  }

  @Test
  void takesNewValuesOnItsOldAnalysis() {
    CsrMatrix<F64> a = upload(F64.TYPE, Reference.of(2, 2, 2, 0, 1, 4).where((i, j) -> j <= i));
    TriangularSolver<F64> solver = sparse.triangularSolver(a, Fill.LOWER, Diagonal.NON_UNIT);
    DeviceBuffer<F64> b = stream.upload(new double[] {2, 9, 2, 9});
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 4);
    DeviceGraph graph = stream.capture(() -> solver.solve(stream, b.slice(0, 2), x.slice(0, 2)));
    stream.upload(new double[] {1, 3, 2}, a.values());
    solver.solve(stream, b.asColumnMajor(2, 2), x.asColumnMajor(2, 2));
    assertThat(stream.download(x)).containsExactly(1, 2, 1, 2);

    solver.update(stream, a);
    graph.launch();
    assertThat(stream.download(x)).containsExactly(2, 1.5, 1, 2);
    solver.solve(stream, b.asColumnMajor(2, 2), x.asColumnMajor(2, 2));
    assertThat(stream.download(x)).containsExactly(2, 1.5, 2, 1.5);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> solver.update(stream, a.transposed()))
        .withMessageContaining("differ in row 0");
    stream.upload(new double[] {1, 3, 0}, a.values());
    assertThatExceptionOfType(ZeroPivotException.class)
        .isThrownBy(() -> solver.update(stream, a))
        .withMessageContaining("numerical zero pivot in row 1");
    assertThatIllegalStateException()
        .isThrownBy(() -> solver.solve(stream, b.slice(0, 2), x.slice(0, 2)));
  }

  @Test
  void refusesAGapInTheDiagonalAndAMatrixThatIsNotSquare() {
    CsrMatrix<F64> gap = upload(F64.TYPE, Reference.of(2, 2, 1, 1, 1, 1).where((_, j) -> j == 0));
    assertThatExceptionOfType(ZeroPivotException.class)
        .isThrownBy(() -> sparse.triangularSolver(gap, Fill.LOWER, Diagonal.NON_UNIT))
        .withMessageContaining("structural zero pivot in row 1");
    CsrMatrix<F64> wide = upload(F64.TYPE, Reference.of(1, 2, 1, 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.triangularSolver(wide, Fill.UPPER, Diagonal.UNIT))
        .withMessageContaining("square");
  }
}
