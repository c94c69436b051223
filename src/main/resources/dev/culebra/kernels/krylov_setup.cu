// Cuts the rows into `count` tiles that each hold about `weight` entries and rows together. Writes
// each tile's first row and entry, and sets *overfull if one has more than `capacity` entries.
HELPER int first_row_from(const int* offsets, int rows, index_t weight) {
  int low = 0, high = rows;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if ((index_t)offsets[middle] + middle < weight) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

KERNEL cut_tiles(const int* offsets, int rows, index_t count, index_t weight, int capacity, int* tiles,
                 int* overfull) {
  FOR_EACH(t, count + 1) {
    int row = first_row_from(offsets, rows, t * weight);
    tiles[2 * t] = row;
    tiles[2 * t + 1] = offsets[row];
    if (offsets[first_row_from(offsets, rows, (t + 1) * weight)] - offsets[row] > capacity) *overfull = 1;
  }
}

HELPER index_t index_at(const void* indices, int wide, index_t i) {
  return wide ? ((const index_t*)indices)[i] : ((const int*)indices)[i];
}

// Keeps in *zero twice the first row whose diagonal is 0, plus 1 if that 0 is stored.
KERNEL invert_diagonal(index_t rows, int wide, const void* offsets, const void* columns,
                       const scalar_t* values, scalar_t* inverse, unsigned long long* zero) {
  FOR_EACH(row, rows) {
    index_t low = index_at(offsets, wide, row), end = index_at(offsets, wide, row + 1);
    for (index_t high = end; low < high;) {
      index_t middle = low + (high - low) / 2;
      if (index_at(columns, wide, middle) < row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    bool stored = low < end && index_at(columns, wide, low) == row;
    if (stored && !is_zero(values[low])) {
      inverse[row] = make_scalar(1) / values[low];
    } else {
      atomicMin(zero, 2ull * row + stored);
    }
  }
}

KERNEL multiply_elements(index_t n, const scalar_t* factors, const scalar_t* x, scalar_t* y) {
  FOR_EACH(i, n) y[i] = factors[i] * x[i];
}
