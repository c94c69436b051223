// Finds the first least or greatest key. The vendors' ArgMin mistakes infinities and NaN.
// values_out receives a Candidate, so its first 8 bytes are the index.
#ifdef __HIPCC__
#include <rocprim/device/device_reduce.hpp>
#else
#include <cub/device/device_reduce.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

struct Candidate {
  i64 index;
  i64 rank;
};

struct Rank {
  const Key* keys;
  bool greatest;

  __device__ i64 rank(Key key) const {
    if (is_float<Key> && key != key) return INT64_MIN;
    i64 ascending = i64(sort_key(key)) ^ (is_signed<Key> ? 0 : INT64_MIN);
    return greatest ? ~ascending : ascending;
  }
  CULEBRA_BOTH Candidate operator()(i64 i) const { CULEBRA_RETURN({i, rank(keys[i])}); }
};

struct Better {
  CULEBRA_BOTH Candidate operator()(const Candidate& a, const Candidate& b) const {
    return b.rank < a.rank || (b.rank == a.rank && b.index < a.index) ? b : a;
  }
};

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  auto in = indexed(Rank{at<Key>(call.keys), call.greatest != 0});
  Candidate* out = at<Candidate>(call.values_out);
  Candidate worst{INT64_MAX, INT64_MAX};
#ifdef __HIPCC__
  return rocprim::reduce(storage, bytes, in, out, worst, size_t(call.count), Better{}, stream);
#else
  CULEBRA_REFUSE_LARGE_COUNT_IN_OLD_CUB(call.count);
  return cub::DeviceReduce::Reduce(storage, bytes, in, out, call.count, Better{}, worst, stream);
#endif
}

}  // namespace culebra::CULEBRA_UNIT
