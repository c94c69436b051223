package dev.culebra.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Prints the table, and writes it and the chart. It exits with 1 if a row fails or disagrees. */
public final class Main {
  private static final List<Mean> MEANS =
      List.of(
          new Mean(Rows.WHOLE_SOLVE, "whole solves", 5),
          new Mean(JobRows.WHOLE_JOB, "whole jobs", 2));

  /** The rows whose ids start alike, and the target for their geometric mean. */
  private record Mean(String prefix, String title, double target) {}

  private Main() {}

  public static void main(String[] arguments) throws IOException {
    Path home = Path.of(System.getProperty("benchmarks.home", "benchmarks"));
    Path target = Files.createDirectories(home.resolve("target"));
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "--rows",
                ".*",
                "--matrices",
                home.resolve("../../shared/matrices").normalize().toString(),
                "--grids",
                home.resolve("../../shared/jobs").normalize().toString(),
                "--sweep",
                "",
                "--out",
                target.toString()));
    for (int i = 0; i < arguments.length; i += 2) {
      if (i + 1 == arguments.length || options.replace(arguments[i], arguments[i + 1]) == null) {
        refuse("the options are " + options.keySet() + ", each with a value");
      }
    }
    String seed = options.getOrDefault("--sweep", "");
    if (!seed.isEmpty()) {
      Sweep.print(Long.parseLong(seed), System.out::println);
      return;
    }
    List<Row> all =
        Rows.all(home, Path.of(options.get("--matrices")), Path.of(options.get("--grids")), target);
    List<Row> rows = all.stream().filter(row -> row.id.matches(options.get("--rows"))).toList();
    if (rows.isEmpty()) {
      refuse("--rows matches none of " + all.stream().map(row -> row.id).toList());
    }

    Path out = Files.createDirectories(Path.of(options.get("--out")));
    PrintStream console = new PrintStream(System.out, true, UTF_8);
    List<Result> results;
    try (Peers peers = new Peers(home);
        PrintStream file =
            new PrintStream(Files.newOutputStream(out.resolve("performance.md")), true, UTF_8)) {
      results = measure(rows, peers, ((Consumer<String>) console::println).andThen(file::println));
    }
    Files.writeString(out.resolve("performance.svg"), Chart.draw(results));
    System.exit(results.size() == rows.size() ? 0 : 1);
  }

  private static List<Result> measure(List<Row> rows, Peers peers, Consumer<String> table) {
    rows.stream()
        .flatMap(row -> row.entries.stream())
        .map(Row.Entry::peer)
        .sorted()
        .forEach(peers::get);
    table.accept(Table.HEADER);
    List<Result> results = new ArrayList<>();
    for (Row row : rows) {
      try {
        results.add(Result.measure(row, peers));
        table.accept(Table.line(results.getLast()));
      } catch (RuntimeException e) {
        e.printStackTrace();
        table.accept("| " + row.title + " | **failed** | | | | | |");
      }
      for (Mean mean : MEANS) {
        List<Result> group = Result.startingWith(mean.prefix, results);
        if (row.id.startsWith(mean.prefix)
            && group.size()
                == rows.stream().filter(any -> any.id.startsWith(mean.prefix)).count()) {
          table.accept(Table.meanLine(mean.title, group, mean.target));
        }
      }
    }
    return results;
  }

  private static void refuse(String message) {
    System.err.println(message);
    System.exit(2);
  }
}
