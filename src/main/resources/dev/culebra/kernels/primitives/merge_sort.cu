// Sorts and merges stably by the comparator Operator, with PAIRS also values of type B, and with
// SEGMENTS each segment on its own. Threads and tiles find their shares of a merge by binary search.
// Under a comparator that is no order those may overlap, so each merge checks that its shares meet,
// and otherwise leaves its input as it is: the result is always a permutation.
namespace culebra {

typedef Operator::A Key;
typedef Binary<Operator> Less;
constexpr int TILE = THREADS * ITEMS;

// How many of the first `done` outputs come from the left. overtakes(l, r) says whether element r
// of the right comes before element l of the left.
template <class Index, class Overtakes> HELPER Index split(Index left, Index right, Index done, Overtakes overtakes) {
  Index low = op_max(Index(0), done - right), high = op_min(done, left);
  ROLLED while (low < high) {
    Index taken = (low + high) / 2;
    if (overtakes(taken, done - taken - 1)) high = taken;
    else low = taken + 1;
  }
  return low;
}

// A tile's keys, and for each its place when the tile was loaded.
struct Tile {
  Key keys[TILE + 1];
  u16 origins[TILE + 1];
  u16 lefts[THREADS + 1];

  // Merges [low, middle) with [middle, high), which hold this thread's ITEMS places. Only where
  // together(l, r) may two elements pass each other. The whole block calls it.
  template <class Together> METHOD void merge(int low, int middle, int high, const Less& less, Together together) {
    int first = op_min(int(threadIdx.x) * ITEMS, high);
    int left = low + split(middle - low, high - middle, first - low, [&](int l, int r) {
      return together(low + l, middle + r) && less(keys[middle + r], keys[low + l]);
    });
    int right = middle + first - left;
    lefts[threadIdx.x] = left;
    Key merged[ITEMS], a = keys[left], b = keys[right];
    u16 from[ITEMS];
    UNROLLED for (int k = 0; k < ITEMS; k++) {
      if (first + k >= high) continue;
      bool takes_right = left == middle || (right < high && together(left, right) && less(b, a));
      int taken = takes_right ? right++ : left++;
      merged[k] = takes_right ? b : a;
#ifdef PAIRS
      from[k] = origins[taken];
#endif
      Key next = keys[taken + 1];
      if (takes_right) b = next;
      else a = next;
    }
    __syncthreads();
    if (__syncthreads_or(first + ITEMS < high && lefts[threadIdx.x + 1] != left)) return;
    UNROLLED for (int k = 0; k < ITEMS; k++) {
      if (first + k >= high) continue;
      keys[first + k] = merged[k];
#ifdef PAIRS
      origins[first + k] = from[k];
#endif
    }
    __syncthreads();
  }

  template <class Keys> METHOD void load(int valid, Keys input) {
    UNROLLED for (int k = 0; k < ITEMS; k++) {
      int i = k * THREADS + threadIdx.x;
      if (i < valid) keys[i] = input(i), origins[i] = i;
    }
    __syncthreads();
  }

  // The values may be written where they are read.
  template <class Values> METHOD void store(int valid, Values input, Key* keys_out, B* values_out) {
    B carried[ITEMS];
    UNROLLED for (int k = 0; k < ITEMS; k++) {
      int i = k * THREADS + threadIdx.x;
      if (i >= valid) continue;
      keys_out[i] = keys[i];
#ifdef PAIRS
      carried[k] = input(origins[i]);
#endif
    }
#ifdef PAIRS
    __syncthreads();
    UNROLLED for (int k = 0; k < ITEMS; k++) {
      if (k * THREADS + threadIdx.x < valid) values_out[k * THREADS + threadIdx.x] = carried[k];
    }
#endif
  }
};

struct Segments {
  const i64* offsets;
  i64 count;
};

KERNEL sort_tiles(const Key* keys, const B* values, i64 count, Segments segments, Less less, Key* keys_out,
                  B* values_out) {
  __shared__ Tile tile;
  i64 base = i64(blockIdx.x) * TILE;
  int valid = int(op_min(count - base, i64(TILE))), first = threadIdx.x * ITEMS;
#ifdef SEGMENTS
  // An element never leaves its segment, so a place keeps its tag.
  __shared__ u16 tags[TILE];
  ROLLED for (i64 i = first, segment = 0; i < op_min(first + ITEMS, valid); i++) {
    if (segments.offsets[segment + 1] <= base + i) {
      bool next = segments.offsets[segment + 2] > base + i;
      segment = next ? segment + 1 : segment_at(segments.offsets, segment, segments.count, base + i);
    }
    tags[i] = u16(op_max(segments.offsets[segment] - base, i64(0)));
  }
  auto together = [&](int l, int r) { return tags[l] == tags[r]; };
#else
  auto together = [](int, int) { return true; };
#endif
  tile.load(valid, [&](int i) { return keys[base + i]; });

  // Exchanging neighbours keeps equal keys in their order.
  Key own[ITEMS];
  u16 from[ITEMS];
  u32 joined = 0;
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    own[k] = tile.keys[op_min(first + k, valid - 1)];
    from[k] = first + k;
    joined |= u32(first + k + 1 < valid && together(first + k, first + k + 1)) << k;
  }
  ROLLED for (int pass = 0; pass < (ITEMS + 1) / 2; pass++) {
    UNROLLED for (int step = 0; step < ITEMS - 1; step++) {
      int k = step < ITEMS / 2 ? 2 * step : 2 * (step - ITEMS / 2) + 1;
      if ((joined >> k & 1) && less(own[k + 1], own[k])) {
        Key key = own[k];
        own[k] = own[k + 1], own[k + 1] = key;
        u16 origin = from[k];
        from[k] = from[k + 1], from[k + 1] = origin;
      }
    }
  }
  __syncthreads();
  UNROLLED for (int k = 0; k < ITEMS; k++) tile.keys[first + k] = own[k], tile.origins[first + k] = from[k];
  __syncthreads();

  ROLLED for (int threads = 1; threads * ITEMS < valid; threads *= 2) {
    int low = op_min(int(threadIdx.x & ~(2 * threads - 1)) * ITEMS, valid);
    tile.merge(low, op_min(low + threads * ITEMS, valid), op_min(low + 2 * threads * ITEMS, valid), less, together);
  }
  tile.store(valid, [&](int i) { return values[base + i]; }, keys_out + base, values_out + base);
}

// Two inputs as if one followed the other. A sort has all in the first.
template <class T> struct Joined {
  const T *first, *second;

  METHOD T at(i64 i, i64 first_count) const { return i < first_count ? first[i] : second[i - first_count]; }
};

// Merges runs of `width` in pairs, the first pair starting at `offset`. With no width, it merges the
// two inputs.
struct Pass {
  Joined<Key> keys;
  Joined<B> values;
  i64 first_count, count, width, offset;

  METHOD Key key(i64 i) const { return keys.at(i, first_count); }
};

struct Pair {
  i64 low, middle, high;

  METHOD Pair(const Pass& pass, i64 position) : low(0), middle(pass.first_count), high(pass.count) {
    if (pass.width == 0) return;
    i64 start = position - (position + 2 * pass.width - pass.offset) % (2 * pass.width);
    low = op_max(start, i64(0));
    middle = op_min(op_max(start + pass.width, i64(0)), pass.count);
    high = op_min(start + 2 * pass.width, pass.count);
  }
};

// Where a tile starts in its pair's left run, and the segment that the two runs share.
struct Cut {
  i64 left, shared_from, shared_to;
};

KERNEL cut_runs(Pass pass, Segments segments, Less less, Cut* cuts) {
  i64 tile = i64(blockIdx.x) * THREADS + threadIdx.x;
  if (tile * TILE >= pass.count) return;
  Pair pair(pass, tile * TILE);
  Cut cut = {0, 0, pass.count};
#ifdef SEGMENTS
  if (pair.middle < pass.count) {
    i64 segment = segment_at(segments.offsets, 0, segments.count, pair.middle);
    cut = {0, segments.offsets[segment], segments.offsets[segment + 1]};
  }
#endif
  cut.left = pair.low + split(pair.middle - pair.low, pair.high - pair.middle, tile * TILE - pair.low, [&](i64 l, i64 r) {
    return pair.low + l >= cut.shared_from && pair.middle + r < cut.shared_to &&
           less(pass.key(pair.middle + r), pass.key(pair.low + l));
  });
  cuts[tile] = cut;
}

// How many of a tile's outputs come from the left run.
HELPER i64 left_share(const Pair& pair, const Cut* cuts, i64 tile) {
  return ((tile + 1) * TILE < pair.high ? cuts[tile + 1].left : pair.middle) - cuts[tile].left;
}

KERNEL check_cuts(Pass pass, const Cut* cuts, int* crossed) {
  i64 tile = i64(blockIdx.x) * THREADS + threadIdx.x;
  if (tile * TILE >= pass.count) return;
  i64 share = left_share(Pair(pass, tile * TILE), cuts, tile);
  if (share < 0 || share > op_min(pass.count - tile * TILE, i64(TILE))) *crossed = 1;
}

KERNEL merge_tiles(Pass pass, const Cut* cuts, const int* crossed, Less less, Key* keys_out, B* values_out) {
  __shared__ Tile tile;
  i64 base = i64(blockIdx.x) * TILE;
  Pair pair(pass, base);
  Cut cut = cuts[blockIdx.x];
  int valid = int(op_min(pass.count - base, i64(TILE)));
  int lefts = *crossed ? valid : int(left_share(pair, cuts, blockIdx.x));
  i64 left = *crossed ? base : cut.left, right = pair.middle + base - left - lefts;
  auto place = [&](int i) { return i < lefts ? left + i : right + i; };
  tile.load(valid, [&](int i) { return pass.key(place(i)); });
  int shared_from = int(op_min(op_max(cut.shared_from - left, i64(0)), i64(TILE)));
  int shared_to = int(op_min(op_max(cut.shared_to - right, i64(0)), i64(TILE)));
  if (lefts > 0 && lefts < valid) {
    tile.merge(0, lefts, valid, less, [&](int l, int r) { return l >= shared_from && r < shared_to; });
  }
  tile.store(valid, [&](int i) { return pass.values.at(place(i), pass.first_count); }, keys_out + base, values_out + base);
}

}  // namespace culebra
