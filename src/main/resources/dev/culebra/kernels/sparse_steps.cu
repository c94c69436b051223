// The GPU's side of each Step in dev.culebra.internal.sparse, where they are explained. A struct has
// the fields of the record of its name, in order, and every number in it takes 8 bytes.

typedef index_t flag_t;

#define METHOD __device__ __forceinline__

// Unrolling gains these loops little, and makes the first use wait much longer for the compiler.
#define LOOP _Pragma("unroll 1")

#define KERNEL_OF(name) KERNEL run##name(index_t n, name step) { LOOP FOR_EACH(i, n) step.at(i); }

// Every step gets a kernel, unless ONLY names one.
#ifdef ONLY
#define KERNEL_IF_ALL(name)
#else
#define KERNEL_IF_ALL(name) KERNEL_OF(name)
#endif

// Declares a step's fields. The body that follows does item i.
#define STEP(name, ...)              \
  struct name {                      \
    __VA_ARGS__;                     \
    METHOD void at(index_t i) const; \
  };                                 \
  KERNEL_IF_ALL(name)                \
  METHOD void name::at(index_t i) const

HELPER index_t lesser(index_t a, index_t b) { return a < b ? a : b; }
HELPER index_t greater(index_t a, index_t b) { return a > b ? a : b; }
HELPER bool is_finite(scalar_t a) { return isfinite(real_part(a)) && isfinite(imag_part(a)); }

// In double and then rounded, so that it agrees with the host's.
HELPER double size_of(scalar_t a) {
  return IS_COMPLEX ? (real_t)hypot((double)real_part(a), (double)imag_part(a)) : magnitude(a);
}

struct Num {
  double re, im;
  METHOD scalar_t get() const { return make_scalar((real_t)re, (real_t)im); }
};

struct Indices {
  void* address;
  flag_t wide;

  METHOD index_t operator[](index_t i) const {
    return wide ? ((const index_t*)address)[i] : ((const int*)address)[i];
  }
  METHOD void set(index_t i, index_t value) const {
    if (wide) ((index_t*)address)[i] = value;
    else ((int*)address)[i] = (int)value;
  }
  METHOD index_t lower_bound(index_t low, index_t high, index_t value) const {
    while (low < high) {
      index_t middle = (low + high) / 2;
      if ((*this)[middle] < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }
};

struct Dense {
  scalar_t* origin;
  index_t rows, cols, row_step, col_step;
  flag_t conjugated;

  METHOD scalar_t get(index_t row, index_t col) const {
    scalar_t value = origin[row * row_step + col * col_step];
    return conjugated ? conjugate(value) : value;
  }
  METHOD void set(index_t row, index_t col, scalar_t value) const {
    origin[row * row_step + col * col_step] = conjugated ? conjugate(value) : value;
  }
};

struct Compressed {
  index_t rows, cols, nnz;
  Indices offsets, columns;
  scalar_t* values;

  METHOD index_t row_of(index_t entry) const { return offsets.lower_bound(1, rows, entry + 1) - 1; }
  METHOD index_t find(index_t row, index_t col) const {
    index_t end = offsets[row + 1], at = columns.lower_bound(offsets[row], end, col);
    return at < end && columns[at] == col ? at : -1;
  }
};

struct Report {
  Indices least;

  METHOD void add(index_t kind, index_t position) const {
    index_t code = kind << 56 | position;
    if (code < least[0]) atomicMin((unsigned long long*)least.address, (unsigned long long)code);
  }
};

// Copies, scans and sorts

STEP(CopyIndices, Indices source; index_t shift; Indices target) {
  index_t index = (index_t)((unsigned long long)source[i] + shift);
  target.set(i, target.wide ? index : greater(-1, lesser(index, 0x7fffffff)));
}

STEP(CountUp, Indices target) { target.set(i, i); }

STEP(SumChunks, Indices counts; index_t n, chunk; Indices sums) {
  index_t sum = 0;
  LOOP for (index_t at = i * chunk; at < lesser(n, (i + 1) * chunk); at++) sum += counts[at];
  sums.set(i, sum);
}

STEP(ScanChunks, Indices counts; index_t n, chunk; Indices starts) {
  index_t sum = i == 0 ? 0 : starts[i];
  LOOP for (index_t at = i * chunk; at < lesser(n + 1, (i + 1) * chunk); at++) {
    index_t count = at < n ? counts[at] : 0;
    counts.set(at, sum);
    sum += count;
  }
}

struct Sorted {
  Indices keys, order;
};

STEP(MergeRuns, Sorted source, target; index_t count, width, chunk) {
  const index_t* keys = (const index_t*)source.keys.address;
  index_t stop = lesser(count, (i + 1) * chunk);
  LOOP for (index_t out = i * chunk; out < stop;) {
    index_t first = out - out % (2 * width);
    index_t middle = lesser(count, first + width), end = lesser(count, middle + width);
    index_t left = greater(first, out - (end - middle));
    LOOP for (index_t high = lesser(out, middle); left < high;) {
      index_t probe = (left + high) / 2;
      if (keys[probe] <= keys[middle + out - probe - 1]) left = probe + 1;
      else high = probe;
    }
    LOOP for (index_t right = middle + out - left; out < lesser(stop, end); out++) {
      index_t from = right == end || (left < middle && keys[left] <= keys[right]) ? left++ : right++;
      target.keys.set(out, keys[from]);
      target.order.set(out, source.order[from]);
    }
  }
}

// Imports and assembly

enum { BAD_OFFSET, BAD_ROW, BAD_INDEX, UNSORTED };

STEP(CheckCompressed, Compressed a; Report report) {
  if (i <= a.rows) {
    index_t least = i == a.rows ? a.nnz : i == 0 ? 0 : a.offsets[i - 1];
    if (a.offsets[i] < least || a.offsets[i] > (i == 0 ? 0 : a.nnz)) report.add(BAD_OFFSET, i);
  }
  if (i < a.nnz) {
    index_t col = a.columns[i];
    if (col < 0 || col >= a.cols) report.add(BAD_INDEX, i);
    else if (i > 0 && col <= a.columns[i - 1] && a.offsets[a.row_of(i)] != i) report.add(UNSORTED, i);
  }
}

STEP(KeyTriplets, Indices down, across; index_t base, rows, cols; Indices keys; Report report) {
  if (down[i] < base || down[i] - base >= rows) report.add(BAD_ROW, i);
  else if (across[i] < base || across[i] - base >= cols) report.add(BAD_INDEX, i);
  else keys.set(i, (down[i] - base) * cols + across[i] - base);
}

STEP(KeyEntries, Compressed a; flag_t transposed; Indices keys) {
  index_t row = a.row_of(i), col = a.columns[i];
  keys.set(i, transposed ? col * a.rows + row : row * a.cols + col);
}

STEP(CheckAscending, Indices keys; Report report) {
  if (i > 0 && keys[i] < keys[i - 1]) report.add(0, i);
}

STEP(MarkDistinct, Indices keys; index_t limit; Indices marks) {
  marks.set(i, keys[i] < limit && (i == 0 || keys[i] != keys[i - 1]));
}

STEP(SumDuplicates, Sorted sorted; Indices places; Dense values; Compressed target) {
  index_t place = places[i], key = sorted.keys[i];
  if (places[i + 1] == place) return;
  scalar_t sum = values.get(sorted.order[i], 0);
  LOOP for (index_t next = i + 1; next < values.rows && sorted.keys[next] == key; next++) {
    sum = sum + values.get(sorted.order[next], 0);
  }
  target.columns.set(place, key % target.cols);
  target.values[place] = sum;
}

STEP(FindRowStarts, Indices keys; index_t count; Indices places; Compressed target) {
  target.offsets.set(i, places[keys.lower_bound(0, count, i * target.cols)]);
}

// Algebra

struct Coefficient {
  const scalar_t* on_device;
  Num on_host;
  METHOD scalar_t get() const { return on_device ? *on_device : on_host.get(); }
};

HELPER scalar_t scaled(scalar_t factor, scalar_t value) {
  return real_part(factor) == 1 && imag_part(factor) == 0 ? value : factor * value;
}

STEP(Combine, Coefficient alpha; Dense x; Coefficient beta; Dense y) {
  index_t col = y.cols == 1 ? 0 : i / y.rows, row = i - col * y.rows;
  scalar_t a = alpha.get(), b = beta.get();
  scalar_t sum = is_zero(a) ? make_scalar(0) : scaled(a, x.get(row, col));
  y.set(row, col, is_zero(b) ? sum : sum + scaled(b, y.get(row, col)));
}

STEP(CountProducts, Compressed a, b; Indices counts) {
  counts.set(i, b.offsets[a.columns[i] + 1] - b.offsets[a.columns[i]]);
}

STEP(ListProducts, Compressed a, b; Indices starts, keys; scalar_t* products) {
  index_t left = starts.lower_bound(1, a.nnz, i + 1) - 1;
  index_t right = b.offsets[a.columns[left]] + i - starts[left];
  keys.set(i, a.row_of(left) * b.cols + b.columns[right]);
  products[i] = a.values[left] * b.values[right];
}

// Selection

struct Filter {
  index_t lowest, highest;
  double threshold;
  flag_t keeps_diagonal, keeps_nan;

  METHOD bool keeps(index_t row, index_t col, scalar_t value) const {
    double size = size_of(value);
    bool wanted = size > threshold || (keeps_diagonal && row == col) || (keeps_nan && size != size);
    return wanted && col - row >= lowest && col - row <= highest;
  }
};

STEP(KeyMagnitudes, Dense a; Indices keys) {
  double size = size_of(a.get(i / a.cols, i % a.cols));
  keys.set(i, size > 0 ? __double_as_longlong(size) : 0);
}

STEP(MarkEntries, Compressed a; Filter filter; Indices marks) {
  marks.set(i, filter.keeps(a.row_of(i), a.columns[i], a.values[i]));
}

STEP(MarkElements, Dense a; Filter filter; Indices marks) {
  marks.set(i, filter.keeps(i / a.cols, i % a.cols, a.get(i / a.cols, i % a.cols)));
}

STEP(KeepEntries, Compressed a; Indices places; Compressed target) {
  if (i <= a.rows) target.offsets.set(i, places[a.offsets[i]]);
  if (i < a.nnz && places[i + 1] > places[i]) {
    target.columns.set(places[i], a.columns[i]);
    target.values[places[i]] = a.values[i];
  }
}

STEP(KeepElements, Dense a; Indices places; Compressed target) {
  if (i <= a.rows) target.offsets.set(i, places[i * a.cols]);
  if (i < a.rows * a.cols && places[i + 1] > places[i]) {
    target.columns.set(places[i], i % a.cols);
    target.values[places[i]] = a.get(i / a.cols, i % a.cols);
  }
}

// Exports and blocks

STEP(ListRows, Compressed a; Indices rows) { rows.set(i, a.row_of(i)); }

STEP(ListDiagonal, Compressed a; Dense target) {
  index_t at = a.find(i, i);
  target.set(i, 0, at < 0 ? make_scalar(0) : a.values[at]);
}

STEP(Scatter, Compressed a; Dense target) { target.set(a.row_of(i), a.columns[i], a.values[i]); }

STEP(KeyBlockElements, Compressed blocks; index_t size, rows, cols; Indices keys) {
  index_t block = i / (size * size);
  index_t row = blocks.row_of(block) * size + i / size % size;
  index_t col = blocks.columns[block] * size + i % size;
  keys.set(i, row < rows && col < cols ? row * cols + col : rows * cols);
}

STEP(KeyBlocks, Compressed a; index_t size, block_cols; Indices keys) {
  keys.set(i, a.row_of(i) / size * block_cols + a.columns[i] / size);
}

STEP(FillBlocks, Compressed a, blocks; index_t size; scalar_t* target) {
  index_t row = a.row_of(i), col = a.columns[i];
  target[(blocks.find(row / size, col / size) * size + row % size) * size + col % size] = a.values[i];
}

// Pivots and solves

STEP(CheckDiagonalStored, Compressed a; Report report) {
  if (a.find(i, i) < 0) report.add(0, i);
}

STEP(CheckPivots, Compressed a; Report report) {
  scalar_t pivot = a.values[a.find(i, i)];
  if (is_zero(pivot) || !is_finite(pivot)) report.add(0, i);
}

STEP(CheckSquareRoots, Compressed factor; Dense diagonal; Report report) {
  index_t last = factor.offsets[i + 1] - 1;
  double pivot = real_part(diagonal.get(i, 0));
  LOOP for (index_t at = factor.offsets[i]; at < last; at++) {
    double re = real_part(factor.values[at]), im = imag_part(factor.values[at]);
    pivot -= re * re + im * im;
  }
  scalar_t root = factor.values[last];
  if (!(pivot > 0 && real_part(root) > 0 && is_finite(root))) report.add(0, i);
}

STEP(BoostPivots, Compressed a; double tolerance; Num value) {
  index_t at = a.find(i, i);
  if (size_of(a.values[at]) <= tolerance) a.values[at] = value.get();
}

STEP(ComparePatterns, Compressed a, b; Report report) {
  if (i < a.rows && a.offsets[i + 1] != b.offsets[i + 1]) report.add(0, i);
  if (i < lesser(a.nnz, b.nnz) && a.columns[i] != b.columns[i]) report.add(0, a.row_of(i));
}

STEP(SetUnitDiagonal, Compressed a) { a.values[a.find(i, i)] = make_scalar(1); }

HELPER void swap_rows(Dense above, Dense below, index_t row, index_t col) {
  scalar_t held = above.get(row, col);
  above.set(row, col, below.get(row + 1, col));
  below.set(row + 1, col, held);
}

HELPER void subtract_row(scalar_t factor, Dense above, Dense below, index_t row, index_t col) {
  below.set(row + 1, col, below.get(row + 1, col) - factor * above.get(row, col));
}

STEP(Eliminate, Dense lower, main, upper, b) {
  index_t n = b.rows, sides = b.cols / main.cols, first = i * sides, end = first + sides;
  LOOP for (index_t row = 0; row + 1 < n; row++) {
    lower.set(row, i, make_scalar(0));
    if (magnitude(lower.get(row + 1, i)) > magnitude(main.get(row, i))) {
      swap_rows(main, lower, row, i);
      swap_rows(upper, main, row, i);
      swap_rows(lower, upper, row, i);
      LOOP for (index_t side = first; side < end; side++) swap_rows(b, b, row, side);
    }
    scalar_t factor = lower.get(row + 1, i) / main.get(row, i);
    subtract_row(factor, upper, main, row, i);
    subtract_row(factor, lower, upper, row, i);
    LOOP for (index_t side = first; side < end; side++) subtract_row(factor, b, b, row, side);
  }
  LOOP for (index_t side = first; side < end; side++) {
    LOOP for (index_t row = n - 1; row >= 0; row--) {
      scalar_t sum = b.get(row, side);
      if (row + 1 < n) sum = sum - upper.get(row, i) * b.get(row + 1, side);
      if (row + 2 < n) sum = sum - lower.get(row, i) * b.get(row + 2, side);
      b.set(row, side, sum / main.get(row, i));
    }
  }
}

#ifdef ONLY
#define KERNEL_OF_EXPANDED(name) KERNEL_OF(name)
KERNEL_OF_EXPANDED(ONLY)
#endif
