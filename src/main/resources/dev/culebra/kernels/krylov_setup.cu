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
