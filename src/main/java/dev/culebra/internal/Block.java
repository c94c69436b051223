package dev.culebra.internal;

/**
 * The elements of a vector or matrix, as a copy or a fill walks them.
 *
 * @param address where element (0, 0) is
 * @param width the bytes of one element
 * @param rowStep the bytes from one row to the next, which may be negative
 * @param columnStep the bytes from one column to the next
 */
public record Block(
    long address, int width, long rows, long columns, long rowStep, long columnStep) {
  public static Block contiguous(long address, int width, long rows, long columns) {
    return new Block(address, width, rows, columns, width, rows * width);
  }

  public long count() {
    return rows * columns;
  }

  public long byteSize() {
    return count() * width;
  }

  /** {@return whether it is one ascending run, column by column} */
  public boolean isContiguous() {
    return (rows <= 1 || rowStep == width) && (columns <= 1 || columnStep == rows * width);
  }

  /** {@return whether walking along rows visits memory in better order than down columns} */
  public boolean prefersTranspose() {
    return columns > 1 && (rows == 1 || Math.abs(columnStep) < Math.abs(rowStep));
  }

  public Block transposed() {
    return new Block(address, width, columns, rows, columnStep, rowStep);
  }
}
