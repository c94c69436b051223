package dev.culebra.internal.sparse;

/** The arrays of a matrix in compressed rows, counted from 0, as they came through the gate. */
public record Compressed(
    long rows, long cols, long nnz, Indices offsets, Indices columns, Values values) {
  public long start(long row) {
    return offsets.get(row);
  }

  public long end(long row) {
    return offsets.get(row + 1);
  }

  long rowOf(long entry) {
    return offsets.lowerBound(1, rows, entry + 1) - 1;
  }

  /** {@return the position of an entry, or -1} */
  public long find(long row, long col) {
    long at = columns.lowerBound(start(row), end(row), col);
    return at < end(row) && columns.get(at) == col ? at : -1;
  }

  Dense valuesAsColumn() {
    return Dense.packed(values, nnz, 1);
  }
}
