// What a kernel sees. It includes nothing, so that g++ is quick.
struct uint3 {
  unsigned x, y, z;
};
extern "C" {
extern uint3 threadIdx, blockIdx, blockDim, gridDim;
extern char sim_dynamic_shared[];
int sim_barrier(int vote);
const unsigned long long* sim_exchange(unsigned long long own);
}

#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __constant__
#define __fdividef(a, b) ((a) / (b))
#define __shared__ static
#define memcpy __builtin_memcpy
#define isfinite __builtin_isfinite
#define isnan __builtin_isnan
constexpr int warpSize = 32;

inline int sim_lane() { return (threadIdx.x + threadIdx.y * blockDim.x) % 32; }
template <class To, class From> To sim_cast(From from) {
  To to = {};
  memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

inline void __syncthreads() { sim_barrier(0); }
inline int __syncthreads_or(int vote) { return sim_barrier(vote); }
inline void __syncwarp() { sim_exchange(0); }
inline void __threadfence() {}
template <class T> T __shfl_sync(unsigned, T value, int from) {
  return sim_cast<T>(sim_exchange(sim_cast<unsigned long long>(value))[from % 32]);
}
template <class T> T __shfl_down_sync(unsigned mask, T value, int gap) {
  return __shfl_sync(mask, value, sim_lane() + (sim_lane() + gap < 32 ? gap : 0));
}
inline unsigned __ballot_sync(unsigned, bool vote) {
  const unsigned long long* votes = sim_exchange(vote);
  unsigned all = 0;
  for (int lane = 0; lane < 32; lane++) all |= votes[lane] << lane;
  return all;
}

template <class T, class U> T atomicAdd(T* at, U value) { T old = *at; return *at += value, old; }
template <class T, class U> T atomicOr(T* at, U value) { T old = *at; return *at |= value, old; }
template <class T> T atomicCAS(T* at, T expected, T value) { T old = *at; return *at = old == expected ? value : old, old; }
template <class T> T atomicMin(T* at, T value) { T old = *at; return *at = value < old ? value : old, old; }
template <class T> T atomicMax(T* at, T value) { T old = *at; return *at = old < value ? value : old, old; }
template <class T> T __ldcs(const T* at) { return *at; }
template <class T, class U> auto min(T a, U b) { return a < b ? a : b; }
inline long long clock64() { static long long now; return now += 1 << 30; }

inline int __popc(unsigned a) { return __builtin_popcount(a); }
inline int __popcll(unsigned long long a) { return __builtin_popcountll(a); }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned __int128)a * b >> 64; }
inline int __clz(unsigned a) { return __builtin_clz(a); }
inline int __ffs(unsigned a) { return __builtin_ffs(a); }
inline float __int_as_float(int a) { return sim_cast<float>(a); }
inline int __float_as_int(float a) { return sim_cast<int>(a); }
inline double __longlong_as_double(long long a) { return sim_cast<double>(a); }
inline long long __double_as_longlong(double a) { return sim_cast<long long>(a); }

#define SIM_MATH(name) \
  template <class T, class... More> T name(T a, More... more) { \
    if constexpr (sizeof(T) == 4) return __builtin_##name##f(a, more...); else return __builtin_##name(a, more...); }
SIM_MATH(log2) SIM_MATH(asinh) SIM_MATH(acosh) SIM_MATH(atanh) SIM_MATH(nextafter)
SIM_MATH(fabs) SIM_MATH(fmod) SIM_MATH(sqrt) SIM_MATH(cbrt) SIM_MATH(exp) SIM_MATH(expm1) SIM_MATH(log)
SIM_MATH(log10) SIM_MATH(log1p) SIM_MATH(sin) SIM_MATH(cos) SIM_MATH(tan) SIM_MATH(asin) SIM_MATH(acos)
SIM_MATH(atan) SIM_MATH(sinh) SIM_MATH(cosh) SIM_MATH(tanh) SIM_MATH(floor) SIM_MATH(ceil) SIM_MATH(rint)
SIM_MATH(atan2) SIM_MATH(hypot) SIM_MATH(fma) SIM_MATH(pow) SIM_MATH(erf) SIM_MATH(erfc) SIM_MATH(ldexp)
SIM_MATH(copysign) SIM_MATH(frexp)
inline int ilogb(double a) { return __builtin_ilogb(a); }
// A GPU's put -0 before 0.
template <class T> T fmin(T a, T b) { return a != a || b < a || (a == b && __builtin_signbit(b)) ? b : a; }
template <class T> T fmax(T a, T b) { return a != a || a < b || (a == b && __builtin_signbit(a)) ? b : a; }

struct SimKernel {
  int count, sizes[64];
  void (*run)(char** arguments);
};

template <auto KERNEL, class... Parameters> constexpr SimKernel sim_describe(void (*)(Parameters...)) {
  return {sizeof...(Parameters), {sizeof(Parameters)...}, [](char** arguments) {
            // A braced list is evaluated from left to right.
            struct Call {
              Call(Parameters... values) { KERNEL(values...); }
            };
            Call{*(Parameters*)*arguments++...};
          }};
}
