package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.culebra.internal.Precision;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The compiled code that a device has loaded. Any thread may use it; it leaves the device current.
 */
public final class Modules {
  private final GpuDevice device;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<String, MemorySegment> shared = new HashMap<>();
  private final List<Map<GpuKernel, MemorySegment>> byPrecision =
      Stream.<Map<GpuKernel, MemorySegment>>generate(ConcurrentHashMap::new)
          .limit(Precision.values().length)
          .toList();

  Modules(GpuDevice device) {
    this.device = device;
  }

  public MemorySegment function(GpuKernel kernel, Precision precision) {
    Map<GpuKernel, MemorySegment> known = byPrecision.get(precision.ordinal());
    MemorySegment function = known.get(kernel);
    if (function == null) {
      function = function(moduleOf(kernel.file(), precision), kernel.name());
      known.put(kernel, function);
      device.activate();
    }
    return function;
  }

  private MemorySegment moduleOf(String file, Precision precision) {
    String architecture = device.properties().architecture();
    return shared(
        file + precision,
        () -> device.platform().compiler().compileOwn(file, precision, architecture));
  }

  /** {@return the module known by {@code key}, loaded once and kept until the device closes} */
  public MemorySegment shared(String key, Supplier<byte[]> image) {
    lock.lock();
    try {
      MemorySegment module = shared.computeIfAbsent(key, _ -> load(image.get()));
      device.activate();
      return module;
    } finally {
      lock.unlock();
    }
  }

  /** {@return a module that the caller unloads} */
  public MemorySegment load(byte[] image) {
    try (Arena arena = Arena.ofConfined()) {
      // PTX is text, and needs the zero after it.
      MemorySegment terminated = arena.allocate(image.length + 1L, 16);
      MemorySegment.copy(image, 0, terminated, JAVA_BYTE, 0, image.length);
      MemorySegment module = arena.allocate(ADDRESS);
      device.activate();
      device.status.checkModule(
          device.runtime.moduleLoadData(module, terminated), "ModuleLoadData");
      return module.get(ADDRESS, 0);
    }
  }

  public MemorySegment function(MemorySegment module, String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment function = arena.allocate(ADDRESS);
      device.status.checkModule(
          device.runtime.moduleGetFunction(function, module, arena.allocateFrom(name)),
          "ModuleGetFunction");
      return function.get(ADDRESS, 0);
    }
  }

  public void unload(MemorySegment module) {
    device.status.checkModule(device.runtime.moduleUnload(module), "ModuleUnload");
  }

  void close() {
    shared.values().forEach(this::unload);
  }
}
