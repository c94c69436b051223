package dev.culebra.internal.host;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** The machine's memory, or its container's. */
final class PhysicalMemory {
  private static final OperatingSystemMXBean SYSTEM =
      (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

  private PhysicalMemory() {}

  static long totalBytes() {
    return SYSTEM.getTotalMemorySize();
  }

  static long freeBytes() {
    return SYSTEM.getFreeMemorySize();
  }
}
