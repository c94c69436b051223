// Folds segments of type A with Operator, whose own type may be wider. A few lanes take a short
// segment and a warp a longer one. One that is longer than a tile is first folded tile by tile.
namespace culebra {

typedef Operator::Result Sum;

// A tile meets at most two long segments, and leaves a fold for each.
KERNEL fold_long_segments(const A* in, const i64* offsets, i64 segments, i64 count, Binary<Operator> op, Sum* partials) {
  i64 low = i64(blockIdx.x) * TILE, high = op_min(low + TILE, count), segment = 0;
  ROLLED for (int part = 0; part < 2; part++) {
    segment = segment_at(offsets, segment, segments, part == 0 ? low : high - 1);
    i64 start = offsets[segment], end = offsets[segment + 1];
    i64 from = op_max(start, low), to = op_min(end, high);
    if (end - start > TILE) {
      Sum sum = fold_every<Sum>([=](i64 i) { return in[i]; }, from + threadIdx.x, THREADS, to, op);
      sum = fold_threads(sum, op_min(to - from, i64(THREADS)), op);
      if (threadIdx.x == 0) partials[2 * i64(blockIdx.x) + part] = sum;
    }
    if (to == high) return;
  }
}

// The first of each `width` lanes gets the fold of a range, if that is not empty.
template <class Source> HELPER Sum fold_range(Source source, i64 from, i64 to, int width, const Binary<Operator>& op) {
  Sum sum = fold_every<Sum>(source, from + (lane() & (width - 1)), width, to, op);
  return fold_lanes(sum, width, op_min(to - from, i64(width)), op);
}

KERNEL fold_segments(const A* in, const i64* offsets, i64 segments, int log_width, Binary<Operator> op, u64 initial,
                     const Sum* partials, A* out) {
  int width = 1 << log_width;
  i64 segment = (i64(blockIdx.x) * THREADS + threadIdx.x) >> log_width;
  bool leads = segment < segments && (lane() & (width - 1)) == 0;
  i64 start = offsets[op_min(segment, segments)], end = offsets[op_min(segment + 1, segments)];
  auto element = [=](i64 i) { return in[i]; };
  bool is_long = end - start > 64 * width;
  Sum sum = fold_range(element, start, is_long ? start : end, width, op);
  ROLLED for (u32 left = ballot(leads && is_long); left != 0; left &= left - 1) {
    int leader = __ffs(left) - 1;
    i64 from = shuffle(start, leader), to = shuffle(end, leader);
    auto partial = [=](i64 tile) { return partials[2 * tile + (tile * TILE < from)]; };
    Sum whole = to - from > TILE ? fold_range(partial, from / TILE, (to - 1) / TILE + 1, 32, op)
                                 : fold_range(element, from, to, 32, op);
    whole = shuffle(whole, 0);
    if (lane() == leader) sum = whole;
  }
  if (leads) out[segment] = end == start ? from_bits<A>(initial) : A(op(Sum(from_bits<A>(initial)), sum));
}

}  // namespace culebra
