package dev.culebra.benchmarks;

import static dev.culebra.benchmarks.Peers.Kind.CUDSS;
import static dev.culebra.benchmarks.Peers.Kind.DIRECT;
import static dev.culebra.benchmarks.Peers.Kind.HOST_DIRECT;
import static dev.culebra.benchmarks.Peers.Kind.PLAIN_CUDSS;
import static dev.culebra.benchmarks.Peers.Kind.SUPERLU;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The rows of direct solves: with the analysis, and as a Newton step that keeps it. */
final class DirectRows {
  private static final int SIDE = 500;

  private DirectRows() {}

  static Stream<Row> all(Path grids, Path scratch) {
    Path waves = scratch.resolve("helmholtz.mtx");
    return Stream.concat(
        Stream.of("pegase9241", "activsg10k")
            .filter(name -> Files.exists(grids.resolve(name + ".mtx.gz")))
            .flatMap(name -> rows(name, grids.resolve(name + ".mtx.gz"), false)),
        rows("helmholtz:500", waves, true).map(row -> row.after(() -> writeHelmholtz(waves))));
  }

  /** A large matrix warms the JVM in one run, and is too slow for many. */
  private static Stream<Row> rows(String name, Path file, boolean isLarge) {
    String first = name + ", a first solve";
    String step = name + ", new values and a solve";
    int rounds = isLarge ? 1 : 7;
    int warmUp = isLarge ? 0 : 12;
    return Stream.of(
        new Row("direct-first-" + name, first, DIRECT, "first", file.toString())
            .against(CUDSS)
            .timed(1, rounds, warmUp),
        new Row("direct-step-" + name, step, DIRECT, "step", file.toString())
            .against(CUDSS, PLAIN_CUDSS)
            .timed(isLarge ? 2 : 20, 7, 1 + 2 * warmUp),
        new Row(
                "host-direct-first-" + name,
                first + ", on the host",
                HOST_DIRECT,
                "first",
                file.toString())
            .against(SUPERLU)
            .timed(1, rounds, 2 * warmUp),
        new Row(
                "host-direct-step-" + name,
                step + ", on the host",
                HOST_DIRECT,
                "step",
                file.toString())
            .against(SUPERLU)
            .timed(1, rounds, warmUp));
  }

  /** Waves of 15 points on a square, whose edges absorb them. */
  private static void writeHelmholtz(Path file) {
    double k = 2 * Math.PI / 15;
    StringBuilder text = new StringBuilder("%%MatrixMarket matrix coordinate complex symmetric\n");
    text.append("%d %1$d %d\n".formatted(SIDE * SIDE, SIDE * (3 * SIDE - 2)));
    for (int row = 1; row <= SIDE * SIDE; row++) {
      int i = (row - 1) / SIDE;
      int j = (row - 1) % SIDE;
      int edges = (i % (SIDE - 1) == 0 ? 1 : 0) + (j % (SIDE - 1) == 0 ? 1 : 0);
      text.append(row + " " + row + " " + (4 - edges - k * k) + " " + -edges * k + "\n");
      text.append(j > 0 ? row + " " + (row - 1) + " -1 0\n" : "");
      text.append(i > 0 ? row + " " + (row - SIDE) + " -1 0\n" : "");
    }
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
