// Copies the values whose byte in keys is the wanted flag. A seed on the device says where in
// values_out to begin, which lets a partition keep the order of every part.
#ifdef __HIPCC__
#include <rocprim/device/device_select.hpp>
#else
#include <cub/device/device_select.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

struct Wanted {
  const u8* flags;
  int wanted;

  CULEBRA_BOTH bool operator()(i64 i) const { return wanted < 0 ? flags[i] != 0 : flags[i] == wanted; }
};

struct Output {
  Value* values;
  Seed<i64> start;

  CULEBRA_BOTH Value& operator()(i64 i) const { return values[start() + i]; }
};

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  Value* in = at<Value>(call.values);
  auto flags = indexed(Wanted{at<u8>(call.keys), call.wanted_flag});
  auto out = indexed(Output{at<Value>(call.values_out), Seed<i64>(call)});
  i64* selected = at<i64>(call.count_out);
#ifdef __HIPCC__
  return rocprim::select(storage, bytes, in, flags, out, selected, size_t(call.count), stream);
#else
  CULEBRA_REFUSE_LARGE_COUNT_IN_OLD_CUB(call.count);
  return cub::DeviceSelect::Flagged(storage, bytes, in, flags, out, selected, call.count, stream);
#endif
}

}  // namespace culebra::CULEBRA_UNIT
