// Folds each run of equal keys. A value_stride of 0 repeats one value, which counts the runs' lengths.
#ifdef __HIPCC__
#include <rocprim/device/device_reduce_by_key.hpp>
#else
#include <cub/device/device_reduce.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

struct Strided {
  const Value* values;
  i64 stride;

  CULEBRA_BOTH Value operator()(i64 i) const { return values[i * stride]; }
};

// CUB takes no test of equality here, so every NaN is read as the same bits.
struct Canonical {
  const Key* keys;
  SameKey<Key> same;

  CULEBRA_BOTH Key operator()(i64 i) const {
    Key key = keys[i];
    return same.floats && same.is_nan(key) ? Key(sizeof(Key) == 8 ? 0x7ff8000000000000ULL : 0x7fc00000ULL) : key;
  }
};

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  auto keys = indexed(Canonical{at<Key>(call.keys), {call.float_keys != 0}});
  auto values = indexed(Strided{at<Value>(call.values), call.value_stride});
  Key* keys_out = at<Key>(call.keys_out);
  Value* out = at<Value>(call.values_out);
  i64* runs = at<i64>(call.count_out);
#ifdef __HIPCC__
  return rocprim::reduce_by_key(storage, bytes, keys, values, size_t(call.count), keys_out, out, runs,
                                make_operator(call), rocprim::equal_to<Key>(), stream);
#else
  CULEBRA_REFUSE_LARGE_COUNT_IN_OLD_CUB(call.count);
  return cub::DeviceReduce::ReduceByKey(storage, bytes, keys, keys_out, values, out, runs, make_operator(call),
                                        call.count, stream);
#endif
}

}  // namespace culebra::CULEBRA_UNIT
