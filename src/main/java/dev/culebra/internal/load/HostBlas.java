package dev.culebra.internal.load;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Opens the host's CBLAS: the user's choice, or the OpenBLAS in our jar, or the system's. */
final class HostBlas {
  private static final Setting LIBRARY = new Setting("culebra.cblas.library");
  private static final String LAPACKE = "liblapacke.so.3";
  private static final List<String> SYSTEM_NAMES =
      Platform.LINUX
          ? List.of("libopenblas.so.0", "libcblas.so.3", "libblas.so.3")
          : Platform.WINDOWS
              ? List.of("libopenblas.dll", "openblas.dll")
              : List.of("/System/Library/Frameworks/Accelerate.framework/Accelerate");

  private final List<String> tried = new ArrayList<>();

  private HostBlas() {}

  static SharedObject open() {
    HostBlas search = new HostBlas();
    Optional<String> setting = LIBRARY.value();
    Optional<SharedObject> found =
        setting.isPresent()
            ? search.openFile(setting.get())
            : search.openBundled().or(search::openSystem);
    return found.orElseThrow(
        () ->
            SharedObject.unavailable(
                "No CBLAS library can be opened.",
                search.tried,
                "Install OpenBLAS, or name a CBLAS library's file with " + LIBRARY + "."));
  }

  /** LAPACK's C interface is part of most builds of OpenBLAS. Debian's has it apart. */
  static SharedObject openLapack(SharedObject cblas) {
    if (cblas.symbols().find("LAPACKE_dgetrf_work").isPresent()) {
      return new SharedObject(cblas.symbols(), "LAPACK in " + cblas.description());
    }
    try {
      return new SharedObject(SharedObject.open(LAPACKE), "LAPACK (" + LAPACKE + ")");
    } catch (SharedObject.Refused e) {
      throw SharedObject.unavailable(
          "LAPACK's C interface, which only linalg() needs, is missing.",
          List.of(
              cblas.description() + ": has no LAPACKE functions", String.valueOf(e.getMessage())),
          "Install liblapacke, or name an OpenBLAS that has it with " + LIBRARY + ".");
    }
  }

  private Optional<SharedObject> openSystem() {
    return SYSTEM_NAMES.stream().flatMap(name -> openFile(name).stream()).findFirst();
  }

  private Optional<SharedObject> openBundled() {
    if (!BundledBlas.isPresent()) {
      tried.add("the bundled OpenBLAS: this jar has none for " + Platform.NAME);
      return Optional.empty();
    }
    BlasBuffers.requireRoomToOpen();
    try {
      return Optional.of(prepare(BundledBlas.open(), "bundled"));
    } catch (IOException | SharedObject.Refused e) {
      tried.add("the bundled OpenBLAS, unpacked under java.io.tmpdir: " + e.getMessage());
      return Optional.empty();
    }
  }

  private Optional<SharedObject> openFile(String file) {
    if (file.contains("openblas")) {
      BlasBuffers.requireRoomToOpen();
    }
    try {
      SymbolLookup symbols = SharedObject.open(file);
      if (symbols.find("cblas_dgemm").isPresent()) {
        return Optional.of(prepare(symbols, file));
      }
      tried.add(file + ": has no CBLAS functions");
    } catch (SharedObject.Refused e) {
      tried.add(String.valueOf(e.getMessage()));
    }
    return Optional.empty();
  }

  private static SharedObject prepare(SymbolLookup symbols, String origin) {
    limitThreads(symbols);
    String version =
        symbols
            .find("openblas_get_config")
            .map(config -> SharedObject.callForText(config).replaceFirst("(\\S+ \\S+).*", "$1"))
            .orElse("CBLAS");
    return new SharedObject(symbols, version + " (" + origin + ")");
  }

  /** OpenBLAS counts the machine's cores, and its threads spin; Java counts a container's share. */
  @SuppressWarnings("restricted")
  private static void limitThreads(SymbolLookup symbols) {
    Optional<MemorySegment> get = symbols.find("openblas_get_num_threads");
    Optional<MemorySegment> set = symbols.find("openblas_set_num_threads");
    if (get.isEmpty() || set.isEmpty() || BlasBuffers.chosenThreads().isPresent()) {
      return;
    }
    Linker linker = Linker.nativeLinker();
    int processors = Runtime.getRuntime().availableProcessors();
    try {
      if (SharedObject.callForInt(get.get()) > processors) {
        linker
            .downcallHandle(set.get(), FunctionDescriptor.ofVoid(JAVA_INT))
            .invokeExact(processors);
      }
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
  }
}
