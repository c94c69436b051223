package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Numeric;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Parts of a matrix, and changes to its values. */
@Tag(Simulator.TAG)
class SparseEditsTest extends SparseTestBase {
  private static Reference pick(Reference a, int[] rows, int[] cols) {
    return new Reference(
        rows.length,
        cols.length,
        (i, j) -> a.has(rows[i], cols[j]) ? a.get(rows[i], cols[j]) : null);
  }

  private static int[] draw(Random random, int count, int bound) {
    return bound == 0 ? new int[0] : random.ints(count, 0, bound).toArray();
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void takesRowsAndColumnsInAnyOrder(ElementType<T> type, Reference stored) {
    Random random = new Random(1);
    for (View view : List.of(View.PLAIN, View.ADJOINT)) {
      Reference a = view.of(stored);
      SparseMatrix<T> matrix = view.of(upload(type, stored));
      int[] rows = draw(random, 9, a.rows);
      int[] cols = draw(random, 70, a.cols);
      DeviceBuffer<I64> wide = stream.upload(Arrays.stream(cols).asLongStream().toArray());
      assertSparse(
          sparse.submatrix(matrix, stream.upload(rows), wide), pick(a, rows, cols), 0, view);

      int top = a.rows / 3;
      int left = a.cols / 4;
      assertSparse(
          sparse.submatrix(matrix, top, left, a.rows - top, a.cols / 2),
          pick(
              a,
              IntStream.range(top, a.rows).toArray(),
              IntStream.range(left, left + a.cols / 2).toArray()),
          0,
          view);
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void permutesRowsAndColumnsAlike(ElementType<T> type) {
    Reference a = Reference.random(type, 53, 53, 3, Reference.density(0.2, 2));
    int[] order = IntStream.range(0, 53).map(i -> (7 * i + 11) % 53).toArray();
    for (View view : View.values()) {
      assertSparse(
          sparse.permute(view.of(upload(type, a)), stream.upload(order)),
          pick(view.of(a), order, order),
          0,
          view);
    }
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void scalesRowsAndColumnsInAGraph(ElementType<T> type, Reference a) {
    Reference down = Reference.full(type, a.rows, 1, 1);
    Reference across = Reference.full(type, a.cols, 1, 2);
    CsrMatrix<T> matrix = upload(type, a);
    DeviceVector<T> rows = strided(type, down);
    DeviceVector<T> cols = vector(type, across);
    stream
        .capture(
            () -> {
              sparse.scaleRows(matrix, rows);
              sparse.scaleColumns(matrix, cols);
            })
        .launch();
    Reference scaled =
        new Reference(
            a.rows,
            a.cols,
            (i, j) ->
                a.has(i, j)
                    ? Reference.times(
                        down.get(i, 0), Reference.times(a.get(i, j), across.get(j, 0)))
                    : null);
    assertSparse(matrix, scaled.plus(a.times(Reference.ZERO)), 1e-30, "scaled");
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void zeroesRowsAndMovesKnownValues(ElementType<T> type) {
    Reference a =
        Reference.random(type, 40, 40, 3, Reference.density(0.3, 2))
            .withDiagonal(new ComplexValue(7, 0));
    DeviceBuffer<I32> fixed = stream.upload(new int[] {35, 0, 5, 10, 15, 20, 25, 30, 5});
    CsrMatrix<T> rowsOnly = upload(type, a);
    sparse.zeroRows(rowsOnly, fixed, 2);
    assertSparse(rowsOnly, zeroed(a, (i, _) -> i % 5 == 0), 0, "rows");

    Reference both = zeroed(a, (i, j) -> i % 5 == 0 || j % 5 == 0);
    CsrMatrix<T> alone = upload(type, a);
    sparse.zeroRowsAndColumns(alone, fixed, 2);
    assertSparse(alone, both, 0, "rows and columns");

    // What solved the old system solves the new one, whatever the free part of x holds.
    Reference solution = Reference.full(type, 40, 1, 4);
    Reference known = new Reference(40, 1, (i, _) -> i % 5 == 0 ? solution.get(i, 0) : NAN);
    DeviceVector<T> b = strided(type, a.times(solution));
    CsrMatrix<T> matrix = upload(type, a);
    sparse.zeroRowsAndColumns(matrix, fixed, 2, strided(type, known), b);
    assertSparse(matrix, both, 0, "with a right-hand side");
    assertDense(b, both.times(solution), 1e-30, "b");
  }

  private static Reference zeroed(Reference a, Reference.Positions cleared) {
    return new Reference(
        a.rows,
        a.cols,
        (i, j) ->
            !a.has(i, j)
                ? null
                : cleared.has(i, j) ? new ComplexValue(i == j ? 2 : 0, 0) : a.get(i, j));
  }

  @Test
  void refusesBadIndicesAndChangesNothing() {
    Reference a = Reference.of(3, 3, 1, 2, 3, 4, 5, 6, 7, 8, 9).where((i, j) -> i + j < 4);
    CsrMatrix<F64> matrix = upload(F64.TYPE, a);
    DeviceBuffer<I32> good = stream.upload(new int[] {0, 2});
    DeviceBuffer<I64> beyond = stream.upload(new long[] {0, 1L << 32});
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.submatrix(matrix, good, beyond))
        .withMessageContaining("columns has 4294967296 at position 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.zeroRows(matrix, beyond, 1))
        .withMessageContaining("rows has 4294967296 at position 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.zeroRows(matrix, good, 1))
        .withMessageContaining("row 2 stores no diagonal");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.permute(matrix, stream.upload(new int[] {1, 0, 1})))
        .withMessageContaining("permutation");
    assertThatIllegalArgumentException().isThrownBy(() -> sparse.permute(matrix, good));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.scaleRows(matrix, matrix.values().slice(0, 3)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.scaleColumns(matrix, stream.zeros(F64.TYPE, 2)));
    assertThatExceptionOfType(IndexOutOfBoundsException.class)
        .isThrownBy(() -> sparse.submatrix(matrix, 2, 0, 2, 1));
    assertSparse(matrix, a, 0, "after the refusals");
  }
}
