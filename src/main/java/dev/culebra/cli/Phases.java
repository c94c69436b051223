package dev.culebra.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Times the phases of a run, and shows the present one on a line of the terminal. */
final class Phases {
  private static final long REDRAW_NANOS = 100_000_000;
  private static final String ERASE_LINE = "\r\033[K";

  private final Map<String, Double> seconds = new LinkedHashMap<>();
  private final long start = System.nanoTime();
  private final PrintWriter err;
  private final boolean terminal = Boolean.getBoolean("culebra.progress");
  private long lastDrawn = start;

  Phases(PrintWriter err) {
    this.err = err;
  }

  <V> V run(String phase, Supplier<V> work) {
    draw(phase + "...");
    long before = System.nanoTime();
    try {
      return work.get();
    } finally {
      seconds.merge(phase, (System.nanoTime() - before) / 1e9, Double::sum);
      draw("");
    }
  }

  /** {@return true: the solve is to go on} */
  boolean progress(int iteration, double residual) {
    if (terminal && System.nanoTime() - lastDrawn > REDRAW_NANOS) {
      draw("iteration " + iteration + ", residual " + Reporting.scientific(residual));
    }
    return true;
  }

  private void draw(String status) {
    if (terminal) {
      err.print(ERASE_LINE + status);
      err.flush();
      lastDrawn = System.nanoTime();
    }
  }

  Json toJson() {
    var json = new Json();
    seconds.forEach(json::put);
    return json.put("total", (System.nanoTime() - start) / 1e9);
  }

  @Override
  public String toString() {
    return seconds.entrySet().stream()
        .map(phase -> String.format(Locale.ROOT, "%s %.3f", phase.getKey(), phase.getValue()))
        .collect(joining(", "));
  }
}
