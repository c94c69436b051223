package dev.culebra.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.Integral;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.Blocks;
import dev.culebra.internal.sparse.Imports;

/**
 * A matrix in compressed rows of square blocks, which may be in any order within a row and may
 * repeat. Where the block size does not divide the matrix's, the last blocks hang over its edge.
 *
 * <p>This only names the buffers: they keep their owners, and {@link Sparse#matrix(BsrArrays)}
 * checks their contents. Any thread may use it.
 *
 * @param <T> the element type
 * @param <I> {@code I32} or {@code I64}
 * @param rows the number of rows
 * @param cols the number of columns
 * @param blockSize the rows and the columns of one block
 * @param rowOffsets where each row of blocks starts, then where the last one ends
 * @param columns each block's column, counted in blocks
 * @param values each block's elements, row by row
 * @param base the number of the first row, column and position: 0 or 1
 */
public record BsrArrays<T extends Numeric<?>, I extends Integral>(
    long rows,
    long cols,
    int blockSize,
    DeviceBuffer<I> rowOffsets,
    DeviceBuffer<I> columns,
    DeviceBuffer<T> values,
    int base) {
  /**
   * Checks the shape and the base.
   *
   * @throws IllegalArgumentException if a size is negative, or the base is not 0 or 1
   */
  public BsrArrays {
    Imports.requireShape(rows, cols, base);
    Blocks.requireSize(blockSize);
  }

  /**
   * Names arrays that count from 0.
   *
   * @throws IllegalArgumentException if a size is negative
   */
  public BsrArrays(
      long rows,
      long cols,
      int blockSize,
      DeviceBuffer<I> rowOffsets,
      DeviceBuffer<I> columns,
      DeviceBuffer<T> values) {
    this(rows, cols, blockSize, rowOffsets, columns, values, 0);
  }
}
