package dev.culebra.internal.hip;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.ffi.hip.HipRuntimeCore;
import dev.culebra.ffi.hip.Roctx;
import dev.culebra.ffi.hip.hipDeviceProp_tR0600;
import dev.culebra.ffi.hip.hipMemLocation;
import dev.culebra.ffi.hip.hipMemPoolProps;
import dev.culebra.internal.gpu.GpuRuntime;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** The HIP runtime's table. */
public final class HipRuntimeTable implements GpuRuntime {
  private static final Set<Integer> FATAL =
      Set.of(
          HipRuntimeCore.hipErrorIllegalAddress(),
          HipRuntimeCore.hipErrorLaunchTimeOut(),
          HipRuntimeCore.hipErrorAssert(),
          HipRuntimeCore.hipErrorLaunchFailure());

  private static int code(Attribute attribute) {
    return switch (attribute) {
      case PROCESSORS -> HipRuntimeCore.hipDeviceAttributeMultiprocessorCount();
      case WARP_SIZE -> HipRuntimeCore.hipDeviceAttributeWarpSize();
      case MAX_THREADS_PER_BLOCK -> HipRuntimeCore.hipDeviceAttributeMaxThreadsPerBlock();
      case SHARED_MEMORY_PER_BLOCK -> HipRuntimeCore.hipDeviceAttributeMaxSharedMemoryPerBlock();
      case MEMORY_POOLS -> HipRuntimeCore.hipDeviceAttributeMemoryPoolsSupported();
    };
  }

  @Override
  public String name() {
    return "hip";
  }

  @Override
  public MemorySegment errorName(int status) {
    return HipRuntimeCore.hipGetErrorName(status);
  }

  @Override
  public MemorySegment errorString(int status) {
    return HipRuntimeCore.hipGetErrorString(status);
  }

  @Override
  public boolean isFatal(int status) {
    return FATAL.contains(status);
  }

  @Override
  public int notReady() {
    return HipRuntimeCore.hipErrorNotReady();
  }

  @Override
  public boolean isRefusedLaunch(int status) {
    return status == HipRuntimeCore.hipErrorInvalidConfiguration()
        || status == HipRuntimeCore.hipErrorLaunchOutOfResources();
  }

  @Override
  public int outOfMemory() {
    return HipRuntimeCore.hipErrorOutOfMemory();
  }

  @Override
  public int getLastError() {
    return HipRuntimeCore.hipGetLastError();
  }

  @Override
  public int getDeviceCount(MemorySegment count) {
    return HipRuntimeCore.hipGetDeviceCount(count);
  }

  @Override
  public int setDevice(int device) {
    return HipRuntimeCore.hipSetDevice(device);
  }

  @Override
  public long current(MemorySegment slot) {
    return HipRuntimeCore.hipGetDevice(slot) == 0 ? slot.get(JAVA_INT, 0) : -1;
  }

  @Override
  public int restore(long current) {
    return setDevice((int) current);
  }

  @Override
  public int deviceSynchronize() {
    return HipRuntimeCore.hipDeviceSynchronize();
  }

  @Override
  public boolean hasRanges() {
    return NativeLibrary.ROCTX.available();
  }

  @Override
  public long rangeStart(MemorySegment name) {
    return Roctx.roctxRangeStartA(name);
  }

  @Override
  public void rangeEnd(long range) {
    Roctx.roctxRangeStop(range);
  }

  @Override
  public int deviceGetName(MemorySegment name, int capacity, int device) {
    return HipRuntimeCore.hipDeviceGetName(name, capacity, device);
  }

  @Override
  public int deviceTotalMem(MemorySegment bytes, int device) {
    return HipRuntimeCore.hipDeviceTotalMem(bytes, device);
  }

  @Override
  public int deviceGetAttribute(MemorySegment value, Attribute attribute, int device) {
    return HipRuntimeCore.hipDeviceGetAttribute(value, code(attribute), device);
  }

  @Override
  public String architecture(Arena arena, int device) {
    MemorySegment properties = hipDeviceProp_tR0600.allocate(arena);
    HipRuntimeCore.hipGetDevicePropertiesR0600(properties, device);
    return hipDeviceProp_tR0600.gcnArchName(properties).getString(0);
  }

  @Override
  public int memGetInfo(MemorySegment free, MemorySegment total) {
    return HipRuntimeCore.hipMemGetInfo(free, total);
  }

  @Override
  public int memPoolCreate(Arena arena, MemorySegment pool, int device) {
    MemorySegment properties = hipMemPoolProps.allocate(arena);
    hipMemPoolProps.allocType(properties, HipRuntimeCore.hipMemAllocationTypePinned());
    MemorySegment location = hipMemPoolProps.location(properties);
    hipMemLocation.type(location, HipRuntimeCore.hipMemLocationTypeDevice());
    hipMemLocation.id(location, device);
    // AMD's libraries allocate from the default pool, and Culebra moves them between streams.
    int status = HipRuntimeCore.hipDeviceGetDefaultMemPool(pool, device);
    status = status != 0 ? status : ignoreEvents(arena, pool);
    status = status != 0 ? status : HipRuntimeCore.hipMemPoolCreate(pool, properties);
    return status != 0 ? status : ignoreEvents(arena, pool);
  }

  /** Else a stream that waits for an event may reuse even the blocks that were freed after it. */
  private static int ignoreEvents(Arena arena, MemorySegment pool) {
    return HipRuntimeCore.hipMemPoolSetAttribute(
        pool.get(ADDRESS, 0),
        HipRuntimeCore.hipMemPoolReuseFollowEventDependencies(),
        arena.allocateFrom(JAVA_INT, 0));
  }

  @Override
  public int memPoolDestroy(MemorySegment pool) {
    return HipRuntimeCore.hipMemPoolDestroy(pool);
  }

  @Override
  public int memPoolTrimTo(MemorySegment pool, long keptBytes) {
    return HipRuntimeCore.hipMemPoolTrimTo(pool, keptBytes);
  }

  @Override
  public int memPoolSetReleaseThreshold(MemorySegment pool, MemorySegment bytes) {
    return HipRuntimeCore.hipMemPoolSetAttribute(
        pool, HipRuntimeCore.hipMemPoolAttrReleaseThreshold(), bytes);
  }

  @Override
  public int memPoolGetReserved(MemorySegment pool, MemorySegment bytes) {
    return HipRuntimeCore.hipMemPoolGetAttribute(
        pool, HipRuntimeCore.hipMemPoolAttrReservedMemCurrent(), bytes);
  }

  @Override
  public int mallocFromPoolAsync(
      MemorySegment address, long bytes, MemorySegment pool, MemorySegment stream) {
    return HipRuntimeCore.hipMallocFromPoolAsync(address, bytes, pool, stream);
  }

  @Override
  public int freeAsync(MemorySegment address, MemorySegment stream) {
    return HipRuntimeCore.hipFreeAsync(address, stream);
  }

  @Override
  public int hostAlloc(MemorySegment address, long bytes) {
    return HipRuntimeCore.hipHostMalloc(address, bytes, HipRuntimeCore.hipHostMallocDefault());
  }

  @Override
  public int freeHost(MemorySegment address) {
    return HipRuntimeCore.hipHostFree(address);
  }

  @Override
  public int pointerGetDevice(MemorySegment device, long address) {
    return HipRuntimeCore.hipPointerGetAttribute(
        device,
        HipRuntimeCore.HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL(),
        MemorySegment.ofAddress(address));
  }

  @Override
  public int memcpyAsync(
      MemorySegment target, MemorySegment source, long bytes, MemorySegment stream) {
    return HipRuntimeCore.hipMemcpyAsync(
        target, source, bytes, HipRuntimeCore.hipMemcpyDefault(), stream);
  }

  @Override
  public int memcpyPeerAsync(
      MemorySegment target,
      int to,
      MemorySegment source,
      int from,
      long bytes,
      MemorySegment stream) {
    return HipRuntimeCore.hipMemcpyPeerAsync(target, to, source, from, bytes, stream);
  }

  @Override
  public int memsetAsync(MemorySegment target, int value, long bytes, MemorySegment stream) {
    return HipRuntimeCore.hipMemsetAsync(target, value, bytes, stream);
  }

  @Override
  public int streamCreate(MemorySegment stream) {
    return HipRuntimeCore.hipStreamCreateWithFlags(stream, HipRuntimeCore.hipStreamNonBlocking());
  }

  @Override
  public int streamDestroy(MemorySegment stream) {
    return HipRuntimeCore.hipStreamDestroy(stream);
  }

  @Override
  public int streamSynchronize(MemorySegment stream) {
    return HipRuntimeCore.hipStreamSynchronize(stream);
  }

  @Override
  public int streamQuery(MemorySegment stream) {
    return HipRuntimeCore.hipStreamQuery(stream);
  }

  @Override
  public int streamWaitEvent(MemorySegment stream, MemorySegment event) {
    return HipRuntimeCore.hipStreamWaitEvent(stream, event, 0);
  }

  @Override
  public int eventCreate(MemorySegment event, boolean timed) {
    return HipRuntimeCore.hipEventCreateWithFlags(
        event, timed ? HipRuntimeCore.hipEventDefault() : HipRuntimeCore.hipEventDisableTiming());
  }

  @Override
  public int eventDestroy(MemorySegment event) {
    return HipRuntimeCore.hipEventDestroy(event);
  }

  @Override
  public int eventRecord(MemorySegment event, MemorySegment stream) {
    return HipRuntimeCore.hipEventRecord(event, stream);
  }

  @Override
  public int eventQuery(MemorySegment event) {
    return HipRuntimeCore.hipEventQuery(event);
  }

  @Override
  public int eventSynchronize(MemorySegment event) {
    return HipRuntimeCore.hipEventSynchronize(event);
  }

  @Override
  public int eventElapsedTime(MemorySegment millis, MemorySegment start, MemorySegment end) {
    return HipRuntimeCore.hipEventElapsedTime(millis, start, end);
  }

  @Override
  public int streamBeginCapture(MemorySegment stream) {
    return HipRuntimeCore.hipStreamBeginCapture(
        stream, HipRuntimeCore.hipStreamCaptureModeRelaxed());
  }

  @Override
  public int streamEndCapture(MemorySegment stream, MemorySegment graph) {
    return HipRuntimeCore.hipStreamEndCapture(stream, graph);
  }

  @Override
  public int graphInstantiate(MemorySegment executable, MemorySegment graph) {
    return HipRuntimeCore.hipGraphInstantiateWithFlags(executable, graph, 0);
  }

  @Override
  public int graphDestroy(MemorySegment graph) {
    return HipRuntimeCore.hipGraphDestroy(graph);
  }

  @Override
  public int graphLaunch(MemorySegment executable, MemorySegment stream) {
    return HipRuntimeCore.hipGraphLaunch(executable, stream);
  }

  @Override
  public int graphExecDestroy(MemorySegment executable) {
    return HipRuntimeCore.hipGraphExecDestroy(executable);
  }

  @Override
  public String modulePrefix() {
    return "hip";
  }

  @Override
  public int moduleLoadData(MemorySegment module, MemorySegment image) {
    return HipRuntimeCore.hipModuleLoadData(module, image);
  }

  @Override
  public int moduleUnload(MemorySegment module) {
    return HipRuntimeCore.hipModuleUnload(module);
  }

  @Override
  public int moduleGetFunction(MemorySegment function, MemorySegment module, MemorySegment name) {
    return HipRuntimeCore.hipModuleGetFunction(function, module, name);
  }

  @Override
  public int launchCooperative(
      MemorySegment function,
      int blocks,
      int threads,
      MemorySegment stream,
      MemorySegment arguments) {
    return HipRuntimeCore.hipModuleLaunchCooperativeKernel(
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
    return HipRuntimeCore.hipModuleLaunchKernel(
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
