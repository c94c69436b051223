// A CSR matrix times a strided vector, with no preprocessing. A row has `lanes` threads, a power of
// two up to 32, unless it is so much longer than the others that the whole block should take it.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
// Maxwell has no instruction for it.
HELPER void atomicAdd(double* sum, double term) {
  unsigned long long *bits = (unsigned long long*)sum, seen = *bits, expected;
  do {
    expected = seen;
    seen = atomicCAS(bits, expected, __double_as_longlong(__longlong_as_double(expected) + term));
  } while (seen != expected);
}
#endif

template <typename I>
struct Rows {
  const I* offsets;
  const I* columns;
  const scalar_t* values;
  int conjugated;

  __device__ scalar_t value(index_t at) const {
    return conjugated ? conjugate(values[at]) : values[at];
  }

  __device__ bool is_long(index_t row, int lanes) const {
    return offsets[row + 1] - offsets[row] > 32 * lanes;
  }

  // Calls share(row, first entry, step, whole block) so that each entry is reached once. All the
  // block's threads make each call together; one with no row gets -1.
  template <typename Share>
  __device__ void deal(index_t rows, int lanes, Share share) const {
    int per_block = blockDim.x / lanes;
    for (index_t first = (index_t)blockIdx.x * per_block; first < rows;
         first += (index_t)gridDim.x * per_block) {
      index_t row = first + threadIdx.x / lanes;
      bool deferred = row < rows && is_long(row, lanes);
      share(row < rows && !deferred ? row : -1, threadIdx.x % lanes, lanes, false);
      if (!__syncthreads_or(deferred)) continue;
      for (row = first; row < first + per_block && row < rows; row++) {
        if (is_long(row, lanes)) share(row, threadIdx.x, blockDim.x, true);
      }
    }
  }

  __device__ void gather(index_t rows, int lanes, scalar_t alpha, const scalar_t* __restrict__ x,
                         index_t x_step, scalar_t beta, scalar_t* y, index_t y_step) const {
    deal(rows, lanes, [&](index_t row, int lane, int step, bool whole_block) {
      wide_t sum = {};
      if (row >= 0) {
        for (index_t at = (index_t)offsets[row] + lane, end = offsets[row + 1]; at < end; at += step) {
          sum = sum + to_wide(scaled(value(at), x[columns[at] * x_step]));
        }
      }
      if (whole_block) {
        sum = block_sum(sum);
      } else {
        for (int gap = step / 2; gap > 0; gap /= 2) sum = sum + shuffle_down(sum, gap);
      }
      if (row >= 0 && lane == 0) {
        scalar_t term = scaled(alpha, from_wide(sum));
        y[row * y_step] = is_zero(beta) ? term : term + scaled(beta, y[row * y_step]);
      }
    });
  }

  // Adds the product with the transpose to y, which scale has already multiplied by beta.
  template <typename Part>
  __device__ void scatter(index_t rows, int lanes, scalar_t alpha, const scalar_t* __restrict__ x,
                          index_t x_step, scalar_t, Part* y, index_t y_step) const {
    deal(rows, lanes, [&](index_t row, int lane, int step, bool) {
      if (row < 0) return;
      scalar_t factor = scaled(alpha, x[row * x_step]);
      for (index_t at = (index_t)offsets[row] + lane, end = offsets[row + 1]; at < end; at += step) {
        scalar_t term = scaled(value(at), factor);
        Part* parts = y + (1 + IS_COMPLEX) * (columns[at] * y_step);
        atomicAdd(parts, (Part)real_part(term));
        if (IS_COMPLEX) atomicAdd(parts + 1, (Part)imag_part(term));
      }
    });
  }
};

#define PRODUCT(name, method, Output)                                                           \
  KERNEL name(index_t rows, const void* offsets, const void* columns, int wide,                 \
              const scalar_t* values, int conjugated, int lanes, scalar_t alpha,                \
              const scalar_t* x, index_t x_step, scalar_t beta, Output* y, index_t y_step) {    \
    if (wide) {                                                                                 \
      Rows<index_t> a = {(const index_t*)offsets, (const index_t*)columns, values, conjugated}; \
      a.method(rows, lanes, alpha, x, x_step, beta, y, y_step);                                 \
    } else {                                                                                    \
      Rows<int> a = {(const int*)offsets, (const int*)columns, values, conjugated};             \
      a.method(rows, lanes, alpha, x, x_step, beta, y, y_step);                                 \
    }                                                                                           \
  }

PRODUCT(gather, gather, scalar_t)
PRODUCT(scatter, scatter, real_t)
PRODUCT(scatter_wide, scatter, double)

KERNEL scale(index_t n, scalar_t beta, scalar_t* y, index_t y_step) {
  FOR_EACH(i, n) y[i * y_step] = is_zero(beta) ? make_scalar(0) : scaled(beta, y[i * y_step]);
}

KERNEL add_wide(index_t n, const wide_t* sums, scalar_t* y, index_t y_step) {
  FOR_EACH(i, n) y[i * y_step] = y[i * y_step] + from_wide(sums[i]);
}

// Sets bit 0 of found[0] if a row has more than `longest` entries, and bit 1 if a column has. The
// columns' counters follow it.
KERNEL find_long_lines(index_t rows, index_t nnz, const void* offsets, const void* columns, int wide,
                       int longest, index_t counters, int* found) {
  auto at = [=](const void* indices, index_t i) {
    return wide ? ((const index_t*)indices)[i] : ((const int*)indices)[i];
  };
  FOR_EACH(row, rows) {
    if (at(offsets, row + 1) - at(offsets, row) > longest) atomicOr(found, 1);
  }
  FOR_EACH(entry, nnz) {
    if (*(volatile int*)found & 2) return;
    if (atomicAdd(found + 1 + at(columns, entry) % counters, 1) == longest) atomicOr(found, 2);
  }
}
