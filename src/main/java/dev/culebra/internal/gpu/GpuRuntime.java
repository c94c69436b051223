package dev.culebra.internal.gpu;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A vendor's runtime. An {@code int} result is its status, for {@link GpuStatus} to check. */
public interface GpuRuntime {
  /** The device attributes that the library reads. */
  enum Attribute {
    PROCESSORS,
    WARP_SIZE,
    MAX_THREADS_PER_BLOCK,
    SHARED_MEMORY_PER_BLOCK,
    MEMORY_POOLS
  }

  /** {@return the prefix of the vendor's functions, and of its devices' ids} */
  String name();

  /** Links, and does not call, a function of each shape that a first copy and kernel need. */
  default void linkCommonCalls() {}

  MemorySegment errorName(int status);

  MemorySegment errorString(int status);

  /** {@return whether this status means that a kernel has killed the context} */
  boolean isFatal(int status);

  int notReady();

  int outOfMemory();

  /** {@return whether a status says that a kernel's grid or block was too large} */
  boolean isRefusedLaunch(int status);

  int getLastError();

  int getDeviceCount(MemorySegment count);

  int setDevice(int device);

  /**
   * {@return what identifies this thread's device, or -1} On CUDA it is the context, because a new
   * thread has device 0 but no context.
   */
  long current(MemorySegment slot);

  /** Makes current again what {@link #current} gave. */
  int restore(long current);

  int deviceSynchronize();

  /** {@return whether the vendor's library of profiler ranges is there} This opens it. */
  boolean hasRanges();

  long rangeStart(MemorySegment name);

  void rangeEnd(long range);

  int deviceGetName(MemorySegment name, int capacity, int device);

  int deviceTotalMem(MemorySegment bytes, int device);

  int deviceGetAttribute(MemorySegment value, Attribute attribute, int device);

  /** {@return the compiler's name for a device} */
  String architecture(Arena arena, int device);

  int memGetInfo(MemorySegment free, MemorySegment total);

  int memPoolCreate(Arena arena, MemorySegment pool, int device);

  int memPoolDestroy(MemorySegment pool);

  int memPoolTrimTo(MemorySegment pool, long keptBytes);

  int memPoolSetReleaseThreshold(MemorySegment pool, MemorySegment bytes);

  int memPoolGetReserved(MemorySegment pool, MemorySegment bytes);

  int mallocFromPoolAsync(
      MemorySegment address, long bytes, MemorySegment pool, MemorySegment stream);

  int freeAsync(MemorySegment address, MemorySegment stream);

  int hostAlloc(MemorySegment address, long bytes);

  int freeHost(MemorySegment address);

  int pointerGetDevice(MemorySegment device, long address);

  int memcpyAsync(MemorySegment target, MemorySegment source, long bytes, MemorySegment stream);

  int memcpyPeerAsync(
      MemorySegment target,
      int to,
      MemorySegment source,
      int from,
      long bytes,
      MemorySegment stream);

  int memsetAsync(MemorySegment target, int value, long bytes, MemorySegment stream);

  int streamCreate(MemorySegment stream);

  int streamDestroy(MemorySegment stream);

  int streamSynchronize(MemorySegment stream);

  int streamQuery(MemorySegment stream);

  int streamWaitEvent(MemorySegment stream, MemorySegment event);

  int eventCreate(MemorySegment event, boolean timed);

  int eventDestroy(MemorySegment event);

  int eventRecord(MemorySegment event, MemorySegment stream);

  int eventQuery(MemorySegment event);

  int eventSynchronize(MemorySegment event);

  int eventElapsedTime(MemorySegment millis, MemorySegment start, MemorySegment end);

  int streamBeginCapture(MemorySegment stream);

  int streamEndCapture(MemorySegment stream, MemorySegment graph);

  int graphInstantiate(MemorySegment executable, MemorySegment graph);

  int graphDestroy(MemorySegment graph);

  int graphLaunch(MemorySegment executable, MemorySegment stream);

  int graphExecDestroy(MemorySegment executable);

  /** {@return the prefix of the functions below, which CUDA has in its driver} */
  String modulePrefix();

  int moduleLoadData(MemorySegment module, MemorySegment image);

  int moduleUnload(MemorySegment module);

  int moduleGetFunction(MemorySegment function, MemorySegment module, MemorySegment name);

  /** Launches blocks that are all resident at once, or fails. */
  int launchCooperative(
      MemorySegment function,
      int blocks,
      int threads,
      MemorySegment stream,
      MemorySegment arguments);

  int launchKernel(
      MemorySegment function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int sharedBytes,
      MemorySegment stream,
      MemorySegment arguments);
}
