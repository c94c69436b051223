package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceProperties;
import dev.culebra.internal.DeviceBackend;
import dev.culebra.internal.StreamBackend;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/** One open GPU of either vendor, with its own memory pool. */
public final class GpuDevice implements DeviceBackend {
  final GpuRuntime runtime;
  final GpuStatus status;
  final int ordinal;
  final MemorySegment pool;
  final Completer completer;
  final Staging staging;
  final Modules modules;
  private final GpuPlatform platform;
  private final DeviceProperties properties;
  private final long identity;

  GpuDevice(
      GpuPlatform platform,
      GpuRuntime runtime,
      GpuStatus status,
      int ordinal,
      DeviceProperties properties) {
    this.platform = platform;
    this.runtime = runtime;
    this.status = status;
    this.ordinal = ordinal;
    this.properties = properties;
    activate();
    try (Arena arena = Arena.ofConfined()) {
      identity = runtime.current(arena.allocate(JAVA_LONG));
      pool = create(out -> runtime.memPoolCreate(arena, out, ordinal), "MemPoolCreate");
    }
    keepAtMost(Long.MAX_VALUE);
    completer = new Completer(this);
    staging = new Staging(this);
    modules = new Modules(this);
  }

  public GpuPlatform platform() {
    return platform;
  }

  public GpuRuntime runtime() {
    return runtime;
  }

  public GpuStatus status() {
    return status;
  }

  public Modules modules() {
    return modules;
  }

  @Override
  public DeviceProperties properties() {
    return properties;
  }

  @Override
  public void activate() {
    status.checkAlive();
    status.check(runtime.setDevice(ordinal), "SetDevice");
  }

  /** The cheap form. It asks the runtime, since a virtual thread may have changed carrier. */
  void activate(MemorySegment slot) {
    status.checkAlive();
    if (runtime.current(slot) != identity) {
      activate();
    }
  }

  @Override
  public boolean isFaulted() {
    return status.isFaulted();
  }

  /** {@return what a runtime function gives through its one pointer} */
  MemorySegment create(ToIntFunction<MemorySegment> function, String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ADDRESS);
      status.check(function.applyAsInt(out), name);
      return out.get(ADDRESS, 0);
    }
  }

  @Override
  public StreamBackend newStream() {
    activate();
    return new GpuStream(this, create(runtime::streamCreate, "StreamCreateWithFlags"), true);
  }

  @Override
  public StreamBackend wrapStream(MemorySegment handle) {
    activate();
    return new GpuStream(this, handle, false);
  }

  @Override
  public void checkForeignMemory(long address, long byteSize) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment owner = arena.allocate(JAVA_INT);
      for (long end : new long[] {address, address + byteSize - 1}) {
        if (runtime.pointerGetDevice(owner, end) != 0 || owner.get(JAVA_INT, 0) != ordinal) {
          runtime.getLastError();
          throw new IllegalArgumentException(
              "the "
                  + byteSize
                  + " bytes at 0x"
                  + Long.toHexString(address)
                  + " are not memory of "
                  + properties.id());
        }
      }
    }
  }

  @Override
  public long allocatePinned(long byteSize) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG);
      return status.checkAllocated(runtime.hostAlloc(out, byteSize), "HostAlloc")
          ? out.get(JAVA_LONG, 0)
          : 0;
    }
  }

  @Override
  public void freePinned(long address) {
    status.check(runtime.freeHost(MemorySegment.ofAddress(address)), "FreeHost");
  }

  @Override
  public long reservedBytes(long usedBytes) {
    activate();
    return create(out -> runtime.memPoolGetReserved(pool, out), "MemPoolGetAttribute").address();
  }

  @Override
  public long freeBytes() {
    activate();
    try (Arena arena = Arena.ofConfined()) {
      return create(out -> runtime.memGetInfo(out, arena.allocate(JAVA_LONG)), "MemGetInfo")
          .address();
    }
  }

  @Override
  public void keepAtMost(long bytes) {
    activate();
    try (Arena arena = Arena.ofConfined()) {
      status.check(
          runtime.memPoolSetReleaseThreshold(pool, arena.allocateFrom(JAVA_LONG, bytes)),
          "MemPoolSetAttribute");
    }
  }

  @Override
  public void trim() {
    activate();
    status.check(runtime.memPoolTrimTo(pool, 0), "MemPoolTrimTo");
  }

  @Override
  public void close() {
    completer.close();
    staging.stopThreads();
    activate();
    staging.free();
    modules.close();
    status.check(runtime.memPoolDestroy(pool), "MemPoolDestroy");
  }
}
