package dev.culebra.internal.core;

import dev.culebra.DeviceProperties;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What a kind of device does for the core. Any thread may call it. */
public interface DeviceBackend {
  DeviceProperties properties();

  /** Called once, before any stream is opened. */
  void attach(DeviceCore core);

  /** Makes this the calling thread's current device. */
  void activate();

  /** Runs {@code work}, and then makes current the device that the thread had before. */
  default void keepingCurrentDevice(Runnable work) {
    work.run();
  }

  /**
   * Waits for the work of every library on this device, which must be current. It ruins captures.
   */
  default void awaitEveryQueue() {}

  /** {@return what ends a new range of the vendor's profiler, or null if it has no such library} */
  default @Nullable Runnable startRange(String name) {
    return null;
  }

  /** {@return whether a kernel fault has killed the device} */
  boolean isFaulted();

  /**
   * {@return whether captures follow ROCm's rules} There no event of a capturing stream may be
   * used, however old, and a synchronous call ruins every capture in the process.
   */
  default boolean hasFragileCaptures() {
    return false;
  }

  /** {@return whether a queue may free another's block with work on it still to come} */
  default boolean ordersFreesAcrossQueues() {
    return true;
  }

  StreamBackend newStream();

  StreamBackend wrapStream(MemorySegment handle);

  /** Refuses a range that is known not to be this device's memory. */
  void checkForeignMemory(long address, long byteSize);

  /** {@return the address, or 0 if there is no room} */
  long allocatePinned(long byteSize);

  void freePinned(long address);

  /** {@return what the pool has taken from the system, given what is in use} */
  long reservedBytes(long usedBytes);

  long freeBytes();

  /** Bounds what the pool keeps for reuse. */
  void keepAtMost(long bytes);

  void trim();

  /** Ends its threads. */
  void stop();

  /** Frees the rest, which may be much later, and on another thread. */
  void close();
}
