package dev.culebra.internal.load;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.DeviceUnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A library that NVIDIA ships apart from its toolkit. It may lie anywhere, but what it needs of the
 * toolkit comes from the chosen install.
 */
enum AddOn {
  CUDSS("cuDSS", Component.CUDSS, "CUDSS_DIR", "cuDSS 0.7: conda's libcudss, pip's nvidia-cudss"),
  NCCL("NCCL", Component.NCCL, "NCCL_HOME", "NCCL 2: conda's nccl, pip's nvidia-nccl");

  private final String title;
  private final Component component;
  private final String variable;
  private final String packages;

  AddOn(String title, Component component, String variable, String packages) {
    this.title = title;
    this.component = component;
    this.variable = variable;
    this.packages = packages;
  }

  Setting home() {
    return new Setting("culebra." + name().toLowerCase(Locale.ROOT) + ".home");
  }

  /** Opens the first copy that fits. A file's name does not say which CUDA it was built for. */
  SharedObject open() {
    Install install = Toolkit.CUDA.install();
    String name = component.fileName(Toolkit.CUDA, install.major());
    List<Path> folders = folders(install);
    List<String> tried = new ArrayList<>();
    for (Path file : Platform.find(folders, name).map(Platform::realPath).distinct().toList()) {
      try {
        SymbolLookup symbols = GpuLibraries.openWithDependencies(install, component, file);
        if (this == CUDSS) {
          requireBoundCudss(symbols, file);
        }
        return new SharedObject(symbols, GpuLibraries.describe(title, file));
      } catch (DeviceUnavailableException unfit) {
        tried.add(String.valueOf(unfit.getMessage()).lines().findFirst().orElseThrow());
      }
    }
    if (tried.isEmpty()) {
      tried.add("not in " + home().value().orElse(Discovery.join(folders)));
    }
    throw SharedObject.unavailable(
        "%s (%s) for CUDA %d was not found.".formatted(title, name, install.major()),
        tried,
        "Install %s-cu%d; or name its folder with %s."
            .formatted(packages, install.major(), home()));
  }

  private List<Path> folders(Install install) {
    int major = install.major();
    Stream<Path> folders =
        home()
            .value()
            .map(root -> Discovery.libraryFolders(Path.of(root)).stream())
            .orElseGet(() -> usualFolders(install));
    // NVIDIA's installers and wheels keep the build for each CUDA in a folder named after it.
    return folders
        .flatMap(
            f -> Stream.of("lib" + component.stem() + "/" + major, "" + major, "").map(f::resolve))
        .filter(f -> Files.isDirectory(f) && !isWheelOfAnotherCuda(f, major))
        .distinct()
        .toList();
  }

  private Stream<Path> usualFolders(Install install) {
    List<Path> roots = new ArrayList<>();
    Discovery.folderIn(variable).ifPresent(roots::add);
    roots.add(install.root());
    Discovery.folderIn("CONDA_PREFIX").ifPresent(roots::add);
    roots.addAll(Discovery.wheels());
    roots.addAll(Platform.loaderFolders());
    Discovery.folderIn("ProgramFiles")
        .ifPresent(programs -> roots.addAll(Platform.glob(programs, "NVIDIA " + title + "/v*")));
    for (String parent : List.of("/usr/local", "/opt")) {
      roots.addAll(Platform.glob(Path.of(parent), "{lib,}" + component.stem() + "*"));
    }
    return roots.stream().flatMap(root -> Discovery.libraryFolders(root).stream());
  }

  private static boolean isWheelOfAnotherCuda(Path folder, int major) {
    return folder.toString().matches(".*nvidia.cu(?!%d)\\d\\d\\W.*".formatted(major));
  }

  /** cuDSS changes its functions and constants between 0.x versions, under one file name. */
  @SuppressWarnings("restricted")
  private static void requireBoundCudss(SymbolLookup symbols, Path file) {
    MemorySegment getProperty =
        symbols
            .find("cudssGetProperty")
            .orElseThrow(() -> new DeviceUnavailableException(file + " is not cuDSS"));
    MethodHandle call =
        Linker.nativeLinker()
            .downcallHandle(getProperty, FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS));
    String version;
    // 0 and 1 are MAJOR_VERSION and MINOR_VERSION. The bindings cannot be asked: they wait for
    // this.
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment major = arena.allocate(JAVA_INT);
      MemorySegment minor = arena.allocate(JAVA_INT);
      call.invokeExact(0, major);
      call.invokeExact(1, minor);
      version = major.get(JAVA_INT, 0) + "." + minor.get(JAVA_INT, 0);
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
    if (!version.equals("0.7")) {
      throw new DeviceUnavailableException(
          file + " is cuDSS " + version + ", whose functions differ from those of 0.7");
    }
  }
}
