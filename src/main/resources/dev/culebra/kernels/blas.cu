// What a vendor's BLAS lacks. The constants and structures are BlasKernels.java's too.

#define ELEMENTS_PER_THREAD 4
#define POINTERS_PER_LAUNCH 480
#define TILE 16

// A batch of matrices; a vector is one row. All distances are in elements.
struct Operand {
  scalar_t* first;
  scalar_t* const* table;  // each item's address, or null where they are `stride` apart
  index_t stride, origin, row_step, col_step, conjugated;
};

struct Coefficient {
  const real_t* on_device;
  index_t real;
  double re, im;
};

HELPER scalar_t* item_of(const Operand& a, index_t item) {
  return (a.table ? a.table[item] : a.first + item * a.stride) + a.origin;
}

HELPER scalar_t& element(const Operand& a, index_t item, index_t row, index_t col) {
  return item_of(a, item)[row * a.row_step + col * a.col_step];
}

HELPER scalar_t seen(const Operand& a, scalar_t stored) {
  return a.conjugated ? conjugate(stored) : stored;
}

HELPER scalar_t value_of(const Coefficient& c) {
  if (!c.on_device) return make_scalar((real_t)c.re, (real_t)c.im);
  return make_scalar(c.on_device[0], c.real ? (real_t)0 : c.on_device[1]);
}

enum Elementwise { SCAL, AXPY, COPY };

// A block takes blockDim.y vectors. A thread loads all its elements before it stores any, since
// only loads in flight fill the memory bus.
template <Elementwise kind>
HELPER void elementwise(index_t n, index_t count, const Coefficient& coefficient, const Operand& x,
                        const Operand& y) {
  scalar_t alpha = value_of(coefficient);
  if (kind == AXPY && is_zero(alpha)) return;
  index_t piece = (index_t)blockDim.x * ELEMENTS_PER_THREAD;
  for (index_t item = (index_t)blockIdx.x * blockDim.y + threadIdx.y; item < count;
       item += (index_t)gridDim.x * blockDim.y) {
    const scalar_t* from = item_of(x, item);
    scalar_t* to = item_of(y, item);
    for (index_t start = blockIdx.y * piece + threadIdx.x; start < n; start += gridDim.y * piece) {
      scalar_t xs[ELEMENTS_PER_THREAD], ys[ELEMENTS_PER_THREAD];
#pragma unroll
      for (int e = 0; e < ELEMENTS_PER_THREAD; e++) {
        index_t i = start + e * blockDim.x;
        if (i < n) xs[e] = from[i * x.col_step];
        if (i < n && kind == AXPY) ys[e] = to[i * y.col_step];
      }
#pragma unroll
      for (int e = 0; e < ELEMENTS_PER_THREAD; e++) {
        index_t i = start + e * blockDim.x;
        if (i < n) {
          to[i * y.col_step] = kind == COPY   ? xs[e]
                               : kind == SCAL ? scaled(alpha, xs[e])
                                              : scaled(alpha, xs[e]) + ys[e];
        }
      }
    }
  }
}

#define ELEMENTWISE(name, kind)                                                    \
  KERNEL name(index_t n, index_t count, Coefficient alpha, Operand x, Operand y) { \
    elementwise<kind>(n, count, alpha, x, y);                                      \
  }

ELEMENTWISE(batched_scal, SCAL)
ELEMENTWISE(batched_axpy, AXPY)
ELEMENTWISE(batched_copy, COPY)

KERNEL __launch_bounds__(1024)
    batched_dot(index_t n, index_t count, Operand x, Operand y, scalar_t* results) {
  for (index_t item = blockIdx.x; item < count; item += gridDim.x) {
    const scalar_t *xs = item_of(x, item), *ys = item_of(y, item);
    wide_t sum = {};
#pragma unroll 4
    for (index_t i = threadIdx.x; i < n; i += blockDim.x) {
      sum = sum + to_wide(seen(x, xs[i * x.col_step]) * ys[i * y.col_step]);
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) results[item] = from_wide(sum);
  }
}

HELPER real_t sum_of_squares(index_t n, const scalar_t* x, index_t step, real_t scale) {
  double sum = 0;
#pragma unroll 4
  for (index_t i = threadIdx.x; i < n; i += blockDim.x) sum += squared_magnitude(scale * x[i * step]);
  return block_sum(sum);
}

// The norm of each piece of each vector. A second pass, scaled by a power of two, follows where the
// squares overflowed or vanished.
KERNEL __launch_bounds__(1024)
    batched_nrm2(index_t n, index_t count, index_t pieces, Operand x, real_t* results) {
  const bool single = sizeof(real_t) == 4;
  const real_t safe = (real_t)(single ? 0x1p100 : 0x1p900), far = (real_t)(single ? 0x1p90 : 0x1p600);
  const index_t longest = (n + pieces - 1) / pieces;
  for (index_t piece = blockIdx.x; piece < count * pieces; piece += gridDim.x) {
    index_t start = piece % pieces * longest, length = n - start < longest ? n - start : longest;
    const scalar_t* xs = item_of(x, piece / pieces) + start * x.col_step;
    real_t sum = sum_of_squares(length, xs, x.col_step, 1);
    real_t scale = sum > safe ? 1 / far : sum < 1 / safe ? far : 1;
    if (scale != 1) sum = sum_of_squares(length, xs, x.col_step, scale);
    if (threadIdx.x == 0) results[piece] = sqrt(sum) / scale;
  }
}

// c = alpha a + beta b, on all of c, or where triangle is 1 or -1 on its upper or lower one.
KERNEL combine(index_t rows, index_t cols, index_t count, int triangle, int real_diagonal,
               Coefficient of_a, Operand a, Coefficient of_b, Operand b, Operand c) {
  scalar_t alpha = value_of(of_a), beta = value_of(of_b);
  FOR_EACH(index, rows * cols * count) {
    index_t row = index % rows, col = index / rows % cols, item = index / rows / cols;
    if (triangle * (col - row) < 0) continue;
    bool only_real = real_diagonal && row == col;
    scalar_t sum = make_scalar(0);
    if (!is_zero(alpha)) sum = scaled(alpha, seen(a, element(a, item, row, col)));
    if (!is_zero(beta)) {
      scalar_t term = scaled(beta, seen(b, element(b, item, row, col)));
      sum = is_zero(alpha) ? term : sum + term;
    }
    element(c, item, row, col) = only_real ? make_scalar(real_part(sum)) : sum;
  }
}

// Between a band of a dense matrix and band storage, or with an ld of 0, packed storage.
KERNEL repack(index_t rows, index_t cols, index_t below, index_t above, index_t ld, int unpack,
              Operand dense, scalar_t* compact) {
  index_t diagonals = below + above + 1;
  FOR_EACH(index, diagonals * cols) {
    index_t col = index / diagonals, row = col - above + index % diagonals;
    if (row < 0 || row >= rows) continue;
    index_t place = ld           ? above + row - col + col * ld
                    : below == 0 ? row + col * (col + 1) / 2
                                 : row + col * (2 * rows - col - 1) / 2;
    if (unpack) {
      element(dense, 0, row, col) = seen(dense, compact[place]);
    } else {
      compact[place] = seen(dense, element(dense, 0, row, col));
    }
  }
}

HELPER int byte_at(const Operand& a, index_t row, index_t col) {
  return ((const signed char*)a.first)[row * a.row_step + col * a.col_step];
}

// For the shapes and alignments that the integer units refuse. Sums wrap, as Java's do.
KERNEL gemm_i8(index_t m, index_t n, index_t k, unsigned alpha, Operand a, Operand b, unsigned beta,
               unsigned* c, index_t ldc) {
  __shared__ int of_a[TILE][TILE], of_b[TILE][TILE];
  index_t down = (m + TILE - 1) / TILE, across = (n + TILE - 1) / TILE;
  int x = threadIdx.x, y = threadIdx.y;
  for (index_t tile = blockIdx.x; tile < down * across; tile += gridDim.x) {
    index_t row = tile % down * TILE + x, col = tile / down * TILE + y;
    unsigned sum = 0;
    for (index_t from = 0; from < k; from += TILE) {
      of_a[y][x] = row < m && from + y < k ? byte_at(a, row, from + y) : 0;
      of_b[y][x] = col < n && from + x < k ? byte_at(b, from + x, col) : 0;
      __syncthreads();
      for (int i = 0; i < TILE; i++) sum += of_a[i][x] * of_b[y][i];
      __syncthreads();
    }
    if (row < m && col < n) c[row + col * ldc] = alpha * sum + (beta ? beta * c[row + col * ldc] : 0);
  }
}

// y = alpha a x + beta y, from the lower triangle of a Hermitian matrix. A block takes TILE rows,
// and reads their stored part across its threads' x, and their mirrored part across their y.
KERNEL hemv_lower(index_t n, Coefficient of_product, const scalar_t* a, index_t ld, Operand x, Coefficient of_y,
                  Operand y) {
  __shared__ wide_t stored[TILE][TILE], mirrored[TILE][TILE];
  const scalar_t alpha = value_of(of_product), beta = value_of(of_y);
  const int tx = threadIdx.x, ty = threadIdx.y;
  const index_t first = (index_t)blockIdx.x * TILE, row = first + tx, col = first + ty;
  wide_t left = {}, below = {};
  if (!is_zero(alpha)) {
    for (index_t j = ty; j <= row && row < n; j += TILE) {
      scalar_t entry = a[row + j * ld], factor = element(x, 0, 0, j);
      left = left + to_wide(j == row ? real_part(entry) * factor : entry * factor);
    }
    for (index_t i = col + 1 + tx; i < n; i += TILE) {
      below = below + to_wide(conjugate(a[i + col * ld]) * element(x, 0, 0, i));
    }
  }
  stored[ty][tx] = left, mirrored[tx][ty] = below;
  __syncthreads();
  if (ty > 0 || row >= n) return;
  wide_t sum = {};
  for (int k = 0; k < TILE; k++) sum = sum + stored[k][tx] + mirrored[k][tx];
  scalar_t product = scaled(alpha, from_wide(sum)), &out = element(y, 0, 0, row);
  out = is_zero(beta) ? product : product + scaled(beta, out);
}

KERNEL spaced_pointers(index_t count, scalar_t** table, scalar_t* first, index_t stride) {
  FOR_EACH(item, count) table[item] = first + item * stride;
}

struct PointerList {
  scalar_t* items[POINTERS_PER_LAUNCH];
};

KERNEL listed_pointers(index_t count, scalar_t** table, PointerList list) {
  FOR_EACH(item, count) table[item] = list.items[item];
}

KERNEL clamp_pivots(index_t count, int order, int* pivots) {
  FOR_EACH(i, count) {
    if (pivots[i] < 1 || pivots[i] > order) pivots[i] = 1;
  }
}

// Backwards and with no early exit, so that a large matrix's loads are in flight together.
KERNEL check_pivots(index_t count, int order, Operand a, int* info) {
  FOR_EACH(item, count) {
    int first = 0;
#pragma unroll 8
    for (int k = order - 1; k >= 0; k--) {
      scalar_t pivot = element(a, item, k, k);
      real_t size = magnitude(pivot);
      if (!(isfinite(size) && isfinite(1 / size))) first = k + 1;
    }
    info[item] = first;
  }
}

KERNEL with_positive_zeros(Coefficient c, scalar_t* out) { *out = value_of(c) + make_scalar(0); }

KERNEL count_from_zero(index_t* index) { *index = *index > 0 ? *index - 1 : 0; }
