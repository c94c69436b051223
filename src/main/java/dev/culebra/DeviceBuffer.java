package dev.culebra;

import dev.culebra.internal.core.Backing;
import dev.culebra.internal.view.Shapes;

/**
 * Contiguous elements on a device, as {@link DeviceStream#allocate} and {@code upload} give them.
 * {@link DeviceArray} says who owns it and which threads may use it. Nothing here blocks.
 *
 * @param <T> the element type
 */
public final class DeviceBuffer<T extends Element> extends DeviceVector<T> {
  DeviceBuffer(Backing backing, ElementType<T> type, long address, long length) {
    super(backing, type, address, length, 1);
  }

  /** {@return the size in bytes} */
  public long byteSize() {
    return length() * type.byteSize();
  }

  @Override
  public DeviceBuffer<T> slice(long offset, long length) {
    Shapes.checkRange("elements", offset, length, length());
    return new DeviceBuffer<>(backing, type, past(offset), length);
  }

  /**
   * {@return a view of the same bytes as another type}
   *
   * @throws IllegalArgumentException if the view's start or size is no multiple of that type's size
   */
  public <U extends Element> DeviceBuffer<U> reinterpret(ElementType<U> other) {
    int width = other.byteSize();
    if (past(0) % width != 0 || byteSize() % width != 0) {
      throw new IllegalArgumentException(
          this
              + " does not start and end on a multiple of "
              + width
              + " bytes, as "
              + other
              + " must");
    }
    return new DeviceBuffer<>(backing, other, past(0), byteSize() / width);
  }

  /**
   * {@return a view of all elements as a matrix stored row by row}
   *
   * @throws IllegalArgumentException if a size is negative, or the matrix does not fill this
   * @throws IndexOutOfBoundsException if the matrix does not fit
   */
  public DeviceMatrix<T> asRowMajor(long rows, long cols) {
    return whole(asRowMajor(rows, cols, Math.max(1, cols)));
  }

  /**
   * {@return a view as a matrix whose rows start {@code leadingDimension} elements apart}
   *
   * @throws IllegalArgumentException if a size is negative, or the leading dimension is too short
   * @throws IndexOutOfBoundsException if the matrix does not fit
   */
  public DeviceMatrix<T> asRowMajor(long rows, long cols, long leadingDimension) {
    return matrix(rows, cols, leadingDimension, true);
  }

  /**
   * {@return a view of all elements as a matrix stored column by column}
   *
   * @throws IllegalArgumentException if a size is negative, or the matrix does not fill this
   * @throws IndexOutOfBoundsException if the matrix does not fit
   */
  public DeviceMatrix<T> asColumnMajor(long rows, long cols) {
    return whole(asColumnMajor(rows, cols, Math.max(1, rows)));
  }

  /**
   * {@return a view as a matrix whose columns start {@code leadingDimension} elements apart}
   *
   * @throws IllegalArgumentException if a size is negative, or the leading dimension is too short
   * @throws IndexOutOfBoundsException if the matrix does not fit
   */
  public DeviceMatrix<T> asColumnMajor(long rows, long cols, long leadingDimension) {
    return matrix(rows, cols, leadingDimension, false);
  }

  /**
   * {@return a view of all elements as an array stored row by row}
   *
   * @throws IllegalArgumentException if the shape has more than 8 axes, or does not fill this
   */
  public DeviceArray<T> asArray(long... shape) {
    return reshape(shape);
  }

  private DeviceMatrix<T> matrix(long rows, long cols, long leadingDimension, boolean rowMajor) {
    long run = rowMajor ? cols : rows;
    long runs = rowMajor ? rows : cols;
    if (rows < 0 || cols < 0 || leadingDimension < Math.max(1, run)) {
      throw new IllegalArgumentException(
          "a matrix cannot be "
              + rows
              + " x "
              + cols
              + " with leading dimension "
              + leadingDimension);
    }
    if (run > 0 && runs > 0 && (run > length() || runs - 1 > (length() - run) / leadingDimension)) {
      throw new IndexOutOfBoundsException(
          "a "
              + rows
              + " x "
              + cols
              + " matrix with leading dimension "
              + leadingDimension
              + " does not fit in "
              + length()
              + " elements");
    }
    return new DeviceMatrix<>(
        backing, type, past(0), rows, cols, leadingDimension, rowMajor, false);
  }

  private DeviceMatrix<T> whole(DeviceMatrix<T> matrix) {
    if (matrix.rows() * matrix.cols() != length()) {
      throw new IllegalArgumentException(
          "a "
              + matrix.rows()
              + " x "
              + matrix.cols()
              + " matrix does not fill "
              + length()
              + " elements; slice the buffer, or give a leading dimension");
    }
    return matrix;
  }
}
