// Lets each block learn the fold of all tiles before its own, within one pass over the data. A tile
// publishes its own total, looks back over those before it until one knows its whole prefix, and
// then publishes that too (Merrill and Garland's decoupled look-back).
namespace culebra {

// Words that blocks pass to each other. Each carries its own status, so none needs a fence.
#ifdef __HIP_DEVICE_COMPILE__
template <class T> HELPER T peek(const T* word) { return __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
template <class T> HELPER void post(T* word, T value) { __hip_atomic_store(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
#elif __CUDA_ARCH__ >= 700
HELPER u32 peek(const u32* word) {
  u32 value;
  asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
  return value;
}
HELPER u64 peek(const u64* word) {
  u64 value;
  asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
  return value;
}
HELPER void post(u32* word, u32 value) { asm volatile("st.relaxed.gpu.u32 [%0], %1;" ::"l"(word), "r"(value) : "memory"); }
HELPER void post(u64* word, u64 value) { asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory"); }
#else
template <class T> HELPER T peek(const T* word) { return *(const volatile T*)word; }
template <class T> HELPER void post(T* word, T value) { *(volatile T*)word = value; }
#endif

// Polling at full speed slows the very stores that it waits for.
HELPER void pause(unsigned nanoseconds) {
#if __CUDA_ARCH__ >= 700
  __nanosleep(nanoseconds);
#endif
}

// A block may wait only for blocks that have started, and no vendor promises to start them in order.
HELPER i64 take_tile(void* zeroed_counter) {
  __shared__ u32 ticket;
  if (threadIdx.x == 0) ticket = atomicAdd((u32*)zeroed_counter, 1u);
  __syncthreads();
  return ticket;
}

enum Status { UNKNOWN, OWN_TOTAL, WHOLE_PREFIX };

// Zeroed memory: a counter, and then LINK_WORDS words for each tile.
template <class T> struct Chain {
  static_assert(Words<T>::COUNT <= LINK_WORDS, "a link has a word for each 32 bits");
  u64* words;

  METHOD u64* link(i64 tile) const { return words + (tile + 1) * LINK_WORDS; }

  METHOD void publish(i64 tile, T value, Status status) const {
    Words<T> parts = {};
    parts.value = value;
    UNROLLED for (int i = 0; i < Words<T>::COUNT; i++) post(link(tile) + i, u64(status) << 32 | parts.words[i]);
  }

  // A link that is half rewritten counts as unknown.
  METHOD u32 read(i64 tile, T& value) const {
    u64 seen[Words<T>::COUNT];
    UNROLLED for (int i = 0; i < Words<T>::COUNT; i++) seen[i] = peek(link(tile) + i);
    Words<T> parts;
    u32 status = seen[0] >> 32;
    UNROLLED for (int i = 0; i < Words<T>::COUNT; i++) {
      parts.words[i] = u32(seen[i]);
      if (seen[i] >> 32 != status) status = UNKNOWN;
    }
    value = parts.value;
    return status;
  }

  // A whole warp calls it, for any tile but the first.
  template <class Combine> METHOD T look_back(i64 tile, Combine combine) const {
    auto reversed = [&](T later, T earlier) { return combine(earlier, later); };
    T prefix = {};
    pause(400);
    ROLLED for (i64 nearest = tile - 1;; nearest -= 32) {
      T value;
      u32 whole, needed;
      ROLLED while (true) {
        u32 status = read(op_max(nearest - lane(), i64(0)), value);
        whole = ballot(status == WHOLE_PREFIX);
        needed = whole ^ (whole - 1);
        if ((ballot(status == UNKNOWN) & needed) == 0) break;
        pause(100);
      }
      value = shuffle(fold_lanes(value, 32, __popc(needed), reversed), 0);
      prefix = nearest == tile - 1 ? value : combine(value, prefix);
      if (whole != 0) return prefix;
    }
  }

  // Turns each warp's total into the fold of all before that warp. The very first warp gets `start`,
  // which counts only if `started`.
  template <class Combine> METHOD T before_warp(i64 tile, T total, bool started, T start, Combine combine) const {
    __shared__ T by_warp[WARPS];
    if (lane() == 0) by_warp[warp()] = total;
    __syncthreads();
    if (warp() == 0) {
      T through = scan_warp(by_warp[lane() % WARPS], combine);
      bool last = lane() == WARPS - 1;
      if (tile > 0) {
        if (last) publish(tile, through, OWN_TOTAL);
        start = look_back(tile, combine);
      }
      if (tile > 0 || started) through = combine(start, through);
      if (last) publish(tile, through, WHOLE_PREFIX);
      T before = shuffle(through, lane() - 1);
      if (lane() < WARPS) by_warp[lane()] = lane() == 0 ? start : before;
    }
    __syncthreads();
    return by_warp[warp()];
  }
};

}  // namespace culebra
