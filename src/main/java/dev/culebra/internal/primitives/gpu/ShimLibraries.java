package dev.culebra.internal.primitives.gpu;

import dev.culebra.internal.Log;
import dev.culebra.internal.cache.DiskCache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds an instantiation's code: in memory, a prebuilt jar or the disk cache, or else by compiling.
 */
final class ShimLibraries {
  private static final Map<Key, MemorySegment> ENTRIES = new ConcurrentHashMap<>();

  private record Key(Unit unit, String architecture) {}

  private ShimLibraries() {}

  /**
   * {@return the address of a {@code culebra_algorithm}} It may park, and so change the thread's
   * device.
   */
  static MemorySegment entry(Unit unit, String architecture) {
    Key key = new Key(unit, architecture);
    MemorySegment entry = ENTRIES.get(key);
    if (entry == null) {
      entry = load(unit.source(), architecture);
      ENTRIES.put(key, entry);
    }
    return entry;
  }

  @SuppressWarnings("restricted")
  private static MemorySegment load(UnitSource unit, String architecture) {
    record(unit);
    Toolchain toolchain = Toolchain.of(architecture);
    Path library =
        toolchain
            .install()
            .flatMap(
                install -> PrebuiltJar.find(unit, toolchain.release(install.major()), architecture))
            .orElseGet(() -> compile(toolchain, unit, architecture));
    // Never unloaded: the runtime keeps pointers to a library's kernels.
    return SymbolLookup.libraryLookup(library, Arena.global()).find(unit.name()).orElseThrow();
  }

  private static Path compile(Toolchain toolchain, UnitSource unit, String architecture) {
    Compiler compiler = toolchain.require(unit.description());
    List<String> architectures = List.of(architecture);
    return DiskCache.get(
        String.join(
            "\0", compiler.toString(), compiler.options(architectures).toString(), unit.name()),
        ".so",
        file -> {
          Log.LOGGER.log(
              Level.INFO,
              "Compiling "
                  + unit.description()
                  + " for "
                  + architecture
                  + " with "
                  + compiler.program()
                  + ", once");
          Files.write(
              file,
              compiler.buildLibrary(
                  unit.description(), List.of(UnitSource.join(List.of(unit))), architectures));
        });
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
