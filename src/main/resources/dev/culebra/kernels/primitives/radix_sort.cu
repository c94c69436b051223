// Sorts unsigned keys of type A, and with PAIRS their values of type B, by 8 bits at a time from the
// lowest. One pass counts every digit; then each digit takes one read and one write, in which tiles
// learn their places by looking back (Adinets and Merrill's Onesweep). C holds a count and a status.
namespace culebra {

constexpr int DIGITS = 256, TILE = THREADS * ITEMS, STATUS_SHIFT = 8 * sizeof(C) - 2;
static_assert(THREADS == DIGITS, "each thread keeps the counts of one digit");

// `flip` inverts a sign bit, and for a descending sort all the others.
struct Order {
  u64 flip;
  i64 begin, end;

  METHOD u32 digit(A key, int shift) const {
    return u32(A(key ^ A(flip)) >> shift) & ((1u << op_min(8, int(end) - shift)) - 1);
  }
};

KERNEL count_digits(const A* keys, i64 count, Order order, u64* totals) {
  constexpr int PACKED = sizeof(A) < 4 ? 4 : 16 / sizeof(A), IN_FLIGHT = 4;
  constexpr i64 SPAN = THREADS * PACKED * IN_FLIGHT;
  __shared__ u32 own[sizeof(A) * DIGITS];
  for (int i = threadIdx.x; i < sizeof(A) * DIGITS; i += THREADS) own[i] = 0;
  __syncthreads();
  auto note = [&](A key) {
    UNROLLED for (int pass = 0; pass < sizeof(A); pass++) {
      int shift = int(order.begin) + 8 * pass;
      if (shift < int(order.end)) atomicAdd(own + pass * DIGITS + order.digit(key, shift), 1u);
    }
  };
  ROLLED for (i64 first = blockIdx.x * SPAN; first < count; first += gridDim.x * SPAN) {
    if (first + SPAN <= count && is_aligned(keys)) {
      Pack<A, PACKED> packs[IN_FLIGHT];
      UNROLLED for (int k = 0; k < IN_FLIGHT; k++) {
        packs[k] = load_pack<PACKED>(keys, first + (k * THREADS + threadIdx.x) * PACKED, count, true);
      }
      UNROLLED for (int k = 0; k < IN_FLIGHT * PACKED; k++) note(packs[k / PACKED].at[k % PACKED]);
    } else {
      ROLLED for (i64 i = first + threadIdx.x; i < op_min(first + SPAN, count); i += THREADS) note(keys[i]);
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < sizeof(A) * DIGITS; i += THREADS) {
    if (own[i] > 0) atomicAdd(totals + i, u64(own[i]));
  }
}

// The sum over the threads before this one.
template <class T> HELPER T sum_before(T value) {
  __shared__ T by_warp[WARPS];
  T through = scan_warp(value, Plus());
  if (lane() == 31) by_warp[warp()] = through;
  __syncthreads();
  UNROLLED for (int other = 0; other < WARPS - 1; other++) through += other < warp() ? by_warp[other] : 0;
  return through - value;
}

// A block turns one pass's counts into where each digit starts.
KERNEL place_digits(u64* totals) {
  u64* own = totals + blockIdx.x * DIGITS + threadIdx.x;
  *own = sum_before(*own);
}

// The lanes whose digit is this lane's.
HELPER u32 peers_of(u32 digit) {
  u32 peers = ~0u;
  UNROLLED for (int bit = 0; bit < 8; bit++) {
#ifdef __CUDA_ARCH__
    // In C++ the compiler tests each bit twice.
    u32 same;
    asm volatile(
        "{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
        " vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
        : "=r"(same) : "r"(digit), "r"(1u << bit));
    peers &= same;
#else
    bool set = digit >> bit & 1;
    peers &= ballot(set) ^ (set ? 0 : ~0u);
#endif
  }
  return peers;
}

// How many keys with one digit the earlier tiles have. Several links are in flight at a time.
HELPER C count_before(const C* links, i64 tile) {
  constexpr int IN_FLIGHT = 4;
  C sum = 0;
  ROLLED for (i64 nearest = tile - 1; nearest >= 0; nearest -= IN_FLIGHT) {
    C seen[IN_FLIGHT];
    UNROLLED for (int k = 0; k < IN_FLIGHT; k++) seen[k] = peek(links + op_max(nearest - k, i64(0)) * DIGITS);
    UNROLLED for (int k = 0; k < IN_FLIGHT; k++) {
      ROLLED while (seen[k] == 0) seen[k] = peek(links + op_max(nearest - k, i64(0)) * DIGITS);
      sum += seen[k] << 2 >> 2;
      if (seen[k] >> STATUS_SHIFT == WHOLE_PREFIX) return sum;
    }
  }
  return sum;
}

// `chain` is zeroed: DIGITS words that start with a counter, and then as many for each tile.
extern "C" __global__ void __launch_bounds__(THREADS, 3)
    sort_digit(const A* keys, const B* values, i64 count, Order order, int shift, const u64* starts, C* chain,
               A* keys_out, B* values_out) {
  __shared__ u32 places[WARPS][DIGITS];
  __shared__ C targets[DIGITS];
  __shared__ union {
    A keys[TILE];
    B values[TILE];
  } sorted;
  i64 tile = take_tile(chain);
  int valid = int(op_min(count - tile * TILE, i64(TILE))), first = warp() * 32 * ITEMS + lane();
  keys += tile * TILE;

  // The last tile is filled up with keys that sort last.
  A own[ITEMS];
  UNROLLED for (int k = 0; k < ITEMS; k++) own[k] = first + 32 * k < valid ? keys[first + 32 * k] : A(~order.flip);
  UNROLLED for (int digit = lane(); digit < DIGITS; digit += 32) places[warp()][digit] = 0;
  sync_warp();
  UNROLLED for (int k = 0; k < ITEMS; k++) atomicAdd(&places[warp()][order.digit(own[k], shift)], 1u);
  __syncthreads();

  // The counts go out early, so that later tiles need not wait for this one's ranking.
  C* links = chain + DIGITS + threadIdx.x;
  u32 total = 0;
  UNROLLED for (int w = 0; w < WARPS; w++) total += places[w][threadIdx.x];
  post(links + tile * DIGITS, C(tile == 0 ? WHOLE_PREFIX : OWN_TOTAL) << STATUS_SHIFT | total);
  u32 start = sum_before(total);
  u32 next = start;
  UNROLLED for (int w = 0; w < WARPS; w++) {
    u32 of_warp = places[w][threadIdx.x];
    places[w][threadIdx.x] = next;
    next += of_warp;
  }
  __syncthreads();

  u32 ranks[ITEMS];
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    u32 digit = order.digit(own[k], shift), place = 0;
    u32 peers = peers_of(digit);
    int leader = 31 - __clz(peers), before = __popc(peers & ((1u << lane()) - 1));
    if (lane() == leader) place = atomicAdd(&places[warp()][digit], before + 1);
    ranks[k] = shuffle(place, leader) + before;
    sorted.keys[ranks[k]] = own[k];
  }
#ifdef PAIRS
  B carried[ITEMS];
  values += tile * TILE;
  UNROLLED for (int k = 0; k < ITEMS; k++) carried[k] = first + 32 * k < valid ? values[first + 32 * k] : B();
#endif

  C before = count_before(links, tile);
  if (tile > 0) post(links + tile * DIGITS, C(WHOLE_PREFIX) << STATUS_SHIFT | (before + total));
  targets[threadIdx.x] = C(starts[threadIdx.x]) + before - start;
  __syncthreads();

  C to[ITEMS];
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    int i = k * THREADS + threadIdx.x;
    A key = sorted.keys[i];
    to[k] = targets[order.digit(key, shift)] + i;
    if (i < valid) keys_out[to[k]] = key;
  }
#ifdef PAIRS
  __syncthreads();
  UNROLLED for (int k = 0; k < ITEMS; k++) sorted.values[ranks[k]] = carried[k];
  __syncthreads();
  UNROLLED for (int k = 0; k < ITEMS; k++) {
    int i = k * THREADS + threadIdx.x;
    if (i < valid) values_out[to[k]] = sorted.values[i];
  }
#endif
}

}  // namespace culebra
