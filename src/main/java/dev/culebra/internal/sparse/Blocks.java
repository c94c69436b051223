package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/** Converts to and from square blocks, each stored row by row. */
public final class Blocks {
  /** So that the elements of a block can be counted in 32 bits, as the vendors count them. */
  private static final int LARGEST = 1 << 15;

  private Blocks() {}

  public static void requireSize(int size) {
    if (size < 1 || size > LARGEST) {
      throw new IllegalArgumentException("blockSize must be 1 to " + LARGEST + ", not " + size);
    }
  }

  public static Csr expand(
      Job job, long rows, long cols, int size, Imports.Pattern pattern, DeviceBuffer<?> values) {
    long count = Math.multiplyExact(pattern.indices().length(), size * size);
    Imports.requireLength("values", values, count, size * size + " for each block");
    Strided given = Strided.read(job.call(), values);
    Csr blocks =
        Imports.checkedCopy(job, Math.ceilDiv(rows, size), Math.ceilDiv(cols, size), pattern)
            .matrix();
    Indices keys = Assembly.keys(job, rows, cols, count);
    job.run(count, new KeyBlockElements(blocks.read(job.call()), size, rows, cols, keys));
    return Assembly.build(job, rows, cols, keys, given);
  }

  /** {@return a matrix with an entry for each block that holds one of {@code a}} */
  public static Compressed pattern(Job job, Compressed a, int size) {
    requireSize(size);
    long rows = Math.ceilDiv(a.rows(), size);
    long cols = Math.ceilDiv(a.cols(), size);
    Indices keys = Assembly.keys(job, rows, cols, a.nnz());
    job.run(a.nnz(), new KeyBlocks(a, size, cols, keys));
    return Assembly.build(job, rows, cols, keys, a.valuesAsColumn()).read(job.call());
  }

  public static <T extends Element> DeviceBuffer<T> values(
      Job job, Compressed a, Compressed blocks, int size, ElementType<T> type) {
    DeviceBuffer<T> buffer = job.result(type, Math.multiplyExact(blocks.nnz(), size * size));
    Values target = Strided.write(job.call(), buffer).values();
    job.fill(target.address(), buffer.byteSize(), 0);
    job.run(a.nnz(), new FillBlocks(a, blocks, size, target));
    return buffer;
  }

  @Cpp(
      """
      index_t block = i / (size * size);
      index_t row = blocks.row_of(block) * size + i / size % size;
      index_t col = blocks.columns[block] * size + i % size;
      keys.set(i, row < rows && col < cols ? row * cols + col : rows * cols);
      """)
  private record KeyBlockElements(Compressed blocks, long size, long rows, long cols, Indices keys)
      implements Step {
    @Override
    public void at(long i) {
      long block = i / (size * size);
      long row = blocks.rowOf(block) * size + i / size % size;
      long col = blocks.columns().get(block) * size + i % size;
      keys.set(i, row < rows && col < cols ? row * cols + col : rows * cols);
    }
  }

  @Cpp("keys.set(i, a.row_of(i) / size * blockCols + a.columns[i] / size);\n")
  private record KeyBlocks(Compressed a, long size, long blockCols, Indices keys) implements Step {
    @Override
    public void at(long i) {
      keys.set(i, a.rowOf(i) / size * blockCols + a.columns().get(i) / size);
    }
  }

  @Cpp(
      """
      index_t row = a.row_of(i), col = a.columns[i];
      target[(blocks.find(row / size, col / size) * size + row % size) * size + col % size] = a.values[i];
      """)
  private record FillBlocks(Compressed a, Compressed blocks, long size, Values target)
      implements Step {
    @Override
    public void at(long i) {
      long row = a.rowOf(i);
      long col = a.columns().get(i);
      long block = blocks.find(row / size, col / size);
      target.set((block * size + row % size) * size + col % size, a.values().get(i));
    }
  }
}
