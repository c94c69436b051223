package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Products with a matrix that has rows of every length. Small integers make each sum exact. */
@Tag(Simulator.TAG)
class UnevenRowsTest extends SparseTestBase {
  private static final int ROWS = 6000;
  private static final int COLS = 20_000;

  /**
   * Two hubs, rows as long as a tile, short ones, and runs of empty ones at both ends and within.
   */
  private static <T extends Numeric<?>> HostCsr<T> uneven(ElementType<T> type) {
    Random random = new Random(3);
    int[] offsets = new int[ROWS + 1];
    IntStream.Builder columns = IntStream.builder();
    for (int row = 0; row < ROWS; row++) {
      boolean empty = row < 2 || (row > 1500 && row < 5300) || row > ROWS - 4;
      int length =
          empty
              ? 0
              : row % 5500 == 2 ? COLS : row % 200 == 0 ? 1790 + row / 200 : random.nextInt(16);
      for (int k = 0; k < length; k++) {
        columns.add(k * (COLS / length) + random.nextInt(COLS / length));
      }
      offsets[row + 1] = offsets[row] + length;
    }
    return HostCsr.of(
        type, ROWS, COLS, offsets, columns.build().toArray(), integers(type, offsets[ROWS], 4));
  }

  private static int parts(ElementType<?> type) {
    return type.kind().isComplex() ? 2 : 1;
  }

  private static double[] integers(ElementType<?> type, int count, int seed) {
    return new Random(seed).ints((long) count * parts(type), -3, 4).asDoubleStream().toArray();
  }

  /** {@return 2 a b + beta c}, where all is row by row, and a may be conjugated. */
  private static double[] expected(
      HostCsr<?> a, boolean conjugated, double[] b, int beta, double[] c) {
    int parts = parts(a.type());
    int step = c.length / ROWS;
    double[] sum = Arrays.stream(c).map(value -> beta * value).toArray();
    for (int row = 0; row < ROWS; row++) {
      for (int at = a.rowOffsets()[row]; at < a.rowOffsets()[row + 1]; at++) {
        double re = 2 * a.values()[parts * at];
        double im = parts == 1 ? 0 : (conjugated ? -2 : 2) * a.values()[2 * at + 1];
        for (int i = 0, from = a.columns()[at] * step; i < step; i++) {
          double crossed = parts == 1 ? 0 : (i % 2 == 0 ? -im : im) * b[from + (i ^ 1)];
          sum[row * step + i] += re * b[from + i] + crossed;
        }
      }
    }
    return sum;
  }

  private <T extends Numeric<?>> DeviceMatrix<T> dense(
      ElementType<T> type, double[] parts, int rows, Layout layout) {
    int cols = parts.length / parts(type) / rows;
    DeviceBuffer<T> memory = stream.zeros(type, (rows + 1L) * cols);
    DeviceBuffer<T> exact = memory.slice(0, (long) rows * cols);
    DeviceMatrix<T> view =
        switch (layout) {
          case ROWS -> exact.asRowMajor(rows, cols);
          case COLUMNS -> exact.asColumnMajor(rows, cols);
          case INNER_COLUMNS -> memory.asColumnMajor(rows + 1, cols).submatrix(1, 0, rows, cols);
          case CONJUGATED_ROWS -> exact.asRowMajor(rows, cols).conjugated();
        };
    stream.copy(buffer(type, parts).asRowMajor(rows, cols), view);
    return view;
  }

  private <T extends Numeric<?>> void check(
      HostCsr<T> host, SparseMatrix<T> a, boolean conjugated, int width, Layout layout) {
    ElementType<T> type = host.type();
    double[] b = integers(type, COLS * width, 5);
    double[] c = integers(type, ROWS * width, 6);
    DeviceMatrix<T> input = dense(type, b, COLS, layout);
    DeviceMatrix<T> output = dense(type, c, ROWS, layout);
    String what = width + " columns, " + layout;
    sparse.spmm(2, a, input, -3, output);
    assertArrayEquals(expected(host, conjugated, b, -3, c), download(output), 1e-9, what);
    stream.fill(output, Double.NaN);
    stream.capture(() -> sparse.spmm(2, a, input, 0, output)).launch();
    assertArrayEquals(expected(host, conjugated, b, 0, c), download(output), 1e-9, what);
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void multipliesAnyWidthAndLayout(ElementType<T> type) {
    HostCsr<T> host = uneven(type);
    CsrMatrix<T> a = stream.upload(host);
    for (int width : new int[] {1, 4, 12, 140}) {
      check(host, a, false, width, Layout.ROWS);
    }
    for (Layout layout : Layout.values()) {
      check(host, a.conjugated(), true, 1, layout);
      check(host, a.conjugated(), true, 7, layout);
    }
    check(host, sparse.copy(a.transposed()).adjoint(), true, 5, Layout.ROWS);
  }

  @Test
  void multipliesMoreColumnsThanOneLaunchTakes() {
    HostCsr<F32> host = uneven(F32.TYPE);
    check(host, stream.upload(host), false, 1025, Layout.ROWS);
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void multipliesVectorsOfAnyStride(ElementType<T> type) {
    HostCsr<T> host = uneven(type);
    double[] x = integers(type, COLS, 5);
    double[] y = integers(type, ROWS, 6);
    DeviceVector<T> input = stream.zeros(type, 2 * COLS).strided(1, COLS, 2).reversed();
    DeviceVector<T> output = stream.zeros(type, ROWS).reversed();
    stream.copy(buffer(type, x), input);
    stream.copy(buffer(type, y), output);
    sparse.spmv(2, stream.upload(host), input, -3, output);
    assertArrayEquals(expected(host, false, x, -3, y), download(output), 1e-9);
  }

  @Test
  void aProductWithRowsGivesTheSameBitsInEachRun() {
    CsrMatrix<F32> a = stream.upload(uneven(F32.TYPE));
    DeviceMatrix<F32> b =
        buffer(F32.TYPE, new Random(1).doubles(COLS * 8).toArray()).asRowMajor(COLS, 8);
    DeviceMatrix<F32> c = stream.zeros(F32.TYPE, ROWS * 8).asRowMajor(ROWS, 8);
    sparse.spmm(1, a, b, 0, c);
    double[] first = download(c);
    sparse.spmm(1, a, b, 0, c);
    assertThat(Arrays.mismatch(download(c), first)).isEqualTo(-1);
  }
}
