package dev.culebra.blas;

import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.internal.view.Checks;

/**
 * A view of a matrix that is 0 outside some diagonals, in BLAS's band storage. It is immutable and
 * owns nothing; any thread may use it while its storage is open, and nothing here blocks.
 *
 * <p>Column-major storage has a column for each of the matrix's, and element (i, j) in its row
 * {@code above + i - j}. Row-major storage has a row for each of the matrix's, and (i, j) in its
 * column {@code below + j - i}. The corners that belong to no element are not read. {@link
 * Blas#packBand} makes one from a dense matrix.
 *
 * @param <T> the element type
 */
public final class BandMatrix<T extends Numeric<?>> {
  private final DeviceMatrix<T> storage;
  private final long rows;
  private final long cols;
  private final long below;
  private final long above;

  private BandMatrix(DeviceMatrix<T> storage, long rows, long cols, long below, long above) {
    this.storage = storage;
    this.rows = rows;
    this.cols = cols;
    this.below = below;
    this.above = above;
  }

  /**
   * {@return a view of a matrix with {@code below} and {@code above} diagonals beside the main one}
   *
   * @throws IllegalArgumentException if the storage has another shape than theirs
   */
  public static <T extends Numeric<?>> BandMatrix<T> of(
      DeviceMatrix<T> storage, long rows, long cols, long below, long above) {
    long diagonals = diagonals(below, above);
    if (rows < 0 || cols < 0) {
      throw new IllegalArgumentException("a matrix cannot be " + rows + " x " + cols);
    }
    if (storage.isRowMajor()) {
      Checks.sameSize("row-major storage's row count", storage.rows(), "rows", rows);
      Checks.sameSize(
          "row-major storage's column count", storage.cols(), "below + above + 1", diagonals);
    } else {
      Checks.sameSize("column-major storage's column count", storage.cols(), "cols", cols);
      Checks.sameSize(
          "column-major storage's row count", storage.rows(), "below + above + 1", diagonals);
    }
    return new BandMatrix<>(storage, rows, cols, below, above);
  }

  static long diagonals(long below, long above) {
    if (below < 0 || above < 0 || below + above + 1 <= 0) {
      throw new IllegalArgumentException(
          "a band cannot have " + below + " diagonals below and " + above + " above");
    }
    return below + above + 1;
  }

  /** {@return the memory that holds the band} Closing it closes this view. */
  public DeviceMatrix<T> storage() {
    return storage;
  }

  /** {@return the number of rows} */
  public long rows() {
    return rows;
  }

  /** {@return the number of columns} */
  public long cols() {
    return cols;
  }

  /** {@return the number of diagonals below the main one} */
  public long below() {
    return below;
  }

  /** {@return the number of diagonals above the main one} */
  public long above() {
    return above;
  }

  /** {@return a view of the transpose} */
  public BandMatrix<T> transposed() {
    return new BandMatrix<>(storage.transposed(), cols, rows, above, below);
  }

  /** {@return a view of the complex conjugate} */
  public BandMatrix<T> conjugated() {
    return new BandMatrix<>(storage.conjugated(), rows, cols, below, above);
  }

  /** {@return a view of the conjugate transpose} */
  public BandMatrix<T> adjoint() {
    return transposed().conjugated();
  }

  @Override
  public String toString() {
    return rows + " x " + cols + " band (" + below + " below, " + above + " above) in " + storage;
  }
}
