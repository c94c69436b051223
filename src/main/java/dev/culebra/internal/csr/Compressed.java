package dev.culebra.internal.csr;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/** The arrays of a matrix in compressed rows, counted from 0, as they came through the gate. */
@Cpp(
    """
    METHOD index_t row_of(index_t entry) const { return offsets.lower_bound(1, rows, entry + 1) - 1; }
    METHOD index_t find(index_t row, index_t col) const {
      index_t end = offsets[row + 1], at = columns.lower_bound(offsets[row], end, col);
      return at < end && columns[at] == col ? at : -1;
    }
    """)
public record Compressed(
    long rows, long cols, long nnz, Indices offsets, Indices columns, Values values) {
  public long start(long row) {
    return offsets.get(row);
  }

  public long end(long row) {
    return offsets.get(row + 1);
  }

  public long rowOf(long entry) {
    return offsets.lowerBound(1, rows, entry + 1) - 1;
  }

  /** {@return the position of an entry, or -1} */
  public long find(long row, long col) {
    long at = columns.lowerBound(start(row), end(row), col);
    return at < end(row) && columns.get(at) == col ? at : -1;
  }

  /** {@return the same rows, with other columns, which may be in any order} */
  public Compressed withColumns(Indices others) {
    return new Compressed(rows, cols, nnz, offsets, others, values);
  }

  public Compressed withValues(Values others) {
    return new Compressed(rows, cols, nnz, offsets, columns, others);
  }

  public Strided valuesAsColumn() {
    return values.asMatrix(nnz, 1);
  }
}
