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

// The sum over a row's threads, on the first of them.
HELPER wide_t total(wide_t sum, int lanes, bool whole_block) {
  if (whole_block) return block_sum(sum);
  for (int gap = lanes / 2; gap > 0; gap /= 2) sum = sum + shuffle_down(sum, gap);
  return sum;
}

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
      sum = total(sum, step, whole_block);
      if (row >= 0 && lane == 0) {
        scalar_t term = scaled(alpha, from_wide(sum));
        y[row * y_step] = is_zero(beta) ? term : term + scaled(beta, y[row * y_step]);
      }
    });
  }

  // Whatever does not depend on another load is asked for early, so that the waits overlap.
  __device__ void relax(index_t rows, int lanes, const I* places, const scalar_t* base, real_t weight,
                        const scalar_t* scale, const scalar_t* b, const scalar_t* __restrict__ x,
                        scalar_t* out) const {
    constexpr int IN_FLIGHT = 4;
    auto share = [&](index_t row, int lane, int step, bool whole_block) {
      bool writes = row >= 0 && lane == 0;
      index_t place = writes && places ? places[row] : row;
      scalar_t old = writes && base ? base[place] : scalar_t{}, right = writes && b ? b[place] : scalar_t{};
      scalar_t factor = weight * (writes && scale ? scale[row] : make_scalar(1));
      wide_t sum = {};
      if (row >= 0 && x) {
        _Pragma("unroll 1")
        for (index_t at = (index_t)offsets[row] + lane, end = offsets[row + 1]; at < end; at += IN_FLIGHT * step) {
          I column[IN_FLIGHT];
          scalar_t entry[IN_FLIGHT], operand[IN_FLIGHT];
#pragma unroll
          for (int k = 0; k < IN_FLIGHT; k++) {
            column[k] = at + k * step < end ? columns[at + k * step] : -1;
            entry[k] = at + k * step < end ? values[at + k * step] : scalar_t{};
          }
#pragma unroll
          for (int k = 0; k < IN_FLIGHT; k++) operand[k] = column[k] >= 0 ? x[column[k]] : scalar_t{};
#pragma unroll
          for (int k = 0; k < IN_FLIGHT; k++) sum = sum + to_wide(entry[k] * operand[k]);
        }
      }
      sum = total(sum, step, whole_block);
      if (writes) out[place] = old + factor * (right - from_wide(sum));
    };
    if (x) deal(rows, lanes, share);
    else FOR_EACH(row, rows) share(row, 0, 1, false);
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

#define RELAX(name, I)                                                                                      \
  KERNEL name(index_t rows, const I* offsets, const I* columns, const scalar_t* values, int lanes,          \
              const I* places, const scalar_t* base, double weight, const scalar_t* scale,                  \
              const scalar_t* b, const scalar_t* x, scalar_t* out) {                                        \
    Rows<I>{offsets, columns, values, 0}.relax(rows, lanes, places, base, (real_t)weight, scale, b, x, out); \
  }

RELAX(relax, int)
RELAX(relax_wide, index_t)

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
