// A formula's running folds. An accumulator lifts a term to a total, and lowers a total to a result.
namespace culebra {

// A sum of floats, and what rounding took from it.
struct RunningSum {
  struct Total {
    f32 high, low;
  } total;

  METHOD Total lift(f32 term) const { return {term, 0}; }
  METHOD Total lift(f64 start) const { return {f32(start), f32(start - f32(start))}; }
  METHOD Total combine(Total a, Total b) const {
    return {a.high + b.high, a.low + b.low + error_of(a.high, b.high, a.high + b.high)};
  }
  // An infinite sum leaves NaN as its error.
  METHOD f32 lower(Total own) const { return own.low != own.low ? own.high : own.high + own.low; }
};

// Gives each of a row's members the fold of `carry` and the members before it, and adds all to `carry`.
template <class Fold, class Total> HELPER Total scan_members(const Place& me, const Fold& fold, Total own, Total& carry) {
  const u32 first = ROWS_ARE_NEARER ? THREADS / me.width : 1, end = first * me.width;
  const u32 place = threadIdx.x & (end - 1), span = op_max(first, 32u);
  UNROLLED for (u32 gap = 1; gap < 32; gap *= 2) {
    if (gap < first || gap >= end) continue;
    Total before = shuffle(own, lane() - gap);
    if (place % 32 >= gap) own = fold.combine(before, own);
  }
  Total start = carry, before = shuffle(own, lane() - first);
  if (span < end) {
    __syncthreads();
    ((Total*)offers())[threadIdx.x] = own;
    __syncthreads();
    const Total* lasts = (const Total*)offers() + (threadIdx.x - place) + (span - first) + (place & (first - 1));
    ROLLED for (u32 peer = 0; peer < end; peer += span) {
      if (peer == (place & -span)) start = carry;
      carry = fold.combine(carry, lasts[peer]);
    }
  } else {
    carry = fold.combine(carry, shuffle(own, lane() | (end - first)));
  }
  return place % 32 >= first ? fold.combine(start, before) : start;
}

// A thread's items are runs of neighbours: a run for each row of its pack, or else for each pack.
template <class Fold, class Total, class Term, int COUNT>
HELPER void scan_items(const Place& me, const Fold& fold, Total* carries, const Term (&terms)[COUNT], Term* results) {
  constexpr int LENGTH = ROWS_ARE_NEARER ? COUNT / PACK : PACK, STEP = ROWS_ARE_NEARER ? PACK : 1;
  UNROLLED for (int run = 0; run < COUNT / LENGTH; run++) {
    const int first = ROWS_ARE_NEARER ? run : run * PACK;
    Total own[LENGTH] = {fold.lift(terms[first])};
    UNROLLED for (int k = 1; k < LENGTH; k++) own[k] = fold.combine(own[k - 1], fold.lift(terms[first + k * STEP]));
    Total start = scan_members(me, fold, own[LENGTH - 1], carries[ROWS_ARE_NEARER ? run : 0]);
    EACH(LENGTH) results[first + j * STEP] = fold.lower(fold.combine(start, own[j]));
  }
}

}  // namespace culebra
