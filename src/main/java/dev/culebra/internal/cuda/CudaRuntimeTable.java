package dev.culebra.internal.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.ffi.cuda.CudaDriver;
import dev.culebra.ffi.cuda.CudaDriverCore;
import dev.culebra.ffi.cuda.CudaRuntimeCore;
import dev.culebra.ffi.cuda.Nvtx;
import dev.culebra.ffi.cuda.cudaMemLocation;
import dev.culebra.ffi.cuda.cudaMemPoolProps;
import dev.culebra.internal.gpu.GpuRuntime;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** The CUDA runtime's table. */
public final class CudaRuntimeTable implements GpuRuntime {
  private static final Set<Integer> FATAL =
      Set.of(
          CudaRuntimeCore.cudaErrorContained(),
          CudaRuntimeCore.cudaErrorIllegalAddress(),
          CudaRuntimeCore.cudaErrorLaunchTimeout(),
          CudaRuntimeCore.cudaErrorAssert(),
          CudaRuntimeCore.cudaErrorHardwareStackError(),
          CudaRuntimeCore.cudaErrorIllegalInstruction(),
          CudaRuntimeCore.cudaErrorMisalignedAddress(),
          CudaRuntimeCore.cudaErrorInvalidAddressSpace(),
          CudaRuntimeCore.cudaErrorInvalidPc(),
          CudaRuntimeCore.cudaErrorLaunchFailure(),
          CudaRuntimeCore.cudaErrorTensorMemoryLeak(),
          CudaRuntimeCore.cudaErrorMpsClientTerminated(),
          CudaRuntimeCore.cudaErrorExternalDevice());

  private static int code(Attribute attribute) {
    return switch (attribute) {
      case PROCESSORS -> CudaRuntimeCore.cudaDevAttrMultiProcessorCount();
      case WARP_SIZE -> CudaRuntimeCore.cudaDevAttrWarpSize();
      case MAX_THREADS_PER_BLOCK -> CudaRuntimeCore.cudaDevAttrMaxThreadsPerBlock();
      case SHARED_MEMORY_PER_BLOCK -> CudaRuntimeCore.cudaDevAttrMaxSharedMemoryPerBlock();
      case MEMORY_POOLS -> CudaRuntimeCore.cudaDevAttrMemoryPoolsSupported();
    };
  }

  @Override
  public String name() {
    return "cuda";
  }

  @Override
  public void linkCommonCalls() {
    CudaRuntimeCore.cudaDeviceGetAttribute$handle();
    CudaDriverCore.cuDeviceTotalMem_v2$handle();
    CudaRuntimeCore.cudaSetDevice$handle();
    cudaMemPoolProps.layout();
    CudaRuntimeCore.cudaMemPoolCreate$handle();
    CudaRuntimeCore.cudaMemPoolSetAttribute$handle();
    CudaRuntimeCore.cudaMallocFromPoolAsync$handle();
    CudaRuntimeCore.cudaHostAlloc$handle();
    CudaRuntimeCore.cudaMemcpyAsync$handle();
    CudaRuntimeCore.cudaMemsetAsync$handle();
    CudaRuntimeCore.cudaMalloc$handle();
    CudaDriverCore.cuModuleGetFunction$handle();
    CudaDriverCore.cuLaunchKernel$handle();
  }

  @Override
  public MemorySegment errorName(int status) {
    return CudaRuntimeCore.cudaGetErrorName(status);
  }

  @Override
  public MemorySegment errorString(int status) {
    return CudaRuntimeCore.cudaGetErrorString(status);
  }

  @Override
  public boolean isFatal(int status) {
    return FATAL.contains(status);
  }

  @Override
  public int notReady() {
    return CudaRuntimeCore.cudaErrorNotReady();
  }

  @Override
  public boolean isRefusedLaunch(int status) {
    return status == CudaRuntimeCore.cudaErrorInvalidConfiguration()
        || status == CudaRuntimeCore.cudaErrorLaunchOutOfResources();
  }

  @Override
  public int outOfMemory() {
    return CudaRuntimeCore.cudaErrorMemoryAllocation();
  }

  @Override
  public int getLastError() {
    return CudaRuntimeCore.cudaGetLastError();
  }

  @Override
  public int getDeviceCount(MemorySegment count) {
    return CudaRuntimeCore.cudaGetDeviceCount(count);
  }

  @Override
  public int setDevice(int device) {
    return CudaRuntimeCore.cudaSetDevice(device);
  }

  @Override
  public long current(MemorySegment slot) {
    return CudaDriverCore.cuCtxGetCurrent(slot) == 0 ? slot.get(JAVA_LONG, 0) : -1;
  }

  @Override
  public int restore(long current) {
    return CudaDriver.cuCtxSetCurrent(MemorySegment.ofAddress(current));
  }

  @Override
  public int deviceSynchronize() {
    return CudaRuntimeCore.cudaDeviceSynchronize();
  }

  @Override
  public boolean hasRanges() {
    return NativeLibrary.NVTX.available();
  }

  @Override
  public long rangeStart(MemorySegment name) {
    return Nvtx.nvtxRangeStartA(name);
  }

  @Override
  public void rangeEnd(long range) {
    Nvtx.nvtxRangeEnd(range);
  }

  @Override
  public int deviceGetName(MemorySegment name, int capacity, int device) {
    return CudaDriverCore.cuDeviceGetName(name, capacity, device);
  }

  @Override
  public int deviceTotalMem(MemorySegment bytes, int device) {
    return CudaDriverCore.cuDeviceTotalMem_v2(bytes, device);
  }

  @Override
  public int deviceGetAttribute(MemorySegment value, Attribute attribute, int device) {
    return CudaRuntimeCore.cudaDeviceGetAttribute(value, code(attribute), device);
  }

  @Override
  public String architecture(Arena arena, int device) {
    MemorySegment major = arena.allocate(JAVA_INT);
    MemorySegment minor = arena.allocate(JAVA_INT);
    CudaRuntimeCore.cudaDeviceGetAttribute(
        major, CudaRuntimeCore.cudaDevAttrComputeCapabilityMajor(), device);
    CudaRuntimeCore.cudaDeviceGetAttribute(
        minor, CudaRuntimeCore.cudaDevAttrComputeCapabilityMinor(), device);
    return "sm_" + major.get(JAVA_INT, 0) + minor.get(JAVA_INT, 0);
  }

  @Override
  public int memGetInfo(MemorySegment free, MemorySegment total) {
    return CudaRuntimeCore.cudaMemGetInfo(free, total);
  }

  @Override
  public int memPoolCreate(Arena arena, MemorySegment pool, int device) {
    MemorySegment properties = cudaMemPoolProps.allocate(arena);
    cudaMemPoolProps.allocType(properties, CudaRuntimeCore.cudaMemAllocationTypePinned());
    MemorySegment location = cudaMemPoolProps.location(properties);
    cudaMemLocation.type(location, CudaRuntimeCore.cudaMemLocationTypeDevice());
    cudaMemLocation.id(location, device);
    return CudaRuntimeCore.cudaMemPoolCreate(pool, properties);
  }

  @Override
  public int memPoolDestroy(MemorySegment pool) {
    return CudaRuntimeCore.cudaMemPoolDestroy(pool);
  }

  @Override
  public int memPoolTrimTo(MemorySegment pool, long keptBytes) {
    return CudaRuntimeCore.cudaMemPoolTrimTo(pool, keptBytes);
  }

  @Override
  public int memPoolSetReleaseThreshold(MemorySegment pool, MemorySegment bytes) {
    return CudaRuntimeCore.cudaMemPoolSetAttribute(
        pool, CudaRuntimeCore.cudaMemPoolAttrReleaseThreshold(), bytes);
  }

  @Override
  public int memPoolGetReserved(MemorySegment pool, MemorySegment bytes) {
    return CudaRuntimeCore.cudaMemPoolGetAttribute(
        pool, CudaRuntimeCore.cudaMemPoolAttrReservedMemCurrent(), bytes);
  }

  @Override
  public int mallocFromPoolAsync(
      MemorySegment address, long bytes, MemorySegment pool, MemorySegment stream) {
    return CudaRuntimeCore.cudaMallocFromPoolAsync(address, bytes, pool, stream);
  }

  @Override
  public int freeAsync(MemorySegment address, MemorySegment stream) {
    return CudaRuntimeCore.cudaFreeAsync(address, stream);
  }

  @Override
  public int hostAlloc(MemorySegment address, long bytes) {
    return CudaRuntimeCore.cudaHostAlloc(address, bytes, CudaRuntimeCore.cudaHostAllocDefault());
  }

  @Override
  public int freeHost(MemorySegment address) {
    return CudaRuntimeCore.cudaFreeHost(address);
  }

  @Override
  public int pointerGetDevice(MemorySegment device, long address) {
    return CudaDriverCore.cuPointerGetAttribute(
        device, CudaDriverCore.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL(), address);
  }

  @Override
  public int memcpyAsync(
      MemorySegment target, MemorySegment source, long bytes, MemorySegment stream) {
    return CudaRuntimeCore.cudaMemcpyAsync(
        target, source, bytes, CudaRuntimeCore.cudaMemcpyDefault(), stream);
  }

  @Override
  public int memcpyPeerAsync(
      MemorySegment target,
      int to,
      MemorySegment source,
      int from,
      long bytes,
      MemorySegment stream) {
    return CudaRuntimeCore.cudaMemcpyPeerAsync(target, to, source, from, bytes, stream);
  }

  @Override
  public int memsetAsync(MemorySegment target, int value, long bytes, MemorySegment stream) {
    return CudaRuntimeCore.cudaMemsetAsync(target, value, bytes, stream);
  }

  @Override
  public int streamCreate(MemorySegment stream) {
    return CudaRuntimeCore.cudaStreamCreateWithFlags(
        stream, CudaRuntimeCore.cudaStreamNonBlocking());
  }

  @Override
  public int streamDestroy(MemorySegment stream) {
    return CudaRuntimeCore.cudaStreamDestroy(stream);
  }

  @Override
  public int streamSynchronize(MemorySegment stream) {
    return CudaRuntimeCore.cudaStreamSynchronize(stream);
  }

  @Override
  public int streamQuery(MemorySegment stream) {
    return CudaRuntimeCore.cudaStreamQuery(stream);
  }

  @Override
  public int streamWaitEvent(MemorySegment stream, MemorySegment event) {
    return CudaRuntimeCore.cudaStreamWaitEvent(stream, event, 0);
  }

  @Override
  public int eventCreate(MemorySegment event, boolean timed) {
    return CudaRuntimeCore.cudaEventCreateWithFlags(
        event,
        timed ? CudaRuntimeCore.cudaEventDefault() : CudaRuntimeCore.cudaEventDisableTiming());
  }

  @Override
  public int eventDestroy(MemorySegment event) {
    return CudaRuntimeCore.cudaEventDestroy(event);
  }

  @Override
  public int eventRecord(MemorySegment event, MemorySegment stream) {
    return CudaRuntimeCore.cudaEventRecord(event, stream);
  }

  @Override
  public int eventQuery(MemorySegment event) {
    return CudaRuntimeCore.cudaEventQuery(event);
  }

  @Override
  public int eventSynchronize(MemorySegment event) {
    return CudaRuntimeCore.cudaEventSynchronize(event);
  }

  @Override
  public int eventElapsedTime(MemorySegment millis, MemorySegment start, MemorySegment end) {
    return CudaRuntimeCore.cudaEventElapsedTime(millis, start, end);
  }

  @Override
  public int streamBeginCapture(MemorySegment stream) {
    return CudaRuntimeCore.cudaStreamBeginCapture(
        stream, CudaRuntimeCore.cudaStreamCaptureModeRelaxed());
  }

  @Override
  public int streamEndCapture(MemorySegment stream, MemorySegment graph) {
    return CudaRuntimeCore.cudaStreamEndCapture(stream, graph);
  }

  @Override
  public int graphInstantiate(MemorySegment executable, MemorySegment graph) {
    return CudaRuntimeCore.cudaGraphInstantiateWithFlags(executable, graph, 0);
  }

  @Override
  public int graphDestroy(MemorySegment graph) {
    return CudaRuntimeCore.cudaGraphDestroy(graph);
  }

  @Override
  public int graphLaunch(MemorySegment executable, MemorySegment stream) {
    return CudaRuntimeCore.cudaGraphLaunch(executable, stream);
  }

  @Override
  public int graphExecDestroy(MemorySegment executable) {
    return CudaRuntimeCore.cudaGraphExecDestroy(executable);
  }

  @Override
  public String modulePrefix() {
    return "cu";
  }

  @Override
  public int moduleLoadData(MemorySegment module, MemorySegment image) {
    return CudaDriverCore.cuModuleLoadData(module, image);
  }

  @Override
  public int moduleUnload(MemorySegment module) {
    return CudaDriverCore.cuModuleUnload(module);
  }

  @Override
  public int moduleGetFunction(MemorySegment function, MemorySegment module, MemorySegment name) {
    return CudaDriverCore.cuModuleGetFunction(function, module, name);
  }

  @Override
  public int launchCooperative(
      MemorySegment function,
      int blocks,
      int threads,
      MemorySegment stream,
      MemorySegment arguments) {
    return CudaDriverCore.cuLaunchCooperativeKernel(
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
    return CudaDriverCore.cuLaunchKernel(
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
