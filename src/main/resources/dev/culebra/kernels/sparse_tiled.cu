// A CSR matrix with 32-bit indices, times dense rows. The entries and the rows' ends, merged into one
// list, are cut into equal tiles, so no length of a row makes a block wait for another. A block takes
// one tile and one panel of columns. Sums are added in a fixed order.

constexpr int THREADS = 256, CAPACITY = 1792, IN_FLIGHT = 4;

struct Bound {
  int row, entry;
};

// N neighbours in a dense row, which are one load or store.
template <int N>
struct alignas(N * sizeof(scalar_t)) Pack {
  scalar_t at[N];
};

HELPER const int* offsets_of(const Product& p) { return (const int*)p.a.offsets.address; }

// A row ends in the tile that has its last entry.
KERNEL cut(Product p) {
  const int* offsets = offsets_of(p);
  LOOP FOR_EACH(tile, p.tiles + 1) {
    index_t before = tile * p.tileItems - 1, row = 0;
    LOOP for (index_t high = p.a.rows; row < high;) {
      index_t middle = (row + high) / 2;
      if (offsets[middle + 1] + middle <= before) row = middle + 1;
      else high = middle;
    }
    ((Bound*)p.bounds)[tile] = {(int)row, (int)lesser(greater(before - row, offsets[row]), p.a.nnz)};
  }
}

// A tile's part of the row that it finishes for an earlier tile, and of the one that it leaves open.
enum Carry { HEAD, TAIL };

HELPER scalar_t* carry(const Product& p, index_t tile, Carry which, index_t col) {
  return (scalar_t*)p.carries + (2 * tile + which) * p.carryStep + col;
}

template <int N>
HELPER void store(const Product& p, index_t row, index_t col, Pack<N> sum) {
  const scalar_t alpha = p.alpha.get(), beta = p.beta.get();
#pragma unroll
  for (int i = 0; i < N; i++) sum.at[i] = scaled(alpha, sum.at[i]);
  if (N > 1 && p.storesPacks) {
    Pack<N>* target = (Pack<N>*)((scalar_t*)p.c.address + row * p.c.rowStep + col);
    if (!is_zero(beta)) {
      Pack<N> old = *target;
#pragma unroll
      for (int i = 0; i < N; i++) sum.at[i] = sum.at[i] + scaled(beta, old.at[i]);
    }
    *target = sum;
    return;
  }
#pragma unroll
  for (int i = 0; i < N; i++) {
    if (col + i < p.c.cols) p.c.set(row, col + i, is_zero(beta) ? sum.at[i] : sum.at[i] + scaled(beta, p.c.get(row, col + i)));
  }
}

// Each team of `lanes` threads takes an equal share of the tile's entries, and spans the panel.
template <int N>
HELPER void multiply(const Product& p, const scalar_t* __restrict__ b) {
  __shared__ int columns[CAPACITY];
  __shared__ scalar_t values[CAPACITY];
  __shared__ short ends[CAPACITY];  // the row of the tile that an entry ends, or -1
  __shared__ Pack<N> tails[THREADS];
  __shared__ bool has_end[THREADS];
  const int* offsets = offsets_of(p);
  const Bound first = ((const Bound*)p.bounds)[blockIdx.x], next = ((const Bound*)p.bounds)[blockIdx.x + 1];
  const int count = next.entry - first.entry, rows = next.row - first.row;
  {
    int column[CAPACITY / THREADS];
    scalar_t value[CAPACITY / THREADS];
#pragma unroll
    for (int i = 0; i < CAPACITY / THREADS; i++) {
      int k = i * THREADS + threadIdx.x;
      column[i] = k < count ? ((const int*)p.a.columns.address)[first.entry + k] : 0;
      value[i] = k < count ? p.a.values[first.entry + k] : scalar_t{};
    }
#pragma unroll
    for (int i = 0; i < CAPACITY / THREADS; i++) {
      int k = i * THREADS + threadIdx.x;
      columns[k] = column[i], values[k] = p.conjugated ? conjugate(value[i]) : value[i], ends[k] = -1;
    }
  }
  __syncthreads();
  bool empty = false;
  LOOP for (int row = threadIdx.x; row < rows; row += THREADS) {
    int end = offsets[first.row + row + 1];
    if (end == offsets[first.row + row]) empty = true;
    else ends[end - 1 - first.entry] = row;
  }
  const bool has_empty_rows = __syncthreads_or(empty);

  const int lanes = p.lanes, teams = THREADS / lanes, team = threadIdx.x / lanes;
  const int col = (blockIdx.y * lanes + threadIdx.x % lanes) * N;
  const bool inside = col < p.c.cols;
  // An odd share puts the teams of a warp in different banks.
  const int share = (count + teams - 1) / teams | 1, stop = inside ? min(count, (team + 1) * share) : 0;
  Pack<N> sum = {}, head = {};
  int head_row = -1;
  LOOP for (int k = team * share; k < stop; k += IN_FLIGHT) {
    Pack<N> operand[IN_FLIGHT];
#pragma unroll
    for (int j = 0; j < IN_FLIGHT; j++) operand[j] = *(const Pack<N>*)(b + col + columns[min(k + j, stop - 1)] * p.bStep);
#pragma unroll
    for (int j = 0; j < IN_FLIGHT; j++) {
      if (k + j >= stop) break;
#pragma unroll
      for (int i = 0; i < N; i++) sum.at[i] = sum.at[i] + scaled(values[k + j], operand[j].at[i]);
      int row = ends[k + j];
      if (row < 0) continue;
      if (head_row < 0) head = sum, head_row = row;
      else store(p, first.row + row, col, sum);
      sum = {};
    }
  }
  tails[threadIdx.x] = sum;
  has_end[threadIdx.x] = head_row >= 0;
  __syncthreads();
  if (!inside) return;

  auto with_earlier_teams = [&](Pack<N> part) {
    wide_t total[N];
#pragma unroll
    for (int i = 0; i < N; i++) total[i] = to_wide(part.at[i]);
    LOOP for (int other = (int)threadIdx.x - lanes; other >= 0; other -= lanes) {
#pragma unroll
      for (int i = 0; i < N; i++) total[i] = total[i] + to_wide(tails[other].at[i]);
      if (has_end[other]) break;
    }
#pragma unroll
    for (int i = 0; i < N; i++) part.at[i] = from_wide(total[i]);
    return part;
  };
  if (head_row >= 0) {
    head = with_earlier_teams(head);
    if (head_row == 0 && offsets[first.row] < first.entry) *(Pack<N>*)carry(p, blockIdx.x, HEAD, col) = head;
    else store(p, first.row + head_row, col, head);
  }
  if (team == teams - 1) *(Pack<N>*)carry(p, blockIdx.x, TAIL, col) = head_row >= 0 ? sum : with_earlier_teams(sum);
  LOOP for (int row = team; has_empty_rows && row < rows; row += teams) {
    if (offsets[first.row + row] == offsets[first.row + row + 1]) store(p, first.row + row, col, Pack<N>{});
  }
}

KERNEL __launch_bounds__(THREADS, 4) multiply_rows(Product p, const scalar_t* __restrict__ b) {
  multiply<16 / sizeof(scalar_t)>(p, b);
}

KERNEL __launch_bounds__(THREADS, 4) multiply_vector(Product p, const scalar_t* __restrict__ b) { multiply<1>(p, b); }

// Finishes the rows that lie in several tiles.
KERNEL join(Product p) {
  const Bound* bounds = (const Bound*)p.bounds;
  LOOP FOR_EACH(item, p.tiles * p.c.cols) {
    index_t tile = item / p.c.cols, col = item - tile * p.c.cols, row = bounds[tile].row;
    index_t start = offsets_of(p)[row];
    if (bounds[tile + 1].row == row || bounds[tile].entry == start) continue;
    wide_t sum = to_wide(*carry(p, tile, HEAD, col));
#pragma unroll 8
    for (index_t other = (start + row + 1) / p.tileItems; other < tile; other++) sum = sum + to_wide(*carry(p, other, TAIL, col));
    store(p, row, col, Pack<1>{{from_wide(sum)}});
  }
}
