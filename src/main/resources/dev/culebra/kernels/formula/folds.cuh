// The accumulators of a formula's reductions, one for each Reducer. `add` takes a batch: every
// STEP-th of some terms, where it is live. After `settle`, all is in `total`, of at most 16 bytes.
namespace culebra {

#define BATCH UNROLLED for (int i = 0; i < COUNT * STEP; i += STEP)

template <class T, T (*COMBINE)(T, T), u64 IDENTITY> struct Builtin {
  typedef T Term;
  T total = from_bits<T>(IDENTITY);

  template <int COUNT, int STEP> METHOD void add(const T* terms, const bool* live) {
    BATCH total = COMBINE(total, live[i] ? terms[i] : from_bits<T>(IDENTITY));
  }
  METHOD void settle() {}
  METHOD T combine(T a, T b) const { return COMBINE(a, b); }
  METHOD T result() const { return total; }
  METHOD T lift(T term) const { return term; }
  METHOD T lower(T own) const { return own; }
};

template <class Lambda> struct Custom {
  typedef typename Lambda::Result Term;
  struct Total {
    Term value;
    bool started;
  } total = {};
  Binary<Lambda> op;

  template <int COUNT, int STEP> METHOD void add(const Term* terms, const bool* live) {
    BATCH total = combine(total, {terms[i], live[i]});
  }
  METHOD void settle() {}
  METHOD Total combine(Total a, Total b) const { return !b.started ? a : !a.started ? b : Total{op(a.value, b.value), true}; }
  METHOD Term result() const { return total.value; }
  METHOD Total lift(Term term) const { return {term, true}; }
  METHOD Term lower(Total own) const { return own.value; }
};

template <class Fold> constexpr bool commutes = true;
template <class Lambda> constexpr bool commutes<Custom<Lambda>> = false;

// What rounding took from the sum of a and b, exactly.
template <class T> HELPER T error_of(T a, T b, T sum) {
  T share = sum - a;
  return (a - (sum - share)) + (b - share);
}

template <class T, bool SQUARES> struct Sum;

template <> struct Sum<f64, false> {
  typedef f64 Term;
  struct Total {
    f64 sum, error;
  } total = {};

  template <int COUNT, int STEP> METHOD void add(const f64* terms, const bool* live) {
    f64 batch[COUNT];
    BATCH batch[i / STEP] = live[i] ? terms[i] : 0;
    UNROLLED for (int gap = 1; gap < COUNT; gap *= 2) {
      UNROLLED for (int i = 0; i + gap < COUNT; i += 2 * gap) batch[i] += batch[i + gap];
    }
    f64 sum = total.sum + batch[0];
    total = {sum, total.error + error_of(total.sum, batch[0], sum)};
  }
  METHOD void settle() {}
  METHOD Total combine(Total a, Total b) const {
    return {a.sum + b.sum, a.error + b.error + error_of(a.sum, b.sum, a.sum + b.sum)};
  }
  // An infinite sum leaves NaN as its error.
  METHOD f64 result() const { return total.error - total.error == 0 ? total.sum + total.error : total.sum; }
};

// Most GPUs are slow at doubles, so the sum is a pair of floats. Only a batch that leaves their range
// is added in double.
template <bool SQUARES> struct Sum<f32, SQUARES> {
  typedef f32 Term;
  f32 high = 0, low = 0;
  f64 total = 0;

  template <int COUNT, int STEP> METHOD void add(const f32* terms, const bool* live) {
    f32 sum = high, error = low;
    BATCH {
      f32 given = live[i] ? terms[i] : 0, term = SQUARES ? given * given : given;
      error += SQUARES ? error_of(sum, term, sum + term) + fma(given, given, -term) : error_of(sum, term, sum + term);
      sum += term;
    }
    f32 rest = error - ((sum + error) - sum);
    if (fabs(rest) < from_bits<f32>(0x7f800000) && (!SQUARES || sum > 0x1p-60f)) {
      high = sum + error, low = rest;
    } else {
      BATCH total += !live[i] ? 0 : SQUARES ? f64(terms[i]) * terms[i] : terms[i];
    }
  }
  METHOD void settle() { total += f64(high) + f64(low); }
  METHOD f64 combine(f64 a, f64 b) const { return a + b; }
  METHOD f64 result() const { return total; }
};

// The greatest numbers stand in for none.
template <class Key> struct Ranked {
  Key key;
  i64 index;

  HELPER Ranked none() { return {Key(~0ULL >> (65 - 8 * sizeof(Key))), i64(~0ULL >> 1)}; }
  METHOD bool precedes(const Ranked& other) const { return (key < other.key) | ((key == other.key) & (index < other.index)); }
};

template <class Key> struct FirstLeast {
  typedef Ranked<Key> Term;
  Term total = Term::none();

  template <int COUNT, int STEP> METHOD void add(const Term* terms, const bool* live) {
    BATCH if (live[i] & terms[i].precedes(total)) total = terms[i];
  }
  METHOD void settle() {}
  METHOD Term combine(Term a, Term b) const { return b.precedes(a) ? b : a; }
  // A thread past the last row has met none, and may still look something up.
  METHOD i64 result() const { return total.precedes(Term::none()) ? total.index : 0; }
};

// A reduction that is unrolled.
template <class Fold, int COUNT> HELPER auto fold_all(Fold fold, bool live, const typename Fold::Term (&terms)[COUNT]) {
  bool lives[COUNT];
  EACH(COUNT) lives[j] = live;
  fold.template add<COUNT, 1>(terms, lives);
  fold.settle();
  return fold.result();
}

// The same for a sum that is wanted as a float, which needs a double only if it leaves their range.
template <int COUNT> HELPER f32 sum_all(const f32 (&terms)[COUNT]) {
  f32 sum = terms[0], error = 0;
  UNROLLED for (int i = 1; i < COUNT; i++) error += error_of(sum, terms[i], sum + terms[i]), sum += terms[i];
  if (error == error) return sum + error;
  f64 wide = 0;
  EACH(COUNT) wide += terms[j];
  return wide;
}

struct alignas(16) Partial {
  u64 words[2];
};

// No template, so that all folds share its memory.
HELPER Partial* offers() {
  __shared__ Partial all[THREADS];
  return all;
}

// Gives each of a row's members the fold of them all, with the same bits.
template <class Fold> HELPER void fold_members(const Place& me, Fold& fold) {
  typedef decltype(fold.total) Total;
  const u32 first = ROWS_ARE_NEARER ? THREADS / me.width : 1, end = first * me.width;
  u32 gap = first;
  ROLLED for (; gap < end && gap < 32; gap *= 2) {
    Total other = shuffle(fold.total, lane() ^ gap);
    bool upper = !commutes<Fold> && (threadIdx.x & gap);
    fold.total = fold.combine(upper ? other : fold.total, upper ? fold.total : other);
  }
  if (gap < end) {
    __syncthreads();
    ((Total*)offers())[threadIdx.x] = fold.total;
    __syncthreads();
    const Total* peers = (const Total*)offers() + (threadIdx.x & ~(end - gap));
    fold.total = peers[0];
    ROLLED for (u32 peer = gap; peer < end; peer += gap) fold.total = fold.combine(fold.total, peers[peer]);
  }
}

// The same for a row that may be cut. `number` counts the kernel's accumulators.
template <class Fold> HELPER void fold_parts(const Grid& grid, const Place& me, bool live, int number, Fold& fold) {
  typedef decltype(fold.total) Total;
  Partial* own = (Partial*)grid.partials + number * grid.pitch + me.slot;
  _Pragma("unroll 4") for (u32 part = me.member; live && part < grid.joined; part += me.width) {
    fold.total = fold.combine(fold.total, *(const Total*)(own + part * grid.slots));
  }
  fold_members(me, fold);
  if (grid.parts > 1 && live && me.member == 0) *(Total*)own = fold.total;
}

// A warp's least keys so far, in order: number n is kept[n / 32] of lane n % 32.
template <class Key, int PER_LANE> struct Least {
  typedef Ranked<Key> Term;
  Term kept[PER_LANE], last = Term::none();
  int k;

  METHOD Least(int count) : k(count) { EACH(PER_LANE) kept[j] = last; }

  // Most batches are passed over, for one vote.
  template <int COUNT> METHOD void offer(const Term* terms, const bool* live) {
    Key least = terms[0].key;
    EACH(COUNT) least = op_min(least, terms[j].key);
    if (ballot(least <= last.key) == 0) return;
    EACH(COUNT) insert(terms[j], live[j]);
  }

  METHOD void insert(Term own, bool live) {
    u32 left = ballot(live && own.precedes(last));
    ROLLED while (left != 0) {
      Term entry = shuffle(own, __ffs(left) - 1);
      UNROLLED for (int i = PER_LANE - 1; i >= 0; i--) {
        Term before = shuffle(lane() == 31 && i > 0 ? kept[i > 0 ? i - 1 : 0] : kept[i], lane() - 1);
        if (entry.precedes(kept[i])) kept[i] = (i > 0 || lane() > 0) && entry.precedes(before) ? before : entry;
      }
      last = shuffle(kept[PER_LANE - 1], k - 1);
      left &= (left - 1) & ballot(own.precedes(last));
    }
  }

  METHOD void write(i64 part, char* keys, char* indices) const {
    EACH(PER_LANE) {
      if (32 * j + lane() < k) {
        ((Key*)keys)[part * k + 32 * j + lane()] = kept[j].key;
        ((i64*)indices)[part * k + 32 * j + lane()] = kept[j].index;
      }
    }
  }
};

}  // namespace culebra
