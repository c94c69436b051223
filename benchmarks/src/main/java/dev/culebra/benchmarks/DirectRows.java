package dev.culebra.benchmarks;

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
            .flatMap(name -> rows(name, grids.resolve(name + ".mtx.gz"), 40)),
        rows("helmholtz:500", waves, 1).map(row -> row.after(() -> writeHelmholtz(waves))));
  }

  private static Stream<Row> rows(String name, Path file, int warmUp) {
    return Stream.of("first", "step")
        .flatMap(
            work -> {
              boolean isFirst = work.equals("first");
              String id = "direct-" + work + "-" + name;
              String title = name + (isFirst ? ", a first solve" : ", new values and a solve");
              return Stream.of(
                  new Row(id, title, Peers.Kind.DIRECT, work, file.toString())
                      .against(Peers.Kind.CUDSS)
                      .timed(
                          isFirst ? 1 : 10,
                          warmUp > 1 ? 7 : 3,
                          isFirst ? 1 + warmUp / 4 : 3 * warmUp),
                  new Row(
                          "host-" + id,
                          title + ", on the host",
                          Peers.Kind.HOST_DIRECT,
                          work,
                          file.toString())
                      .against(Peers.Kind.SUPERLU)
                      .timed(1, warmUp > 1 ? 7 : 1, warmUp));
            });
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
