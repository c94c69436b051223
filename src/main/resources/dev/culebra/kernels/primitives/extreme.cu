// Finds the first least or greatest element of type A, where NaN beats all.
namespace culebra {

struct Candidate {
  i64 index, rank;
};

struct Better {
  METHOD Candidate operator()(Candidate a, Candidate b) const {
    return b.rank < a.rank || (b.rank == a.rank && b.index < a.index) ? b : a;
  }
};

template <class Source> HELPER void choose(Source source, i64 count, Candidate* best) {
  i64 start = i64(blockIdx.x) * THREADS;
  Candidate own = fold_every<Candidate>(source, start + threadIdx.x, i64(gridDim.x) * THREADS, count, Better());
  own = fold_threads(own, op_min(count - start, i64(THREADS)), Better());
  if (threadIdx.x == 0) best[blockIdx.x] = own;
}

KERNEL choose_in_blocks(const A* in, i64 count, int greatest, Candidate* best) {
  constexpr i64 LEAST = i64(1ULL << 63);
  choose([=](i64 i) {
    A value = in[i];
    i64 ascending = i64(sort_key(value)) ^ (is_signed<A> ? 0 : LEAST);
    return Candidate{i, value != value ? LEAST : greatest ? ~ascending : ascending};
  }, count, best);
}

KERNEL choose_among_blocks(const Candidate* candidates, i64 count, Candidate* best) {
  choose([=](i64 i) { return candidates[i]; }, count, best);
}

}  // namespace culebra
