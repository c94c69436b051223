package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Opens NVIDIA's driver, and the libraries of a toolkit's chosen install. */
final class GpuLibraries {
  private static final Setting DRIVER = new Setting("culebra.cuda.driver");

  private GpuLibraries() {}

  /** The driver belongs to the machine, not to a toolkit: CUDA's runtime opens it by name too. */
  static SharedObject openDriver() {
    String name = Platform.WINDOWS ? "nvcuda.dll" : "libcuda.so.1";
    Optional<String> setting = DRIVER.value();
    String sought = setting.orElse(name);
    try {
      SymbolLookup symbols = SharedObject.open(sought);
      Path file = Platform.mappedFiles("libcuda.so").stream().findFirst().orElse(Path.of(sought));
      return new SharedObject(symbols, describe("NVIDIA driver", file));
    } catch (SharedObject.Refused e) {
      String where =
          setting.isPresent() ? DRIVER.toString() : "the system loader " + Platform.loaderFolders();
      throw SharedObject.unavailable(
          "NVIDIA's driver library (" + name + ") cannot be opened.",
          List.of(where + ": " + e.getMessage()),
          "Install NVIDIA's GPU driver; start a container with `--gpus all`.");
    }
  }

  static SharedObject open(String title, Toolkit toolkit, Component component) {
    Install install = toolkit.install();
    Path file = install.find(component).orElseThrow(() -> lacks(install, component, ""));
    SymbolLookup symbols = openWithDependencies(install, component, file);
    boolean rocm6Blas = component == Component.HIPBLAS && install.major() == 6;
    return new SharedObject(
        rocm6Blas ? withRocm7Names(symbols) : symbols, describe(title, Platform.realPath(file)));
  }

  /**
   * The bindings follow ROCm 7. Where its signature differs, ROCm 6 has it under a {@code _v2} name
   * and keeps the plain name for the old one: there, {@code *Ex} routines take another enum.
   */
  private static SymbolLookup withRocm7Names(SymbolLookup rocm6) {
    SymbolLookup twins = symbol -> rocm6.find(symbol.replaceFirst("(_64)?$", "_v2$1"));
    return twins.or(rocm6);
  }

  /** The loader reuses a library that is open, so these win over LD_LIBRARY_PATH's. */
  private static SymbolLookup openWithDependencies(
      Install install, Component component, Path file) {
    for (Component dependency : component.dependencies()) {
      Optional<Path> own = install.find(dependency);
      if (own.isPresent()) {
        openWithDependencies(install, dependency, own.get());
      } else {
        refuseSubstitute(install, dependency, file);
      }
    }
    try {
      return SharedObject.open(file.toString());
    } catch (SharedObject.Refused e) {
      throw new DeviceUnavailableException(
          "Cannot open a library of "
              + install
              + ": "
              + e.getMessage()
              + foreignDependencies(install, component)
              + "\n"
              + install.toolkit().advice());
    }
  }

  /** Names the copies of a library's dependencies that come from outside its install. */
  private static String foreignDependencies(Install install, Component component) {
    StringBuilder note = new StringBuilder();
    for (Component dependency : component.dependencies()) {
      Optional<Path> own = install.find(dependency).map(Platform::realPath);
      for (Path copy : Platform.mappedFiles(dependency.prefix())) {
        if (!own.equals(Optional.of(copy))) {
          note.append("\nThis process had already opened another install's ").append(copy);
        }
      }
    }
    return note.toString();
  }

  /** Throws if the loader would fill a gap in the install with another install's file. */
  private static void refuseSubstitute(Install install, Component dependency, Path user) {
    String name = dependency.fileName(install.toolkit(), install.major());
    Optional<Path> other =
        Platform.loaderFolders().stream().flatMap(f -> Platform.glob(f, name).stream()).findFirst();
    if (other.isPresent()) {
      throw lacks(install, dependency, ", so " + user + " would be given " + other.get());
    }
  }

  private static DeviceUnavailableException lacks(
      Install install, Component component, String note) {
    return new DeviceUnavailableException(
        install
            + " has no "
            + component.fileName(install.toolkit(), install.major())
            + note
            + ". All of a vendor's libraries must come from one install.\n"
            + install.toolkit().advice());
  }

  private static String describe(String title, Path file) {
    String name = String.valueOf(file.getFileName());
    int suffix = name.indexOf(".so.");
    return title + (suffix < 0 ? "" : " " + name.substring(suffix + 4)) + " (" + file + ")";
  }
}
