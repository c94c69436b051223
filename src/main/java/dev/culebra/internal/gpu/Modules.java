package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.cache.DiskCache;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.DeviceCore;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.host.Chunks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The compiled code that a device has loaded. Any thread may use it; it leaves the device current.
 */
public final class Modules {
  /** A program that makes new lambdas all the time must not fill the device with their code. */
  private static final int KEPT = 512;

  private static final long KEPT_BYTES = 128L << 20;

  private final GpuDevice device;
  private final BoundedCache<KernelSource, Loaded> own =
      new BoundedCache<>(KEPT, KEPT_BYTES, Loaded::byteSize, loaded -> loaded.owner.close());
  private final Function<KernelSource, Loaded> loader = this::compileAndLoad;

  /** A user's kernel may keep state in its module, which so lasts as long as the device. */
  private final Map<String, Loaded> users = new ConcurrentHashMap<>();

  private record Loaded(
      Owner owner, MemorySegment module, long byteSize, Map<String, MemorySegment> functions) {}

  Modules(GpuDevice device) {
    this.device = device;
  }

  /** {@return a kernel that stays loaded for the call, and for a graph that captures it} */
  MemorySegment function(Call call, KernelSource source, String name) {
    Loaded loaded;
    do {
      loaded = own.get(source, loader);
    } while (!call.tryHold(loaded.owner));
    MemorySegment function = loaded.functions.get(name);
    return function != null ? function : find(loaded, name);
  }

  private Loaded compileAndLoad(KernelSource source) {
    return load(compile(source));
  }

  private byte[] compile(KernelSource source) {
    return device.compiler().compileCached(source, device.properties().architecture());
  }

  /** Compiles side by side whichever of some kernels are not loaded, and loads them. */
  public void loadTogether(List<? extends KernelSource> sources) {
    List<? extends KernelSource> missing =
        sources.stream().distinct().filter(source -> !own.contains(source)).toList();
    byte[][] images = new byte[missing.size()][];
    new Chunks(missing.size(), 1).forEach((i, _, _) -> images[i] = compile(missing.get(i)));
    for (int i = 0; i < images.length; i++) {
      byte[] image = images[i];
      own.get(missing.get(i), _ -> load(image));
    }
  }

  /** {@return a kernel of a user's code} */
  public MemorySegment function(byte[] image, String symbol) {
    String key = DiskCache.hash(Base64.getEncoder().encodeToString(image));
    Loaded loaded = users.get(key);
    if (loaded == null) {
      Loaded fresh = load(image);
      loaded = Objects.requireNonNullElse(users.putIfAbsent(key, fresh), fresh);
      if (loaded != fresh) {
        fresh.owner.close();
      }
    }
    return find(loaded, symbol);
  }

  private Loaded load(byte[] image) {
    DeviceCore core = device.core();
    return core.contents()
        .newChild("compiled code")
        .build(
            owner -> {
              MemorySegment module = loadImage(image);
              owner.onCloseOutsideCaptures(
                  () ->
                      device.status.checkModule(
                          device.runtime.moduleUnload(module), "ModuleUnload"));
              owner.onClose(core::awaitAll);
              return new Loaded(owner, module, image.length, new ConcurrentHashMap<>());
            });
  }

  private MemorySegment loadImage(byte[] image) {
    try (Arena arena = Arena.ofConfined()) {
      // PTX is text, and needs the zero after it.
      MemorySegment terminated = arena.allocate(image.length + 1L, 16);
      MemorySegment.copy(image, 0, terminated, JAVA_BYTE, 0, image.length);
      return device.obtain(
          out -> device.runtime.moduleLoadData(out, terminated),
          device.runtime.outOfMemory(),
          status -> device.status.checkModule(status, "ModuleLoadData"));
    }
  }

  private MemorySegment find(Loaded loaded, String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment symbol = arena.allocateFrom(name);
      MemorySegment function =
          device.obtain(
              out -> device.runtime.moduleGetFunction(out, loaded.module, symbol),
              device.runtime.outOfMemory(),
              status -> device.status.checkModule(status, "ModuleGetFunction"));
      loaded.functions.put(name, function);
      return function;
    }
  }
}
