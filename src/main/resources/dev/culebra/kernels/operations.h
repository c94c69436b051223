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

// Java's minimum and maximum spread a NaN, and take -0.0 to be less than 0.0.
template <class T> CULEBRA_FUNCTION bool has_sign(T a) {
  if constexpr (sizeof(T) == 4) return __float_as_int(a) < 0;
  else return __double_as_longlong(a) < 0;
}
template <class T> CULEBRA_FUNCTION T op_min(T a, T b) {
  if constexpr (is_float<T>) return (a < b) | (a != a) | ((a == b) & has_sign(a)) ? a : b;
  else return b < a ? b : a;
}
template <class T> CULEBRA_FUNCTION T op_max(T a, T b) {
  if constexpr (is_float<T>) return (a > b) | (a != a) | ((a == b) & has_sign(b)) ? a : b;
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
CULEBRA_MATH(asinh) CULEBRA_MATH(acosh) CULEBRA_MATH(atanh)

// NVIDIA's logarithm of a power of two may fall just short of the whole number.
template <class T> CULEBRA_FUNCTION T op_log2(T a) {
  int power;
  return frexp(a, &power) == T(0.5) ? T(power - 1) : log2(a);
}

#ifdef __CUDA_ARCH__
// As exact as NVIDIA's root, but with no branch, which zero would take. Tiny numbers are scaled first.
CULEBRA_FUNCTION f32 op_sqrt(f32 a) {
  bool is_tiny = fabs(a) < 0x1p-100f;
  f32 scaled = is_tiny ? a * 0x1p64f : a, inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(scaled));
  f32 root = scaled * inverse;
  root = fma(fma(-root, root, scaled), inverse * 0.5f, root);
  return (a == 0) | (a == from_bits<f32>(0x7f800000)) ? a : is_tiny ? root * 0x1p-32f : root;
}
#endif

// The exponential and the complementary error function of doubles. NVIDIA's own have branches, and
// take two instructions to load each coefficient, so that a formula of them is not bound by memory.
#ifndef __HIP_DEVICE_COMPILE__
// Chebyshev fits, highest power first: of (exp r - 1 - r) / r^2 within half the logarithm of 2, and of
// erfc(a) exp(a^2) (a + 4) in (a - 4) / (a + 4), for a from 0 to 27.5.
[[maybe_unused]] static __constant__ f64 EXP_SERIES[] = {
    2.510038549551032e-08, 2.7620088445409746e-07, 2.7557268459997064e-06, 2.4801521295954376e-05,
    0.00019841269863053618, 0.0013888888917213717, 0.008333333333330062, 0.04166666666662413,
    0.16666666666666669, 0.5000000000000001};
[[maybe_unused]] static __constant__ f64 ERFC_SERIES[] = {
    -3.2744015103629463e-09, -1.505320012020432e-08, 1.0257167711219558e-08, 1.2770365612890532e-07,
    -8.640569831701434e-08, -8.524844332457512e-07, 1.4310763508529521e-06, 4.699347438526199e-06,
    -1.8863471119694955e-05, -3.6373673231797127e-06, 0.00017681340298725465, -0.00045505209422397325,
    -0.00028095894235236437, 0.006112055560310095, -0.026370053335044292, 0.07638151491814321,
    -0.1740109372400729, 0.33085158787759567, -0.5408538313132358, 0.7732087022652447, -0.976548729080882,
    1.095995661000491};

// The inverse of the logarithm of 2, and that logarithm's first and further digits.
[[maybe_unused]] static __constant__ f64 LOG_OF_2[] = {1.4426950408889634, 0.6931471805599453, 2.3190468138462996e-17};

template <int COUNT> CULEBRA_FUNCTION f64 horner(const f64 (&series)[COUNT], f64 x) {
  f64 sum = series[0];
#pragma unroll
  for (int i = 1; i < COUNT; i++) sum = fma(sum, x, series[i]);
  return sum;
}

// A factor times e to the power of x + rest, where |x| is below 1,400 and rest is tiny.
CULEBRA_FUNCTION f64 scaled_exp(f64 factor, f64 x, f64 rest) {
  // Adding so large a number rounds to a whole one, and leaves that in the low bits.
  f64 shifted = fma(x, LOG_OF_2[0], 0x1.8p52), whole = shifted - 0x1.8p52;
  f64 r = fma(whole, -LOG_OF_2[1], x) + fma(whole, -LOG_OF_2[2], rest);
  i64 power = i32(__double_as_longlong(shifted)), half = i32(power) >> 1;
  f64 near_1 = fma(fma(horner(EXP_SERIES, r), r, 1.0), r, 1.0) * factor;
  // The power of two comes in halves, since the whole may not be a normal number.
  return from_bits<f64>(__double_as_longlong(near_1) + half * (1LL << 52)) * from_bits<f64>(u64(power - half + 1023) << 52);
}

CULEBRA_FUNCTION f64 op_exp(f64 x) {
  f64 ordinary = scaled_exp(1, x, -0.0);
  return fabs(x) < 1024 ? ordinary : x < 0 ? 0 : x * from_bits<f64>(0x7ff0000000000000ULL);
}

CULEBRA_FUNCTION f64 op_erfc(f64 x) {
  f64 a = fabs(x), square = a * a, inverse = 1 / (a + 4);
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(a + 4));
  f64 error = fma(-(a + 4), inverse, 1.0);
  inverse = fma(fma(error, error, error), inverse, inverse);
#endif
  f64 tail = scaled_exp(horner(ERFC_SERIES, (a - 4) * inverse) * inverse, -square, fma(-a, a, square));
  tail = a < 27.5 ? (a == 0 ? 1 : tail) : a != a ? a : 0;
  return x < 0 ? 2 - tail : tail;
}
#endif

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
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  u16 bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
#else
  u32 bits = op_reinterpret<u32>(value);
  return value != value ? 0x7fc0 : (bits + (bits >> 16 & 1) + 0x7fff) >> 16;
#endif
}

// Philox4x32-10, as in Philox.java.
template <bool UPPER> CULEBRA_FUNCTION u64 philox(u64 low, u64 high, u64 key) {
  u32 c0 = low, c1 = low >> 32, c2 = high, c3 = high >> 32;
#pragma unroll
  for (u32 round = 0; round < 10; round++) {
    u32 first = c0, second = c2;
    c0 = __umulhi(0xCD9E8D57u, second) ^ c1 ^ (u32(key) + round * 0x9E3779B9u), c1 = 0xCD9E8D57u * second;
    c2 = __umulhi(0xD2511F53u, first) ^ c3 ^ (u32(key >> 32) + round * 0xBB67AE85u), c3 = 0xD2511F53u * first;
  }
  return UPPER ? u64(c3) << 32 | c2 : u64(c1) << 32 | c0;
}
CULEBRA_FUNCTION u64 op_philox_low(u64 low, u64 high, u64 key) { return philox<false>(low, high, key); }
CULEBRA_FUNCTION u64 op_philox_high(u64 low, u64 high, u64 key) { return philox<true>(low, high, key); }

// These have no branches, so that the compiler computes once what neighbouring normal numbers share.
CULEBRA_FUNCTION f32 op_log_of_normal(f32 a) {
  // With a = m 2^power and m within a factor of root 2 of 1, log m = 2 atanh((m - 1) / (m + 1)).
  i32 bits = __float_as_int(a), power = (bits - 0x3f3504f3) >> 23;
  f32 m = __int_as_float(bits - power * (1 << 23)), s = __fdividef(m - 1, m + 1), series = 2.0f / 9;
#pragma unroll
  for (int k = 7; k > 1; k -= 2) series = fma(series, s * s, 2.0f / k);
  return fma(f32(power), 0.6931472f, fma(s * (s * s), series, 2 * s));
}
CULEBRA_FUNCTION f64 op_log_of_normal(f64 a) {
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
