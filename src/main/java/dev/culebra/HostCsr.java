package dev.culebra;

import java.util.Arrays;

/**
 * A sparse matrix on the Java heap, in compressed sparse rows, with indices from 0. Columns ascend
 * within a row and none repeats. Values are doubles in every precision, and a complex one takes
 * two.
 *
 * <p>It shares its arrays with its maker and its readers, so that a large matrix is held once. Any
 * thread may read it while nobody changes them.
 *
 * @param <T> the type that the values have on a device
 */
public final class HostCsr<T extends Numeric<?>> {
  private final ElementType<T> type;
  private final int rows;
  private final int cols;
  private final int[] rowOffsets;
  private final int[] columns;
  private final double[] values;

  private HostCsr(
      ElementType<T> type, int rows, int cols, int[] rowOffsets, int[] columns, double[] values) {
    this.type = type;
    this.rows = rows;
    this.cols = cols;
    this.rowOffsets = rowOffsets;
    this.columns = columns;
    this.values = values;
  }

  /**
   * Checks the arrays and makes a matrix of them, without a copy.
   *
   * @throws IllegalArgumentException naming the position of the first bad offset or column, or of a
   *     value that is too large for the type
   */
  public static <T extends Numeric<?>> HostCsr<T> of(
      ElementType<T> type, int rows, int cols, int[] rowOffsets, int[] columns, double[] values) {
    HostCsr<T> matrix = new HostCsr<>(type, rows, cols, rowOffsets, columns, values);
    matrix.checkSizes();
    matrix.checkOffsets();
    matrix.checkColumns();
    matrix.checkRange();
    return matrix;
  }

  /**
   * Checks the arrays and makes a matrix of them. The values are copied, and the indices shared.
   *
   * @throws IllegalArgumentException naming the position of the first bad offset or column
   */
  public static <T extends Numeric<?>> HostCsr<T> of(
      ElementType<T> type, int rows, int cols, int[] rowOffsets, int[] columns, float[] values) {
    double[] widened = new double[values.length];
    Arrays.setAll(widened, at -> values[at]);
    return of(type, rows, cols, rowOffsets, columns, widened);
  }

  private void checkSizes() {
    if (rows < 0 || cols < 0) {
      throw invalid("a matrix cannot be %d x %d", rows, cols);
    }
    if (rowOffsets.length != rows + 1L) {
      throw invalid(
          "rowOffsets has %d entries, but %d rows need %d", rowOffsets.length, rows, rows + 1L);
    }
    long needed = (type.kind().isComplex() ? 2L : 1L) * columns.length;
    if (values.length != needed) {
      throw invalid(
          "values has %d numbers, but %d entries of %s need %d",
          values.length, columns.length, type, needed);
    }
  }

  private void checkOffsets() {
    if (rowOffsets[0] != 0 || rowOffsets[rows] != columns.length) {
      throw invalid(
          "rowOffsets runs from %d to %d, not from 0 to %d",
          rowOffsets[0], rowOffsets[rows], columns.length);
    }
    for (int row = 0; row < rows; row++) {
      if (rowOffsets[row + 1] < rowOffsets[row]) {
        throw invalid("rowOffsets decreases at position %d", row + 1);
      }
    }
  }

  private void checkColumns() {
    for (int row = 0; row < rows; row++) {
      int previous = -1;
      for (int at = rowOffsets[row]; at < rowOffsets[row + 1]; at++) {
        int column = columns[at];
        if (column < 0 || column >= cols) {
          throw invalid(
              "column %d at position %d, in row %d, is outside %d columns", column, at, row, cols);
        }
        if (column <= previous) {
          throw invalid("columns of row %d are unsorted or repeat at position %d", row, at);
        }
        previous = column;
      }
    }
  }

  private void checkRange() {
    int width = type.kind().isComplex() ? 2 : 1;
    for (int at = 0; type.byteSize() == width * Float.BYTES && at < values.length; at++) {
      if (overflowsFloat(values[at])) {
        throw invalid(
            "the value %s at position %d is too large for %s", values[at], at / width, type);
      }
    }
  }

  private static boolean overflowsFloat(double value) {
    return Float.isInfinite((float) value) && Double.isFinite(value);
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency for users
  private static IllegalArgumentException invalid(String format, Object... arguments) {
    return new IllegalArgumentException(format.formatted(arguments));
  }

  /** {@return the type that the values have on a device} */
  public ElementType<T> type() {
    return type;
  }

  /** {@return the number of rows} */
  public int rows() {
    return rows;
  }

  /** {@return the number of columns} */
  public int cols() {
    return cols;
  }

  /** {@return the number of stored entries, zeros among them} */
  public int nnz() {
    return columns.length;
  }

  /** {@return where each row starts, then where the last one ends; not a copy} */
  public int[] rowOffsets() {
    return rowOffsets;
  }

  /** {@return each entry's column; not a copy} */
  public int[] columns() {
    return columns;
  }

  /** {@return each entry's value; not a copy} */
  public double[] values() {
    return values;
  }

  /**
   * {@return a new array of each entry's value, as the nearest float}
   *
   * @throws ArithmeticException if a value is too large for a float
   */
  public float[] floatValues() {
    float[] rounded = new float[values.length];
    for (int at = 0; at < values.length; at++) {
      if (overflowsFloat(values[at])) {
        throw new ArithmeticException(
            "the value %s at position %d is too large for a float"
                .formatted(values[at], type.kind().isComplex() ? at / 2 : at));
      }
      rounded[at] = (float) values[at];
    }
    return rounded;
  }

  @Override
  public String toString() {
    return "HostCsr<" + type + ">[" + rows + " x " + cols + ", " + nnz() + " entries]";
  }
}
