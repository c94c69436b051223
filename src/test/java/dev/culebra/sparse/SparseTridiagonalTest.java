package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.testing.Simulator;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag(Simulator.TAG)
class SparseTridiagonalTest extends SparseTestBase {
  private static final int[] SIZES = {0, 1, 2, 3, 34, 1031};

  /** Column j of the product uses column j of each diagonal, or the only one. */
  private record Bands(Reference lower, Reference main, Reference upper) {
    static Bands dominant(ElementType<?> type, int n, int count) {
      int shorter = Math.max(0, n - 1);
      Reference shift = new Reference(n, count, (_, _) -> new ComplexValue(20, 0));
      return new Bands(
          Reference.full(type, shorter, count, 1),
          Reference.full(type, n, count, 2).plus(shift),
          Reference.full(type, shorter, count, 3));
    }

    Reference times(Reference x) {
      return term(lower, x, -1).plus(term(main, x, 0)).plus(term(upper, x, 1));
    }

    private static Reference term(Reference band, Reference x, int offset) {
      return new Reference(
          x.rows,
          x.cols,
          (i, j) ->
              i + offset < 0 || i + offset >= x.rows
                  ? null
                  : Reference.times(
                      band.get(Math.min(i, i + offset), j % band.cols), x.get(i + offset, j)));
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void solvesOneSystem(ElementType<T> type) {
    for (int n : SIZES) {
      solve(type, Bands.dominant(type, n, 1));
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void pivotsPastAZeroDiagonal(ElementType<T> type) {
    for (int n : new int[] {2, 4, 6, 34, 1030}) {
      Reference ones = new Reference(n - 1, 1, (_, _) -> Reference.ONE);
      solve(type, new Bands(ones, new Reference(n, 1, (_, _) -> Reference.ZERO), ones));
    }
  }

  private <T extends Numeric<?>> void solve(ElementType<T> type, Bands bands) {
    int n = bands.main.rows;
    DeviceVector<T> lower = strided(type, bands.lower);
    DeviceVector<T> main = vector(type, bands.main);
    DeviceVector<T> upper = vector(type, bands.upper);
    Reference x = Reference.full(type, n, 1, 4);
    DeviceVector<T> b = strided(type, bands.times(x));
    stream.capture(() -> sparse.solveTridiagonal(lower, main, upper, b)).launch();
    assertDense(b, x, tolerance(type), n);
    for (Layout layout : Layout.values()) {
      Reference many = Reference.full(type, n, 3, 5);
      DeviceMatrix<T> sides = dense(type, bands.times(many), layout);
      sparse.solveTridiagonal(lower, main, upper, sides);
      assertDense(sides, many, tolerance(type), List.of(n, layout));
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void solvesABatch(ElementType<T> type) {
    for (int n : SIZES) {
      for (Layout layout : Layout.values()) {
        int count = List.of(7, 2, 1, 0).get(layout.ordinal());
        Bands bands = Bands.dominant(type, n, count);
        Reference x = Reference.full(type, n, count, 4);
        DeviceMatrix<T> b = dense(type, bands.times(x), layout);
        DeviceMatrix<T> lower = dense(type, bands.lower, layout);
        DeviceMatrix<T> main = dense(type, bands.main, layout);
        DeviceMatrix<T> upper = dense(type, bands.upper, layout);
        stream.capture(() -> sparse.solveTridiagonalBatched(lower, main, upper, b)).launch();
        assertDense(b, x, tolerance(type), List.of(n, layout));
      }
    }
  }

  @Test
  void refusesDiagonalsOfTheWrongLength() {
    DeviceBuffer<F64> three = stream.zeros(F64.TYPE, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.solveTridiagonal(three, three, three.slice(0, 2), three))
        .withMessageContaining("lower is F64[3]");
  }
}
