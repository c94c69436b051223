// Copies the elements for which Function holds, in their order. Its arguments are an element and,
// if it has two, that element's flag.
namespace culebra {

typedef Function::A Value;

template <bool WHOLE>
HELPER void select_tile(const Value* in, const u8* flags, i64 count, const Constants<Function::constant_count>& constants,
                        const i64* start, u64* chain, Value* out, i64* selected, Share share, Value* gathered) {
  Pack<Value, PACK> values[ROUNDS];
  Pack<u8, PACK> marks[ROUNDS] = {};
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    values[round] = load_pack<PACK>(in, share.at(round), count, WHOLE);
    if (Function::arity > 1) marks[round] = load_pack<PACK>(flags, share.at(round), count, WHOLE);
  }
  // A warp gathers what it keeps side by side, so that it can write whole lines.
  int total = 0;
  UNROLLED for (int round = 0; round < ROUNDS; round++) {
    u32 kept = 0;
    UNROLLED for (int k = 0; k < PACK; k++) {
      bool wanted = Function::apply(constants, values[round].at[k], marks[round].at[k]);
      kept |= u32(wanted && (WHOLE || share.at(round) + k < count)) << k;
    }
    int through = total + scan_warp(int(__popc(kept)), Plus());
    int place = through - __popc(kept);
    UNROLLED for (int k = 0; k < PACK; k++) {
      if (kept >> k & 1) gathered[place++] = values[round].at[k];
    }
    total = shuffle(through, 31);
  }
  i64 before = Chain<i64>{chain}.before_warp(share.tile, total, true, 0, Plus());
  out += before + (start ? *start : 0);
  _Pragma("unroll 4") for (int i = lane(); i < total; i += 32) out[i] = gathered[i];
  if (share.tile == gridDim.x - 1 && threadIdx.x == THREADS - 1) *selected = before + total;
}

KERNEL select_if(const Value* in, const u8* flags, i64 count, Constants<Function::constant_count> constants,
                 const i64* start, u64* chain, Value* out, i64* selected) {
  __shared__ Value gathered[WARPS][32 * ROUNDS * PACK];
  Share share(chain, count);
  if (share.full && is_aligned(in) && is_aligned(flags)) {
    select_tile<true>(in, flags, count, constants, start, chain, out, selected, share, gathered[warp()]);
  } else {
    select_tile<false>(in, flags, count, constants, start, chain, out, selected, share, gathered[warp()]);
  }
}

}  // namespace culebra
