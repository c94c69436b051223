package dev.culebra;

import dev.culebra.internal.core.DeviceCore;

/**
 * Where a device's buffers come from. Freed memory stays in the pool, which is what makes
 * allocating fast. The device owns its pool, and any thread may use it.
 */
public final class MemoryPool {
  private final DeviceCore core;

  MemoryPool(DeviceCore core) {
    this.core = core;
  }

  /**
   * {@return the present figures} It does not wait for queued work.
   *
   * @throws IllegalStateException if the device is closed
   */
  public MemoryUsage usage() {
    return core.usage();
  }

  /**
   * Bounds what buffers may hold together, and what the pool keeps. An allocation past it first
   * frees what the program can no longer reach, and then throws {@link OutOfDeviceMemoryException}.
   * The limit starts at all of the device's memory. It does not block.
   *
   * @throws IllegalArgumentException if {@code bytes} is negative
   * @throws IllegalStateException if the device is closed
   */
  public void setLimit(long bytes) {
    core.setLimit(bytes);
  }

  /**
   * Waits for all streams, then gives the memory that no buffer holds back to the system.
   *
   * @throws IllegalStateException if the device is closed
   */
  public void trim() {
    core.trim();
  }

  /**
   * Sets whether later allocations remember their stack, which costs microseconds. Each that is
   * then dropped without being closed is logged with it. {@code -Dculebra.trackLeaks=true} starts
   * it on. It does not block.
   */
  public void trackLeaks(boolean on) {
    core.leaks().trackSites(on);
  }
}
