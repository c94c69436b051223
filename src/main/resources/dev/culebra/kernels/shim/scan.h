// Scans values into values_out, which may be the same memory.
#ifdef __HIPCC__
#include <rocprim/device/device_scan.hpp>
#else
#include <cub/device/device_scan.cuh>
#endif

// CUB picks its tuned tiles only for its own operators, and they suit a lambda just as well. The trait
// is not public, so it is set only in the versions where it is known to do nothing else.
#if !defined(CULEBRA_BUILT_IN) && CUB_VERSION >= 200500 && CUB_VERSION < 300100
CUB_NAMESPACE_BEGIN
namespace detail {
template <> struct basic_binary_op_t<culebra::CULEBRA_UNIT::Operator> : std::true_type {};
}
CUB_NAMESPACE_END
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

template <class Initial>
Status exclusive(const culebra_call& call, Initial initial, void* storage, size_t& bytes, Stream stream) {
  Value* in = at<Value>(call.values);
  Value* out = at<Value>(call.values_out);
#ifdef __HIPCC__
  return rocprim::exclusive_scan(storage, bytes, in, out, initial, size_t(call.count), make_operator(call), stream);
#else
  CULEBRA_REFUSE_LARGE_COUNT_IN_OLD_CUB(call.count);
  return cub::DeviceScan::ExclusiveScan(storage, bytes, in, out, make_operator(call), initial, call.count, stream);
#endif
}

// Only with a plain pointer: CUB reads a future with any other iterator on the host.
#ifdef __HIPCC__
using Future = rocprim::future_value<Value>;
#else
using Future = cub::FutureValue<Value>;
#endif

Status run(const culebra_call& call, void* storage, size_t& bytes, Stream stream) {
  Value* in = at<Value>(call.values);
  Seed<Value> seed(call);
  if (!call.has_seed) return inclusive(call, in, storage, bytes, stream);
  if (!call.exclusive) return inclusive(call, indexed(SeededInput{in, seed, make_operator(call)}), storage, bytes, stream);
  if (call.seed) return exclusive(call, Future(at<Value>(call.seed)), storage, bytes, stream);
  return exclusive(call, seed.on_host, storage, bytes, stream);
}

}  // namespace culebra::CULEBRA_UNIT
