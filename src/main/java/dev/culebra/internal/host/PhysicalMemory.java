package dev.culebra.internal.host;

import com.sun.management.OperatingSystemMXBean;
import dev.culebra.DeviceUnavailableException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The machine's memory, or its container's. */
final class PhysicalMemory {
  /** A runtime that jlink made for a program on the class path may lack the module. */
  private static final boolean MANAGED =
      ModuleLayer.boot().findModule("jdk.management").isPresent();

  private PhysicalMemory() {}

  static long totalBytes() {
    return MANAGED ? Bean.SYSTEM.getTotalMemorySize() : fromKernel("MemTotal:");
  }

  static long freeBytes() {
    return MANAGED ? Bean.SYSTEM.getFreeMemorySize() : fromKernel("MemFree:");
  }

  private static final class Bean {
    static final OperatingSystemMXBean SYSTEM =
        (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
  }

  private static long fromKernel(String label) {
    try (Stream<String> lines = Files.lines(Path.of("/proc/meminfo"))) {
      return 1024
          * Long.parseLong(
              lines
                  .filter(line -> line.startsWith(label))
                  .findFirst()
                  .orElseThrow()
                  .replaceAll("\\D", ""));
    } catch (IOException notLinux) {
      throw new DeviceUnavailableException(
          "Culebra needs the module jdk.management to learn this machine's memory; add it to the runtime");
    }
  }
}
