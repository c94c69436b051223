package dev.culebra.internal.host;

import dev.culebra.DeviceProperties;
import dev.culebra.internal.core.DeviceBackend;
import dev.culebra.internal.core.DeviceCore;
import dev.culebra.internal.core.StreamBackend;
import dev.culebra.internal.load.CHeap;
import dev.culebra.internal.load.NativeAccess;
import java.lang.foreign.MemorySegment;

/** The CPU as a device. It keeps no pool: the C heap is one already. */
public final class HostDevice implements DeviceBackend {
  public static final String ID = "host";

  private final DeviceProperties properties;

  public HostDevice() {
    NativeAccess.require();
    properties =
        new DeviceProperties(
            ID,
            "CPU",
            System.getProperty("os.arch"),
            PhysicalMemory.totalBytes(),
            Runtime.getRuntime().availableProcessors(),
            1,
            1,
            0);
  }

  @Override
  public DeviceProperties properties() {
    return properties;
  }

  @Override
  public void attach(DeviceCore core) {}

  @Override
  public void activate() {}

  @Override
  public boolean isFaulted() {
    return false;
  }

  @Override
  public StreamBackend newStream() {
    return new HostStream();
  }

  @Override
  public StreamBackend wrapStream(MemorySegment handle) {
    throw new UnsupportedOperationException("the host has no native streams to wrap");
  }

  @Override
  public void checkForeignMemory(long address, long byteSize) {
    if (address <= 0) {
      throw new IllegalArgumentException("address is null");
    }
  }

  @Override
  public long allocatePinned(long byteSize) {
    return byteSize > properties.memoryBytes() ? 0 : CHeap.allocate(byteSize);
  }

  @Override
  public void freePinned(long address) {
    CHeap.free(address);
  }

  @Override
  public long reservedBytes(long usedBytes) {
    return usedBytes;
  }

  @Override
  public long freeBytes() {
    return PhysicalMemory.freeBytes();
  }

  @Override
  public void keepAtMost(long bytes) {}

  @Override
  public void trim() {}

  @Override
  public void stop() {}

  @Override
  public void close() {}
}
