// What the kernel of a pass over arrays is made of. Some threads of a block share a row, and each
// takes PACK neighbours at once: rows if PACKS_ROWS, and else elements of its row.
namespace culebra {

constexpr int PACKED_AXIS = (PACKS_ROWS ? ROW_RANK : RANK) - 1;
constexpr int ROWS = PACKS_ROWS ? PACK : 1;

// The compiler knows that a kernel's pointers are to global memory, but not that integers are.
struct Slot {
  char* first;
  i64 step[RANK];
};

// Lengths are in packs.
struct Space {
  i64 rows, length, log_width, row_blocks, parts, size[RANK];
  Slot slot[SLOTS];
};

struct At {
  i64 axis[RANK];

  // Sets the axes from FIRST to before END, from a position that counts row by row over them.
  template <int FIRST, int END> METHOD void place(const Space& space, i64 flat) {
    UNROLLED for (int d = END - 1; d > FIRST; d--) {
      i64 rest = (flat | space.size[d]) >> 32 ? flat / space.size[d] : u32(flat) / u32(space.size[d]);
      axis[d] = flat - rest * space.size[d], flat = rest;
    }
    axis[FIRST] = flat;
    if (PACKED_AXIS == END - 1) axis[PACKED_AXIS] *= PACK;
  }
};

// Neighbouring threads take what is nearer in memory. Those past the last row repeat it, unheeded.
struct Place {
  int member;
  u32 part;
  bool live;
  At at = {};

  METHOD Place(const Space& space) {
    int log_width = space.log_width, rows = THREADS >> log_width;
    part = space.row_blocks == 1 ? blockIdx.x : blockIdx.x / u32(space.row_blocks);
    i64 row = i64(blockIdx.x - part * u32(space.row_blocks)) * rows;
    row += PACKS_ROWS ? threadIdx.x & (rows - 1) : threadIdx.x >> log_width;
    member = PACKS_ROWS ? (threadIdx.x << log_width) / THREADS : threadIdx.x & ((1 << log_width) - 1);
    live = row < space.rows;
    at.place<0, ROW_RANK>(space, live ? row : space.rows - 1);
  }
};

// MOVES has a bit for each axis whose step is not 0.
template <int MOVES> HELPER i64 offset(const Slot& slot, const At& at, int neighbour) {
  i64 sum = 0;
  UNROLLED for (int d = 0; d < RANK; d++) {
    if (MOVES >> d & 1) sum += at.axis[d] * slot.step[d];
  }
  return MOVES >> PACKED_AXIS & 1 ? sum + neighbour * slot.step[PACKED_AXIS] : sum;
}

template <int MOVES> HELPER char* position(const Slot& slot, const At& at, int neighbour) {
  return slot.first + offset<MOVES>(slot, at, neighbour);
}

// For a slot that may be a number, such as an index. Where the compiler can see its low bits, it
// computes once what neighbours share.
template <int MOVES, bool PACKED> HELPER i64 number(const Slot& slot, const At& at, int neighbour) {
  if constexpr (PACKED) return (i64(slot.first) + offset<MOVES>(slot, at, 0)) & -PACK | neighbour;
  return i64(slot.first) + offset<MOVES>(slot, at, neighbour);
}

template <class T, int MOVES, bool PACKED> HELPER Pack<T, PACK> load(const Slot& slot, const At& at) {
  Pack<T, PACK> pack;
  if constexpr (PACKED) {
    pack = *(const Pack<T, PACK>*)position<MOVES>(slot, at, 0);
  } else {
    UNROLLED for (int j = 0; j < PACK; j++) pack.at[j] = *(const T*)position<MOVES>(slot, at, j);
  }
  return pack;
}

template <class T, int MOVES, bool PACKED> HELPER void store(const Slot& slot, const At& at, i64 shift, Pack<T, PACK> pack) {
  if constexpr (PACKED) {
    *(Pack<T, PACK>*)(position<MOVES>(slot, at, 0) + shift) = pack;
  } else {
    UNROLLED for (int j = 0; j < (MOVES >> PACKED_AXIS & 1 ? PACK : 1); j++) *(T*)(position<MOVES>(slot, at, j) + shift) = pack.at[j];
  }
}

// A row's threads all loop equally often. Past its end they repeat its last pack, which is not live.
template <class Load, class Use> HELPER void each_element(const Space& space, const Place& me, Load load, Use use) {
  const i64 step = space.parts << space.log_width, end = me.live ? space.length : 0;
  ROLLED for (i64 first = i64(me.part) << space.log_width; first < end; first += PACKS_AT_ONCE * step) {
    At at[PACKS_AT_ONCE];
    decltype(load(me.at)) loaded[PACKS_AT_ONCE];
    UNROLLED for (int i = 0; i < PACKS_AT_ONCE; i++) {
      at[i] = me.at;
      at[i].template place<ROW_RANK, RANK>(space, op_min(first + i * step + me.member, end - 1));
      loaded[i] = load(at[i]);
    }
    UNROLLED for (int i = 0; i < PACKS_AT_ONCE; i++) use(at[i], loaded[i], first + i * step + me.member < end);
  }
}

template <class Load, class Use> HELPER void once_a_row(const Space&, const Place& me, Load load, Use use) {
  if (me.live && me.member == 0) use(me.at, load(me.at), true);
}

template <class T> HELPER Pack<T, ROWS> start_fold(u64 identity) {
  Pack<T, ROWS> fold;
  UNROLLED for (int j = 0; j < ROWS; j++) fold.at[j] = from_bits<T>(identity);
  return fold;
}

// No template, so that all folds share its memory.
HELPER u64 exchange(u64 own, int gap) {
  __shared__ u64 offered[THREADS];
  if (gap < 32) return shuffle(own, lane() ^ gap);
  __syncthreads();
  offered[threadIdx.x] = own;
  __syncthreads();
  return offered[threadIdx.x ^ gap];
}

// Gives each of a row's threads the fold of them all, with the same bits.
template <class T, class Combine> HELPER void finish_fold(const Space& space, Pack<T, ROWS>& fold, Combine combine) {
  const int first = PACKS_ROWS ? THREADS >> space.log_width : 1;
  ROLLED for (int gap = first; gap < first << space.log_width; gap *= 2) {
    UNROLLED for (int j = 0; j < ROWS; j++) {
      union { u64 bits; T value; } other = {};
      other.value = fold.at[j];
      other.bits = exchange(other.bits, gap);
      bool upper = threadIdx.x & gap;
      fold.at[j] = combine(upper ? other.value : fold.at[j], upper ? fold.at[j] : other.value);
    }
  }
}

enum Combining { ADD, MIN, MAX };

struct Cells {
  char* address;
  i64 count, copies;

  METHOD Cells own_copy() const {
    return {address + (blockIdx.x * THREADS + threadIdx.x) % u32(copies) * count * 8, count, 1};
  }

  template <Combining HOW> METHOD void combine(i64 index, i64 value) const {
    if (u64(index) >= u64(count)) return;
    if constexpr (HOW == ADD) atomicAdd((u64*)address + index, u64(value));
    else if constexpr (HOW == MIN) atomicMin((i64*)address + index, value);
    else atomicMax((i64*)address + index, value);
  }

  template <Combining> METHOD void combine(i64 index, f64 value) const {
    if (u64(index) >= u64(count)) return;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
    u64* cell = (u64*)address + index;
    for (u64 seen = *cell, expected = ~seen; seen != expected;) {
      expected = seen;
      seen = atomicCAS(cell, seen, op_reinterpret<u64>(from_bits<f64>(seen) + value));
    }
#else
    atomicAdd((f64*)address + index, value);
#endif
  }
};

// A warp's least keys so far, in order: number n is kept[n / 32] of lane n % 32.
template <class Key, int PER_LANE> struct Least {
  struct Entry {
    Key key;
    i64 index;

    METHOD bool precedes(const Entry& other) const { return key < other.key || (key == other.key && index < other.index); }
  };

  Entry kept[PER_LANE], last = {Key(~0ULL >> (65 - 8 * sizeof(Key))), i64(~0ULL >> 1)};
  int k;

  METHOD Least(int count) : k(count) {
    UNROLLED for (int i = 0; i < PER_LANE; i++) kept[i] = last;
  }

  // Most packs are passed over, for one vote.
  METHOD void offer(Pack<Key, PACK> keys, Pack<i64, PACK> indices, bool live) {
    Key least = keys.at[0];
    UNROLLED for (int j = 1; j < PACK; j++) least = op_min(least, keys.at[j]);
    if (ballot(least <= last.key) == 0) return;
    UNROLLED for (int j = 0; j < PACK; j++) offer({keys.at[j], indices.at[j]}, live);
  }

  METHOD void offer(Entry own, bool live) {
    u32 left = ballot(live && own.precedes(last));
    ROLLED while (left != 0) {
      Entry entry = shuffle(own, __ffs(left) - 1);
      UNROLLED for (int i = PER_LANE - 1; i >= 0; i--) {
        Entry before = shuffle(lane() == 31 && i > 0 ? kept[i > 0 ? i - 1 : 0] : kept[i], lane() - 1);
        if (entry.precedes(kept[i])) kept[i] = (i > 0 || lane() > 0) && entry.precedes(before) ? before : entry;
      }
      last = shuffle(kept[PER_LANE - 1], k - 1);
      left &= (left - 1) & ballot(own.precedes(last));
    }
  }

  METHOD void write(const Place& me, const Slot& keys, const Slot& indices) const {
    constexpr int ROW_AXES = (1 << ROW_RANK) - 1;
    UNROLLED for (int i = 0; i < PER_LANE; i++) {
      if (me.live && 32 * i + lane() < k) {
        i64 place = i64(me.part) * k + 32 * i + lane();
        ((Key*)position<ROW_AXES>(keys, me.at, 0))[place] = kept[i].key;
        ((i64*)position<ROW_AXES>(indices, me.at, 0))[place] = kept[i].index;
      }
    }
  }
};

}  // namespace culebra
