package dev.culebra.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.Integral;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.Imports;

/**
 * A matrix as triplets, which may be in any order and may repeat.
 *
 * <p>This only names the buffers: they keep their owners, and {@link Sparse#matrix(CooArrays)}
 * checks their contents. Any thread may use it.
 *
 * @param <T> the element type
 * @param <I> {@code I32} or {@code I64}
 * @param rows the number of rows
 * @param cols the number of columns
 * @param rowIndices each entry's row
 * @param columns each entry's column
 * @param values each entry's value
 * @param base the number of the first row, column and position: 0 or 1
 */
public record CooArrays<T extends Numeric<?>, I extends Integral>(
    long rows,
    long cols,
    DeviceBuffer<I> rowIndices,
    DeviceBuffer<I> columns,
    DeviceBuffer<T> values,
    int base) {
  /**
   * Checks the shape and the base.
   *
   * @throws IllegalArgumentException if a size is negative, or the base is not 0 or 1
   */
  public CooArrays {
    Imports.requireShape(rows, cols, base);
  }

  /**
   * Names arrays that count from 0.
   *
   * @throws IllegalArgumentException if a size is negative
   */
  public CooArrays(
      long rows,
      long cols,
      DeviceBuffer<I> rowIndices,
      DeviceBuffer<I> columns,
      DeviceBuffer<T> values) {
    this(rows, cols, rowIndices, columns, values, 0);
  }
}
