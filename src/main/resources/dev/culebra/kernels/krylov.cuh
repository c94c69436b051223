// What the generated stages of a Krylov method are made of. Arithmetic is in double; vectors hold
// STORED. Sums are added in a fixed order, so a run repeats exactly on one GPU.

#if IS_COMPLEX
struct alignas(2 * sizeof(STORED)) stored_t {
  STORED re, im;
};
HELPER scalar_t widen(stored_t a) { return {a.re, a.im}; }
HELPER stored_t narrow(scalar_t a) { return {(STORED)a.re, (STORED)a.im}; }
#else
typedef STORED stored_t;
HELPER scalar_t widen(stored_t a) { return a; }
HELPER stored_t narrow(scalar_t a) { return (stored_t)a; }
#endif

// For loops of unknown length. Unrolled, they begin with a 64-bit division and compile slowly.
#define ROLLED _Pragma("unroll 1")

// Sums that one pass over the rows can carry.
#define MOST_SUMS 8

struct State {
  scalar_t s[REGISTERS];
  double target, threshold;
  unsigned arrivals;
  int iteration;
  int stopped;  // no further iteration may begin
  int halted;   // no further stage may run
};

struct Control {
  unsigned arrivals;  // of blocks, in all stages so far
  State state;
};

struct Tile {
  int row, entry;
};

// In the order in which FusedEngine writes it.
struct Problem {
  index_t n, stride, columns_of_basis, hessenberg_length, tile_count;
  stored_t *work, *basis, *hessenberg;
  Control* control;
  double* log;  // for each iteration its residual norm, or minus the cause of a stop
  scalar_t* partials;
  const stored_t* diagonal;
  const Tile* tiles;
  const int *offsets, *columns;
  const stored_t* values;
};

HELPER scalar_t load(const stored_t* from, index_t i) { return widen(from[i]); }
HELPER void store(stored_t* to, index_t i, scalar_t value) { to[i] = narrow(value); }
HELPER scalar_t as_stored(scalar_t value) { return widen(narrow(value)); }
HELPER stored_t* work(const Problem& p, int index) { return p.work + index * p.stride; }
HELPER stored_t* basis(const Problem& p, int index) { return p.basis + index * p.stride; }

// This iteration's column of the packed Hessenberg matrix that one Gram-Schmidt pass fills.
HELPER stored_t* coefficients(const Problem& p, const State& state, int pass) {
  return p.hessenberg + pass * p.hessenberg_length +
         (index_t)state.iteration * (state.iteration + 3) / 2;
}

// Scalars

HELPER scalar_t epsilon() { return make_scalar(sizeof(STORED) == 4 ? 0x1p-23 : 0x1p-52); }
HELPER scalar_t negated(scalar_t a) { return -a; }
HELPER scalar_t real_only(scalar_t a) { return make_scalar(real_part(a)); }
HELPER scalar_t plus(scalar_t a, scalar_t b) { return a + b; }
HELPER scalar_t root(scalar_t a) { return make_scalar(sqrt(real_part(a))); }
HELPER scalar_t times(scalar_t a, scalar_t b) { return a * b; }
HELPER scalar_t over(scalar_t a, scalar_t b) { return is_zero(b) ? make_scalar(0) : a / b; }
HELPER scalar_t length(scalar_t a, scalar_t b) {
  return make_scalar(hypot(magnitude(a), magnitude(b)));
}

HELPER void halt(const Problem& p, State& state, int cause) {
  if (!state.stopped) p.log[state.iteration % LOG_LENGTH] = -cause;
  state.stopped = state.halted = 1;
}

HELPER bool accept(const Problem& p, State& state, scalar_t sum) {
  bool finite = isfinite(real_part(sum)) && isfinite(imag_part(sum));
  if (!finite) halt(p, state, NOT_FINITE);
  return finite;
}

HELPER bool break_if(const Problem& p, State& state, scalar_t value, scalar_t floor, int cause) {
  bool broken = magnitude(value) <= magnitude(floor);
  if (broken) halt(p, state, cause);
  return broken;
}

HELPER void subdiagonal(const Problem& p, const State& state, scalar_t value) {
  store(coefficients(p, state, 0), state.iteration + 1, value);
}

HELPER void finish(const Problem& p, State& state, scalar_t residual) {
  p.log[state.iteration++ % LOG_LENGTH] = real_part(residual);
  state.stopped = real_part(residual) <= state.target;
}

// Rows

// BY_TILES gives each thread the rows that it gets from each_product. BACKWARDS begins with what the
// stage before has left in the cache.
enum Walk { FORWARDS, BACKWARDS, BY_TILES };

template <Walk WALK, typename Row>
HELPER void each_row(const Problem& p, Row row) {
  if constexpr (WALK == BY_TILES) {
    ROLLED for (index_t t = blockIdx.x; t < p.tile_count; t += gridDim.x) {
      ROLLED for (index_t i = (index_t)p.tiles[t].row + threadIdx.x; i < p.tiles[t + 1].row; i += THREADS) row(i);
    }
  } else {
    ROLLED FOR_EACH(k, p.stride) {
      index_t i = WALK == BACKWARDS ? p.stride - 1 - k : k;
      if (i < p.n) row(i);
    }
  }
}

// The matrix is read once in a pass, and should not push the vectors out of the cache.
template <typename T>
HELPER T load_once(const T* from) {
#ifdef __HIP_DEVICE_COMPILE__
  return *from;
#else
  return __ldcs(from);
#endif
}

#if IS_COMPLEX
HELPER stored_t load_once(const stored_t* from) { return *from; }
#endif

HELPER scalar_t* tile_products() {
  __shared__ scalar_t products[TILE_CAPACITY];
  return products;
}

// A block reads a tile's entries side by side, whatever the lengths of its rows, and leaves their
// products in shared memory. Then a thread adds up each row.
template <typename Row>
HELPER void each_product(const Problem& p, const stored_t* x, Row row) {
  constexpr int IN_FLIGHT = IS_COMPLEX ? 4 : 8;
  scalar_t* products = tile_products();
  // Whatever does not depend on another load is asked for early, so that the waits overlap.
  auto bound = [&](index_t t) { return p.tiles[min(t, p.tile_count)]; };
  Tile coming_first = bound(blockIdx.x), coming_next = bound(blockIdx.x + 1);
  ROLLED for (index_t t = blockIdx.x; t < p.tile_count; t += gridDim.x) {
    Tile first = coming_first, next = coming_next;
    coming_first = bound(t + gridDim.x), coming_next = bound(t + gridDim.x + 1);
    index_t i = (index_t)first.row + threadIdx.x;
    int begin = i < next.row ? load_once(p.offsets + i) : 0;
    int end = i < next.row ? load_once(p.offsets + i + 1) : 0;
    int count = next.entry - first.entry;
    const int* columns = p.columns + first.entry;
    const stored_t* values = p.values + first.entry;
    ROLLED for (int base = threadIdx.x; base < count; base += IN_FLIGHT * THREADS) {
      int column[IN_FLIGHT];
      stored_t value[IN_FLIGHT];
#pragma unroll
      for (int k = 0; k < IN_FLIGHT; k++) {
        bool inside = base + k * THREADS < count;
        column[k] = inside ? load_once(columns + base + k * THREADS) : 0;
        value[k] = inside ? load_once(values + base + k * THREADS) : stored_t{};
      }
      stored_t factor[IN_FLIGHT];
#pragma unroll
      for (int k = 0; k < IN_FLIGHT; k++) factor[k] = x[column[k]];
#pragma unroll
      for (int k = 0; k < IN_FLIGHT; k++) {
        if (base + k * THREADS < count) products[base + k * THREADS] = widen(value[k]) * widen(factor[k]);
      }
    }
    __syncthreads();
    ROLLED while (i < next.row) {
      scalar_t sum = make_scalar(0);
      for (int k = begin - first.entry; k < end - first.entry; k++) sum = sum + products[k];
      row(i, sum);
      i += THREADS;
      if (i < next.row) begin = p.offsets[i], end = p.offsets[i + 1];
    }
    __syncthreads();
  }
}

HELPER scalar_t without_basis(const Problem& p, const State& state, int pass, index_t i, scalar_t value) {
  const stored_t* factors = coefficients(p, state, pass);
  ROLLED for (int first = 0; first <= state.iteration; first += MOST_SUMS) {
    scalar_t terms[MOST_SUMS];
#pragma unroll
    for (int k = 0; k < MOST_SUMS; k++) {
      int column = first + k;
      terms[k] = column <= state.iteration ? load(factors, column) * load(basis(p, column), i) : make_scalar(0);
    }
#pragma unroll
    for (int k = 0; k < MOST_SUMS; k++) value = value - terms[k];
  }
  return value;
}

// Sums over the grid

// Adds the first `count` values over the block, and gives sum k to `sink` on thread k.
template <int N, typename Sink>
HELPER void add_over_block(const scalar_t* values, int count, Sink sink) {
  __shared__ scalar_t by_warp[THREADS / 32][N];
#pragma unroll
  for (int k = 0; k < N; k++) {
    scalar_t sum = warp_sum(values[k]);
    if (threadIdx.x % warpSize == 0) by_warp[threadIdx.x / warpSize][k] = sum;
  }
  __syncthreads();
  if (threadIdx.x < count) {
    scalar_t sum = make_scalar(0);
    for (int warp = 0; warp < THREADS / warpSize; warp++) sum = sum + by_warp[warp][threadIdx.x];
    sink(threadIdx.x, sum);
  }
}

// Writes this block's share of the first `count` sums, to the slots from `slot` on.
template <int N>
HELPER void publish(const Problem& p, const scalar_t* sums, index_t slot, int count) {
  add_over_block<N>(sums, count, [&](int k, scalar_t sum) {
    p.partials[(slot + k) * gridDim.x + blockIdx.x] = sum;
  });
}

// This thread's part of all blocks' shares of one sum, when `width` threads divide them.
HELPER scalar_t gather(const Problem& p, index_t slot, int width) {
  constexpr int IN_FLIGHT = 5;
  const scalar_t* shares = p.partials + slot * gridDim.x;
  scalar_t sum = make_scalar(0);
  ROLLED for (int first = threadIdx.x % width; first < gridDim.x; first += IN_FLIGHT * width) {
    scalar_t share[IN_FLIGHT];
#pragma unroll
    for (int j = 0; j < IN_FLIGHT; j++) {
      share[j] = first + j * width < gridDim.x ? shares[first + j * width] : make_scalar(0);
    }
#pragma unroll
    for (int j = 0; j < IN_FLIGHT; j++) sum = sum + share[j];
  }
  return sum;
}

// Stages

template <typename Stage>
HELPER index_t projection_slot(const Problem& p) {
  return REGISTERS + Stage::PASS * p.columns_of_basis;
}

template <typename Stage>
HELPER void sweep(const Problem& p, const State& state) {
  scalar_t sums[MOST_SUMS] = {};
  Stage::sweep(p, state, sums);
  if constexpr (Stage::SUMS > 0) publish<Stage::SUMS>(p, sums, Stage::FIRST_SLOT, Stage::SUMS);
  if constexpr (Stage::PROJECTED >= 0) {
    ROLLED for (int first = 0; first <= state.iteration; first += MOST_SUMS) {
      int count = min(MOST_SUMS, state.iteration + 1 - first);
      scalar_t dots[MOST_SUMS] = {};
      each_row<Stage::WALK>(p, [&](index_t i) {
        scalar_t value = load(work(p, Stage::PROJECTED), i), entry[MOST_SUMS];
#pragma unroll
        for (int k = 0; k < MOST_SUMS; k++) entry[k] = k < count ? load(basis(p, first + k), i) : make_scalar(0);
#pragma unroll
        for (int k = 0; k < MOST_SUMS; k++) dots[k] = dots[k] + conjugate(entry[k]) * value;
      });
      __syncthreads();
      publish<MOST_SUMS>(p, dots, projection_slot<Stage>(p) + first, count);
    }
  }
}

template <typename Stage>
HELPER void conclude(const Problem& p, State& state) {
  __shared__ scalar_t sums[MOST_SUMS];
  if constexpr (Stage::SUMS > 0) {
    scalar_t parts[Stage::SUMS];
#pragma unroll
    for (int k = 0; k < Stage::SUMS; k++) parts[k] = gather(p, Stage::FIRST_SLOT + k, THREADS);
    add_over_block<Stage::SUMS>(parts, Stage::SUMS, [&](int k, scalar_t sum) { sums[k] = sum; });
  }
  if constexpr (Stage::PROJECTED >= 0) {
    // There are many of these, so each takes a warp.
    ROLLED for (int k = threadIdx.x / warpSize; k <= state.iteration; k += THREADS / warpSize) {
      scalar_t sum = warp_sum(gather(p, projection_slot<Stage>(p) + k, warpSize));
      if (threadIdx.x % warpSize == 0) store(coefficients(p, state, Stage::PASS), k, sum);
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) Stage::conclude(p, state, sums);
  __syncthreads();
}

HELPER void copy_state(const State& from, State& to) {
  ROLLED for (int i = threadIdx.x; i < sizeof(State) / sizeof(int); i += THREADS) {
    memcpy((int*)&to + i, (const int*)&from + i, sizeof(int));
  }
  __syncthreads();
}

// A block's writes are seen by whoever sees it arrive. CUDA's own fence is sequentially consistent,
// which takes much longer than the release and acquire that are needed.
#if __CUDA_ARCH__ >= 700
HELPER unsigned arrive(unsigned* counter) {
  unsigned before;
  asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], 1;" : "=r"(before) : "l"(counter) : "memory");
  return before;
}
HELPER void arrive_and_wait(unsigned* counter, unsigned goal) {
  asm volatile("red.release.gpu.add.u32 [%0], 1;" ::"l"(counter) : "memory");
  unsigned seen;
  do {
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
  } while ((int)(seen - goal) < 0);
}
#else
HELPER unsigned arrive(unsigned* counter) {
  __threadfence();
  unsigned before = atomicAdd(counter, 1u);
  __threadfence();
  return before;
}
HELPER void arrive_and_wait(unsigned* counter, unsigned goal) {
  arrive(counter);
  while ((int)(*(volatile unsigned*)counter - goal) < 0) {
  }
  __threadfence();
}
#endif

HELPER bool arrives_last(const Problem& p, State& state) {
  __shared__ bool last;
  __syncthreads();
  if (threadIdx.x == 0) last = arrive(&p.control->arrivals) + 1 == (state.arrivals += gridDim.x);
  __syncthreads();
  return last;
}

HELPER void wait_for_grid(const Problem& p, State& state) {
  __syncthreads();
  if (threadIdx.x == 0) arrive_and_wait(&p.control->arrivals, state.arrivals += gridDim.x);
  __syncthreads();
}

// One stage as a kernel. The block that ends last does the work on scalars.
template <typename Stage>
HELPER void run_alone(const Problem& p) {
  __shared__ State state;
  copy_state(p.control->state, state);
  if (Stage::OPENS && state.stopped) {
    if (blockIdx.x == 0 && threadIdx.x == 0) p.control->state.halted = 1;
    return;
  }
  if (state.halted) return;
  sweep<Stage>(p, state);
  if (Stage::CONCLUDES && arrives_last(p, state)) {
    conclude<Stage>(p, state);
    copy_state(state, p.control->state);
  }
}

template <typename Stage>
HELPER void run_in_step(const Problem& p, State& state) {
  if (state.halted) return;
  sweep<Stage>(p, state);
  wait_for_grid(p, state);
  if (Stage::CONCLUDES) conclude<Stage>(p, state);
}

// Whole iterations in one cooperative launch. Every block works out the same scalars for itself,
// so where several write one place, they write one value.
template <typename... Stages>
HELPER void run_together(const Problem& p, int steps) {
  __shared__ State state;
  copy_state(p.control->state, state);
  ROLLED for (; steps > 0 && !state.stopped; steps--) (run_in_step<Stages>(p, state), ...);
  if (blockIdx.x == 0) copy_state(state, p.control->state);
}

KERNEL reset(Problem p, double target, double threshold) {
  *p.control = Control{};
  p.control->state.target = target;
  p.control->state.threshold = threshold;
}
