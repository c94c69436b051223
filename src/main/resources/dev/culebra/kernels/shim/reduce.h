// Folds values, from the seed, into values_out.
#ifdef __HIPCC__
#include <rocprim/device/device_reduce.hpp>
#else
#include <cub/device/device_reduce.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  Value* in = at<Value>(call.values);
  Value* out = at<Value>(call.values_out);
  Value seed = Seed<Value>(call).on_host;
#ifdef __HIPCC__
  return rocprim::reduce(storage, bytes, in, out, seed, size_t(call.count), make_operator(call), stream);
#else
  CULEBRA_REFUSE_LARGE_COUNT_IN_OLD_CUB(call.count);
  auto reduce = [&](auto count) {
    return cub::DeviceReduce::Reduce(storage, bytes, in, out, count, make_operator(call), seed, stream);
  };
  // Offsets of 64 bits cost CUB a percent or two of its speed.
  return call.count <= INT32_MAX ? reduce(i32(call.count)) : reduce(call.count);
#endif
}

}  // namespace culebra::CULEBRA_UNIT
