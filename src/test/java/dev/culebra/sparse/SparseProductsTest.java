package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.culebra.C128;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.Numeric;
import dev.culebra.Scalar;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Tag(Simulator.TAG)
class SparseProductsTest extends SparseTestBase {
  private static final ComplexValue TWO = new ComplexValue(2, 0);
  private static final ComplexValue MINUS_THREE = new ComplexValue(-3, 0);

  /** With enough entries for the vendor's routine, and for several threads on the host. */
  static Stream<Arguments> largeMatrices() {
    return Stream.concat(
        types().stream().map(type -> matrix("large", type, 601, 555, (i, j) -> (i + j) % 9 != 0)),
        Stream.of(matrix("a very long row", F64.TYPE, 2, 270_001, (i, _) -> i == 1)));
  }

  @ParameterizedTest
  @MethodSource({"matrices", "largeMatrices"})
  <T extends Numeric<?>> void multipliesVectors(ElementType<T> type, Reference stored) {
    CsrMatrix<T> matrix = upload(type, stored);
    for (View view : View.values()) {
      Reference a = view.of(stored);
      Reference x = Reference.full(type, a.cols, 1, 1);
      Reference y = Reference.full(type, a.rows, 1, 2);
      Reference product = a.times(x);
      Reference expected = product.times(TWO).plus(y.times(MINUS_THREE));

      DeviceBuffer<T> input = vector(type, x);
      DeviceVector<T> out = vector(type, poison(a.rows, 1));
      DeviceVector<T> captured = out;
      DeviceGraph firstUse = stream.capture(() -> view.of(matrix).apply(stream, input, captured));
      view.of(matrix).apply(stream, input, out);
      assertDense(out, product, 0, view + " over NaN");
      DeviceGraph laterUse = stream.capture(() -> view.of(matrix).apply(stream, input, captured));
      for (DeviceGraph graph : List.of(firstUse, laterUse, laterUse)) {
        stream.fill(out, Double.NaN);
        graph.launch();
        assertDense(out, product, 0, view + " in a graph");
      }

      out = vector(type, y);
      sparse.spmv(2, view.of(matrix), vector(type, x), -3, out);
      assertDense(out, expected, 0, view);
      out = strided(type, y);
      sparse.spmv(2, view.of(matrix), strided(type, x), -3, out);
      assertDense(out, expected, 0, view + " strided");
      out = strided(type, y);
      sparse.spmv(Scalar.of(2), view.of(matrix), input, stream.scalar(type, -3), out);
      assertDense(out, expected, 0, view + " with device scalars");
    }
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void multipliesMatrices(ElementType<T> type, Reference stored) {
    CsrMatrix<T> matrix = upload(type, stored);
    for (View view : View.values()) {
      for (int width : new int[] {0, 1, 5}) {
        Reference a = view.of(stored);
        Reference b = Reference.full(type, a.cols, width, 1);
        Reference c = Reference.full(type, a.rows, width, 2);
        Reference expected = a.times(b).times(TWO).plus(c.times(MINUS_THREE));
        for (Layout in : Layout.values()) {
          DeviceMatrix<T> input = dense(type, b, in);
          for (Layout out : a.rows * a.cols > 10_000 ? new Layout[] {in} : Layout.values()) {
            DeviceMatrix<T> output = dense(type, c, out);
            sparse.spmm(2, view.of(matrix), input, -3, output);
            assertDense(output, expected, 0, List.of(view, width, in, out));
          }
        }
      }
    }
  }

  @Test
  void multipliesMoreColumnsThanAGridIsHigh() {
    Reference a = Reference.of(2, 2, 1, 2, 3, 4);
    Reference b = Reference.full(F32.TYPE, 2, 70_001, 1);
    for (Layout layout : List.of(Layout.ROWS, Layout.COLUMNS)) {
      DeviceMatrix<F32> c = dense(F32.TYPE, poison(2, b.cols), layout);
      sparse.spmm(1, upload(F32.TYPE, a), dense(F32.TYPE, b, layout), 0, c);
      assertDense(c, a.times(b), 0, layout);
    }
  }

  @Test
  void takesComplexScalars() {
    ComplexValue alpha = new ComplexValue(1, -2);
    ComplexValue beta = new ComplexValue(0, 3);
    Reference a = Reference.random(C128.TYPE, 9, 9, 1, Reference.density(0.4, 1));
    Reference x = Reference.full(C128.TYPE, 9, 1, 2);
    Reference y = Reference.full(C128.TYPE, 9, 1, 3);
    CsrMatrix<C128> matrix = upload(C128.TYPE, a);
    for (View view : View.values()) {
      Reference expected = view.of(a).times(x).times(alpha).plus(y.times(beta));
      DeviceBuffer<C128> out = vector(C128.TYPE, y);
      sparse.spmv(alpha, view.of(matrix), vector(C128.TYPE, x), beta, out);
      assertDense(out, expected, 0, view);
      DeviceMatrix<C128> c = dense(C128.TYPE, y, Layout.COLUMNS);
      sparse.spmm(alpha, view.of(matrix), dense(C128.TYPE, x, Layout.ROWS), beta, c);
      assertDense(c, expected, 0, view);
      Reference sum = view.of(a).times(alpha).plus(a.times(beta));
      assertSparse(sparse.add(alpha, view.of(matrix), beta, matrix), sum, 0, view);
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void aZeroScalarLeavesItsOperandUnread(ElementType<T> type) {
    CsrMatrix<T> a = upload(type, Reference.of(2, 2, 1, 2, 3, 4));
    DeviceBuffer<T> x = vector(type, Reference.of(2, 1, 1, 1));
    Reference bad = Reference.of(2, 1, Double.NaN, Double.POSITIVE_INFINITY);
    DeviceBuffer<T> y = vector(type, bad);
    DeviceMatrix<T> b = x.asColumnMajor(2, 1);
    DeviceMatrix<T> c = y.asColumnMajor(2, 1);
    var one = stream.scalar(type, 1);
    var zero = stream.scalar(type, 0);
    for (Runnable product :
        List.<Runnable>of(
            () -> sparse.spmv(1, a, x, 0, y),
            () -> sparse.spmv(one, a, x, zero, y),
            () -> sparse.spmm(1, a, b, 0, c),
            () -> sparse.spmm(one, a, b, zero, c))) {
      for (Runnable run : List.of(product, stream.capture(product)::launch)) {
        stream.copy(vector(type, bad), y);
        run.run();
        assertDense(y, Reference.of(2, 1, 3, 7), 0, "beta = 0");
      }
    }
    sparse.spmv(0, a, vector(type, bad), 2, y);
    sparse.spmv(zero, a, vector(type, bad), one, y);
    assertDense(y, Reference.of(2, 1, 6, 14), 0, "alpha = 0");
  }

  @Test
  void aMatrixWithNoEntriesStillScalesTheOutput() {
    for (int cols : new int[] {3, 0}) {
      CsrMatrix<F64> a = upload(F64.TYPE, new Reference(3, cols, (_, _) -> null));
      DeviceBuffer<F64> x = stream.upload(new double[] {1, 1, 1}).slice(0, cols);
      DeviceBuffer<F64> y = stream.upload(new double[] {5, 6, 7});
      sparse.spmv(1, a, x, 2, y);
      assertThat(stream.download(y)).containsExactly(10, 12, 14);
      sparse.spmv(1, a, x, 0, y);
      assertThat(stream.download(y)).containsExactly(0, 0, 0);
    }
  }

  @Test
  void writesAMisalignedViewAndNotItsNeighbours() {
    for (int n : new int[] {3, 300_001}) {
      writesMisaligned(F64.TYPE, n);
      writesMisaligned(F32.TYPE, n);
    }
  }

  private <T extends Numeric<?>> void writesMisaligned(ElementType<T> type, int n) {
    double[] diagonal = IntStream.rangeClosed(1, n).asDoubleStream().toArray();
    DeviceBuffer<T> ones = stream.allocate(type, n);
    DeviceBuffer<T> around = stream.allocate(type, n + 2);
    stream.fill(ones, 1.0);
    stream.fill(around, 9.0);
    sparse.spmv(1, sparse.fromDiagonal(buffer(type, diagonal)), ones, 0, around.slice(1, n));
    double[] result = download(around);
    assertThat(Arrays.mismatch(result, 1, n + 1, diagonal, 0, n)).isEqualTo(-1);
    assertThat(new double[] {result[0], result[n + 1]}).containsOnly(9);
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void addsSparseMatrices(ElementType<T> type, Reference a) {
    Reference b = Reference.random(type, a.rows, a.cols, 3, Reference.density(0.1, 4)).transposed();
    CsrMatrix<T> left = upload(type, a);
    assertSparse(
        sparse.add(2, left, -3, upload(type, b).adjoint()),
        a.times(TWO).plus(b.adjoint().times(MINUS_THREE)),
        0,
        "sum");
    CsrMatrix<T> cancelled = sparse.add(stream.scalar(type, 1), left, Scalar.of(-1), left);
    assertSparse(cancelled, a.times(Reference.ZERO), 0, "cancelled");
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void multipliesSparseMatrices(ElementType<T> type, Reference a) {
    CsrMatrix<T> matrix = upload(type, a);
    assertSparse(sparse.multiply(matrix, matrix.adjoint()), a.times(a.adjoint()), 0, "A A*");
    Reference b = Reference.random(type, 6, a.rows, 3, Reference.density(0.5, 4));
    assertSparse(sparse.multiply(upload(type, b), matrix), b.times(a), 0, "B A");
  }

  @Test
  void multipliesByAVeryLongSparseRow() {
    Reference a = Reference.full(F64.TYPE, 2, 2, 1);
    Reference b = Reference.random(F64.TYPE, 2, 150_001, 2, (i, j) -> i == 1 || j % 7 == 0);
    assertSparse(sparse.multiply(upload(F64.TYPE, a), upload(F64.TYPE, b)), a.times(b), 0, "long");
  }

  @Test
  void seesNewValues() {
    CsrMatrix<F64> a = upload(F64.TYPE, Reference.full(F64.TYPE, 520, 520, 1));
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, 520);
    DeviceBuffer<F64> y = stream.allocate(F64.TYPE, 520);
    stream.fill(x, 1.0);
    a.apply(stream, x, y);
    stream.fill(a.values(), 2.0);
    a.apply(stream, x, y);
    assertThat(stream.download(y)).containsOnly(1040);
  }

  @Test
  void multipliesVectorsOfMoreThan2To31Elements() {
    assumeLarge();
    long cols = (1L << 31) + 9;
    int nnz = 300_000;
    DeviceBuffer<I64> columns =
        stream.upload(IntStream.range(0, nnz).mapToLong(i -> cols - nnz + i).toArray());
    DeviceBuffer<F32> values = stream.allocate(F32.TYPE, nnz);
    stream.fill(values, 2.0);
    CsrMatrix<F32> a =
        sparse.matrix(
            new CsrArrays<>(2, cols, stream.upload(new long[] {0, nnz - 1, nnz}), columns, values));
    DeviceBuffer<F32> x = stream.zeros(F32.TYPE, cols);
    stream.fill(x.slice(cols - 3, 3), 5.0);
    DeviceBuffer<F32> y = stream.zeros(F32.TYPE, 2);
    a.apply(stream, x, y);
    assertThat(stream.download(y)).containsExactly(20, 10);
    a.apply(stream, x, y.reversed());
    assertThat(stream.download(y)).containsExactly(10, 20);
    a.transposed().apply(stream, y, x);
    assertThat(stream.download(x.slice(cols - 2, 2))).containsExactly(20, 40);
  }

  @Test
  void refusesOperandsThatDoNotFitOrOverlap() {
    CsrMatrix<F64> a = upload(F64.TYPE, Reference.of(2, 3, 1, 2, 3, 4, 5, 6));
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 3);
    DeviceBuffer<F64> y = stream.zeros(F64.TYPE, 2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> a.apply(stream, y, x))
        .withMessageContaining("F64[2 x 3, 6 entries], but x is F64[2]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> a.apply(stream, x, x.slice(1, 2)))
        .withMessage("y overlaps x");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> a.apply(stream, x, a.values().slice(0, 2)))
        .withMessage("y overlaps the matrix's values");

    assertThatIllegalArgumentException().isThrownBy(() -> sparse.multiply(a, a));
    assertThatIllegalArgumentException().isThrownBy(() -> sparse.add(1, a, 1, a.transposed()));
  }
}
