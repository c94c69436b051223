// Sorts integer keys, and their values, into keys_out and values_out. If those are the inputs,
// second_keys and second_values are spare memory of the same size.
#ifdef __HIPCC__
#include <rocprim/device/device_radix_sort.hpp>
#else
#include <cub/device/device_radix_sort.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

#ifdef __HIPCC__
template <class T> using Buffers = rocprim::double_buffer<T>;
template <class T> T* current(Buffers<T>& buffers) { return buffers.current(); }
inline Status copy(void* to, void* from, size_t bytes, Stream stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}
#define CULEBRA_SORT_KEYS rocprim::radix_sort_keys
#define CULEBRA_SORT_KEYS_DESCENDING rocprim::radix_sort_keys_desc
#define CULEBRA_SORT_PAIRS rocprim::radix_sort_pairs
#define CULEBRA_SORT_PAIRS_DESCENDING rocprim::radix_sort_pairs_desc
#else
template <class T> using Buffers = cub::DoubleBuffer<T>;
template <class T> T* current(Buffers<T>& buffers) { return buffers.Current(); }
inline Status copy(void* to, void* from, size_t bytes, Stream stream) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}
#define CULEBRA_SORT_KEYS cub::DeviceRadixSort::SortKeys
#define CULEBRA_SORT_KEYS_DESCENDING cub::DeviceRadixSort::SortKeysDescending
#define CULEBRA_SORT_PAIRS cub::DeviceRadixSort::SortPairs
#define CULEBRA_SORT_PAIRS_DESCENDING cub::DeviceRadixSort::SortPairsDescending
#endif

// After an odd number of passes the result lies in the spare memory.
template <class T> Status settle(Buffers<T>& buffers, culebra_address home, i64 count, Stream stream) {
  return current(buffers) == at<T>(home) ? success : copy(at<T>(home), current(buffers), count * sizeof(T), stream);
}

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  auto sort = [&](auto&&... data) {
    return CULEBRA_SORT(storage, bytes, data..., CULEBRA_COUNT(call.count), call.begin_bit, call.end_bit, stream);
  };
  Buffers<Key> keys(at<Key>(call.keys), at<Key>(call.second_keys));
#ifdef CULEBRA_PAIRS
  if (call.keys != call.keys_out) {
    return sort(at<Key>(call.keys), at<Key>(call.keys_out), at<Value>(call.values), at<Value>(call.values_out));
  }
  Buffers<Value> values(at<Value>(call.values), at<Value>(call.second_values));
  Status status = sort(keys, values);
  if (status == success && storage) status = settle(values, call.values, call.count, stream);
#else
  if (call.keys != call.keys_out) return sort(at<Key>(call.keys), at<Key>(call.keys_out));
  Status status = sort(keys);
#endif
  return status == success && storage ? settle(keys, call.keys, call.count, stream) : status;
}

}  // namespace culebra::CULEBRA_UNIT
