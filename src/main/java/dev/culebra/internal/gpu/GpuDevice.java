package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceProperties;
import dev.culebra.internal.core.DeviceBackend;
import dev.culebra.internal.core.DeviceCore;
import dev.culebra.internal.core.Leases;
import dev.culebra.internal.core.StreamBackend;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One open GPU of either vendor, with its own memory pool. */
public final class GpuDevice implements DeviceBackend {
  final GpuRuntime runtime;
  final GpuStatus status;
  final int ordinal;
  final MemorySegment pool;
  final Completer completer;
  final Staging staging;
  final LateFrees lateFrees = new LateFrees(this);
  final Modules modules;
  private final Vendor vendor;
  private final Supplier<RuntimeCompiler> compiler;
  private final DeviceProperties properties;
  private final long identity;
  private final Map<String, Leases<? extends VendorHandle>> handles = new ConcurrentHashMap<>();
  private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();
  private @Nullable DeviceCore core;

  public GpuDevice(
      Vendor vendor,
      Supplier<RuntimeCompiler> compiler,
      GpuRuntime runtime,
      GpuStatus status,
      int ordinal,
      DeviceProperties properties) {
    this.vendor = vendor;
    this.compiler = compiler;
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

  @Override
  public void attach(DeviceCore attached) {
    core = attached;
  }

  public DeviceCore core() {
    return Objects.requireNonNull(core);
  }

  public Vendor vendor() {
    return vendor;
  }

  public RuntimeCompiler compiler() {
    return compiler.get();
  }

  /** Enough for streams that really overlap, within a twentieth of the GPU's memory. */
  @SuppressWarnings("unchecked") // a name has one type of handle
  <H extends VendorHandle> Leases<H> handles(String name) {
    int most = Math.clamp(properties.memoryBytes() >> 31, 2, 16);
    return (Leases<H>) handles.computeIfAbsent(name, _ -> Leases.<H>ofHandles(core(), name, most));
  }

  /** {@return the device's one object of a type, which must have been made} */
  public <V> V shared(Class<V> type) {
    return type.cast(Objects.requireNonNull(shared.get(type)));
  }

  /** {@return the device's one object of a type} */
  public <V> V shared(Class<V> type, Supplier<V> maker) {
    return type.cast(shared.computeIfAbsent(type, _ -> maker.get()));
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
  public void keepingCurrentDevice(Runnable work) {
    long before;
    try (Arena arena = Arena.ofConfined()) {
      before = runtime.current(arena.allocate(JAVA_LONG));
    }
    try {
      work.run();
    } finally {
      if (before != identity && before != -1) {
        status.checkModule(runtime.restore(before), "CtxSetCurrent");
      }
    }
  }

  @Override
  public void awaitEveryQueue() {
    status.check(runtime.deviceSynchronize(), "DeviceSynchronize");
  }

  @Override
  public @Nullable Runnable startRange(String name) {
    if (!runtime.hasRanges()) {
      return null;
    }
    try (Arena arena = Arena.ofConfined()) {
      long range = runtime.rangeStart(arena.allocateFrom(name));
      return () -> runtime.rangeEnd(range);
    }
  }

  @Override
  public boolean isFaulted() {
    return status.isFaulted();
  }

  @Override
  public boolean hasFragileCaptures() {
    return vendor == Vendor.HIP;
  }

  @Override
  public boolean ordersFreesAcrossQueues() {
    return vendor != Vendor.HIP;
  }

  /** {@return what a runtime function gives through its one pointer} */
  MemorySegment create(ToIntFunction<MemorySegment> function, String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ADDRESS);
      status.check(function.applyAsInt(out), name);
      return out.get(ADDRESS, 0);
    }
  }

  /**
   * {@return the same, for a function that takes memory which our pool may only be keeping} It
   * leaves the device current.
   *
   * @param noRoom the status with which it says that there is none
   * @param check throws for any other
   */
  public MemorySegment obtain(
      ToIntFunction<MemorySegment> function, int noRoom, IntConsumer check) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ADDRESS);
      activate();
      int result = function.applyAsInt(out);
      // A library that is short of memory does not always say so.
      if (result != 0 && core != null && !runtime.isFatal(result)) {
        reclaim();
        result = function.applyAsInt(out);
      }
      if (result == noRoom && core != null) {
        runtime.getLastError();
        throw core.outOfMemory(0);
      }
      check.accept(result);
      return out.get(ADDRESS, 0);
    }
  }

  public MemorySegment obtain(ToIntFunction<MemorySegment> function, String name) {
    return obtain(function, runtime.outOfMemory(), result -> status.check(result, name));
  }

  void reclaim() {
    runtime.getLastError();
    core().collectAndReclaim();
    activate();
  }

  @Override
  public StreamBackend newStream() {
    MemorySegment handle = obtain(runtime::streamCreate, "StreamCreateWithFlags");
    try {
      return new GpuStream(this, handle, true);
    } catch (RuntimeException | Error e) {
      runtime.streamDestroy(handle);
      throw e;
    }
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
    handles.values().forEach(kind -> kind.closeIdle(handle -> !handle.isRemembered()));
    activate();
    lateFrees.flush();
    status.check(runtime.memPoolTrimTo(pool, 0), "MemPoolTrimTo");
  }

  @Override
  public void stop() {
    completer.close();
    staging.stopThreads();
  }

  @Override
  public void close() {
    activate();
    staging.free();
    status.check(runtime.memPoolDestroy(pool), "MemPoolDestroy");
  }
}
