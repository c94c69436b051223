// ILU(0) and IC(0) in place, a thread for each row, with no analysis. A row waits for those that it
// uses. Blocks take their rows by ticket, so that those always belong to a block that has started.

// Calls meet(own, other) for each column that two ranges of entries share.
template <class Meet>
HELPER void each_shared(const Compressed& a, index_t own, index_t own_end, index_t other, index_t other_end, Meet meet) {
  LOOP while (own < own_end && other < other_end) {
    index_t own_column = a.columns[own], other_column = a.columns[other];
    if (own_column == other_column) meet(own++, other++);
    else if (own_column < other_column) own = a.columns.lower_bound(own + 1, own_end, other_column);
    else other = a.columns.lower_bound(other + 1, other_end, own_column);
  }
}

HELPER void eliminate(const Factoring& f, index_t row, index_t at) {
  const Compressed& a = f.a;
  index_t above = a.columns[at];
  if (f.cholesky) {
    index_t pivot = a.offsets[above + 1] - 1;
    wide_t sum = {};
    each_shared(a, a.offsets[row], at, a.offsets[above], pivot, [&](index_t own, index_t other) {
      sum = sum + to_wide(a.values[own] * conjugate(a.values[other]));
    });
    scalar_t rest = a.values[at] - from_wide(sum);
    a.values[at] = above == row ? make_scalar(sqrt(real_part(rest))) : rest / a.values[pivot];
  } else if (above < row) {
    index_t pivot = a.find(above, above);
    scalar_t factor = a.values[at] = a.values[at] / a.values[pivot];
    each_shared(a, at + 1, a.offsets[row + 1], pivot + 1, a.offsets[above + 1], [&](index_t own, index_t other) {
      a.values[own] = a.values[own] - factor * a.values[other];
    });
  } else if (size_of(a.values[at]) <= f.boost.tolerance) {
    a.values[at] = f.boost.value.get();
  }
}

// The flags are a counter of tickets, and then whether each row is finished.
KERNEL factorise(Factoring f) {
  __shared__ unsigned ticket;
  volatile int* finished = (int*)f.flags + 1;
  if (threadIdx.x == 0) ticket = atomicAdd((unsigned*)f.flags, 1u);
  __syncthreads();
  const index_t row = (index_t)ticket * blockDim.x + threadIdx.x;
  bool pending = row < f.a.rows;
  index_t at = pending ? f.a.offsets[row] : 0;
  // No thread spins alone, since it may be waiting for another of its warp.
  LOOP while (__syncthreads_or(pending)) {
    LOOP while (pending && (f.a.columns[at] == row || finished[f.a.columns[at]])) {
      __threadfence();
      eliminate(f, row, at);
      if (f.a.columns[at++] == row) __threadfence(), finished[row] = 1, pending = false;
    }
  }
}
