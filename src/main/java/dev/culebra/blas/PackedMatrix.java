package dev.culebra.blas;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.internal.view.Checks;

/**
 * A view of one triangle of a square matrix, stored with no gaps: BLAS's packed storage. It is
 * immutable and owns nothing; any thread may use it while its storage is open, and nothing here
 * blocks. {@link Blas#pack} makes one from a dense matrix.
 *
 * @param <T> the element type
 */
public final class PackedMatrix<T extends Numeric<?>> {
  final Triangle triangle;
  private final DeviceBuffer<T> storage;

  private PackedMatrix(DeviceBuffer<T> storage, long order, Fill fill, boolean rowMajor) {
    Checks.sameSize("storage's length", storage.length(), "order * (order + 1) / 2", length(order));
    DeviceMatrix<T> column = storage.asColumnMajor(storage.length(), 1);
    this.storage = storage;
    this.triangle =
        new Triangle(rowMajor ? column.transposed() : column, order, Math.max(0, order - 1), fill);
  }

  static long length(long order) {
    if (order < 0 || order > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("a packed matrix cannot have order " + order);
    }
    return order * (order + 1) / 2;
  }

  /**
   * {@return a view of a triangle stored column by column} It must fill the storage.
   *
   * @throws IllegalArgumentException if it does not
   */
  public static <T extends Numeric<?>> PackedMatrix<T> columnMajor(
      DeviceBuffer<T> storage, long order, Fill fill) {
    return new PackedMatrix<>(storage, order, fill, false);
  }

  /**
   * {@return a view of a triangle stored row by row} It must fill the storage.
   *
   * @throws IllegalArgumentException if it does not
   */
  public static <T extends Numeric<?>> PackedMatrix<T> rowMajor(
      DeviceBuffer<T> storage, long order, Fill fill) {
    return new PackedMatrix<>(storage, order, fill, true);
  }

  /** {@return the memory that holds the triangle} Closing it closes this view. */
  public DeviceBuffer<T> storage() {
    return storage;
  }

  /** {@return the number of rows, and of columns} */
  public long order() {
    return triangle.order();
  }

  /** {@return which triangle this is} */
  public Fill fill() {
    return triangle.fill();
  }

  @Override
  public String toString() {
    return "packed " + triangle;
  }
}
