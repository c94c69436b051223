package dev.culebra.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds C fixtures with gcc. A test that uses it is skipped where there is no gcc. */
public final class CCompiler {
  private CCompiler() {}

  /** Compiles {@code source} to {@code output}, and leaves the source beside it. */
  public static Path compile(Path output, String source, List<String> flags)
      throws IOException, InterruptedException {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "gcc"))),
        "needs gcc");
    Files.createDirectories(output.getParent());
    Path file = Files.writeString(output.resolveSibling("_" + output.getFileName() + ".c"), source);
    var command = new ArrayList<>(List.of("gcc", file.toString(), "-o", output.toString()));
    command.addAll(flags);
    Command.run(new ProcessBuilder(command)).succeeded();
    return output;
  }

  /** Builds a shared library whose soname is its file's name. */
  public static Path library(Path file, String source, String... flags)
      throws IOException, InterruptedException {
    var all = new ArrayList<>(List.of("-shared", "-fPIC", "-Wl,-soname," + file.getFileName()));
    all.addAll(List.of(flags));
    return compile(file, source, all);
  }
}
