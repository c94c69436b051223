// Where the threads of a formula's kernel work, and how they read and write. A thread has several
// items, and each value is an array with an element for each. PACK neighbouring items share a load.
namespace culebra {

#define EACH(items) UNROLLED for (int j = 0; j < items; j++)

// The compiler knows that a kernel's pointers are to global memory, but not that integers are.
union Word {
  u64 bits;
  char* address;
};

struct Arguments {
  Word words[WORDS];

  METHOD u64 operator[](int number) const { return words[number].bits; }
  METHOD char* address(int number) const { return words[number].address; }
};

// A slot is a pack of a map, or a part of a row. Rows that are cut into parts take several launches.
// The first leaves each part's folds in `partials`, `pitch` apart. In a later one, each slot joins
// `joined` of those; and the last does the rest.
struct Grid {
  u64 first_block, slots, log_width, parts, joined, pitch;
  char* partials;
};

// Divides a position by an axis's size, with that size's reciprocal, and gives the remainder.
HELPER Count peel(Count& position, Count size, Count reciprocal, u32 shift) {
  Count high = sizeof(Count) == 4 ? u64(position) * reciprocal >> 32 : __umul64hi(position, reciprocal);
  Count rest = (high + position) >> shift, index = position - rest * size;
  return position = rest, index;
}

HELPER Count map_slot(const Grid& grid, int groups, int group) {
  return (Count(grid.first_block + blockIdx.x) * groups + group) * THREADS + threadIdx.x;
}

// An item past the end is not live, and repeats the last one.
HELPER Count within(Count position, Count end, bool& live) {
  live &= position < end;
  return op_min(position, end - 1);
}

// A row's threads are its members. Neighbouring threads take whichever lie nearer, rows or elements.
struct Place {
  Count slot, step;
  u32 member, width;

  METHOD Place(const Grid& grid) {
    u32 log_width = grid.log_width, slots = THREADS >> log_width;
    width = 1 << log_width;
    step = Count(grid.parts) << log_width;
    slot = Count(grid.first_block + blockIdx.x) * slots;
    slot += ROWS_ARE_NEARER ? threadIdx.x & (slots - 1) : threadIdx.x >> log_width;
    member = ROWS_ARE_NEARER ? (threadIdx.x << log_width) / THREADS : threadIdx.x & (width - 1);
  }

  // Where all rows lie side by side, the next slot after the last of them is the next part's first.
  METHOD Count first_element(const Grid& grid, Count part, bool rows_adjoin) const {
    return rows_adjoin ? member * Count(grid.parts) + part : part * width + member;
  }
};

template <class T> HELPER void load_items(T* items, const char* address) {
  Pack<T, PACK> pack = *(const Pack<T, PACK>*)address;
  EACH(PACK) items[j] = pack.at[j];
}

template <class T> HELPER void store_items(const T* items, char* address) {
  Pack<T, PACK> pack;
  EACH(PACK) pack.at[j] = items[j];
  *(Pack<T, PACK>*)address = pack;
}

// Rounds as `/` does, but the items share one branch, and a reciprocal if they have one divisor.
template <int COUNT> HELPER void divide_items(const f32 (&a)[COUNT], const f32 (&b)[COUNT], f32* quotients) {
#ifdef __CUDA_ARCH__
  bool are_moderate = true;
  EACH(COUNT) {
    f32 inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b[j]));
    inverse = fma(fma(-b[j], inverse, 1.0f), inverse, inverse);
    f32 first = a[j] * inverse;
    quotients[j] = copysign(fma(fma(-b[j], first, a[j]), inverse, first), first);
    // The dividend is 0 or from 2^-80 to 2^80, so that no step overflows or loses digits.
    are_moderate &= (op_reinterpret<u32>(a[j]) * 2 - 1 >= 47u << 24) & (fabs(a[j]) < 0x1p80f);
    are_moderate &= (fabs(b[j]) > 0x1p-40f) & (fabs(b[j]) < 0x1p40f);
  }
  if (are_moderate) return;
#endif
  EACH(COUNT) quotients[j] = a[j] / b[j];
}

// A thread reports its first error as it ends, since a branch at each element would hold up its loads.
struct Errors {
  i64 record = 0, first = 0, number = 0;

  METHOD u8 note(bool live, i64 address, i64 word, i64 at_fault) {
    record = address;
    if (live && first == 0) first = word, number = at_fault;
    return word == 0;
  }

  METHOD ~Errors() { op_report(record, first, number); }
};

enum Combining { ADD, MIN, MAX };

// The copy of a scatter's cells that this thread uses.
struct Cells {
  char* address;
  u64 count;

  METHOD Cells(char* all, u64 cells, u32 copies)
      : address(all + (blockIdx.x * THREADS + threadIdx.x) % copies * cells * 8), count(cells) {}

  template <Combining HOW> METHOD void combine(i64 index, i64 value) const {
    if (u64(index) >= count) return;
    i64* cell = (i64*)address + index;
    // Few values pass an extreme, and a load is cheaper than an atomic operation, even a stale one.
    if constexpr (HOW == ADD) atomicAdd((u64*)cell, u64(value));
    else if (HOW == MIN && value < *cell) atomicMin(cell, value);
    else if (HOW == MAX && value > *cell) atomicMax(cell, value);
  }

  template <Combining> METHOD void combine(i64 index, f64 value) const {
    if (u64(index) >= count) return;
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

}  // namespace culebra
