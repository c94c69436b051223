package dev.culebra.internal.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.CompilationException;
import dev.culebra.CulebraException;
import dev.culebra.internal.jvm.Events;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An installed nvcc or hipcc. */
public record Compiler(Toolchain toolchain, Path program, String version) {
  private static final Pattern MAJOR = Pattern.compile("(?:release|HIP version:) (\\d+)");

  private interface Task<V> {
    V runIn(Workshop workshop) throws IOException;
  }

  public static Compiler at(Toolchain toolchain, Path program) {
    return new Compiler(
        toolchain,
        program,
        finish(
            toolchain.toString(),
            Workshop.start(new ProcessBuilder(program.toString(), "--version"))));
  }

  public String release() {
    Matcher major = MAJOR.matcher(version);
    if (!major.find()) {
      throw new CulebraException(program + " gives no version: " + version);
    }
    return toolchain.release(Integer.parseInt(major.group(1)));
  }

  /** {@return the shim's options} The last architecture also gets PTX, for GPUs newer than it. */
  public List<String> options(List<String> architectures) {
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
  public byte[] buildLibrary(String description, List<String> sources, List<String> architectures) {
    List<String> options = options(architectures);
    return inTemporaryFolder(
        description,
        workshop -> {
          Path folder = workshop.folder;
          List<String> link = command(options, "-shared", "-o", folder + "/shim.so");
          List<Process> compilers = new ArrayList<>();
          for (int i = 0; i < sources.size(); i++) {
            Path source = Files.writeString(folder.resolve(i + ".cu"), sources.get(i));
            compilers.add(
                workshop.start(command(options, "-c", "-o", source + ".o", source.toString())));
            link.add(source + ".o");
          }
          compilers.forEach(compiler -> finish(description, compiler));
          finish(description, workshop.start(link));
          return Files.readAllBytes(folder.resolve("shim.so"));
        });
  }

  /** {@return what this makes of one source} The options name the kind of output. */
  public byte[] translate(String description, String source, List<String> options) {
    return inTemporaryFolder(
        description,
        workshop -> {
          Path in = Files.writeString(workshop.folder.resolve("source.cu"), source);
          Path out = workshop.folder.resolve("output");
          finish(
              description, workshop.start(command(options, "-o", out.toString(), in.toString())));
          return Files.readAllBytes(out);
        });
  }

  private List<String> command(List<String> options, String... arguments) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(options);
    command.addAll(List.of(arguments));
    return command;
  }

  private <V> V inTemporaryFolder(String description, Task<V> task) {
    Events.Compiling event = Events.beginCompilation();
    try (Workshop workshop = new Workshop()) {
      return task.runIn(workshop);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      event.finish(toolchain.toString(), description);
    }
  }

  /** {@return what it printed} */
  private static String finish(String description, Process process) {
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
}
