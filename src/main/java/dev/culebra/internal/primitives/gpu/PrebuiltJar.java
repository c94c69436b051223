package dev.culebra.internal.primitives.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.internal.cache.DiskCache;
import dev.culebra.internal.file.WholeFile;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.load.Platform;
import dev.culebra.internal.toolchain.Compiler;
import dev.culebra.internal.toolchain.Toolchain;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A jar of instantiations that were compiled ahead of time. It holds one shared library, and for
 * each instantiation a small entry that names the library and its architectures.
 */
public final class PrebuiltJar {
  private static final String FOLDER = "META-INF/culebra/" + Platform.NAME + "/";
  private static final Pattern ARCHITECTURE = Pattern.compile("sm_\\d+|gfx\\p{XDigit}+");
  private static final Map<String, Path> UNPACKED = new ConcurrentHashMap<>();

  private PrebuiltJar() {}

  /** Builds the common instantiations. */
  public static void buildCommon(List<String> architectures, Path jar) throws IOException {
    build(Unit.common().stream().map(Unit::source).toList(), architectures, jar);
  }

  /** Builds the instantiations that a run left in {@code folder}. */
  public static void buildRecorded(Path folder, List<String> architectures, Path jar)
      throws IOException {
    List<UnitSource> units = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(file -> file.toString().endsWith(".cu")).sorted().toList()) {
        units.add(new UnitSource(Files.readString(file)));
      }
    }
    if (units.isEmpty()) {
      throw new IllegalArgumentException("no instantiation was recorded in " + folder);
    }
    build(units, architectures, jar);
  }

  static void build(List<UnitSource> units, List<String> architectures, Path jar)
      throws IOException {
    Toolchain toolchain = Toolchain.of(architectures.getFirst());
    for (String architecture : architectures) {
      if (!ARCHITECTURE.matcher(architecture).matches()
          || Toolchain.of(architecture) != toolchain) {
        throw new IllegalArgumentException(
            "architectures are all like sm_90 or all like gfx90a, unlike " + architectures);
      }
    }
    Compiler compiler = toolchain.require("A prebuilt jar");
    byte[] library =
        compiler.buildLibrary(units.size() + " primitives", dealToCores(units), architectures);
    String folder = FOLDER + compiler.release() + "/";
    String name =
        folder
            + DiskCache.hash(compiler + architectures.toString() + UnitSource.join(units))
            + ".so";
    WholeFile.write(
        jar,
        bytes -> {
          try (JarOutputStream out = new JarOutputStream(bytes)) {
            out.putNextEntry(new JarEntry(name));
            out.write(library);
            for (UnitSource unit : units) {
              out.putNextEntry(new JarEntry(folder + unit.name()));
              out.write((name + " " + String.join(" ", architectures)).getBytes(UTF_8));
            }
            addNotices(out, toolchain);
          }
        });
  }

  private static void addNotices(JarOutputStream out, Toolchain toolchain) throws IOException {
    String vendor = toolchain == Toolchain.NVCC ? "CUB" : "ROCm";
    for (String name : List.of("Prebuilt", vendor)) {
      String entry = "META-INF/licenses/" + name + ".txt";
      out.putNextEntry(new JarEntry(entry));
      try (InputStream in = PrebuiltJar.class.getResourceAsStream("/" + entry)) {
        Objects.requireNonNull(in, entry).transferTo(out);
      }
    }
  }

  private static List<String> dealToCores(List<UnitSource> units) {
    List<UnitSource> sorted =
        units.stream().sorted(Comparator.comparing(UnitSource::text)).toList();
    int files = Math.min(units.size(), Runtime.getRuntime().availableProcessors());
    return IntStream.range(0, files)
        .mapToObj(
            file ->
                IntStream.iterate(file, i -> i < sorted.size(), i -> i + files)
                    .mapToObj(sorted::get)
                    .toList())
        .map(UnitSource::join)
        .toList();
  }

  /** {@return a library from the class path that has {@code unit} for this GPU} */
  static Optional<Path> find(UnitSource unit, String release, String architecture) {
    ClassLoader loader = Objects.requireNonNull(PrebuiltJar.class.getClassLoader());
    try {
      for (URL entry :
          Collections.list(loader.getResources(FOLDER + release + "/" + unit.name()))) {
        try (InputStream in = entry.openStream()) {
          List<String> words = List.of(new String(in.readAllBytes(), UTF_8).split(" ", -1));
          if (runsOn(words.subList(1, words.size()), architecture)) {
            return Optional.of(
                UNPACKED.computeIfAbsent(words.getFirst(), name -> unpack(loader, name)));
          }
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * NVIDIA's machine code runs on later minor versions, and the last architecture's PTX on any
   * later.
   */
  static boolean runsOn(List<String> built, String architecture) {
    if (Toolchain.of(architecture) == Toolchain.HIPCC) {
      return built.contains(architecture.split(":", -1)[0]);
    }
    int device = Vendor.capability(architecture);
    return Vendor.capability(built.getLast()) <= device
        || built.stream()
            .map(Vendor::capability)
            .anyMatch(code -> code <= device && code / 10 == device / 10);
  }

  private static Path unpack(ClassLoader loader, String name) {
    return DiskCache.getFile(
        name,
        () -> {
          try (InputStream in = Objects.requireNonNull(loader.getResourceAsStream(name), name)) {
            return in.readAllBytes();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
