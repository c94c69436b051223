// What the portable primitives and the formulas' kernels share. Here a warp is always 32 lanes, which
// may be half of an AMD wavefront, and a block is THREADS threads in one dimension.
namespace culebra {

#define KERNEL extern "C" __global__ void __launch_bounds__(THREADS)
#define HELPER static __device__ __forceinline__
#define METHOD __device__ __forceinline__
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

constexpr int WARPS = THREADS / 32;

HELPER int lane() { return threadIdx.x % 32; }
HELPER int warp() { return threadIdx.x / 32; }

#ifdef __HIP_DEVICE_COMPILE__
HELPER u32 shuffle_word(u32 word, int from) { return __shfl(word, from, 32); }
HELPER u32 ballot(bool vote) { return u32(__ballot(vote) >> (__lane_id() & 32)); }
HELPER void sync_warp() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#else
HELPER u32 shuffle_word(u32 word, int from) { return __shfl_sync(~0u, word, from); }
HELPER u32 ballot(bool vote) { return __ballot_sync(~0u, vote); }
HELPER void sync_warp() { __syncwarp(); }
#endif

// A value of any type, as 32-bit words.
template <class T> union Words {
  static constexpr int COUNT = (sizeof(T) + 3) / 4;
  u32 words[COUNT];
  T value;
};

// The value of another lane, whose number is taken modulo 32.
template <class T> HELPER T shuffle(T value, int from) {
  Words<T> parts = {};
  parts.value = value;
  UNROLLED for (int i = 0; i < Words<T>::COUNT; i++) parts.words[i] = shuffle_word(parts.words[i], from & 31);
  return parts.value;
}

template <class T, class Combine> HELPER T scan_warp(T value, Combine combine) {
  UNROLLED for (int gap = 1; gap < 32; gap *= 2) {
    T before = shuffle(value, lane() - gap);
    if (lane() >= gap) value = combine(before, value);
  }
  return value;
}

// Gives the first of each `width` lanes the fold of the first `count` of them. It needs no identity.
template <class T, class Combine> HELPER T fold_lanes(T value, int width, i64 count, Combine combine) {
  ROLLED for (int gap = 1; gap < width; gap *= 2) {
    T after = shuffle(value, lane() + gap);
    if ((lane() & (width - 1)) + gap < count) value = combine(value, after);
  }
  return value;
}

// Gives thread 0 the fold of the first `count` threads' values.
template <class T, class Combine> HELPER T fold_threads(T value, i64 count, Combine combine) {
  __shared__ T by_warp[WARPS];
  value = fold_lanes(value, 32, count - 32 * warp(), combine);
  __syncthreads();
  if (lane() == 0) by_warp[warp()] = value;
  __syncthreads();
  return fold_lanes(by_warp[lane() % WARPS], WARPS, (count + 31) / 32, combine);
}

// Folds source(first), source(first + step) and so on, before `end`. Several loads are in flight,
// since one at a time would not fill the memory's bandwidth.
template <class T, class Source, class Combine>
HELPER T fold_every(Source source, i64 first, i64 step, i64 end, Combine combine) {
  constexpr int IN_FLIGHT = 8;
  T total = {};
  ROLLED for (i64 i = first; i < end; i += IN_FLIGHT * step) {
    decltype(source(i)) next[IN_FLIGHT];
    if (i + (IN_FLIGHT - 1) * step < end) {
      UNROLLED for (int k = 0; k < IN_FLIGHT; k++) next[k] = source(i + k * step);
      total = i == first ? T(next[0]) : combine(total, T(next[0]));
      UNROLLED for (int k = 1; k < IN_FLIGHT; k++) total = combine(total, T(next[k]));
    } else {
      ROLLED for (i64 at = i; at < end; at += step) total = at == first ? T(source(at)) : combine(total, T(source(at)));
    }
  }
  return total;
}

// Neighbouring elements that one instruction moves.
template <class T, int N> struct alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) Pack {
  T at[N];
};

template <class T> HELPER bool is_aligned(const T* address) { return u64(address) % 16 == 0; }

// Past the end it repeats the last element, so that an operator meets only real values.
template <int N, class T> HELPER Pack<T, N> load_pack(const T* from, i64 first, i64 count, bool whole) {
  if (whole) return *(const Pack<T, N>*)(from + first);
  Pack<T, N> pack;
  UNROLLED for (int k = 0; k < N; k++) pack.at[k] = from[op_min(first + k, count - 1)];
  return pack;
}

template <int N, class T> HELPER void store_pack(T* to, i64 first, i64 count, bool whole, Pack<T, N> pack) {
  if (whole) {
    *(Pack<T, N>*)(to + first) = pack;
  } else {
    UNROLLED for (int k = 0; k < N; k++) {
      if (first + k < count) to[first + k] = pack.at[k];
    }
  }
}

// A lambda of two arguments, with its constants.
template <class Lambda> struct Binary {
  Constants<Lambda::constant_count> constants;

  METHOD typename Lambda::Result operator()(typename Lambda::A a, typename Lambda::B b) const {
    return Lambda::apply(constants, a, b);
  }
};

struct Plus {
  template <class T> METHOD T operator()(T a, T b) const { return a + b; }
};

// The number of the segment that holds a position, which must be in one.
HELPER i64 segment_at(const i64* offsets, i64 low, i64 high, i64 position) {
  while (high - low > 1) {
    i64 middle = (low + high) / 2;
    if (offsets[middle] <= position) low = middle;
    else high = middle;
  }
  return low;
}

}  // namespace culebra
