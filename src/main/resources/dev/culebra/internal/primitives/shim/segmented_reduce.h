// Folds each segment, from the seed. The offsets have been checked.
#ifdef __HIPCC__
#include <rocprim/device/device_segmented_reduce.hpp>
#else
#include <cub/device/device_segmented_reduce.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  Value* in = at<Value>(call.values);
  Value* out = at<Value>(call.values_out);
  i64* offsets = at<i64>(call.second_keys);
  Value seed = Seed<Value>(call).on_host;
#ifdef __HIPCC__
  // rocPRIM narrows the offsets to 32 bits.
  if (call.count > UINT32_MAX) return too_many;
  return rocprim::segmented_reduce(storage, bytes, in, out, unsigned(call.second_count), offsets, offsets + 1,
                                   make_operator(call), seed, stream);
#else
  return cub::DeviceSegmentedReduce::Reduce(storage, bytes, in, out, int(call.second_count), offsets, offsets + 1,
                                            make_operator(call), seed, stream);
#endif
}

}  // namespace culebra::CULEBRA_UNIT
