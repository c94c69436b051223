// Java's arithmetic in C++, where overflow, wide shifts and casts out of range are undefined.
// It includes nothing, because NVRTC and hipRTC have no standard headers.
namespace culebra {

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

#define CULEBRA_FUNCTION static __device__ inline

template <class T> constexpr bool is_float = T(0.5) != T(0);
template <class T> constexpr bool is_signed = T(-1) < T(0);

// The unsigned type in which T's arithmetic wraps. Narrower ones would be promoted to int.
template <int Bytes> struct Wrapping { typedef u32 type; };
template <> struct Wrapping<8> { typedef u64 type; };
template <class T> using wrapping = typename Wrapping<sizeof(T)>::type;

template <class T> CULEBRA_FUNCTION T from_bits(u64 bits) {
  if constexpr (!is_float<T>) return T(bits);
  else if constexpr (sizeof(T) == 4) return __int_as_float(i32(bits));
  else return __longlong_as_double(i64(bits));
}

// A key whose order under < is that of Double.compare: -0.0 before 0.0, and all NaNs equal and last.
template <class T> CULEBRA_FUNCTION T sort_key(T a) { return a; }
CULEBRA_FUNCTION i32 sort_key(f32 a) {
  i32 bits = a != a ? 0x7fc00000 : __float_as_int(a);
  return bits < 0 ? bits ^ 0x7fffffff : bits;
}
CULEBRA_FUNCTION i64 sort_key(f64 a) {
  i64 bits = a != a ? 0x7ff8000000000000LL : __double_as_longlong(a);
  return bits < 0 ? bits ^ 0x7fffffffffffffffLL : bits;
}

#define CULEBRA_ARITHMETIC(name, symbol)                      \
  template <class T> CULEBRA_FUNCTION T name(T a, T b) {      \
    if constexpr (is_float<T>) return a symbol b;             \
    else return T(wrapping<T>(a) symbol wrapping<T>(b));      \
  }
CULEBRA_ARITHMETIC(op_add, +)
CULEBRA_ARITHMETIC(op_subtract, -)
CULEBRA_ARITHMETIC(op_multiply, *)
CULEBRA_ARITHMETIC(op_and, &)
CULEBRA_ARITHMETIC(op_or, |)
CULEBRA_ARITHMETIC(op_xor, ^)

// The optimiser takes a negated integer to be exact once it has matched "abs", even where the
// source wraps, and then widens MIN_VALUE wrongly. It cannot see through this.
template <class T> CULEBRA_FUNCTION T opaque(T a) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 8) asm("" : "+l"(a));
  else asm("" : "+r"(a));
#endif
  return a;
}

template <class T> CULEBRA_FUNCTION T op_negate(T a) {
  if constexpr (is_float<T>) return -a;
  else return T(opaque(wrapping<T>(0) - wrapping<T>(a)));
}

template <class T> CULEBRA_FUNCTION T op_abs(T a) {
  if constexpr (is_float<T>) return fabs(a);
  else if constexpr (is_signed<T>) return a < 0 ? op_negate(a) : a;
  else return a;
}

template <class T> CULEBRA_FUNCTION T op_signum(T a) {
  if constexpr (is_signed<T>) return a > 0 ? T(1) : a < 0 ? T(-1) : a;
  else return a != 0;
}

template <class T> CULEBRA_FUNCTION T op_divide(T a, T b) {
  if constexpr (is_float<T>) return a / b;
  else return b == 0 ? T(0) : is_signed<T> && b == T(-1) ? op_negate(a) : T(a / b);
}

template <class T> CULEBRA_FUNCTION T op_remainder(T a, T b) {
  if constexpr (is_float<T>) return fmod(a, b);
  else return b == 0 || (is_signed<T> && b == T(-1)) ? T(0) : T(a % b);
}

// fmin and fmax order the zeros as Java does, on both vendors' hardware, but they drop a NaN.
template <class T> CULEBRA_FUNCTION T unless_nan(T a, T otherwise) { return a != a ? a : otherwise; }
template <class T> CULEBRA_FUNCTION T op_min(T a, T b) {
  if constexpr (is_float<T>) return unless_nan(a, unless_nan(b, fmin(a, b)));
  else return b < a ? b : a;
}
template <class T> CULEBRA_FUNCTION T op_max(T a, T b) {
  if constexpr (is_float<T>) return unless_nan(a, unless_nan(b, fmax(a, b)));
  else return a < b ? b : a;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
CULEBRA_FUNCTION f32 op_min(f32 a, f32 b) {
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
CULEBRA_FUNCTION f32 op_max(f32 a, f32 b) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
#endif

template <class T> CULEBRA_FUNCTION u32 distance(T b) { return u32(b) & (sizeof(T) == 8 ? 63 : 31); }
template <class T> CULEBRA_FUNCTION T op_shift_left(T a, T b) { return T(wrapping<T>(a) << distance(b)); }
template <class T> CULEBRA_FUNCTION T op_shift_right(T a, T b) { return T(a >> distance(b)); }
template <class T> CULEBRA_FUNCTION T op_shift_right_unsigned(T a, T b) {
  return T(wrapping<T>(a) >> distance(b));
}
template <class T> CULEBRA_FUNCTION T op_bit_count(T a) {
  return T(__popcll(u64(a) << (64 - 8 * sizeof(T))));
}

template <class T> CULEBRA_FUNCTION u8 op_less(T a, T b) { return a < b; }
template <class T> CULEBRA_FUNCTION u8 op_less_or_equal(T a, T b) { return a <= b; }
template <class T> CULEBRA_FUNCTION u8 op_equal(T a, T b) { return a == b; }
template <class T> CULEBRA_FUNCTION u8 op_sorts_before(T a, T b) { return sort_key(a) < sort_key(b); }
CULEBRA_FUNCTION u8 op_both(u8 a, u8 b) { return a & b; }
CULEBRA_FUNCTION u8 op_either(u8 a, u8 b) { return a | b; }
template <class T> CULEBRA_FUNCTION T op_select(u8 test, T a, T b) { return test ? a : b; }

template <class To, class From> CULEBRA_FUNCTION To op_cast(From a) {
  if constexpr (is_float<To> || !is_float<From>) {
    return To(a);
  } else if constexpr (is_signed<To> && sizeof(To) < 4) {
    return To(op_cast<i32>(a));
  } else {
    constexpr To most = To(~0ULL >> (64 - 8 * sizeof(To) + is_signed<To>));
    constexpr To least = is_signed<To> ? To(-most - 1) : To(0);
    return a != a ? To(0) : a <= From(least) ? least : a >= From(most) ? most : To(a);
  }
}

#define CULEBRA_MATH(name) \
  template <class T, class... More> CULEBRA_FUNCTION T op_##name(T a, More... more) { return name(a, more...); }
CULEBRA_MATH(sqrt) CULEBRA_MATH(cbrt) CULEBRA_MATH(exp) CULEBRA_MATH(expm1) CULEBRA_MATH(log)
CULEBRA_MATH(log10) CULEBRA_MATH(log1p) CULEBRA_MATH(sin) CULEBRA_MATH(cos) CULEBRA_MATH(tan)
CULEBRA_MATH(asin) CULEBRA_MATH(acos) CULEBRA_MATH(atan) CULEBRA_MATH(sinh) CULEBRA_MATH(cosh)
CULEBRA_MATH(tanh) CULEBRA_MATH(floor) CULEBRA_MATH(ceil) CULEBRA_MATH(rint) CULEBRA_MATH(atan2)
CULEBRA_MATH(hypot) CULEBRA_MATH(fma) CULEBRA_MATH(erf) CULEBRA_MATH(erfc)
CULEBRA_MATH(log2) CULEBRA_MATH(asinh) CULEBRA_MATH(acosh) CULEBRA_MATH(atanh)

// C makes 1 of 1 to the power of NaN or infinity, and Java makes NaN.
template <class T> CULEBRA_FUNCTION T op_pow(T a, T b) {
  return b == 2 ? a * a : fabs(a) == 1 && b - b != 0 ? b - b : pow(a, b);
}

template <class T> CULEBRA_FUNCTION T op_copy_sign(T a, T b) { return copysign(a, b); }
template <class T> CULEBRA_FUNCTION T op_next_after(T a, T b) { return nextafter(a, b); }

// Fills a QueuedError's record, unless it is full. One instruction writes both words, so those of
// two threads never mix, and the host's memory needs no atomic operation.
struct alignas(16) Report { i64 first, number; };
CULEBRA_FUNCTION u8 op_report(i64 record, i64 first, i64 number) {
  if (first != 0 && *(const volatile i64*)record == 0) *(Report*)record = {first, number};
  return first == 0;
}

template <class To, class From> CULEBRA_FUNCTION To op_reinterpret(From a) {
  if constexpr (!is_float<From>) return from_bits<To>(u64(a));
  else if constexpr (sizeof(From) == 4) return To(__float_as_int(a));
  else return To(__double_as_longlong(a));
}


CULEBRA_FUNCTION u64 op_multiply_high(u64 a, u64 b) { return __umul64hi(a, b); }

// NVIDIA's half type is in a header.
#ifdef __CUDACC__
CULEBRA_FUNCTION f32 op_from_half(u16 bits) {
  f32 value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}
CULEBRA_FUNCTION u16 op_to_half(f32 value) {
  u16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
#else
CULEBRA_FUNCTION f32 op_from_half(u16 bits) { return __builtin_bit_cast(_Float16, bits); }
CULEBRA_FUNCTION u16 op_to_half(f32 value) { return __builtin_bit_cast(u16, _Float16(value)); }
#endif

CULEBRA_FUNCTION f32 op_from_bfloat(u16 bits) { return from_bits<f32>(u32(bits) << 16); }
CULEBRA_FUNCTION u16 op_to_bfloat(f32 value) {
  u32 bits = op_reinterpret<u32>(value);
  return value != value ? 0x7fc0 : (bits + (bits >> 16 & 1) + 0x7fff) >> 16;
}

// Philox4x32-10, as in Philox.java.
template <bool UPPER> CULEBRA_FUNCTION u64 philox(u64 low, u64 high, u64 key) {
  u32 c0 = low, c1 = low >> 32, c2 = high, c3 = high >> 32;
#pragma unroll
  for (u32 round = 0; round < 10; round++) {
    u64 first = u64(0xD2511F53u) * c0, second = u64(0xCD9E8D57u) * c2;
    c0 = u32(second >> 32) ^ c1 ^ (u32(key) + round * 0x9E3779B9u), c1 = second;
    c2 = u32(first >> 32) ^ c3 ^ (u32(key >> 32) + round * 0xBB67AE85u), c3 = first;
  }
  return UPPER ? u64(c3) << 32 | c2 : u64(c1) << 32 | c0;
}
CULEBRA_FUNCTION u64 op_philox_low(u64 low, u64 high, u64 key) { return philox<false>(low, high, key); }
CULEBRA_FUNCTION u64 op_philox_high(u64 low, u64 high, u64 key) { return philox<true>(low, high, key); }

// These have no branches, so that the compiler computes once what neighbouring normal numbers share.
CULEBRA_FUNCTION f32 op_log_of_normal(f32 a) { return log(a); }
CULEBRA_FUNCTION f64 op_log_of_normal(f64 a) {
  // With a = m 2^power and m within a factor of root 2 of 1, log m = 2 atanh((m - 1) / (m + 1)).
  i64 bits = __double_as_longlong(a), power = (bits - 0x3fe6a09e667f3bcdLL) >> 52;
  f64 m = __longlong_as_double(bits - power * (1LL << 52)), s = (m - 1) / (m + 1), series = 2.0 / 19;
#pragma unroll
  for (int k = 17; k > 1; k -= 2) series = fma(series, s * s, 2.0 / k);
  return fma(f64(i32(power)), 0.6931471805599453, fma(s * (s * s), series, 2 * s));
}

template <class T> CULEBRA_FUNCTION T op_sin_of_acute(T a) {
  constexpr int LAST = sizeof(T) == 8 ? 21 : 13;
  f64 term = sizeof(T) == 8 ? 1 / 51090942171709440000.0 : 1 / 6227020800.0;  // 1 / LAST!
  T series = T(term);
#pragma unroll
  for (int k = LAST; k > 3; k -= 2) series = fma(series, a * a, T(term *= -k * (k - 1)));
  return fma(a * (a * a), series, a);
}

template <int Count> struct Constants { u64 bits[Count]; };

}  // namespace culebra
