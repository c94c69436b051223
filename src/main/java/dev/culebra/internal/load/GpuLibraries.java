package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Opens NVIDIA's driver, and the libraries of a toolkit's chosen install. */
final class GpuLibraries {
  static final Setting DRIVER = new Setting("culebra.cuda.driver");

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

  static SharedObject openOptional(
      String title, Toolkit toolkit, Component component, String user) {
    Install install = toolkit.install();
    if (install.find(component).isEmpty()) {
      String stem = component.stem();
      throw new DeviceUnavailableException(
          "%s, which only %s needs, is missing: %s has no %s.\nAdd it to that install: %s."
              .formatted(
                  title,
                  user,
                  install,
                  component.fileName(toolkit, install.major()),
                  toolkit == Toolkit.CUDA
                      ? "the package is lib"
                          + stem
                          + ", or for pip nvidia-"
                          + stem
                          + (install.major() == 12 ? "-cu12" : "")
                      : "the package is " + stem));
    }
    return open(title, toolkit, component);
  }

  /** For a library that had another name in older installs. */
  static SharedObject openEither(String title, Toolkit toolkit, Component newer, Component older) {
    boolean old =
        toolkit.install().find(newer).isEmpty() && toolkit.install().find(older).isPresent();
    return open(title, toolkit, old ? older : newer);
  }

  static SharedObject open(String title, Toolkit toolkit, Component component) {
    Install install = toolkit.install();
    Path file = install.find(component).orElseThrow(() -> lacks(install, component, ""));
    SymbolLookup symbols = openWithDependencies(install, component, file);
    boolean rocm6Blas = component == Component.HIPBLAS && install.major() == 6;
    return new SharedObject(
        rocm6Blas ? withRocm7Names(symbols) : symbols,
        describe(title, Platform.realPath(file)),
        Misfits.of(component, install.major()));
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
  static SymbolLookup openWithDependencies(Install install, Component component, Path file) {
    List<Component> gaps = new ArrayList<>();
    for (Component dependency : component.dependencies()) {
      install
          .find(dependency)
          .ifPresentOrElse(
              own -> openWithDependencies(install, dependency, own), () -> gaps.add(dependency));
    }
    try {
      SymbolLookup symbols = SharedObject.open(file.toString());
      gaps.forEach(gap -> refuseSubstitute(install, gap, file, Platform.mappedFiles(gap.prefix())));
      return symbols;
    } catch (SharedObject.Refused e) {
      gaps.forEach(gap -> refuseSubstitute(install, gap, file, onLoaderPath(install, gap)));
      throw new DeviceUnavailableException(
          "Cannot open a library of %s: %s%s\n%s"
              .formatted(
                  install,
                  e.getMessage(),
                  openedByOthers(install, component),
                  install.toolkit().advice()));
    }
  }

  /** Names the copies of a library's dependencies that came from outside its install. */
  private static String openedByOthers(Install install, Component component) {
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

  private static List<Path> onLoaderPath(Install install, Component component) {
    String name = component.fileName(install.toolkit(), install.major());
    return Platform.loaderFolders().stream().flatMap(f -> Platform.glob(f, name).stream()).toList();
  }

  private static void refuseSubstitute(
      Install install, Component gap, Path user, List<Path> others) {
    if (!others.isEmpty()) {
      throw lacks(install, gap, ", so " + user + " is given " + others.getFirst());
    }
  }

  private static DeviceUnavailableException lacks(
      Install install, Component component, String note) {
    return new DeviceUnavailableException(
        "%s has no %s%s. All of a vendor's libraries must come from one install.\n%s"
            .formatted(
                install,
                component.fileName(install.toolkit(), install.major()),
                note,
                install.toolkit().advice()));
  }

  static String describe(String title, Path file) {
    String name = String.valueOf(file.getFileName());
    int suffix = name.indexOf(".so.");
    return title + (suffix < 0 ? "" : " " + name.substring(suffix + 4)) + " (" + file + ")";
  }
}
