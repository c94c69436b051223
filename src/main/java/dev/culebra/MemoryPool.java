package dev.culebra;

import dev.culebra.internal.DeviceCore;

/**
 * Where a device's buffers come from. Freed memory stays in the pool, which is what makes
 * allocating fast. The device owns its pool, and any thread may use it.
 */
public final class MemoryPool {
  private final DeviceCore core;

  MemoryPool(DeviceCore core) {
    this.core = core;
  }

  /** {@return the present figures} It does not wait for queued work. */
  public MemoryUsage usage() {
    return core.usage();
  }

  /**
   * Bounds what buffers may hold together, and what the pool keeps. An allocation past it throws
   * {@link OutOfDeviceMemoryException}. The limit starts at all of the device's memory.
   */
  public void setLimit(long bytes) {
    core.setLimit(bytes);
  }

  /** Waits for all streams, then gives the memory that no buffer holds back to the system. */
  public void trim() {
    core.trim();
  }

  /**
   * Sets whether later allocations remember their stack, which costs microseconds. Each that is
   * then dropped without being closed is logged with it. {@code -Dculebra.trackLeaks=true} starts
   * it on.
   */
  public void trackLeaks(boolean on) {
    core.leaks().trackSites(on);
  }
}
