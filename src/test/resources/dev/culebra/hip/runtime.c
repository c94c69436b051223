// A libamdhip64 that forwards to CUDA. It is compiled against AMD's header, which checks each
// signature. CUDA's runtime header clashes with that one, so its functions are declared here.
#define __HIP_PLATFORM_AMD__
#include <cuda.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <string.h>

// The two runtimes agree on this function's parameters, constants and common statuses.
#define FORWARD(hip, cuda)                             \
  extern typeof(hip) cuda;                             \
  static typeof(hip)* find_##hip(void) { return cuda; } \
  typeof(hip) hip __attribute__((ifunc("find_" #hip)));
#define SAME(name) FORWARD(hip##name, cuda##name)

SAME(GetErrorString)
SAME(GetLastError)
SAME(GetDeviceCount)
SAME(GetDevice)
SAME(SetDevice)
SAME(DeviceSynchronize)
SAME(MemGetInfo)
SAME(DeviceGetDefaultMemPool)
SAME(MemPoolCreate)
SAME(MemPoolDestroy)
SAME(MemPoolTrimTo)
SAME(MemPoolSetAttribute)
SAME(MemPoolGetAttribute)
SAME(MallocFromPoolAsync)
SAME(FreeAsync)
SAME(Malloc)
SAME(Free)
FORWARD(hipHostMalloc, cudaHostAlloc)
FORWARD(hipHostFree, cudaFreeHost)
SAME(MemcpyAsync)
SAME(MemcpyPeerAsync)
SAME(MemsetAsync)
SAME(StreamCreateWithFlags)
SAME(StreamDestroy)
SAME(StreamSynchronize)
SAME(StreamQuery)
SAME(StreamWaitEvent)
SAME(EventCreateWithFlags)
SAME(EventDestroy)
SAME(EventRecord)
SAME(EventQuery)
SAME(EventSynchronize)
SAME(EventElapsedTime)
SAME(StreamIsCapturing)
SAME(StreamBeginCapture)
SAME(StreamEndCapture)
SAME(GraphInstantiateWithFlags)
SAME(GraphDestroy)
SAME(GraphLaunch)
SAME(GraphExecDestroy)

extern typeof(hipGetErrorName) cudaGetErrorName;

const char* hipGetErrorName(hipError_t status) {
  static _Thread_local char name[96];
  snprintf(name, sizeof name, "hip%s", cudaGetErrorName(status) + strlen("cuda"));
  return name;
}

// HIP gives every thread a context; CUDA's driver does not.
static void bind_context(void) {
  CUcontext context = NULL;
  int device = 0;
  cuCtxGetCurrent(&context);
  if (context == NULL && cudaGetDevice(&device) == hipSuccess) cudaSetDevice(device);
}

#define DRIVER(call) (bind_context(), (hipError_t)(call))

hipError_t hipDeviceGetName(char* name, int capacity, hipDevice_t device) {
  return DRIVER(cuDeviceGetName(name, capacity, device));
}

hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  return DRIVER(cuDeviceTotalMem(bytes, device));
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
#define ATTRIBUTE(hip, cuda) \
  case hipDeviceAttribute##hip: return DRIVER(cuDeviceGetAttribute(value, CU_DEVICE_ATTRIBUTE_##cuda, device));
  switch (attribute) {
    ATTRIBUTE(MultiprocessorCount, MULTIPROCESSOR_COUNT)
    ATTRIBUTE(WarpSize, WARP_SIZE)
    ATTRIBUTE(MaxThreadsPerBlock, MAX_THREADS_PER_BLOCK)
    ATTRIBUTE(MaxSharedMemoryPerBlock, MAX_SHARED_MEMORY_PER_BLOCK)
    ATTRIBUTE(MemoryPoolsSupported, MEMORY_POOLS_SUPPORTED)
    ATTRIBUTE(ComputeCapabilityMajor, COMPUTE_CAPABILITY_MAJOR)
    ATTRIBUTE(ComputeCapabilityMinor, COMPUTE_CAPABILITY_MINOR)
    ATTRIBUTE(CooperativeLaunch, COOPERATIVE_LAUNCH)
    default: return hipErrorInvalidValue;
  }
}

hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_tR0600* properties, int device) {
  memset(properties, 0, sizeof *properties);
  hipDeviceGetAttribute(&properties->major, hipDeviceAttributeComputeCapabilityMajor, device);
  hipDeviceGetAttribute(&properties->minor, hipDeviceAttributeComputeCapabilityMinor, device);
  sprintf(properties->gcnArchName, "sm_%d%d", properties->major, properties->minor);
  return hipDeviceGetName(properties->name, sizeof properties->name, device);
}

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute, hipDeviceptr_t address) {
  if (attribute != HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL) return hipErrorInvalidValue;
  return DRIVER(cuPointerGetAttribute(value, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, (CUdeviceptr)address));
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  return DRIVER(cuModuleLoadData((CUmodule*)module, image));
}

hipError_t hipModuleUnload(hipModule_t module) { return DRIVER(cuModuleUnload((CUmodule)module)); }

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  return DRIVER(cuModuleGetFunction((CUfunction*)function, (CUmodule)module, name));
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                            unsigned grid_z, unsigned block_x, unsigned block_y,
                                            unsigned block_z, unsigned shared_bytes,
                                            hipStream_t stream, void** arguments) {
  return DRIVER(cuLaunchCooperativeKernel((CUfunction)function, grid_x, grid_y, grid_z, block_x,
                                          block_y, block_z, shared_bytes, (CUstream)stream, arguments));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, hipStream_t stream,
                                 void** arguments, void** extra) {
  return DRIVER(cuLaunchKernel((CUfunction)function, grid_x, grid_y, grid_z, block_x, block_y,
                               block_z, shared_bytes, (CUstream)stream, arguments, extra));
}
