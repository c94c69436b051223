package dev.culebra.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A child process that has finished, and what it printed. */
public record Command(int status, String out, String err) {
  /** The property whose words go before the command of each child JVM. */
  public static final String PREFIX = "culebra.test.prefix";

  private static final int PATIENCE_MINUTES = 15;

  /** Prepares a JVM like this one, with this class path; the arguments end in a main class's. */
  public static ProcessBuilder java(String... arguments) {
    var command = new ArrayList<String>();
    Pattern.compile("\\S+")
        .matcher(System.getProperty(PREFIX, ""))
        .results()
        .forEach(word -> command.add(word.group()));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    if (Simulator.isChosen()) {
      Simulator.properties().forEach((name, value) -> command.add("-D" + name + "=" + value));
    }
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** Runs a process to its end. */
  public static Command run(ProcessBuilder builder) throws IOException, InterruptedException {
    Path out = Files.createTempFile("culebra-", ".out");
    Path err = Files.createTempFile("culebra-", ".err");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES))
          .as("%s ends", builder.command())
          .isTrue();
      String errors = Files.readString(err).replaceFirst("^Picked up JAVA_TOOL_OPTIONS.*\\R", "");
      return new Command(process.exitValue(), Files.readString(out), errors);
    } finally {
      process.destroyForcibly();
      // Windows may hold them open for a while after the process has ended.
      out.toFile().deleteOnExit();
      err.toFile().deleteOnExit();
    }
  }

  /** Asserts that the status was 0, and returns the standard output. */
  public String succeeded() {
    assertThat(status).as("exit status, after:%n%s%n%s", out, err).isZero();
    return out;
  }
}
