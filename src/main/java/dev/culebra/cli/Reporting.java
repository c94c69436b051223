package dev.culebra.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the commands share: a result for people, or as JSON. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
abstract class Reporting {
  @Spec CommandSpec spec;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  final void report(Json object, List<String> lines) {
    PrintWriter out = spec.commandLine().getOut();
    (json ? List.of(object.toString()) : lines).forEach(out::println);
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  static String row(String label, Object value) {
    return "%-12s%s".formatted(label, value);
  }

  static String scientific(double value) {
    return String.format(Locale.ROOT, "%.2e", value);
  }
}
