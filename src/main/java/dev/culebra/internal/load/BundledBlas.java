package dev.culebra.internal.load;

import dev.culebra.internal.cache.DiskCache;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The OpenBLAS in our jar, which must be a file before it can be opened. */
final class BundledBlas {
  /** That of the pom's artifact. It keeps the cached copies of two releases apart. */
  static final String VERSION = "0.3.31-1.5.13";

  private static final String RESOURCES = "/dev/culebra/native/" + Platform.NAME + "/";
  private static final String GCC_SUPPORT = "libgcc_s.so.1";
  private static final List<String> DEPENDENCIES_FIRST =
      switch (Platform.NAME) {
        case "linux-x86_64" -> List.of("libquadmath.so.0", "libgfortran.so.5", "libopenblas.so.0");
        case "linux-arm64" -> List.of("libgfortran.so.5", "libopenblas.so.0");
        case "windows-x86_64" -> List.of("libopenblas.dll");
        default -> List.of("libopenblas.0.dylib");
      };

  private BundledBlas() {}

  static boolean isPresent() {
    return BundledBlas.class.getResource(RESOURCES + DEPENDENCIES_FIRST.getLast()) != null;
  }

  static SymbolLookup open() throws IOException, SharedObject.Refused {
    if (Platform.LINUX) {
      try {
        // Ours needs glibc 2.35, one more than the rest do.
        SharedObject.open(GCC_SUPPORT);
      } catch (SharedObject.Refused absent) {
        open(GCC_SUPPORT);
      }
    }
    for (String name : DEPENDENCIES_FIRST.subList(0, DEPENDENCIES_FIRST.size() - 1)) {
      open(name);
    }
    return open(DEPENDENCIES_FIRST.getLast());
  }

  /** Unpacking is a large part of a short program's time, so the copy is kept. */
  private static SymbolLookup open(String name) throws IOException, SharedObject.Refused {
    try {
      Path copy = DiskCache.getCopy(Platform.NAME + VERSION + name, () -> read(name));
      return SharedObject.open(copy.toString());
    } catch (IOException | SharedObject.Refused unusableCache) {
      return openTemporaryCopy(name);
    }
  }

  /** An open library outlives its file, but on Windows, which refuses to delete it. */
  private static SymbolLookup openTemporaryCopy(String name)
      throws IOException, SharedObject.Refused {
    Path folder = Files.createTempDirectory("culebra-openblas");
    File file = folder.resolve(name).toFile();
    try (InputStream resource = read(name)) {
      Files.copy(resource, file.toPath());
      return SharedObject.open(file.toString());
    } finally {
      if (file.delete() || !file.exists()) {
        Files.delete(folder);
      }
    }
  }

  private static InputStream read(String name) {
    return Objects.requireNonNull(BundledBlas.class.getResourceAsStream(RESOURCES + name), name);
  }
}
