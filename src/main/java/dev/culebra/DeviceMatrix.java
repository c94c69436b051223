package dev.culebra;

import dev.culebra.internal.core.Backing;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.Objects;

/**
 * A dense matrix on a device, stored by rows or by columns. {@link DeviceArray} says who owns it
 * and which threads may use it. Nothing here blocks, and a view out of range throws {@link
 * IndexOutOfBoundsException}.
 *
 * @param <T> the element type
 */
public final class DeviceMatrix<T extends Element> extends DeviceArray<T> {
  private final long rows;
  private final long cols;
  private final long leadingDimension;
  private final boolean rowMajor;
  private final boolean conjugated;

  DeviceMatrix(
      Backing backing,
      ElementType<T> type,
      long address,
      long rows,
      long cols,
      long leadingDimension,
      boolean rowMajor,
      boolean conjugated) {
    super(backing, type, address);
    this.rows = rows;
    this.cols = cols;
    // It means nothing to a single row or column, and a huge one would overflow in bytes.
    long run = Math.max(1, rowMajor ? cols : rows);
    this.leadingDimension =
        (rowMajor ? rows : cols) <= 1 || rows == 0 || cols == 0 ? run : leadingDimension;
    this.rowMajor = rowMajor;
    this.conjugated = conjugated && type.kind().isComplex();
  }

  @Override
  Region layout() {
    long[] steps = {rowStride() * type.byteSize(), colStride() * type.byteSize()};
    return new Region(this, type.kind(), past(0), new long[] {rows, cols}, steps, conjugated);
  }

  /** {@return the number of rows} */
  public long rows() {
    return rows;
  }

  /** {@return the number of columns} */
  public long cols() {
    return cols;
  }

  /** {@return the elements from one row's start to the next if row-major, else between columns} */
  public long leadingDimension() {
    return leadingDimension;
  }

  /** {@return whether each row is contiguous; otherwise each column is} */
  public boolean isRowMajor() {
    return rowMajor;
  }

  /** {@return whether the elements are the conjugates of those stored} Never, if they are real. */
  public boolean isConjugated() {
    return conjugated;
  }

  /** {@return a view of the transpose} */
  public DeviceMatrix<T> transposed() {
    return new DeviceMatrix<>(
        backing, type, past(0), cols, rows, leadingDimension, !rowMajor, conjugated);
  }

  /** {@return a view of the complex conjugate} */
  public DeviceMatrix<T> conjugated() {
    return new DeviceMatrix<>(
        backing, type, past(0), rows, cols, leadingDimension, rowMajor, !conjugated);
  }

  /** {@return a view of the conjugate transpose} */
  public DeviceMatrix<T> adjoint() {
    return transposed().conjugated();
  }

  /**
   * {@return a view of {@code rows} by {@code cols} elements, from ({@code row}, {@code col})}
   *
   * @throws IndexOutOfBoundsException if it reaches outside this
   */
  public DeviceMatrix<T> submatrix(long row, long col, long rows, long cols) {
    Shapes.checkRange("rows", row, rows, this.rows);
    Shapes.checkRange("columns", col, cols, this.cols);
    long address = rows == 0 || cols == 0 ? past(0) : addressOf(row, col);
    return new DeviceMatrix<>(
        backing, type, address, rows, cols, leadingDimension, rowMajor, conjugated);
  }

  /**
   * {@return a view of one row}
   *
   * @throws IllegalStateException if this is a conjugated view, which a vector cannot be
   * @throws IndexOutOfBoundsException if there is no such row
   */
  public DeviceVector<T> row(long row) {
    return line(Objects.checkIndex(row, rows), 0, cols, colStride());
  }

  /** {@return a view of one column} It throws as {@link #row} does. */
  public DeviceVector<T> column(long col) {
    return line(0, Objects.checkIndex(col, cols), rows, rowStride());
  }

  /** {@return a view of the main diagonal} It throws as {@link #row} does. */
  public DeviceVector<T> diagonal() {
    return diagonal(0);
  }

  /**
   * {@return a view of the diagonal {@code offset} above the main one, or below if negative}
   *
   * @throws IndexOutOfBoundsException if there is no such diagonal
   * @throws IllegalStateException as {@link #row} does
   */
  public DeviceVector<T> diagonal(long offset) {
    if (offset != 0 && (offset >= cols || offset <= -rows)) {
      throw new IndexOutOfBoundsException(
          "a " + rows + " x " + cols + " matrix has no diagonal " + offset);
    }
    long row = Math.max(0, -offset);
    long col = Math.max(0, offset);
    return line(row, col, Math.min(rows - row, cols - col), leadingDimension + 1);
  }

  private DeviceVector<T> line(long row, long col, long length, long stride) {
    if (conjugated) {
      throw new IllegalStateException(
          "a vector cannot be a conjugated view; take it from conjugated()");
    }
    return new DeviceVector<>(
        backing, type, length == 0 ? past(0) : addressOf(row, col), length, stride);
  }

  private long rowStride() {
    return rowMajor ? leadingDimension : 1;
  }

  private long colStride() {
    return rowMajor ? 1 : leadingDimension;
  }

  private long addressOf(long row, long col) {
    return past(row * rowStride() + col * colStride());
  }

  @Override
  public String toString() {
    return type + "[" + rows + " x " + cols + "] on " + allocation.device();
  }
}
