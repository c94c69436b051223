// Scans elements of type A with Operator, whose own type may be wider. With BY_KEY, each run of
// equal keys of type B is scanned, or folded, on its own.
namespace culebra {

typedef Operator::Result Sum;

struct Seed {
  i64 present, exclusive;
  const A* on_device;
  u64 bits;

  METHOD Sum get() const { return Sum(on_device ? *on_device : from_bits<A>(bits)); }
};

// Turns each pack's fold into that of all before it. The first of all has none, unless `started`.
template <class T, class Combine>
HELPER void scan_packs(T (&packs)[ROUNDS], u64* chain, i64 tile, bool started, T start, Combine combine) {
  T before = Chain<T>{chain}.before_warp(tile, scan_rounds(packs, combine), started, start, combine);
  if (!started && tile == 0 && warp() == 0) return;
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    packs[round] = round == 0 && lane() == 0 ? before : combine(before, packs[round]);
  }
}

#ifndef BY_KEY

// Where to report a total of integers that A cannot hold, and the error's first word.
struct Overflow {
  i64 record, first;
};

template <bool WHOLE>
HELPER void scan_tile(const A* in, i64 count, const Seed& seed, const Binary<Operator>& op, u64* chain, A* out,
                      Overflow overflow, Share share) {
  Pack<A, PACK> values[ROUNDS];
  Sum packs[ROUNDS];
  UNROLLED for (int round = 0; round < ROUNDS; round++) values[round] = load_pack<PACK>(in, share.at(round), count, WHOLE);
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    packs[round] = Sum(values[round].at[0]);
    UNROLLED for (int k = 1; k < PACK; k++) packs[round] = op(packs[round], Sum(values[round].at[k]));
  }
  scan_packs(packs, chain, share.tile, seed.present, share.tile == 0 ? seed.get() : Sum(), op);
  i64 unfit = 0;
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    Sum sum = packs[round];
    UNROLLED for (int k = 0; k < PACK; k++) {
      Sum value = Sum(values[round].at[k]);
      Sum next = round == 0 && k == 0 && share.first == 0 && !seed.present ? value : op(sum, value);
      Sum total = seed.exclusive ? sum : next;
      values[round].at[k] = A(total);
      if constexpr (!is_float<A> && sizeof(A) < sizeof(Sum)) {
        if (A(total) != total && (WHOLE || share.at(round) + k < count) && unfit == 0) unfit = total;
      }
      sum = next;
    }
    store_pack(out, share.at(round), count, WHOLE, values[round]);
  }
  if (unfit != 0) op_report(overflow.record, overflow.first, unfit);
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    scan(const A* in, i64 count, Seed seed, Binary<Operator> op, u64* chain, A* out, Overflow overflow) {
  Share share(chain, count);
  if (share.full && is_aligned(in) && is_aligned(out)) scan_tile<true>(in, count, seed, op, chain, out, overflow, share);
  else scan_tile<false>(in, count, seed, op, chain, out, overflow, share);
}

#else

// The fold since the last start of a run, and the number of starts.
struct Run {
  Sum sum;
  i64 starts;
};

// Keys are compared by their bits, but all NaNs are one key.
HELPER bool same_key(B a, B b, bool floats) {
  constexpr u64 infinity = sizeof(B) == 8 ? 0x7ff0000000000000ULL : 0x7f800000ULL;
  return a == b || (floats && B(a << 1) > infinity << 1 && B(b << 1) > infinity << 1);
}

// Calls visit(position, starts a run, key, what is before it, what ends with it) for each element.
template <class Visit>
HELPER void each_in_runs(const B* keys, bool floats, const A* in, bool repeats, i64 count, const Seed& seed,
                         const Binary<Operator>& op, u64* chain, Visit visit) {
  auto join = [&](Run a, Run b) { return Run{b.starts ? b.sum : op(a.sum, b.sum), a.starts + b.starts}; };
  Share share(chain, count);
  Pack<A, PACK> values[ROUNDS];
  Pack<B, PACK> own[ROUNDS];
  B previous[ROUNDS];
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    i64 at = share.at(round);
    own[round] = load_pack<PACK>(keys, at, count, share.full && is_aligned(keys));
    values[round] = load_pack<PACK>(in, at, repeats ? 1 : count, share.full && !repeats && is_aligned(in));
    previous[round] = keys[op_max(op_min(at, count) - 1, i64(0))];
  }
  Sum start = seed.get();
  auto element = [&](int round, int k) {
    B before = k == 0 ? previous[round] : own[round].at[k - 1];
    bool starts = share.at(round) + k == 0 || !same_key(before, own[round].at[k], floats);
    Sum value = Sum(values[round].at[k]);
    return Run{starts && seed.present ? op(start, value) : value, starts};
  };
  Run packs[ROUNDS];
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    packs[round] = element(round, 0);
    UNROLLED for (int k = 1; k < PACK; k++) packs[round] = join(packs[round], element(round, k));
  }
  // The first element starts a run, so nothing comes of the sum before it.
  scan_packs(packs, chain, share.tile, true, Run{start, 0}, join);
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    Run before = packs[round];
    UNROLLED for (int k = 0; k < PACK; k++) {
      Run here = element(round, k), through = join(before, here);
      if (share.at(round) + k < count) visit(share.at(round) + k, here.starts != 0, own[round].at[k], before, through);
      before = through;
    }
  }
}

#if BY_KEY == 1

KERNEL scan_by_key(const B* keys, int floats, const A* in, i64 count, Seed seed, Binary<Operator> op, u64* chain,
                   A* out) {
  A start = A(seed.get());
  each_in_runs(keys, floats, in, false, count, seed, op, chain, [&](i64 i, bool starts, B, Run before, Run through) {
    out[i] = !seed.exclusive ? A(through.sum) : starts ? start : A(before.sum);
  });
}

#else

KERNEL reduce_by_key(const B* keys, int floats, const A* in, int repeats, i64 count, Binary<Operator> op, u64* chain,
                     B* keys_out, A* out, i64* runs) {
  each_in_runs(keys, floats, in, repeats, count, Seed{}, op, chain,
               [&](i64 i, bool starts, B key, Run before, Run through) {
    if (starts) keys_out[before.starts] = key;
    if (starts && i > 0) out[before.starts - 1] = A(before.sum);
    if (i == count - 1) out[through.starts - 1] = A(through.sum), *runs = through.starts;
  });
}

#endif
#endif

}  // namespace culebra
