// Stands before every kernel file, for NVRTC and hipRTC alike. REAL and IS_COMPLEX say the precision.

typedef long long index_t;

typedef REAL real_t;

#define KERNEL extern "C" __global__ void
#define HELPER static __device__ __forceinline__

// Every i below n, whatever the size of the grid.
#define FOR_EACH(i, n)                                                       \
  for (index_t i = (index_t)blockIdx.x * blockDim.x + threadIdx.x; i < (n); \
       i += (index_t)gridDim.x * blockDim.x)

template <typename T>
HELPER T shuffle_down(T value, int lanes) {
#ifdef __HIP_DEVICE_COMPILE__
  return __shfl_down(value, lanes);
#else
  return __shfl_down_sync(0xffffffffu, value, lanes);
#endif
}

#if IS_COMPLEX

struct alignas(2 * sizeof(real_t)) scalar_t {
  real_t re, im;
};

HELPER scalar_t make_scalar(real_t re, real_t im = 0) { return {re, im}; }
HELPER real_t real_part(scalar_t a) { return a.re; }
HELPER real_t imag_part(scalar_t a) { return a.im; }
HELPER scalar_t conjugate(scalar_t a) { return {a.re, -a.im}; }
HELPER real_t magnitude(scalar_t a) { return hypot(a.re, a.im); }
HELPER real_t squared_magnitude(scalar_t a) { return a.re * a.re + a.im * a.im; }
HELPER scalar_t operator-(scalar_t a) { return {-a.re, -a.im}; }
HELPER scalar_t operator+(scalar_t a, scalar_t b) { return {a.re + b.re, a.im + b.im}; }
HELPER scalar_t operator-(scalar_t a, scalar_t b) { return {a.re - b.re, a.im - b.im}; }
HELPER scalar_t operator*(real_t a, scalar_t b) { return {a * b.re, a * b.im}; }
HELPER scalar_t operator/(scalar_t a, real_t b) { return {a.re / b, a.im / b}; }
HELPER scalar_t operator*(scalar_t a, scalar_t b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
HELPER scalar_t operator/(scalar_t a, scalar_t b) {
  // Scaled first, so that the squares neither overflow nor vanish.
  real_t scale = fmax(fabs(b.re), fabs(b.im));
  scalar_t unit = b / scale;
  return (a / scale) * conjugate(unit) / squared_magnitude(unit);
}
HELPER scalar_t shuffle_down(scalar_t value, int lanes) {
  return {shuffle_down(value.re, lanes), shuffle_down(value.im, lanes)};
}

// For long sums, which a float would stop adding to.
struct wide_t {
  double re, im;
};

HELPER wide_t to_wide(scalar_t a) { return {a.re, a.im}; }
HELPER scalar_t from_wide(wide_t a) { return {(real_t)a.re, (real_t)a.im}; }
HELPER wide_t operator+(wide_t a, wide_t b) { return {a.re + b.re, a.im + b.im}; }
HELPER wide_t shuffle_down(wide_t value, int lanes) {
  return {shuffle_down(value.re, lanes), shuffle_down(value.im, lanes)};
}

#else

typedef real_t scalar_t;
typedef double wide_t;

HELPER wide_t to_wide(scalar_t a) { return a; }
HELPER scalar_t from_wide(wide_t a) { return (real_t)a; }

HELPER scalar_t make_scalar(real_t re, real_t = 0) { return re; }
HELPER real_t real_part(scalar_t a) { return a; }
HELPER real_t imag_part(scalar_t) { return 0; }
HELPER scalar_t conjugate(scalar_t a) { return a; }
HELPER real_t magnitude(scalar_t a) { return fabs(a); }
HELPER real_t squared_magnitude(scalar_t a) { return a * a; }

#endif

HELPER bool is_zero(scalar_t a) { return real_part(a) == 0 && imag_part(a) == 0; }

// A real factor scales each part, so that an infinite part does not make the other one NaN.
HELPER scalar_t scaled(scalar_t factor, scalar_t value) {
  return imag_part(factor) == 0 ? real_part(factor) * value : factor * value;
}

template <typename T>
HELPER T warp_sum(T value) {
  for (int lanes = warpSize / 2; lanes > 0; lanes /= 2) value = value + shuffle_down(value, lanes);
  return value;
}

// The sum of a number over a block of whole warps, given to all its threads.
template <typename T>
HELPER T block_sum(T value) {
  __shared__ T partial[33];
  int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  value = warp_sum(value);
  if (lane == 0) partial[warp] = value;
  __syncthreads();
  if (warp == 0) {
    value = warp_sum(lane < blockDim.x / warpSize ? partial[lane] : T{});
    if (lane == 0) partial[32] = value;
  }
  __syncthreads();
  return partial[32];
}
