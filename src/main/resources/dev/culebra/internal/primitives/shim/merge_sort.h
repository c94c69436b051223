// Sorts keys, and their values, in place and stably, by a comparator.
#ifdef __HIPCC__
#include <rocprim/device/device_merge_sort.hpp>
#else
#include <cub/device/device_merge_sort.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  auto less = bind<Lambda, bool, Key>(call);
  Key* keys = at<Key>(call.keys);
#if defined(__HIPCC__) && defined(CULEBRA_PAIRS)
  Value* values = at<Value>(call.values);
  return rocprim::merge_sort(storage, bytes, keys, keys, values, values, size_t(call.count), less, stream);
#elif defined(__HIPCC__)
  return rocprim::merge_sort(storage, bytes, keys, keys, size_t(call.count), less, stream);
#elif defined(CULEBRA_PAIRS)
  return cub::DeviceMergeSort::StableSortPairs(storage, bytes, keys, at<Value>(call.values), call.count, less, stream);
#else
  return cub::DeviceMergeSort::StableSortKeys(storage, bytes, keys, call.count, less, stream);
#endif
}

}  // namespace culebra::CULEBRA_UNIT
