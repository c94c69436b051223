package dev.culebra.internal.primitives.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.culebra.CompilationException;
import dev.culebra.CulebraException;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.internal.Events;
import dev.culebra.internal.load.Install;
import dev.culebra.internal.load.Toolkit;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A vendor's C++ compiler. */
enum Toolchain {
  NVCC(
      Toolkit.CUDA,
      "-fmad=false",
      "/usr/local/cuda/bin",
      "the CUDA toolkit's nvcc and a host C++ compiler"),
  HIPCC(Toolkit.ROCM, "-ffp-contract=off", "/opt/rocm/bin", "ROCm's hipcc and rocPRIM");

  private static final Pattern MAJOR = Pattern.compile("(?:release|HIP version:) (\\d+)");

  /** Java never fuses a product with a sum. */
  final String noContraction;

  private final Toolkit toolkit;
  private final String usualFolder;
  private final String packages;

  Toolchain(Toolkit toolkit, String noContraction, String usualFolder, String packages) {
    this.toolkit = toolkit;
    this.noContraction = noContraction;
    this.usualFolder = usualFolder;
    this.packages = packages;
  }

  /** By the hardware and not the runtime, since HIP also runs on NVIDIA's GPUs. */
  static Toolchain of(String architecture) {
    return architecture.startsWith("sm_") ? NVCC : HIPCC;
  }

  /** {@return a name for the toolkit's major version, such as {@code cuda13}} */
  String release(int major) {
    return (this == NVCC ? "cuda" : "rocm") + major;
  }

  Optional<Install> install() {
    try {
      return Optional.of(toolkit.install());
    } catch (DeviceUnavailableException e) {
      return Optional.empty();
    }
  }

  Optional<Path> find() {
    return candidates().stream().filter(Files::isExecutable).findFirst();
  }

  private List<Path> candidates() {
    String chosen = System.getProperty("culebra." + this, System.getenv("CULEBRA_" + name()));
    if (chosen != null) {
      return List.of(Path.of(chosen));
    }
    List<String> folders = new ArrayList<>();
    install().ifPresent(install -> folders.add(install.root().resolve("bin").toString()));
    folders.addAll(List.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)));
    folders.add(usualFolder);
    return folders.stream()
        .map(folder -> Path.of(folder, toString()))
        .filter(Path::isAbsolute)
        .distinct()
        .toList();
  }

  /** {@return the compiler, or else throws an exception that says what {@code purpose} needs} */
  Compiler require(String purpose) {
    Path program =
        find()
            .orElseThrow(
                () ->
                    new DeviceUnavailableException(
                        purpose
                            + " has to be compiled, and there is no "
                            + this
                            + ". Tried:\n  "
                            + candidates().stream().map(Path::toString).collect(joining("\n  "))
                            + "\nInstall "
                            + packages
                            + ", and if need be name it in CULEBRA_"
                            + name()
                            + ". Or put a prebuilt jar on the class path: Culebra's own has the built-in operators on int, long,"
                            + " float and double, and dev.culebra.primitives.Prebuild makes one for anything else."));
    return new Compiler(
        this, program, execute(toString(), List.of(program.toString(), "--version")));
  }

  /** An installed compiler. */
  record Compiler(Toolchain toolchain, Path program, String version) {
    String release() {
      Matcher major = MAJOR.matcher(version);
      if (!major.find()) {
        throw new CulebraException(program + " gives no version: " + version);
      }
      return toolchain.release(Integer.parseInt(major.group(1)));
    }

    /**
     * {@return the options for these architectures} The last also gets PTX, for GPUs newer than it.
     */
    List<String> options(List<String> architectures) {
      List<String> options =
          new ArrayList<>(List.of("-std=c++17", "-O3", "-w", toolchain.noContraction));
      if (toolchain == HIPCC) {
        options.addAll(List.of("-fPIC", "-fvisibility=hidden"));
        architectures.forEach(architecture -> options.add("--offload-arch=" + architecture));
        return options;
      }
      options.addAll(
          List.of(
              "-Xcompiler=-fPIC,-fvisibility=hidden", "-Xfatbin=-compress-all", "-DNVTX_DISABLE"));
      for (String architecture : architectures) {
        String virtual = architecture.replace("sm_", "compute_");
        options.add("-gencode=arch=" + virtual + ",code=" + architecture);
        if (architecture.equals(architectures.getLast())) {
          options.add("-gencode=arch=" + virtual + ",code=" + virtual);
        }
      }
      return options;
    }

    /** Builds a shared library from files of C++ source, all at once. */
    void build(String description, List<String> sources, List<String> architectures, Path library)
        throws IOException {
      Events.Compile event = new Events.Compile();
      event.begin();
      Path folder = Files.createTempDirectory("culebra");
      try {
        List<String> link =
            new ArrayList<>(List.of(program.toString(), "-shared", "-o", folder + "/shim.so"));
        link.addAll(options(architectures));
        List<Running> compilers = new ArrayList<>();
        try {
          for (int i = 0; i < sources.size(); i++) {
            Path source = Files.writeString(folder.resolve(i + ".cu"), sources.get(i));
            List<String> command =
                new ArrayList<>(List.of(program.toString(), "-c", "-o", source + ".o"));
            command.addAll(options(architectures));
            command.add(source.toString());
            compilers.add(Running.start(description, command));
            link.add(source + ".o");
          }
          compilers.forEach(Running::finish);
        } finally {
          compilers.forEach(Running::stop);
        }
        execute(description, link);
        Files.write(library, Files.readAllBytes(folder.resolve("shim.so")));
      } finally {
        try (Stream<Path> files = Files.walk(folder)) {
          files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
        event.finish(toolchain.toString(), description);
      }
    }
  }

  private static String execute(String description, List<String> command) {
    return Running.start(description, command).finish();
  }

  private record Running(String description, Process process) {
    static Running start(String description, List<String> command) {
      try {
        return new Running(
            description, new ProcessBuilder(command).redirectErrorStream(true).start());
      } catch (IOException e) {
        throw new CulebraException("cannot run " + command.getFirst() + ": " + e.getMessage(), e);
      }
    }

    /** {@return what it printed} */
    String finish() {
      try (InputStream out = process.getInputStream()) {
        String log = new String(out.readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
          throw new CompilationException(description, log);
        }
        return log;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void stop() {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
