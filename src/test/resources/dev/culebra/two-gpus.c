// A CUDA runtime and driver with two devices, whose memory is the C heap. It refuses any call made
// while the wrong device is current, and a new thread has none.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { WRONG_DEVICE = 201 };
static __thread int current = -1;

// A stream, event or pool is its device plus one. A block carries the same just before it.
static int mine(intptr_t handle) { return handle == current + 1 ? 0 : WRONG_DEVICE; }
static int make(intptr_t *handle) { return (*handle = current + 1) ? 0 : WRONG_DEVICE; }
static intptr_t *tag(void *block) { return (intptr_t *)block - 2; }

int cuDriverGetVersion(int *version) { return *version = 13000, 0; }
int cudaRuntimeGetVersion(int *version) { return *version = 13000, 0; }
int cuCtxGetCurrent(intptr_t *context) { return *context = current + 1, 0; }
int cuDeviceGetName(char *name, int size, int device) { return strcpy(name, "Stub"), 0; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { return *bytes = 1 << 30, 0; }
int cudaGetDeviceCount(int *count) { return *count = 2, 0; }
int cudaSetDevice(int device) { return current = device, 0; }
int cudaGetDevice(int *device) { return *device = current, 0; }
int cuCtxSetCurrent(intptr_t context) { return current = context - 1, 0; }
int cudaDeviceSynchronize(void) { return 0; }
int cudaDeviceGetAttribute(int *value, int attribute, int device) { return *value = 8, 0; }
int cudaGetLastError(void) { return 0; }
const char *cudaGetErrorName(int status) { return "cudaErrorDeviceUninitialized"; }
const char *cudaGetErrorString(int status) { return "the wrong device is current"; }

int cudaMemPoolCreate(intptr_t *pool, void *properties) { return make(pool); }
int cudaMemPoolSetAttribute(intptr_t pool, int attribute, void *value) { return mine(pool); }
int cudaMemPoolTrimTo(intptr_t pool, size_t kept) { return mine(pool); }
int cudaMemPoolDestroy(intptr_t pool) { return mine(pool); }
int cudaStreamCreateWithFlags(intptr_t *stream, unsigned flags) { return make(stream); }
int cudaStreamDestroy(intptr_t stream) { return mine(stream); }
int cudaStreamSynchronize(intptr_t stream) { return mine(stream); }
int cudaStreamWaitEvent(intptr_t stream, intptr_t event, unsigned flags) { return mine(stream) | mine(event); }
int cudaEventCreateWithFlags(intptr_t *event, unsigned flags) { return make(event); }
int cudaEventDestroy(intptr_t event) { return mine(event); }
int cudaEventRecord(intptr_t event, intptr_t stream) { return mine(event) | mine(stream); }
int cudaEventQuery(intptr_t event) { return mine(event); }
int cudaEventSynchronize(intptr_t event) { return mine(event); }
int cudaHostAlloc(void **block, size_t bytes, unsigned flags) { return *block = malloc(bytes), 0; }
int cudaFreeHost(void *block) { return free(block), 0; }

// Never ready, so that a virtual thread parks and comes back on another carrier.
int cudaStreamQuery(intptr_t stream) { return mine(stream) ? WRONG_DEVICE : 600; }

int cudaMallocFromPoolAsync(void **block, size_t bytes, intptr_t pool, intptr_t stream) {
  *block = (intptr_t *)malloc(bytes + 2 * sizeof(intptr_t)) + 2;
  return make(tag(*block)) | mine(pool) | mine(stream);
}

int cudaFreeAsync(void *block, intptr_t stream) {
  int status = mine(*tag(block)) | mine(stream);
  free(tag(block));
  return status;
}

int cudaMemsetAsync(void *block, int value, size_t bytes, intptr_t stream) {
  memset(block, value, bytes);
  return mine(*tag(block)) | mine(stream);
}

int cudaMemcpyAsync(void *target, void *source, size_t bytes, int kind, intptr_t stream) {
  memcpy(target, source, bytes);
  return mine(stream);
}

int cudaMemcpyPeerAsync(void *target, int to, void *source, int from, size_t bytes, intptr_t stream) {
  if (*tag(target) != to + 1 || *tag(source) != from + 1) return WRONG_DEVICE;
  return cudaMemcpyAsync(target, source, bytes, 0, stream);
}
