package dev.culebra.internal.hip;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.ffi.hip.HipRuntime;
import dev.culebra.ffi.hip.hipDeviceProp_tR0600;
import dev.culebra.ffi.hip.hipMemLocation;
import dev.culebra.ffi.hip.hipMemPoolProps;
import dev.culebra.internal.gpu.GpuRuntime;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** The HIP runtime's table. */
public final class HipRuntimeTable implements GpuRuntime {
  private static final Set<Integer> FATAL =
      Set.of(
          HipRuntime.hipErrorIllegalAddress(),
          HipRuntime.hipErrorLaunchTimeOut(),
          HipRuntime.hipErrorAssert(),
          HipRuntime.hipErrorLaunchFailure());

  private static int code(Attribute attribute) {
    return switch (attribute) {
      case PROCESSORS -> HipRuntime.hipDeviceAttributeMultiprocessorCount();
      case WARP_SIZE -> HipRuntime.hipDeviceAttributeWarpSize();
      case MAX_THREADS_PER_BLOCK -> HipRuntime.hipDeviceAttributeMaxThreadsPerBlock();
      case SHARED_MEMORY_PER_BLOCK -> HipRuntime.hipDeviceAttributeMaxSharedMemoryPerBlock();
      case MEMORY_POOLS -> HipRuntime.hipDeviceAttributeMemoryPoolsSupported();
    };
  }

  @Override
  public String name() {
    return "hip";
  }

  @Override
  public MemorySegment errorName(int status) {
    return HipRuntime.hipGetErrorName(status);
  }

  @Override
  public MemorySegment errorString(int status) {
    return HipRuntime.hipGetErrorString(status);
  }

  @Override
  public boolean isFatal(int status) {
    return FATAL.contains(status);
  }

  @Override
  public int notReady() {
    return HipRuntime.hipErrorNotReady();
  }

  @Override
  public boolean isRefusedLaunch(int status) {
    return status == HipRuntime.hipErrorInvalidConfiguration()
        || status == HipRuntime.hipErrorLaunchOutOfResources();
  }

  @Override
  public int outOfMemory() {
    return HipRuntime.hipErrorOutOfMemory();
  }

  @Override
  public int getLastError() {
    return HipRuntime.hipGetLastError();
  }

  @Override
  public int getDeviceCount(MemorySegment count) {
    return HipRuntime.hipGetDeviceCount(count);
  }

  @Override
  public int setDevice(int device) {
    return HipRuntime.hipSetDevice(device);
  }

  @Override
  public long current(MemorySegment slot) {
    return HipRuntime.hipGetDevice(slot) == 0 ? slot.get(JAVA_INT, 0) : -1;
  }

  @Override
  public int deviceGetName(MemorySegment name, int capacity, int device) {
    return HipRuntime.hipDeviceGetName(name, capacity, device);
  }

  @Override
  public int deviceTotalMem(MemorySegment bytes, int device) {
    return HipRuntime.hipDeviceTotalMem(bytes, device);
  }

  @Override
  public int deviceGetAttribute(MemorySegment value, Attribute attribute, int device) {
    return HipRuntime.hipDeviceGetAttribute(value, code(attribute), device);
  }

  @Override
  public String architecture(Arena arena, int device) {
    MemorySegment properties = hipDeviceProp_tR0600.allocate(arena);
    HipRuntime.hipGetDevicePropertiesR0600(properties, device);
    return hipDeviceProp_tR0600.gcnArchName(properties).getString(0);
  }

  @Override
  public int memGetInfo(MemorySegment free, MemorySegment total) {
    return HipRuntime.hipMemGetInfo(free, total);
  }

  @Override
  public int memPoolCreate(Arena arena, MemorySegment pool, int device) {
    MemorySegment properties = hipMemPoolProps.allocate(arena);
    hipMemPoolProps.allocType(properties, HipRuntime.hipMemAllocationTypePinned());
    MemorySegment location = hipMemPoolProps.location(properties);
    hipMemLocation.type(location, HipRuntime.hipMemLocationTypeDevice());
    hipMemLocation.id(location, device);
    // AMD's libraries allocate from the default pool, and Culebra moves them between streams.
    int status = HipRuntime.hipDeviceGetDefaultMemPool(pool, device);
    status = status != 0 ? status : ignoreEvents(arena, pool);
    status = status != 0 ? status : HipRuntime.hipMemPoolCreate(pool, properties);
    return status != 0 ? status : ignoreEvents(arena, pool);
  }

  /** Else a stream that waits for an event may reuse even the blocks that were freed after it. */
  private static int ignoreEvents(Arena arena, MemorySegment pool) {
    return HipRuntime.hipMemPoolSetAttribute(
        pool.get(ADDRESS, 0),
        HipRuntime.hipMemPoolReuseFollowEventDependencies(),
        arena.allocateFrom(JAVA_INT, 0));
  }

  @Override
  public int memPoolDestroy(MemorySegment pool) {
    return HipRuntime.hipMemPoolDestroy(pool);
  }

  @Override
  public int memPoolTrimTo(MemorySegment pool, long keptBytes) {
    return HipRuntime.hipMemPoolTrimTo(pool, keptBytes);
  }

  @Override
  public int memPoolSetReleaseThreshold(MemorySegment pool, MemorySegment bytes) {
    return HipRuntime.hipMemPoolSetAttribute(
        pool, HipRuntime.hipMemPoolAttrReleaseThreshold(), bytes);
  }

  @Override
  public int memPoolGetReserved(MemorySegment pool, MemorySegment bytes) {
    return HipRuntime.hipMemPoolGetAttribute(
        pool, HipRuntime.hipMemPoolAttrReservedMemCurrent(), bytes);
  }

  @Override
  public int mallocFromPoolAsync(
      MemorySegment address, long bytes, MemorySegment pool, MemorySegment stream) {
    return HipRuntime.hipMallocFromPoolAsync(address, bytes, pool, stream);
  }

  @Override
  public int freeAsync(MemorySegment address, MemorySegment stream) {
    return HipRuntime.hipFreeAsync(address, stream);
  }

  @Override
  public int hostAlloc(MemorySegment address, long bytes) {
    return HipRuntime.hipHostMalloc(address, bytes, HipRuntime.hipHostMallocDefault());
  }

  @Override
  public int freeHost(MemorySegment address) {
    return HipRuntime.hipHostFree(address);
  }

  @Override
  public int pointerGetDevice(MemorySegment device, long address) {
    return HipRuntime.hipPointerGetAttribute(
        device,
        HipRuntime.HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL(),
        MemorySegment.ofAddress(address));
  }

  @Override
  public int memcpyAsync(
      MemorySegment target, MemorySegment source, long bytes, MemorySegment stream) {
    return HipRuntime.hipMemcpyAsync(target, source, bytes, HipRuntime.hipMemcpyDefault(), stream);
  }

  @Override
  public int memcpyPeerAsync(
      MemorySegment target,
      int to,
      MemorySegment source,
      int from,
      long bytes,
      MemorySegment stream) {
    return HipRuntime.hipMemcpyPeerAsync(target, to, source, from, bytes, stream);
  }

  @Override
  public int memsetAsync(MemorySegment target, int value, long bytes, MemorySegment stream) {
    return HipRuntime.hipMemsetAsync(target, value, bytes, stream);
  }

  @Override
  public int streamCreate(MemorySegment stream) {
    return HipRuntime.hipStreamCreateWithFlags(stream, HipRuntime.hipStreamNonBlocking());
  }

  @Override
  public int streamDestroy(MemorySegment stream) {
    return HipRuntime.hipStreamDestroy(stream);
  }

  @Override
  public int streamSynchronize(MemorySegment stream) {
    return HipRuntime.hipStreamSynchronize(stream);
  }

  @Override
  public int streamQuery(MemorySegment stream) {
    return HipRuntime.hipStreamQuery(stream);
  }

  @Override
  public int streamWaitEvent(MemorySegment stream, MemorySegment event) {
    return HipRuntime.hipStreamWaitEvent(stream, event, 0);
  }

  @Override
  public int eventCreate(MemorySegment event, boolean timed) {
    return HipRuntime.hipEventCreateWithFlags(
        event, timed ? HipRuntime.hipEventDefault() : HipRuntime.hipEventDisableTiming());
  }

  @Override
  public int eventDestroy(MemorySegment event) {
    return HipRuntime.hipEventDestroy(event);
  }

  @Override
  public int eventRecord(MemorySegment event, MemorySegment stream) {
    return HipRuntime.hipEventRecord(event, stream);
  }

  @Override
  public int eventQuery(MemorySegment event) {
    return HipRuntime.hipEventQuery(event);
  }

  @Override
  public int eventSynchronize(MemorySegment event) {
    return HipRuntime.hipEventSynchronize(event);
  }

  @Override
  public int eventElapsedTime(MemorySegment millis, MemorySegment start, MemorySegment end) {
    return HipRuntime.hipEventElapsedTime(millis, start, end);
  }

  @Override
  public int streamBeginCapture(MemorySegment stream) {
    return HipRuntime.hipStreamBeginCapture(stream, HipRuntime.hipStreamCaptureModeRelaxed());
  }

  @Override
  public int streamEndCapture(MemorySegment stream, MemorySegment graph) {
    return HipRuntime.hipStreamEndCapture(stream, graph);
  }

  @Override
  public int graphInstantiate(MemorySegment executable, MemorySegment graph) {
    return HipRuntime.hipGraphInstantiateWithFlags(executable, graph, 0);
  }

  @Override
  public int graphDestroy(MemorySegment graph) {
    return HipRuntime.hipGraphDestroy(graph);
  }

  @Override
  public int graphLaunch(MemorySegment executable, MemorySegment stream) {
    return HipRuntime.hipGraphLaunch(executable, stream);
  }

  @Override
  public int graphExecDestroy(MemorySegment executable) {
    return HipRuntime.hipGraphExecDestroy(executable);
  }

  @Override
  public String modulePrefix() {
    return "hip";
  }

  @Override
  public int moduleLoadData(MemorySegment module, MemorySegment image) {
    return HipRuntime.hipModuleLoadData(module, image);
  }

  @Override
  public int moduleUnload(MemorySegment module) {
    return HipRuntime.hipModuleUnload(module);
  }

  @Override
  public int moduleGetFunction(MemorySegment function, MemorySegment module, MemorySegment name) {
    return HipRuntime.hipModuleGetFunction(function, module, name);
  }

  @Override
  public int launchCooperative(
      MemorySegment function,
      int blocks,
      int threads,
      MemorySegment stream,
      MemorySegment arguments) {
    return HipRuntime.hipModuleLaunchCooperativeKernel(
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
    return HipRuntime.hipModuleLaunchKernel(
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
