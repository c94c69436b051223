// The operator of a scan. The vendors tune for their own functors, so those stand in
// wherever they compute what Java does.
#ifdef __HIPCC__
#include <rocprim/functional.hpp>
#else
#include <cub/thread/thread_operators.cuh>
#endif

namespace culebra::CULEBRA_UNIT {

inline auto make_operator(const culebra_call& call) {
#if !defined(CULEBRA_BUILT_IN)
  return bind<Lambda, Value, Value>(call);
#else
#if defined(__HIPCC__)
  using ADD = rocprim::plus<Value>;
  using MIN = rocprim::minimum<Value>;
  using MAX = rocprim::maximum<Value>;
#elif CUB_VERSION >= 200800
  // The transparent forms are the tuned ones, but they would promote narrow types to int.
  using Operand = std::conditional_t<sizeof(Value) < 4, Value, void>;
  using ADD = cuda::std::plus<Operand>;
  using MIN = cuda::minimum<Operand>;
  using MAX = cuda::maximum<Operand>;
#else
  using ADD = cub::Sum;
  using MIN = cub::Min;
  using MAX = cub::Max;
#endif
  return CULEBRA_BUILT_IN{};
#endif
}

using Operator = decltype(make_operator(std::declval<culebra_call>()));

}  // namespace culebra::CULEBRA_UNIT
