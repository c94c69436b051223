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
import java.util.stream.Stream;

/**
 * Prints the tables, and writes them and the chart. It exits with 1 if a row fails or disagrees.
 */
public final class Main {
  /** The starts of the ids of rows that have a geometric mean, and what they are called. */
  private static final Map<String, String> MEANS =
      Map.of(Rows.WHOLE_SOLVE, "whole solves", JobRows.WHOLE_JOB, "whole jobs");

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
    List<Section> all =
        Rows.all(home, Path.of(options.get("--matrices")), Path.of(options.get("--grids")), target);
    List<Section> sections =
        all.stream()
            .map(section -> section.matching(options.getOrDefault("--rows", "")))
            .filter(section -> !section.rows().isEmpty())
            .toList();
    if (sections.isEmpty()) {
      refuse("--rows matches none of " + rowsOf(all).map(row -> row.id).toList());
    }

    Path out = Files.createDirectories(Path.of(options.get("--out")));
    PrintStream console = new PrintStream(System.out, true, UTF_8);
    List<Result> results = new ArrayList<>();
    try (Peers peers = new Peers(home);
        PrintStream file =
            new PrintStream(Files.newOutputStream(out.resolve("performance.md")), true, UTF_8)) {
      rowsOf(sections)
          .flatMap(row -> row.entries.stream())
          .map(Row.Entry::peer)
          .sorted()
          .forEach(peers::get);
      Consumer<String> page = ((Consumer<String>) console::println).andThen(file::println);
      sections.forEach(section -> results.addAll(measure(section, peers, page)));
    }
    Files.writeString(out.resolve("performance.svg"), Chart.draw(results));
    System.exit(results.size() == rowsOf(sections).count() ? 0 : 1);
  }

  private static Stream<Row> rowsOf(List<Section> sections) {
    return sections.stream().flatMap(section -> section.rows().stream());
  }

  private static List<Result> measure(Section section, Peers peers, Consumer<String> page) {
    Table table = new Table(section);
    page.accept(table.heading());
    List<Result> results = new ArrayList<>();
    for (Row row : section.rows()) {
      try {
        results.add(Result.measure(row, peers));
        page.accept(table.line(results.getLast()));
      } catch (RuntimeException e) {
        e.printStackTrace();
        page.accept(Table.line(List.of(row.title, "**failed**")));
      }
      MEANS.forEach(
          (prefix, title) -> {
            List<Result> group = Result.startingWith(prefix, results);
            if (row.id.startsWith(prefix)
                && group.size() == section.matching(prefix + ".*").rows().size()) {
              page.accept(Table.meanLine(title, group));
            }
          });
    }
    return results;
  }

  private static void refuse(String message) {
    System.err.println(message);
    System.exit(2);
  }
}
