// Scans values into values_out, which may be the same memory.
#ifdef __HIPCC__
#include <rocprim/device/device_scan.hpp>
#else
#include <cub/device/device_scan.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

// Neither vendor starts an inclusive scan from a value on the device, so it joins the first element.
struct SeededInput {
  const Value* values;
  Seed<Value> seed;
  Operator op;

  CULEBRA_BOTH Value operator()(i64 i) const { return i == 0 ? Value(op(seed(), values[0])) : values[i]; }
};

template <class Input>
Status inclusive(const culebra_call& call, Input in, void* storage, size_t& bytes, Stream stream) {
  Value* out = at<Value>(call.values_out);
#ifdef __HIPCC__
  return rocprim::inclusive_scan(storage, bytes, in, out, size_t(call.count), make_operator(call), stream);
#else
  CULEBRA_REFUSE_LARGE_COUNT_IN_OLD_CUB(call.count);
  return cub::DeviceScan::InclusiveScan(storage, bytes, in, out, make_operator(call), call.count, stream);
#endif
}

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  Value* in = at<Value>(call.values);
  if (!call.has_seed) return inclusive(call, in, storage, bytes, stream);
  Seed<Value> seed(call);
  Operator op = make_operator(call);
  if (!call.exclusive) return inclusive(call, indexed(SeededInput{in, seed, op}), storage, bytes, stream);
  Value* out = at<Value>(call.values_out);
#ifdef __HIPCC__
  rocprim::future_value<Value, Indexed<Seed<Value>>> future(indexed(seed));
  return rocprim::exclusive_scan(storage, bytes, in, out, future, size_t(call.count), op, stream);
#else
  CULEBRA_REFUSE_LARGE_COUNT_IN_OLD_CUB(call.count);
  cub::FutureValue<Value, Indexed<Seed<Value>>> future(indexed(seed));
  return cub::DeviceScan::ExclusiveScan(storage, bytes, in, out, op, future, call.count, stream);
#endif
}

}  // namespace culebra::CULEBRA_UNIT
