package dev.culebra.internal.toolchain;

import dev.culebra.CulebraException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A compilation's temporary folder and processes, none of which outlives it or the JVM. */
final class Workshop implements AutoCloseable {
  final Path folder = Files.createTempDirectory("culebra");

  private final List<Process> processes = new ArrayList<>();
  private final Thread atExit = new Thread(this::abandon, "culebra-compiler-exit");
  private boolean abandoned;

  Workshop() throws IOException {
    try {
      Runtime.getRuntime().addShutdownHook(atExit);
    } catch (IllegalStateException shuttingDown) {
      // Then a hook is compiling, and the JVM waits for it.
    }
  }

  static Process start(ProcessBuilder builder) {
    try {
      return builder.redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new CulebraException(
          "cannot run " + builder.command().getFirst() + ": " + e.getMessage(), e);
    }
  }

  synchronized Process start(List<String> command) {
    if (abandoned) {
      throw new IllegalStateException("the JVM is exiting");
    }
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("TMPDIR", folder.toString());
    processes.add(start(builder));
    return processes.getLast();
  }

  private synchronized void abandon() {
    abandoned = true;
    for (Process process : processes) {
      List<ProcessHandle> children = process.descendants().toList();
      process.toHandle().destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException | UncheckedIOException gone) {
      // The hook and the compiling thread may both come here.
    }
  }

  @Override
  public void close() {
    abandon();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException shuttingDown) {
      // It has run, or will find nothing to do.
    }
  }
}
