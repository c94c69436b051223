// As much of cuBLAS as the solvers and the tests of the core need.
#include "numbers.h"
#include "simulator.h"

enum { ALLOC_FAILED = AMD ? 2 : 3, EXECUTION_FAILED = AMD ? 5 : 13, NOT_SUPPORTED = AMD ? 7 : 15, PLAIN = AMD ? 111 : 0 };
constexpr size_t HANDLE_BYTES = 64 << 20;

struct Handle {
  Stream* stream = nullptr;
  bool on_device = false, has_workspace = false;
  std::shared_ptr<Turns> workspace = std::make_shared<Turns>();
};

// The library loads its kernels when they are first used, and that takes memory too.
static int run(Handle* handle, std::function<void()> work, bool gives_result = false) {
  ENTER_OR(EXECUTION_FAILED);
  if (!handle->has_workspace && (!AMD || handle->stream->capture)) violation("a BLAS handle has no workspace");
  if (!take_memory(2 << 20)) return EXECUTION_FAILED;
  return_memory(2 << 20);
  int status = queue(handle->stream, work, handle->workspace);
  return status || (gives_result && !handle->on_device && synchronize(handle->stream)) ? EXECUTION_FAILED : 0;
}

template <class T> struct Scalar {
  const T* on_device;
  T on_host;

  Scalar(Handle* handle, const T* at) : on_device(handle->on_device ? at : nullptr), on_host(on_device ? T() : *at) {}
  T get() const { return on_device ? *on_device : on_host; }
};

template <class T> T& at(T* x, int64_t n, int64_t step, int64_t i) { return x[(step < 0 ? i - n + 1 : i) * step]; }
#define X(i) at(x, n, incx, i)
#define Y(i) at(y, n, incy, i)
#define EACH for (int64_t i = 0; i < n; i++)

template <class T> int dot(Handle* h, bool conjugated, int64_t n, T* x, int64_t incx, T* y, int64_t incy, T* result) {
  return run(h, [=] {
    DoubleComplex sum;
    EACH sum += DoubleComplex(conjugated ? conjugate(X(i)) : X(i)) * DoubleComplex(Y(i));
    if constexpr (std::is_floating_point_v<T>) *result = sum.real();
    else *result = T(sum);
  }, true);
}

template <class T, class Real> int nrm2(Handle* h, int64_t n, T* x, int64_t incx, Real* result) {
  return run(h, [=] {
    long double sum = 0;
    EACH sum += std::norm(std::complex<long double>(X(i)));
    *result = std::sqrt(sum);
  }, true);
}

#define ROUTINES(P, T, Real)                                                                                       \
  int cublas##P##axpy_v2_64(Handle* h, int64_t n, T* alpha, T* x, int64_t incx, T* y, int64_t incy) {              \
    return run(h, [=, a = Scalar<T>(h, alpha)] { EACH Y(i) += a.get() * X(i); });                                  \
  }                                                                                                                \
  int cublas##P##scal_v2_64(Handle* h, int64_t n, T* alpha, T* x, int64_t incx) {                                  \
    return run(h, [=, a = Scalar<T>(h, alpha)] { EACH X(i) *= a.get(); });                                         \
  }                                                                                                                \
  int cublas##P##copy_v2_64(Handle* h, int64_t n, T* x, int64_t incx, T* y, int64_t incy) {                        \
    return run(h, [=] { EACH Y(i) = X(i); });                                                                      \
  }                                                                                                                \
  int cublas##P##swap_v2_64(Handle* h, int64_t n, T* x, int64_t incx, T* y, int64_t incy) {                        \
    return run(h, [=] { EACH std::swap(X(i), Y(i)); });                                                            \
  }                                                                                                                \
  int cublas##P##gemv_v2_64(Handle* h, int op, int64_t rows, int64_t cols, T* alpha, T* a, int64_t lda, T* x,      \
                            int64_t incx, T* beta, T* y, int64_t incy) {                                           \
    op -= PLAIN;                                                                                                   \
    return run(h, [=, first = Scalar<T>(h, alpha), second = Scalar<T>(h, beta)] {                                  \
      int64_t m = op ? cols : rows, n = op ? rows : cols;                                                          \
      for (int64_t row = 0; row < m; row++) {                                                                      \
        T sum = 0, &out = at(y, m, incy, row);                                                                     \
        EACH sum += (op == 0 ? a[row + i * lda] : op == 1 ? a[i + row * lda] : conjugate(a[i + row * lda])) * X(i); \
        out = first.get() * sum + (second.get() == T(0) ? T(0) : second.get() * out);                              \
      }                                                                                                            \
    });                                                                                                            \
  }

#define DOT(name, T, conjugated)                                                                        \
  int cublas##name##_v2_64(Handle* h, int64_t n, T* x, int64_t incx, T* y, int64_t incy, T* result) { \
    return dot(h, conjugated, n, x, incx, y, incy, result);                                             \
  }
#define NRM2(name, T, Real) \
  int cublas##name##_v2_64(Handle* h, int64_t n, T* x, int64_t incx, Real* result) { return nrm2(h, n, x, incx, result); }

extern "C" {

const char* cublasGetStatusName(int) { return "CUBLAS_STATUS_SIMULATED"; }
int cublasCreate_v2(Handle** handle) {
  ENTER_OR(EXECUTION_FAILED);
  synchronous_on_amd();
  return take_memory(HANDLE_BYTES) ? (*handle = counted(new Handle), 0) : ALLOC_FAILED;
}
int cublasDestroy_v2(Handle* handle) {
  ENTER_OR(EXECUTION_FAILED);
  return synchronize_device(), return_memory(HANDLE_BYTES), uncount(handle);
}
int cublasSetStream_v2(Handle* handle, Stream* stream) {
  ENTER_OR(EXECUTION_FAILED);
  return handle->stream = stream, handle->has_workspace = false, 0;
}
int cublasSetWorkspace_v2(Handle* handle) { ENTER_OR(EXECUTION_FAILED); return handle->has_workspace = true, 0; }
int cublasSetPointerMode_v2(Handle* handle, int mode) { ENTER_OR(EXECUTION_FAILED); return handle->on_device = mode, 0; }
int cublasSetMathMode(Handle*, int mode) { return AMD && mode > 1 ? NOT_SUPPORTED : 0; }
int cublasSetAtomicsMode() { return 0; }

EACH_PRECISION(ROUTINES)
DOT(Sdot, float, false) DOT(Ddot, double, false) DOT(Cdotu, Complex, false) DOT(Zdotu, DoubleComplex, false)
DOT(Cdotc, Complex, true) DOT(Zdotc, DoubleComplex, true)
#if !AMD  // rocBLAS's overflow, and must not be used.
NRM2(Snrm2, float, float) NRM2(Dnrm2, double, double) NRM2(Scnrm2, Complex, float) NRM2(Dznrm2, DoubleComplex, double)
#endif
}
