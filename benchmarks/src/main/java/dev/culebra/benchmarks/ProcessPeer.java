package dev.culebra.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/**
 * A peer in another process, which times itself. A request is a line of tab-separated words, and
 * its answer a line with one number: {@code open NAME...} gives an id, then {@code time ID COUNT},
 * {@code digest ID} and {@code release}.
 */
final class ProcessPeer implements Peer {
  private final List<String> command;
  private final PrintWriter requests;
  private final BufferedReader answers;

  ProcessPeer(Map<String, String> environment, String... command) {
    this.command = List.of(command);
    try {
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
      builder.environment().putAll(environment);
      Process process = builder.start();
      requests = new PrintWriter(process.outputWriter(), true);
      answers = process.inputReader();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private double ask(String request) {
    requests.println(request);
    try {
      String answer = answers.readLine();
      if (answer == null || answer.startsWith("error")) {
        throw new IllegalStateException(command + " failed at '" + request + "': " + answer);
      }
      return Double.parseDouble(answer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Work open(List<String> name) {
    int id = (int) ask("open\t" + String.join("\t", name));
    return new Work() {
      @Override
      public double time(int count) {
        return ask("time\t" + id + "\t" + count);
      }

      @Override
      public double digest() {
        return ask("digest\t" + id);
      }
    };
  }

  @Override
  public void release() {
    ask("release");
  }

  @Override
  public boolean isJava() {
    return false;
  }

  /** The peer ends with its input. */
  @Override
  public void close() {
    requests.close();
  }
}
