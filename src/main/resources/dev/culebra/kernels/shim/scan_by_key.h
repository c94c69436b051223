// Scans each run of equal keys. An exclusive scan may not be in place.
#ifdef __HIPCC__
#include <rocprim/device/device_scan_by_key.hpp>
#else
#include <cub/device/device_scan.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

// Every form is an inclusive scan of this input: one instantiation, and the seed may be on the device.
struct Input {
  const Key* keys;
  const Value* values;
  SameKey<Key> same;
  Seed<Value> seed;
  Operator op;
  bool has_seed;
  bool exclusive;

  CULEBRA_BOTH Value operator()(i64 i) const {
    if (!has_seed) return values[i];
    bool first = i == 0 || !same(keys[i - 1], keys[i]);
    if (exclusive) return first ? seed() : values[i - 1];
    return first ? op(seed(), values[i]) : values[i];
  }
};

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  Key* keys = at<Key>(call.keys);
  SameKey<Key> same{call.float_keys != 0};
  Operator op = make_operator(call);
  auto in = indexed(
      Input{keys, at<Value>(call.values), same, Seed<Value>(call), op, call.has_seed != 0, call.exclusive != 0});
  Value* out = at<Value>(call.values_out);
#ifdef __HIPCC__
  return rocprim::inclusive_scan_by_key(storage, bytes, keys, in, out, size_t(call.count), op, same, stream);
#else
  CULEBRA_REFUSE_LARGE_COUNT_IN_OLD_CUB(call.count);
  return cub::DeviceScan::InclusiveScanByKey(storage, bytes, keys, in, out, op, call.count, same, stream);
#endif
}

}  // namespace culebra::CULEBRA_UNIT
