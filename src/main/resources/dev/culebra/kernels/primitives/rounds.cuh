// How the threads of a tile in a chain share its elements.
namespace culebra {

// In each round a warp takes 32 packs that lie side by side. This turns each pack's fold into that
// of the warp's packs before it, which the first lacks, and returns the fold of all.
template <class T, int COUNT, class Combine> HELPER T scan_rounds(T (&packs)[COUNT], Combine combine) {
  T carry = {};
  UNROLLED for (int round = 0; round < COUNT; round++) {
    T through = scan_warp(packs[round], combine);
    if (round > 0) through = combine(carry, through);
    T before = shuffle(through, lane() - 1);
    packs[round] = lane() == 0 ? carry : before;
    carry = shuffle(through, 31);
  }
  return carry;
}

// Where a thread's packs of PACK elements lie.
struct Share {
  i64 tile, first;
  bool full;

  METHOD Share(void* chain, i64 count) : tile(take_tile(chain)) {
    first = (tile * THREADS + warp() * 32) * ROUNDS * PACK + lane() * PACK;
    full = (tile + 1) * THREADS * ROUNDS * PACK <= count;
  }
  METHOD i64 at(int round) const { return first + round * 32 * PACK; }
};

}  // namespace culebra
