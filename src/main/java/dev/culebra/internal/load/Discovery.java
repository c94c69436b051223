package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One search for a toolkit. It looks only at file names, so a rejected install is never loaded. */
final class Discovery {
  /** An install may also hold another processor's libraries. AArch64's are called sbsa too. */
  private static final String TARGET =
      Platform.ARCH.equals("aarch64") ? "{sbsa,aarch64}*" : Platform.ARCH;

  private static final List<String> LIBRARY_FOLDERS =
      Platform.WINDOWS
          ? List.of("bin", "bin/x64", "bin/x86_64", "Library/bin", "Library/bin/x64")
          : List.of(
              "lib64",
              "lib",
              "lib/" + Platform.ARCH + "-linux-gnu",
              "targets/" + TARGET + "-linux/lib");

  private final Toolkit toolkit;
  private final List<Install> found = new ArrayList<>();
  private final List<String> tried = new ArrayList<>();

  Discovery(Toolkit toolkit) {
    this.toolkit = toolkit;
  }

  /** The first install with every library; failing that, the first with a runtime. */
  Install choose() {
    toolkit.home().value().ifPresentOrElse(this::searchSetting, this::searchEverywhere);
    return found.stream()
        .filter(install -> install.missingFiles().isEmpty())
        .findFirst()
        .or(() -> found.stream().findFirst())
        .orElseThrow(this::notFound);
  }

  private void searchSetting(String folder) {
    searchRoot(toolkit.home().toString(), Path.of(folder));
  }

  private void searchEverywhere() {
    tried.add(toolkit.home() + ": not set");
    boolean cuda = toolkit == Toolkit.CUDA;
    for (String variable :
        cuda ? List.of("CUDA_HOME", "CUDA_PATH") : List.of("ROCM_PATH", "HIP_PATH")) {
      searchVariable(variable);
    }
    searchVariable("CONDA_PREFIX");
    if (cuda) {
      searchWheels();
    }
    searchLoaderFolders();
    searchUsualFolders("/usr/local", cuda ? "cuda" : "rocm");
    searchUsualFolders("/opt", cuda ? "cuda" : "rocm");
  }

  private void searchVariable(String variable) {
    folderIn(variable)
        .ifPresentOrElse(
            root -> searchRoot(variable, root), () -> tried.add(variable + ": not set"));
  }

  private void searchUsualFolders(String parent, String name) {
    searchRoot("usual folder", Path.of(parent, name));
    Platform.glob(Path.of(parent), name + "-*").forEach(root -> searchRoot("usual folder", root));
  }

  private void searchWheels() {
    List<Path> wheels = wheels();
    if (wheels.isEmpty()) {
      tried.add("pip's nvidia wheels: none");
    }
    wheels.forEach(root -> searchRoot("pip's nvidia wheels", root));
  }

  /** The folders called {@code nvidia} among the packages of each Python. */
  static List<Path> wheels() {
    List<Path> prefixes = new ArrayList<>();
    folderIn("VIRTUAL_ENV").ifPresent(prefixes::add);
    folderIn("CONDA_PREFIX").ifPresent(prefixes::add);
    prefixes.add(Path.of(System.getProperty("user.home"), ".local"));
    for (Path folder : Platform.pathList("PATH")) {
      if (Files.exists(folder.resolve(Platform.WINDOWS ? "python.exe" : "python3"))) {
        // On Windows it is in the prefix itself, but for a virtual environment's.
        prefixes.addAll(List.of(folder, folder.resolve("..").normalize()));
      }
    }
    prefixes.add(Path.of("/usr/local"));
    String pattern = Platform.WINDOWS ? "Lib/site-packages" : "lib/python3*/*-packages";
    return prefixes.stream()
        .distinct()
        .flatMap(prefix -> Platform.glob(prefix, pattern + "/nvidia").stream())
        .toList();
  }

  /** Where an install in {@code root} may keep its libraries. */
  static List<Path> libraryFolders(Path root) {
    // pip gives each library a folder of its own under nvidia/.
    String wheel = root.endsWith("nvidia") ? "*/" : "";
    List<Path> folders = new ArrayList<>();
    LIBRARY_FOLDERS.forEach(pattern -> folders.addAll(Platform.glob(root, wheel + pattern)));
    folders.add(root);
    return folders;
  }

  private void searchLoaderFolders() {
    List<Path> folders = Platform.loaderFolders();
    List<Path> withRuntime =
        folders.stream().filter(folder -> !runtimes(List.of(folder)).isEmpty()).toList();
    if (withRuntime.isEmpty()) {
      tried.add("the system loader: not in " + join(folders));
    }
    for (Path folder : withRuntime) {
      search("the system loader", rootAbove(folder), List.of(folder));
    }
  }

  private void searchRoot(String origin, Path root) {
    if (!Files.isDirectory(root)) {
      tried.add(origin + ": " + root + " is not a folder");
      return;
    }
    search(origin, root.toAbsolutePath(), libraryFolders(root));
    if (toolkit == Toolkit.ROCM) {
      // From 7.14 each version has a folder of its own, with no link to it in a minimal install.
      Platform.glob(root, "core-*").forEach(core -> searchRoot(origin, core));
    }
  }

  private void search(String origin, Path root, List<Path> folders) {
    List<Path> runtimes = runtimes(folders);
    tried.add(
        origin
            + (runtimes.isEmpty()
                ? ": not in " + root
                : ": " + runtimes.getLast() + " is of an unsupported " + toolkit + " version"));
    for (int major : toolkit.majors()) {
      Install install = new Install(toolkit, major, root, List.copyOf(folders), origin);
      if (install.find(runtime()).isPresent()) {
        found.add(install);
      }
    }
  }

  private List<Path> runtimes(List<Path> folders) {
    return folders.stream()
        .flatMap(folder -> Platform.glob(folder, runtime().prefix() + "*").stream())
        .toList();
  }

  private Component runtime() {
    return toolkit.components().getFirst();
  }

  private DeviceUnavailableException notFound() {
    String files =
        toolkit.majors().stream()
            .map(major -> runtime().fileName(toolkit, major))
            .collect(Collectors.joining(" or "));
    return SharedObject.unavailable(
        "The " + toolkit + " runtime (" + files + ") was not found.", tried, toolkit.advice());
  }

  private static Path rootAbove(Path libraryFolder) {
    return Stream.of("../../..", "../..", "..")
        .map(up -> libraryFolder.resolve(up).normalize())
        .filter(
            root ->
                LIBRARY_FOLDERS.stream()
                    .anyMatch(pattern -> Platform.glob(root, pattern).contains(libraryFolder)))
        .findFirst()
        .orElse(libraryFolder);
  }

  static Optional<Path> folderIn(String variable) {
    return Optional.ofNullable(System.getenv(variable)).filter(v -> !v.isBlank()).map(Path::of);
  }

  static String join(List<Path> folders) {
    return folders.stream().map(Path::toString).collect(Collectors.joining(", "));
  }
}
