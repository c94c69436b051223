package dev.culebra.internal.primitives.gpu;

import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.cache.DiskCache;
import dev.culebra.internal.core.ExitGuard;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.jvm.Log;
import dev.culebra.internal.load.LoaderLock;
import dev.culebra.internal.load.Setting;
import dev.culebra.internal.toolchain.Compiler;
import dev.culebra.internal.toolchain.Toolchain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds an instantiation's code: in memory, a prebuilt jar or the disk cache, or else by compiling.
 * Unless it is told to, no call waits for the compiler.
 */
final class ShimLibraries {
  private static final Setting FORM = new Setting("culebra.primitives.form");

  /** Below this many elements, tuned code would not save what compiling it costs. */
  private static final long WORTH_COMPILING = 1 << 22;

  /** A library can never be unloaded, so past this many, new lambdas stay portable. */
  private static final int MOST_LAMBDAS = 64;

  private static final BoundedCache<Key, Slot> SLOTS = new BoundedCache<>(1024, _ -> {});
  private static final AtomicInteger LAMBDAS = new AtomicInteger();

  /** One at a time, since a compiler takes a core and a gigabyte. */
  private static final ThreadPoolExecutor BACKGROUND =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().daemon().name("culebra-compiler").factory());

  private enum Form {
    AUTO,
    PORTABLE,
    TUNED
  }

  private static final class Chosen {
    static final String NAME = FORM.value().orElse("auto");
    static final @Nullable Form VALUE =
        Stream.of(Form.values())
            .filter(form -> form.name().equalsIgnoreCase(NAME))
            .findFirst()
            .orElse(null);
  }

  private record Key(Unit unit, String architecture) {}

  private static final class Slot {
    final AtomicBoolean asked = new AtomicBoolean();
    volatile @Nullable MemorySegment entry;
  }

  private ShimLibraries() {}

  /**
   * {@return the address of a {@code culebra_algorithm}, or null for the portable form} It may
   * park, and so change the thread's device.
   */
  static @Nullable MemorySegment entry(Unit unit, String architecture, long count, boolean wait) {
    if (Chosen.VALUE == null) {
      throw new IllegalArgumentException(
          FORM + " is '" + Chosen.NAME + "', but must be auto, portable or tuned");
    }
    if (Chosen.VALUE == Form.PORTABLE) {
      return null;
    }
    Key key = new Key(unit, architecture);
    Slot slot = SLOTS.get(key, ShimLibraries::findPrebuilt);
    if (slot.entry != null) {
      return slot.entry;
    }
    // On NVIDIA the portable form is the faster, so only a user's asking starts the compiler.
    boolean mayCompile = !Vendor.isNvidia(architecture);
    if (Chosen.VALUE == Form.TUNED
        || (mayCompile && wait && Toolchain.of(architecture).find().isPresent())) {
      slot.entry = compile(key);
    } else if (mayCompile
        && count >= WORTH_COMPILING
        && !slot.asked.getAndSet(true)
        && (unit.lambda().isEmpty() || LAMBDAS.incrementAndGet() <= MOST_LAMBDAS)) {
      BACKGROUND.execute(() -> compileQuietly(key, slot));
    }
    return slot.entry;
  }

  private static Slot findPrebuilt(Key key) {
    UnitSource unit = key.unit.source();
    record(unit);
    Toolchain toolchain = Toolchain.of(key.architecture);
    Slot slot = new Slot();
    toolchain
        .install()
        .flatMap(
            install -> PrebuiltJar.find(unit, toolchain.release(install.major()), key.architecture))
        .ifPresent(library -> slot.entry = open(library, unit));
    return slot;
  }

  /** Never unloaded: the runtime keeps pointers to a library's kernels. */
  @SuppressWarnings("restricted")
  private static MemorySegment open(Path library, UnitSource unit) {
    SymbolLookup symbols =
        ExitGuard.during(
            () -> LoaderLock.holding(() -> SymbolLookup.libraryLookup(library, Arena.global())));
    return symbols.find(unit.name()).orElseThrow();
  }

  private static void compileQuietly(Key key, Slot slot) {
    try {
      if (Toolchain.of(key.architecture).find().isPresent()) {
        slot.entry = compile(key);
      }
    } catch (RuntimeException e) {
      if (!ExitGuard.isExiting()) {
        Log.LOGGER.log(Level.WARNING, "Keeping the portable form of " + key.unit, e);
      }
    }
  }

  private static MemorySegment compile(Key key) {
    UnitSource unit = key.unit.source();
    Compiler compiler =
        Toolchain.of(key.architecture).require("The tuned form of " + unit.description());
    List<String> architectures = List.of(key.architecture);
    Path library =
        DiskCache.getFile(
            String.join(
                "\0", compiler.toString(), compiler.options(architectures).toString(), unit.name()),
            () -> {
              Log.LOGGER.log(
                  Level.INFO,
                  "Compiling %s for %s with %s, once"
                      .formatted(unit.description(), key.architecture, compiler.program()));
              return compiler.buildLibrary(
                  unit.description(), List.of(UnitSource.join(List.of(unit))), architectures);
            });
    return open(library, unit);
  }

  /** Leaves the source where {@link PrebuiltJar#buildRecorded} can take it from. */
  private static void record(UnitSource unit) {
    String folder = System.getProperty("culebra.primitives.record");
    if (folder != null) {
      try {
        Files.writeString(
            Files.createDirectories(Path.of(folder)).resolve(unit.name() + ".cu"), unit.text());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
