package dev.culebra.internal.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.ffi.cuda.CudaDriver;
import dev.culebra.ffi.cuda.CudaRuntime;
import dev.culebra.ffi.cuda.cudaMemLocation;
import dev.culebra.ffi.cuda.cudaMemPoolProps;
import dev.culebra.internal.gpu.GpuRuntime;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** The CUDA runtime's table. */
public final class CudaRuntimeTable implements GpuRuntime {
  private static final Set<Integer> FATAL =
      Set.of(
          CudaRuntime.cudaErrorContained(),
          CudaRuntime.cudaErrorIllegalAddress(),
          CudaRuntime.cudaErrorLaunchTimeout(),
          CudaRuntime.cudaErrorAssert(),
          CudaRuntime.cudaErrorHardwareStackError(),
          CudaRuntime.cudaErrorIllegalInstruction(),
          CudaRuntime.cudaErrorMisalignedAddress(),
          CudaRuntime.cudaErrorInvalidAddressSpace(),
          CudaRuntime.cudaErrorInvalidPc(),
          CudaRuntime.cudaErrorLaunchFailure(),
          CudaRuntime.cudaErrorTensorMemoryLeak(),
          CudaRuntime.cudaErrorMpsClientTerminated(),
          CudaRuntime.cudaErrorExternalDevice());

  private static int code(Attribute attribute) {
    return switch (attribute) {
      case PROCESSORS -> CudaRuntime.cudaDevAttrMultiProcessorCount();
      case WARP_SIZE -> CudaRuntime.cudaDevAttrWarpSize();
      case MAX_THREADS_PER_BLOCK -> CudaRuntime.cudaDevAttrMaxThreadsPerBlock();
      case SHARED_MEMORY_PER_BLOCK -> CudaRuntime.cudaDevAttrMaxSharedMemoryPerBlock();
      case MEMORY_POOLS -> CudaRuntime.cudaDevAttrMemoryPoolsSupported();
    };
  }

  @Override
  public String name() {
    return "cuda";
  }

  @Override
  public void linkCommonCalls() {
    CudaRuntime.cudaDeviceGetAttribute$handle();
    CudaDriver.cuDeviceTotalMem_v2$handle();
    CudaRuntime.cudaSetDevice$handle();
    cudaMemPoolProps.layout();
    CudaRuntime.cudaMemPoolCreate$handle();
    CudaRuntime.cudaMemPoolSetAttribute$handle();
    CudaRuntime.cudaMallocFromPoolAsync$handle();
    CudaRuntime.cudaHostAlloc$handle();
    CudaRuntime.cudaMemcpyAsync$handle();
    CudaRuntime.cudaMemsetAsync$handle();
    CudaRuntime.cudaMalloc$handle();
    CudaDriver.cuModuleGetFunction$handle();
    CudaDriver.cuLaunchKernel$handle();
  }

  @Override
  public MemorySegment errorName(int status) {
    return CudaRuntime.cudaGetErrorName(status);
  }

  @Override
  public MemorySegment errorString(int status) {
    return CudaRuntime.cudaGetErrorString(status);
  }

  @Override
  public boolean isFatal(int status) {
    return FATAL.contains(status);
  }

  @Override
  public int notReady() {
    return CudaRuntime.cudaErrorNotReady();
  }

  @Override
  public boolean isRefusedLaunch(int status) {
    return status == CudaRuntime.cudaErrorInvalidConfiguration()
        || status == CudaRuntime.cudaErrorLaunchOutOfResources();
  }

  @Override
  public int outOfMemory() {
    return CudaRuntime.cudaErrorMemoryAllocation();
  }

  @Override
  public int getLastError() {
    return CudaRuntime.cudaGetLastError();
  }

  @Override
  public int getDeviceCount(MemorySegment count) {
    return CudaRuntime.cudaGetDeviceCount(count);
  }

  @Override
  public int setDevice(int device) {
    return CudaRuntime.cudaSetDevice(device);
  }

  @Override
  public long current(MemorySegment slot) {
    return CudaDriver.cuCtxGetCurrent(slot) == 0 ? slot.get(JAVA_LONG, 0) : -1;
  }

  @Override
  public int deviceGetName(MemorySegment name, int capacity, int device) {
    return CudaDriver.cuDeviceGetName(name, capacity, device);
  }

  @Override
  public int deviceTotalMem(MemorySegment bytes, int device) {
    return CudaDriver.cuDeviceTotalMem_v2(bytes, device);
  }

  @Override
  public int deviceGetAttribute(MemorySegment value, Attribute attribute, int device) {
    return CudaRuntime.cudaDeviceGetAttribute(value, code(attribute), device);
  }

  @Override
  public String architecture(Arena arena, int device) {
    MemorySegment major = arena.allocate(JAVA_INT);
    MemorySegment minor = arena.allocate(JAVA_INT);
    CudaRuntime.cudaDeviceGetAttribute(
        major, CudaRuntime.cudaDevAttrComputeCapabilityMajor(), device);
    CudaRuntime.cudaDeviceGetAttribute(
        minor, CudaRuntime.cudaDevAttrComputeCapabilityMinor(), device);
    return "sm_" + major.get(JAVA_INT, 0) + minor.get(JAVA_INT, 0);
  }

  @Override
  public int memGetInfo(MemorySegment free, MemorySegment total) {
    return CudaRuntime.cudaMemGetInfo(free, total);
  }

  @Override
  public int memPoolCreate(Arena arena, MemorySegment pool, int device) {
    MemorySegment properties = cudaMemPoolProps.allocate(arena);
    cudaMemPoolProps.allocType(properties, CudaRuntime.cudaMemAllocationTypePinned());
    MemorySegment location = cudaMemPoolProps.location(properties);
    cudaMemLocation.type(location, CudaRuntime.cudaMemLocationTypeDevice());
    cudaMemLocation.id(location, device);
    return CudaRuntime.cudaMemPoolCreate(pool, properties);
  }

  @Override
  public int memPoolDestroy(MemorySegment pool) {
    return CudaRuntime.cudaMemPoolDestroy(pool);
  }

  @Override
  public int memPoolTrimTo(MemorySegment pool, long keptBytes) {
    return CudaRuntime.cudaMemPoolTrimTo(pool, keptBytes);
  }

  @Override
  public int memPoolSetReleaseThreshold(MemorySegment pool, MemorySegment bytes) {
    return CudaRuntime.cudaMemPoolSetAttribute(
        pool, CudaRuntime.cudaMemPoolAttrReleaseThreshold(), bytes);
  }

  @Override
  public int memPoolGetReserved(MemorySegment pool, MemorySegment bytes) {
    return CudaRuntime.cudaMemPoolGetAttribute(
        pool, CudaRuntime.cudaMemPoolAttrReservedMemCurrent(), bytes);
  }

  @Override
  public int mallocFromPoolAsync(
      MemorySegment address, long bytes, MemorySegment pool, MemorySegment stream) {
    return CudaRuntime.cudaMallocFromPoolAsync(address, bytes, pool, stream);
  }

  @Override
  public int freeAsync(MemorySegment address, MemorySegment stream) {
    return CudaRuntime.cudaFreeAsync(address, stream);
  }

  @Override
  public int hostAlloc(MemorySegment address, long bytes) {
    return CudaRuntime.cudaHostAlloc(address, bytes, CudaRuntime.cudaHostAllocDefault());
  }

  @Override
  public int freeHost(MemorySegment address) {
    return CudaRuntime.cudaFreeHost(address);
  }

  @Override
  public int pointerGetDevice(MemorySegment device, long address) {
    return CudaDriver.cuPointerGetAttribute(
        device, CudaDriver.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL(), address);
  }

  @Override
  public int memcpyAsync(
      MemorySegment target, MemorySegment source, long bytes, MemorySegment stream) {
    return CudaRuntime.cudaMemcpyAsync(
        target, source, bytes, CudaRuntime.cudaMemcpyDefault(), stream);
  }

  @Override
  public int memcpyPeerAsync(
      MemorySegment target,
      int to,
      MemorySegment source,
      int from,
      long bytes,
      MemorySegment stream) {
    return CudaRuntime.cudaMemcpyPeerAsync(target, to, source, from, bytes, stream);
  }

  @Override
  public int memsetAsync(MemorySegment target, int value, long bytes, MemorySegment stream) {
    return CudaRuntime.cudaMemsetAsync(target, value, bytes, stream);
  }

  @Override
  public int streamCreate(MemorySegment stream) {
    return CudaRuntime.cudaStreamCreateWithFlags(stream, CudaRuntime.cudaStreamNonBlocking());
  }

  @Override
  public int streamDestroy(MemorySegment stream) {
    return CudaRuntime.cudaStreamDestroy(stream);
  }

  @Override
  public int streamSynchronize(MemorySegment stream) {
    return CudaRuntime.cudaStreamSynchronize(stream);
  }

  @Override
  public int streamQuery(MemorySegment stream) {
    return CudaRuntime.cudaStreamQuery(stream);
  }

  @Override
  public int streamWaitEvent(MemorySegment stream, MemorySegment event) {
    return CudaRuntime.cudaStreamWaitEvent(stream, event, 0);
  }

  @Override
  public int eventCreate(MemorySegment event, boolean timed) {
    return CudaRuntime.cudaEventCreateWithFlags(
        event, timed ? CudaRuntime.cudaEventDefault() : CudaRuntime.cudaEventDisableTiming());
  }

  @Override
  public int eventDestroy(MemorySegment event) {
    return CudaRuntime.cudaEventDestroy(event);
  }

  @Override
  public int eventRecord(MemorySegment event, MemorySegment stream) {
    return CudaRuntime.cudaEventRecord(event, stream);
  }

  @Override
  public int eventQuery(MemorySegment event) {
    return CudaRuntime.cudaEventQuery(event);
  }

  @Override
  public int eventSynchronize(MemorySegment event) {
    return CudaRuntime.cudaEventSynchronize(event);
  }

  @Override
  public int eventElapsedTime(MemorySegment millis, MemorySegment start, MemorySegment end) {
    return CudaRuntime.cudaEventElapsedTime(millis, start, end);
  }

  @Override
  public int streamBeginCapture(MemorySegment stream) {
    return CudaRuntime.cudaStreamBeginCapture(stream, CudaRuntime.cudaStreamCaptureModeRelaxed());
  }

  @Override
  public int streamEndCapture(MemorySegment stream, MemorySegment graph) {
    return CudaRuntime.cudaStreamEndCapture(stream, graph);
  }

  @Override
  public int graphInstantiate(MemorySegment executable, MemorySegment graph) {
    return CudaRuntime.cudaGraphInstantiateWithFlags(executable, graph, 0);
  }

  @Override
  public int graphDestroy(MemorySegment graph) {
    return CudaRuntime.cudaGraphDestroy(graph);
  }

  @Override
  public int graphLaunch(MemorySegment executable, MemorySegment stream) {
    return CudaRuntime.cudaGraphLaunch(executable, stream);
  }

  @Override
  public int graphExecDestroy(MemorySegment executable) {
    return CudaRuntime.cudaGraphExecDestroy(executable);
  }

  @Override
  public String modulePrefix() {
    return "cu";
  }

  @Override
  public int moduleLoadData(MemorySegment module, MemorySegment image) {
    return CudaDriver.cuModuleLoadData(module, image);
  }

  @Override
  public int moduleUnload(MemorySegment module) {
    return CudaDriver.cuModuleUnload(module);
  }

  @Override
  public int moduleGetFunction(MemorySegment function, MemorySegment module, MemorySegment name) {
    return CudaDriver.cuModuleGetFunction(function, module, name);
  }

  @Override
  public int launchCooperative(
      MemorySegment function,
      int blocks,
      int threads,
      MemorySegment stream,
      MemorySegment arguments) {
    return CudaDriver.cuLaunchCooperativeKernel(
        function, blocks, 1, 1, threads, 1, 1, 0, stream, arguments);
  }

  @Override
  public int launchKernel(
      MemorySegment function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int sharedBytes,
      MemorySegment stream,
      MemorySegment arguments) {
    return CudaDriver.cuLaunchKernel(
        function,
        gridX,
        gridY,
        gridZ,
        blockX,
        blockY,
        blockZ,
        sharedBytes,
        stream,
        arguments,
        MemorySegment.NULL);
  }
}
