package dev.culebra.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.Integral;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.Imports;

/**
 * A matrix in compressed sparse rows. Within a row, columns may be in any order and may repeat.
 *
 * <p>This only names the buffers: they keep their owners, and {@link Sparse#matrix(CsrArrays)}
 * checks their contents. Any thread may use it.
 *
 * @param <T> the element type
 * @param <I> {@code I32} or {@code I64}
 * @param rows the number of rows
 * @param cols the number of columns
 * @param rowOffsets where each row starts, then where the last one ends
 * @param columns each entry's column
 * @param values each entry's value
 * @param base the number of the first row, column and position: 0 or 1
 */
public record CsrArrays<T extends Numeric<?>, I extends Integral>(
    long rows,
    long cols,
    DeviceBuffer<I> rowOffsets,
    DeviceBuffer<I> columns,
    DeviceBuffer<T> values,
    int base) {
  /**
   * Checks the shape and the base.
   *
   * @throws IllegalArgumentException if a size is negative, or the base is not 0 or 1
   */
  public CsrArrays {
    Imports.requireShape(rows, cols, base);
  }

  /**
   * Names arrays that count from 0.
   *
   * @throws IllegalArgumentException if a size is negative
   */
  public CsrArrays(
      long rows,
      long cols,
      DeviceBuffer<I> rowOffsets,
      DeviceBuffer<I> columns,
      DeviceBuffer<T> values) {
    this(rows, cols, rowOffsets, columns, values, 0);
  }
}
