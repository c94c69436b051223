// Merges two sorted inputs. CUB has had that since CUDA 12.8; before, they are joined and sorted.
#ifdef __HIPCC__
#include <rocprim/device/device_merge.hpp>
#elif __has_include(<cub/device/device_merge.cuh>)
#include <cub/device/device_merge.cuh>
#else
#include <cub/device/device_merge_sort.cuh>
#define CULEBRA_MERGES_BY_SORTING
#endif

namespace culebra::CULEBRA_UNIT {

#ifdef CULEBRA_MERGES_BY_SORTING
template <class T> Status join(const culebra_call& call, T* first, T* second, T* out, Stream stream) {
  Status status = cudaMemcpyAsync(out, first, call.count * sizeof(T), cudaMemcpyDeviceToDevice, stream);
  if (status != success) return status;
  return cudaMemcpyAsync(out + call.count, second, call.second_count * sizeof(T), cudaMemcpyDeviceToDevice, stream);
}
#endif

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  auto less = bind<Lambda, bool, Key>(call);
  Key* first = at<Key>(call.keys);
  Key* second = at<Key>(call.second_keys);
  Key* out = at<Key>(call.keys_out);
#ifdef __HIPCC__
  // rocPRIM keeps its partition points in 32 bits.
  if (call.count + call.second_count > UINT32_MAX) return too_many;
#else
  if (CUB_VERSION < 300000 && call.count + call.second_count > INT32_MAX) return too_many;
#endif
#if defined(__HIPCC__) && defined(CULEBRA_PAIRS)
  return rocprim::merge(storage, bytes, first, second, out, at<Value>(call.values), at<Value>(call.second_values),
                        at<Value>(call.values_out), call.count, call.second_count, less, stream);
#elif defined(__HIPCC__)
  return rocprim::merge(storage, bytes, first, second, out, call.count, call.second_count, less, stream);
#elif defined(CULEBRA_MERGES_BY_SORTING)
  i64 count = call.count + call.second_count;
  Status status = storage ? join(call, first, second, out, stream) : success;
#ifdef CULEBRA_PAIRS
  Value* values = at<Value>(call.values_out);
  if (storage && status == success) status = join(call, at<Value>(call.values), at<Value>(call.second_values), values, stream);
  return status != success ? status : cub::DeviceMergeSort::StableSortPairs(storage, bytes, out, values, count, less, stream);
#else
  return status != success ? status : cub::DeviceMergeSort::StableSortKeys(storage, bytes, out, count, less, stream);
#endif
#elif defined(CULEBRA_PAIRS)
  return cub::DeviceMerge::MergePairs(storage, bytes, first, at<Value>(call.values), call.count, second,
                                      at<Value>(call.second_values), call.second_count, out,
                                      at<Value>(call.values_out), less, stream);
#else
  return cub::DeviceMerge::MergeKeys(storage, bytes, first, call.count, second, call.second_count, out, less, stream);
#endif
}

}  // namespace culebra::CULEBRA_UNIT
