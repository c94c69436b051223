package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Numeric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SparseFormatsTest extends SparseTestBase {
  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void copiesEveryView(ElementType<T> type, Reference a) {
    CsrMatrix<T> matrix = upload(type, a);
    for (View view : View.values()) {
      Reference expected = view.of(a);
      assertSparse(sparse.copy(view.of(matrix)), expected, 0, view);
      assertDense(sparse.toDense(view.of(matrix)), expected, 0, view);
      Reference diagonal = new Reference(Math.min(a.rows, a.cols), 1, (i, _) -> expected.get(i, i));
      assertDense(sparse.diagonal(view.of(matrix)), diagonal, 0, view);
    }
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void convertsToArraysAndBack(ElementType<T> type, Reference a) {
    CsrMatrix<T> matrix = upload(type, a);
    HostCsr<T> byRows = a.toCsr(type);
    HostCsr<T> byColumns = a.transposed().toCsr(type);

    CsrArrays<T, I32> csr = sparse.toCsr(matrix, I32.TYPE);
    assertArrayEquals(byRows.rowOffsets(), stream.download(csr.rowOffsets()));
    assertArrayEquals(byRows.columns(), stream.download(csr.columns()));
    CscArrays<T, I32> csc = sparse.toCsc(matrix, I32.TYPE);
    assertArrayEquals(byColumns.rowOffsets(), stream.download(csc.columnOffsets()));
    assertArrayEquals(byColumns.columns(), stream.download(csc.rowIndices()));
    assertArrayEquals(byColumns.values(), download(csc.values()), 0);
    CooArrays<T, I64> coo = sparse.toCoo(matrix, I64.TYPE);
    assertArrayEquals(
        IntStream.of(a.places()).mapToLong(place -> place / a.cols).toArray(),
        stream.download(coo.rowIndices()));

    assertSparse(sparse.matrix(csr), a, 0, "CSR");
    assertSparse(sparse.matrix(csc), a, 0, "CSC");
    assertSparse(sparse.matrix(coo), a, 0, "COO");
    assertSparse(sparse.matrix(sparse.toCsr(matrix, I64.TYPE)), a, 0, "wide CSR");
    assertSparse(sparse.matrix(sparse.toCsc(matrix, I64.TYPE)), a, 0, "wide CSC");
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void convertsToBlocksAndBack(ElementType<T> type, Reference a) {
    for (int size : new int[] {1, 3}) {
      Reference filled =
          new Reference(a.rows, a.cols, (i, j) -> blockHas(a, size, i, j) ? a.get(i, j) : null);
      assertSparse(sparse.matrix(sparse.toBsr(upload(type, a), size, I32.TYPE)), filled, 0, size);
    }
  }

  private static boolean blockHas(Reference a, int size, int row, int col) {
    return IntStream.range(0, size * size)
        .anyMatch(
            k -> {
              int i = row - row % size + k / size;
              int j = col - col % size + k % size;
              return i < a.rows && j < a.cols && a.has(i, j);
            });
  }

  @Test
  void blocksLieRowByRowAndHangOverTheEdge() {
    Reference a = Reference.of(3, 3, 1, 2, 0, 0, 3, 0, 0, 0, 4);
    BsrArrays<F64, I64> bsr =
        sparse.toBsr(sparse.fromDense(dense(F64.TYPE, a, Layout.ROWS)), 2, I64.TYPE);
    assertThat(stream.download(bsr.rowOffsets())).containsExactly(0, 1, 2);
    assertThat(stream.download(bsr.columns())).containsExactly(0, 1);
    assertThat(stream.download(bsr.values())).containsExactly(1, 2, 0, 3, 4, 0, 0, 0);

    DeviceBuffer<F64> values = stream.upload(new double[] {1, 9, 2, 9, 3, 4, 5, 6, 1, 9, 1, 9});
    var unsorted = new BsrArrays<>(2, 3, 2, ints(1, 4), ints(2, 1, 2), values, 1);
    assertSparse(sparse.matrix(unsorted), Reference.of(2, 3, 3, 4, 2, 5, 6, 3), 0, "unsorted");
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void keepsTheNonZerosOfDense(ElementType<T> type, Reference a) {
    Reference expected = a.where((i, j) -> a.get(i, j).abs() != 0);
    for (Layout layout : Layout.values()) {
      assertSparse(sparse.fromDense(dense(type, a, layout)), expected, 0, layout);
    }
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void assemblesShuffledRepeatedTripletsFromOne(
      ElementType<T> type, Reference a) {
    List<Integer> places = new ArrayList<>();
    for (int place : a.places()) {
      places.addAll(Collections.nCopies(1 + place % 3, place));
    }
    Collections.shuffle(places, new Random(2));
    int[] order = places.stream().mapToInt(Integer::intValue).toArray();
    var triplets =
        new CooArrays<>(
            a.rows,
            a.cols,
            ints(IntStream.of(order).map(place -> place / a.cols + 1).toArray()),
            ints(IntStream.of(order).map(place -> place % a.cols + 1).toArray()),
            buffer(type, a.parts(type, order)),
            1);
    Reference expected =
        a.plus(a.where((i, j) -> (i * a.cols + j) % 3 > 0))
            .plus(a.where((i, j) -> (i * a.cols + j) % 3 > 1));
    assertSparse(sparse.matrix(triplets), expected, 0, "triplets");
  }

  @Test
  void sumsDuplicatesInTheOrderGiven() {
    DeviceBuffer<F64> values = stream.upload(new double[] {1, 5, 1e30, 5, -1e30, 2});
    var triplets = new CooArrays<>(2, 1, ints(1, 0, 1, 0, 1, 1), ints(0, 0, 0, 0, 0, 0), values);
    assertThat(stream.download(sparse.matrix(triplets).values())).containsExactly(10, 2);
  }

  @Test
  void unsortedAndRepeatedColumnsActAsTheirSum() {
    DeviceBuffer<F64> values = stream.upload(new double[] {1, 3, 1, 3, 2});
    CsrMatrix<F64> a =
        sparse.matrix(new CsrArrays<>(2, 2, ints(0, 3, 5), ints(1, 0, 0, 1, 0), values));
    DeviceBuffer<F64> y = stream.zeros(F64.TYPE, 2);
    a.apply(stream, stream.upload(new double[] {1, 2}), y);
    assertThat(a.nnz()).isEqualTo(4);
    assertThat(stream.download(y)).containsExactly(6, 8);
    sparse.ilu0(a).apply(stream, y, y);
    assertArrayEquals(new double[] {1, 2}, stream.download(y), 1e-15);

    var byColumns = new CscArrays<>(2, 2, ints(1, 4, 6), ints(2, 1, 1, 2, 1), values, 1);
    assertSparse(sparse.matrix(byColumns), Reference.of(2, 2, 4, 2, 1, 3), 0, "CSC from 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0 2 1 3 | 0 1 2 | 0 | rowOffsets has 1 at position 2, a decrease from 2",
        "1 1 2 3 | 0 1 2 | 0 | rowOffsets has 1 at position 0, but must run from 0 to 3",
        "0 1 2 2 | 0 1 2 | 0 | rowOffsets has 2 at position 3",
        "0 9 9 3 | 0 1 2 | 0 | rowOffsets has 9 at position 1",
        "0 -5 2 3 | 0 1 2 | 0 | rowOffsets has -5 at position 1",
        "0 1 2 3 | 0 3 4 | 0 | columns has 3 at position 1, but there are 3 columns, counted from 0",
        "0 1 2 3 | 0 1 -1 | 0 | columns has -1 at position 2",
        "1 2 3 4 | 1 0 3 | 1 | columns has 0 at position 1",
        "0 1 2 3 | 0 4294967297 2 | 0 | columns has 4294967297 at position 1",
        "0 4294967297 2 3 | 0 1 2 | 0 | rowOffsets has 4294967297 at position 1",
        "1 2 3 4 | 1 1 -9223372036854775808 | 1 | at position 2",
        "0 1 3 | 0 1 2 | 0 | rowOffsets has 3 elements, but needs 4",
        "0 1 2 2 | 0 1 | 0 | values has 3 elements, but needs 2"
      })
  void refusesBadCompressedRows(String offsets, String columns, int base, String message) {
    var arrays =
        new CsrArrays<>(3, 3, longs(offsets), longs(columns), stream.zeros(F64.TYPE, 3), base);
    long used = device.pool().usage().usedBytes();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.matrix(arrays))
        .withMessageContaining(message);
    assertThat(device.pool().usage().usedBytes()).isEqualTo(used);
  }

  @Test
  void refusesBadIndicesInEveryFormat() {
    DeviceBuffer<F64> two = stream.zeros(F64.TYPE, 2);
    refused("rowIndices has 2 at position 1", new CooArrays<>(2, 5, ints(0, 2), ints(4, 4), two));
    refused("columns has -1 at position 0", new CooArrays<>(2, 5, ints(0, 1), ints(-1, 5), two));
    refused("columns has 1 elements", new CooArrays<>(2, 5, ints(0, 1), ints(0), two));
    refused("too large", new CooArrays<>(1L << 32, 1L << 32, ints(0, 1), ints(0, 1), two));
    DeviceBuffer<I16> shorts = stream.zeros(I16.TYPE, 2);
    refused("I32 or I64", new CooArrays<>(2, 5, shorts, shorts, two));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.matrix(new CscArrays<>(2, 1, ints(0, 2), ints(0, 2), two)))
        .withMessageContaining("rowIndices has 2 at position 1");
    var blocks = new BsrArrays<>(2, 4, 2, ints(0, 1), ints(2), stream.zeros(F64.TYPE, 4));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.matrix(blocks))
        .withMessageContaining("columns has 2 at position 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new CooArrays<>(2, 5, shorts, shorts, two, 2))
        .withMessageContaining("base");
  }

  private void refused(String message, CooArrays<?, ?> triplets) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.matrix(triplets))
        .withMessageContaining(message);
  }

  @Test
  void checkedIndicesCannotBeChanged() {
    Reference expected = Reference.of(1, 2, 5, 6);
    HostCsr<F64> onHeap = expected.toCsr(F64.TYPE);
    CsrArrays<F64, I32> arrays = sparse.toCsr(stream.upload(onHeap), I32.TYPE);
    CsrMatrix<F64> a = sparse.matrix(arrays);
    stream.fill(arrays.columns(), 1 << 30);
    stream.fill(sparse.toCsr(a, I32.TYPE).columns(), 1 << 30);
    assertSparse(a, expected, 0, "after changing the arrays");

    onHeap.columns()[1] = 1 << 30;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.upload(onHeap))
        .withMessageContaining("at position 1");
  }

  @Test
  void takes64BitIndicesWhere32AreTooFew() {
    long cols = 5_000_000_000L;
    DeviceBuffer<F64> values = stream.upload(new double[] {1, 2, 3, 4});
    CsrMatrix<F64> a =
        sparse.matrix(
            new CooArrays<>(
                2, cols, longs("1 0 0 1"), longs("4999999999 4294967296 7 4999999999"), values));
    CsrMatrix<F64> large = sparse.prune(sparse.add(1, a, 1, a), Pruning.threshold(4));
    CsrMatrix<F64> sums = sparse.multiply(upload(F64.TYPE, Reference.of(1, 2, 1, 10)), large);
    CsrArrays<F64, I64> arrays = sparse.toCsr(sums, I64.TYPE);
    assertThat(stream.download(arrays.columns())).containsExactly(7, cols - 1);
    assertThat(stream.download(sparse.matrix(arrays).values())).containsExactly(6, 100);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.toCoo(a, I32.TYPE))
        .withMessageContaining("needs I64");
    assertThatIllegalArgumentException().isThrownBy(() -> sparse.download(a));
  }

  private DeviceBuffer<I32> ints(int... values) {
    return stream.upload(values);
  }

  private DeviceBuffer<I64> longs(String values) {
    return stream.upload(List.of(values.split(" ")).stream().mapToLong(Long::parseLong).toArray());
  }
}
