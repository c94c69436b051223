// What every algorithm of the shim shares. Before an algorithm's file, the library writes the types
// Key and Value, any Lambda, and some macros. Each instantiation has the namespace CULEBRA_UNIT, so
// that many can share one run of the compiler, most of which goes into parsing the vendor's headers.
#include <cstdint>
#include <cstring>
#include <iterator>
#include <type_traits>

#define CULEBRA_BOTH __host__ __device__ inline

// The vendors name functors in host code but call them on the device only.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define CULEBRA_RETURN(...) return __VA_ARGS__
#else
#define CULEBRA_RETURN(...) return {}
#endif

namespace culebra {

#ifdef __HIPCC__
using Status = hipError_t;
using Stream = hipStream_t;
constexpr Status success = hipSuccess;
constexpr Status too_many = hipErrorNotSupported;
inline void clear_error() { (void) hipGetLastError(); }
#else
using Status = cudaError_t;
using Stream = cudaStream_t;
constexpr Status success = cudaSuccess;
constexpr Status too_many = cudaErrorNotSupported;
inline void clear_error() { (void) cudaGetLastError(); }
#endif

template <class T> T* at(culebra_address address) { return reinterpret_cast<T*>(address); }

// An iterator whose element i is function(i). It may yield a reference, and so serve as an output.
template <class Function> struct Indexed {
  using reference = decltype(std::declval<const Function&>()(i64()));
  using value_type = std::decay_t<reference>;
  using pointer = value_type*;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  Function function;
  i64 position;

  CULEBRA_BOTH reference operator*() const { return function(position); }
  CULEBRA_BOTH reference operator[](difference_type i) const { return function(position + i); }
  CULEBRA_BOTH Indexed operator+(difference_type i) const { return {function, position + i}; }
  CULEBRA_BOTH Indexed operator-(difference_type i) const { return {function, position - i}; }
  CULEBRA_BOTH difference_type operator-(const Indexed& other) const { return position - other.position; }
  CULEBRA_BOTH Indexed& operator+=(difference_type i) { position += i; return *this; }
  CULEBRA_BOTH Indexed& operator++() { ++position; return *this; }
};
template <class Function> Indexed<Function> indexed(Function function) { return {function, 0}; }

// The initial value, which earlier work on the stream may still be computing.
template <class T> struct Seed {
  const T* on_device;
  T on_host;

  explicit Seed(const culebra_call& call) : on_device(at<T>(call.seed)) {
    std::memcpy(&on_host, &call.seed_bits, sizeof(T));
  }
  CULEBRA_BOTH T operator()(i64 = 0) const { return on_device ? *on_device : on_host; }
};

// Compares keys of one width by their bits, so that floats need no instantiation of their own.
template <class Bits> struct SameKey {
  bool floats;

  CULEBRA_BOTH bool is_nan(Bits key) const {
    constexpr u64 infinity = sizeof(Bits) == 8 ? 0x7ff0000000000000ULL : 0x7f800000ULL;
    return Bits(key << 1) > infinity << 1;
  }
  CULEBRA_BOTH bool operator()(Bits a, Bits b) const {
    return a == b || (floats && is_nan(a) && is_nan(b));
  }
};

// The operator or comparator that the library rendered as Lambda, with its constants.
template <class Lambda, class Result, class T> struct Bound {
  Constants<Lambda::constant_count> constants;

  CULEBRA_BOTH Result operator()(const T& a, const T& b) const {
    CULEBRA_RETURN(Lambda::apply(constants, a, b));
  }
};
template <class Lambda, class Result, class T> Bound<Lambda, Result, T> bind(const culebra_call& call) {
  Bound<Lambda, Result, T> bound;
  std::memcpy(&bound.constants, call.constants, sizeof bound.constants);
  return bound;
}

template <class Run> int32_t enter(culebra_call& call, Run run) {
  size_t bytes = call.storage_bytes;
  Status status = run(call, at<void>(call.storage), bytes, reinterpret_cast<Stream>(call.stream));
  call.storage_bytes = bytes;
  if (status != success) clear_error();
  return status == too_many && call.count + call.second_count > INT32_MAX ? CULEBRA_TOO_MANY : status;
}

}  // namespace culebra

// CUB took 32-bit counts in several algorithms until 2.8.
#define CULEBRA_REFUSE_LARGE_COUNT_IN_OLD_CUB(count) \
  if (CUB_VERSION < 200800 && (count) > INT32_MAX) return too_many
