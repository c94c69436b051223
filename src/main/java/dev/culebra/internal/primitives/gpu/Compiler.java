package dev.culebra.internal.primitives.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.CompilationException;
import dev.culebra.CulebraException;
import dev.culebra.internal.Events;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An installed nvcc or hipcc. */
record Compiler(Toolchain toolchain, Path program, String version) {
  private static final Pattern MAJOR = Pattern.compile("(?:release|HIP version:) (\\d+)");

  private interface Task<V> {
    V runIn(Path folder) throws IOException;
  }

  static Compiler at(Toolchain toolchain, Path program) {
    return new Compiler(
        toolchain,
        program,
        execute(toolchain.toString(), List.of(program.toString(), "--version")));
  }

  String release() {
    Matcher major = MAJOR.matcher(version);
    if (!major.find()) {
      throw new CulebraException(program + " gives no version: " + version);
    }
    return toolchain.release(Integer.parseInt(major.group(1)));
  }

  /** {@return the shim's options} The last architecture also gets PTX, for GPUs newer than it. */
  List<String> options(List<String> architectures) {
    List<String> options =
        new ArrayList<>(List.of("-std=c++17", "-O3", "-w", toolchain.noContraction));
    if (toolchain == Toolchain.HIPCC) {
      options.addAll(List.of("-fPIC", "-fvisibility=hidden", "--include=hip/hip_runtime.h"));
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

  /** {@return a shared library, from files of C++ source that are compiled all at once} */
  byte[] buildLibrary(String description, List<String> sources, List<String> architectures)
      throws IOException {
    List<String> options = options(architectures);
    return inTemporaryFolder(
        description,
        folder -> {
          List<String> link = command(options, "-shared", "-o", folder + "/shim.so");
          List<Running> compilers = new ArrayList<>();
          try {
            for (int i = 0; i < sources.size(); i++) {
              Path source = Files.writeString(folder.resolve(i + ".cu"), sources.get(i));
              compilers.add(
                  Running.start(
                      description, command(options, "-c", "-o", source + ".o", source.toString())));
              link.add(source + ".o");
            }
            compilers.forEach(Running::finish);
          } finally {
            compilers.forEach(Running::stop);
          }
          execute(description, link);
          return Files.readAllBytes(folder.resolve("shim.so"));
        });
  }

  /** {@return what this makes of one source} The options name the kind of output. */
  byte[] translate(String description, String source, List<String> options) throws IOException {
    return inTemporaryFolder(
        description,
        folder -> {
          Path in = Files.writeString(folder.resolve("source.cu"), source);
          Path out = folder.resolve("output");
          execute(description, command(options, "-o", out.toString(), in.toString()));
          return Files.readAllBytes(out);
        });
  }

  private List<String> command(List<String> options, String... arguments) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(options);
    command.addAll(List.of(arguments));
    return command;
  }

  private <V> V inTemporaryFolder(String description, Task<V> task) throws IOException {
    Events.Compile event = new Events.Compile();
    event.begin();
    Path folder = Files.createTempDirectory("culebra");
    try {
      return task.runIn(folder);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
      event.finish(toolchain.toString(), description);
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
}
