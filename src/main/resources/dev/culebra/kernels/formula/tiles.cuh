// A block's share of a kernel, as a box in shared memory; see Tile.java. Each element has a slot there,
// and the items of the threads cover the box in one order of its axes or another.
namespace culebra {

// Takes the position along one axis from a cell's number.
template <u32 EXTENT, u32 PITCH> HELPER u32 step_in_tile(u32& cell, u32& slot) {
  u32 position = cell % EXTENT;
  cell /= EXTENT;
  slot += position * PITCH;
  return position;
}

// Where the tiles along some rows leave their totals. The last tile of a group also leaves the group's,
// a level higher, and so on. So a tile reads a few totals on each level, and always the same ones:
// floats round alike in every run, as they would not if it took whichever were ready.
struct Links {
  static constexpr u32 LEAST_RADIX = 8;
  char* memory;
  u64 first;
  Count tile, tiles;

  // Leaves a row's total, and gives the fold of `start` and all tiles before this one. LANES lanes share
  // the reading, so that groups can be large and levels few. Only the leader's `own` and result count.
  template <u32 ROWS, u32 LANES, class Fold, class Total>
  METHOD Total pass(const Fold& fold, u32 row, bool leads, Total own, Total start) const {
    constexpr u32 RADIX = LANES > LEAST_RADIX ? LANES : LEAST_RADIX, SHARE = RADIX / LANES;
    const Chain<Total> chain = {(u64*)memory};
    Total all = start;
    bool has_any = false, is_last = true;
    u64 level = first + row;
    ROLLED for (Count at = tile, count = tiles; count > 1; at /= RADIX, count = (count + RADIX - 1) / RADIX) {
      const u32 siblings = at % RADIX;
      if (leads && is_last && at + 1 < count) chain.publish(level + u64(at) * ROWS, own, OWN_TOTAL);
      is_last &= siblings == RADIX - 1;
      if (siblings > 0) {
        const u32 mine = op_min(lane() % LANES * SHARE, siblings - 1);
        Total seen[SHARE];
        ROLLED while (true) {
          bool is_known = true;
          EACH(SHARE) if (j == 0 || mine + j < siblings) is_known &= chain.read(level + u64(at - siblings + mine + j) * ROWS, seen[j]) != UNKNOWN;
          if (is_known) break;
          pause(100);
        }
        EACH(SHARE) if (j > 0 && mine + j < siblings) seen[0] = fold.combine(seen[0], seen[j]);
        seen[0] = fold_lanes(seen[0], LANES, (siblings + SHARE - 1) / SHARE, [&](Total a, Total b) { return fold.combine(a, b); });
        all = has_any ? fold.combine(seen[0], all) : seen[0];
        has_any = true;
        if (is_last) own = fold.combine(seen[0], own);
      }
      level += u64(count) * ROWS;
    }
    return has_any ? fold.combine(start, all) : start;
  }
};

template <u32 AREA, u32 BYTES> struct Tile {
  // A thread keeps one place on the nearest axes, which have NEAR cells, and its items take others on the
  // rest. An item past the last cell is not live, and repeats another.
  template <u32 NEAR> HELPER u32 far_cell(int item, u32 thread, bool& live) {
    constexpr u32 STEP = THREADS / NEAR, FAR = AREA / NEAR;
    const u32 cell = item * STEP + thread / NEAR;
    live = thread < STEP * NEAR && ((item + 1) * STEP <= FAR || cell < FAR);
    return (item + 1) * STEP < FAR ? cell : op_min(cell, FAR - 1);
  }

  // This thread's number, in a way that the compiler cannot see through. Else it would keep each item's
  // place in registers all through a scan, and leave room for too few blocks.
  HELPER u32 thread_anew() {
    volatile u32* own = (u32*)offers() + threadIdx.x;
    *own = threadIdx.x;
    return *own % THREADS;
  }

  HELPER void* memory() {
    __shared__ u64 words[(BYTES + 7) / 8];
    return words;
  }

  template <class T, int COUNT> HELPER void spread(const T (&items)[COUNT], const u32* slots) {
    EACH(COUNT) ((T*)memory())[slots[j]] = items[j];
    __syncthreads();
  }

  template <class T, int COUNT> HELPER void gather(T (&items)[COUNT], const u32* slots) {
    EACH(COUNT) items[j] = ((const T*)memory())[slots[j]];
  }

  // The most threads that each of some rows can have, as a power of two.
  __device__ static constexpr u32 width_for(u32 rows, u32 length) {
    u32 width = 1;
    while (2 * width * rows <= THREADS && 2 * width <= length) width *= 2;
    return width;
  }

  // Scans what has been spread, in place. Each member of a row takes a run of it, and the row's
  // leader then joins its warps' totals.
  template <class Term, u32 LENGTH, u32 PITCH, class Fold, class Initial, class SlotOfRow>
  HELPER void scan(const Fold& fold, Initial initial, Links links, SlotOfRow slot_of_row) {
    typedef decltype(fold.total) Total;
    constexpr u32 ROWS = AREA / LENGTH, WIDTH = width_for(ROWS, LENGTH), AT_ONCE = THREADS / WIDTH;
    // An odd run spreads the members over all banks.
    constexpr u32 RUN = WIDTH == 1 ? LENGTH : (LENGTH + WIDTH - 1) / WIDTH | 1;
    constexpr u32 MEMBERS = (LENGTH + RUN - 1) / RUN, SPANS = (MEMBERS + 31) / 32;
    Total* totals = (Total*)offers();
    const u32 team = threadIdx.x / WIDTH, member = threadIdx.x % WIDTH, first = op_min(member, MEMBERS - 1) * RUN;
    ROLLED for (u32 top = 0; top < ROWS; top += AT_ONCE) {
      const bool is_real = top + team < ROWS && member < MEMBERS;
      Term* run = (Term*)memory() + slot_of_row(op_min(top + team, ROWS - 1)) + first * PITCH;
      auto is_in_run = [&](u32 k) { return k < LENGTH - (MEMBERS - 1) * RUN || member < MEMBERS - 1; };
      Total own = fold.lift(run[0]);
      EACH(RUN) if (j > 0 && is_in_run(j)) own = fold.combine(own, fold.lift(run[j * PITCH]));
      UNROLLED for (u32 gap = 1; gap < MEMBERS && gap < 32; gap *= 2) {
        Total before = shuffle(own, lane() - gap);
        if (member % 32 >= gap) own = fold.combine(before, own);
      }
      const Total before = shuffle(own, lane() - 1);
      if (is_real && (member % 32 == 31 || member == MEMBERS - 1)) totals[team * SPANS + member / 32] = own;
      __syncthreads();
      // Lanes shuffle by whole warps.
      if (member < 32 && top + (threadIdx.x - lane()) / WIDTH < ROWS) {
        const bool leads = is_real && member == 0;
        Total* spans = totals + team * SPANS;
        if (leads) {
          own = spans[0];
          EACH(SPANS) if (j > 0) own = fold.combine(own, spans[j]);
        }
        Total start = links.pass<ROWS, (WIDTH < 32 ? WIDTH : 32)>(fold, op_min(top + team, ROWS - 1), leads, own, fold.lift(initial));
        EACH(SPANS) if (leads) {
          const Total span = spans[j];
          spans[j] = start;
          if (j + 1 < SPANS) start = fold.combine(start, span);
        }
      }
      __syncthreads();
      if (is_real) {
        own = totals[team * SPANS + member / 32];
        if (member % 32 > 0) own = fold.combine(own, before);
        EACH(RUN) if (is_in_run(j)) run[j * PITCH] = fold.lower(own = fold.combine(own, fold.lift(run[j * PITCH])));
      }
      __syncthreads();
    }
  }
};

}  // namespace culebra
