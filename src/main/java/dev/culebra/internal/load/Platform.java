package dev.culebra.internal.load;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Where this operating system keeps libraries. */
public final class Platform {
  static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");
  static final boolean LINUX = System.getProperty("os.name").equals("Linux");
  static final String ARCH = System.getProperty("os.arch").replace("amd64", "x86_64");

  /** The system and processor that native code is built for, such as {@code linux-arm64}. */
  public static final String NAME = system() + "-" + ARCH.replace("aarch64", "arm64");

  private Platform() {}

  private static String system() {
    return WINDOWS
        ? "windows"
        : System.getProperty("os.name").replace(" ", "").toLowerCase(Locale.ROOT);
  }

  /** {@return the cores that this process may run on} Java counts only a container's share. */
  static int cores() {
    String label = "Cpus_allowed:";
    int cores = 0;
    for (String line : read(Path.of("/proc/self/status")).split("\n", -1)) {
      for (int i = label.length(); line.startsWith(label) && i < line.length(); i++) {
        cores += Integer.bitCount(Math.max(0, Character.digit(line.charAt(i), 16)));
      }
    }
    return Math.max(cores, Runtime.getRuntime().availableProcessors());
  }

  /** The folders that the system's loader searches, in its order. */
  static List<Path> loaderFolders() {
    if (WINDOWS) {
      return pathList("PATH");
    }
    List<Path> folders = new ArrayList<>(pathList("LD_LIBRARY_PATH"));
    for (Path conf : glob(Path.of("/etc/ld.so.conf.d"), "*.conf").reversed()) {
      read(conf)
          .lines()
          .filter(l -> l.startsWith("/"))
          .forEach(l -> folders.add(Path.of(l.strip())));
    }
    Stream.of("/usr/lib/" + ARCH + "-linux-gnu", "/usr/lib64", "/usr/lib")
        .forEach(folder -> folders.add(Path.of(folder)));
    return folders.stream().filter(Files::isDirectory).map(Platform::realPath).distinct().toList();
  }

  static List<Path> pathList(String variable) {
    return Stream.of(System.getenv().getOrDefault(variable, "").split(File.pathSeparator))
        .filter(entry -> !entry.isBlank())
        .map(entry -> Path.of(entry.replace("\"", "")))
        .toList();
  }

  /** What matches a slash-separated pattern under {@code base}, highest version first. */
  static List<Path> glob(Path base, String pattern) {
    List<Path> found = List.of(base);
    for (String name : pattern.split("/", -1)) {
      found = found.stream().flatMap(folder -> children(folder, name).stream()).toList();
    }
    return found;
  }

  /** The library's files in those folders: first by its exact name, then with a longer version. */
  static Stream<Path> find(List<Path> folders, String library) {
    return Stream.of(library, library + ".*")
        .flatMap(name -> folders.stream().flatMap(folder -> glob(folder, name).stream()));
  }

  /** The files mapped into this process whose names start with {@code prefix}. */
  static List<Path> mappedFiles(String prefix) {
    return read(Path.of("/proc/self/maps"))
        .lines()
        .filter(line -> line.startsWith("/" + prefix, line.lastIndexOf('/')))
        .map(line -> Path.of(line.substring(line.indexOf('/'))))
        .distinct()
        .toList();
  }

  static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException absent) {
      return path;
    }
  }

  private static List<Path> children(Path folder, String name) {
    int fixed = 0;
    while (fixed < name.length() && "*?{".indexOf(name.charAt(fixed)) < 0) {
      fixed++;
    }
    if (fixed == name.length()) {
      return Files.exists(folder.resolve(name)) ? List.of(folder.resolve(name)) : List.of();
    }
    List<Path> children = new ArrayList<>();
    // A system's folder has thousands of files, and matching each is slow in a JVM that is new.
    for (String entry : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
      if (entry.regionMatches(WINDOWS, 0, name, 0, fixed)
          && new File(folder.toFile(), entry).exists() // not a dangling link, or misread
          && folder.getFileSystem().getPathMatcher("glob:" + name).matches(Path.of(entry))) {
        children.add(folder.resolve(entry));
      }
    }
    children.sort(Comparator.comparing(Platform::versionKey).reversed());
    return children;
  }

  /** Pads lone digits, so that cuda-12.10 sorts after cuda-12.9. */
  private static String versionKey(Path path) {
    return path.toString().replaceAll("(?<!\\d)(\\d)(?!\\d)", "0$1");
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException absent) {
      return "";
    }
  }
}
