// The batched level-1 routines, which hipBLAS's NVIDIA back end refuses, as loops over its plain
// ones. Linked in front of that library, and compiled against AMD's header, which checks each
// signature. Nothing else of hipBLAS or hipSPARSE may be supplied here.
#define __HIP_PLATFORM_AMD__
#define HIPBLAS_V2
#include <hipblas/hipblas.h>
#include <stdlib.h>

// Reads a device array of pointers; NULL during capture, when nothing can be read.
static void** fetch(hipblasHandle_t handle, const void* pointers, int64_t count) {
  hipStream_t stream;
  hipStreamCaptureStatus capture;
  hipblasGetStream(handle, &stream);
  hipStreamIsCapturing(stream, &capture);
  if (capture != hipStreamCaptureStatusNone) return NULL;
  void** host = calloc(count + 1, sizeof *host);
  hipMemcpyAsync(host, pointers, count * sizeof *host, hipMemcpyDefault, stream);
  hipStreamSynchronize(stream);
  return host;
}

// Makes `call` for each i, with that member's vectors in x[i] and y[i].
#define LOOP(xs, ys, call)                                                              \
  {                                                                                     \
    void** x = fetch(handle, xs, count);                                                \
    void** y = fetch(handle, ys, count);                                                \
    hipblasStatus_t status = x ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_SUPPORTED; \
    for (int64_t i = 0; i < count && status == HIPBLAS_STATUS_SUCCESS; i++) status = call; \
    free(x);                                                                            \
    free(y);                                                                            \
    return status;                                                                      \
  }

#define BATCHED(name, ...) \
  hipblasStatus_t hipblas##name##Batched_64(hipblasHandle_t handle, int64_t n, __VA_ARGS__)

#define SCAL(name, T)                                                       \
  BATCHED(name, const T* alpha, T* const xs[], int64_t incx, int64_t count) \
  LOOP(xs, xs, hipblas##name##_64(handle, n, alpha, x[i], incx))

#define AXPY(name, T)                                                                           \
  BATCHED(name, const T* alpha, const T* const xs[], int64_t incx, T* const ys[], int64_t incy, \
          int64_t count)                                                                        \
  LOOP(xs, ys, hipblas##name##_64(handle, n, alpha, x[i], incx, y[i], incy))

#define COPY(name, T)                                                                          \
  BATCHED(name, const T* const xs[], int64_t incx, T* const ys[], int64_t incy, int64_t count) \
  LOOP(xs, ys, hipblas##name##_64(handle, n, x[i], incx, y[i], incy))

#define DOT(name, T)                                                                  \
  BATCHED(name, const T* const xs[], int64_t incx, const T* const ys[], int64_t incy, \
          int64_t count, T* results)                                                  \
  LOOP(xs, ys, hipblas##name##_64(handle, n, x[i], incx, y[i], incy, results + i))

#define UPDATES(letter, T) SCAL(letter##scal, T) AXPY(letter##axpy, T) COPY(letter##copy, T)

UPDATES(S, float)
UPDATES(D, double)
UPDATES(C, hipComplex)
UPDATES(Z, hipDoubleComplex)
DOT(Sdot, float)
DOT(Ddot, double)
DOT(Cdotu, hipComplex)
DOT(Cdotc, hipComplex)
DOT(Zdotu, hipDoubleComplex)
DOT(Zdotc, hipDoubleComplex)
