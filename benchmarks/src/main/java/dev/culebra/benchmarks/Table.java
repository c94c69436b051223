package dev.culebra.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** One section's results as Markdown. */
record Table(Section section) {
  String heading() {
    List<String> names = new ArrayList<>(List.of("Work", "Culebra"));
    names.addAll(section.columns());
    if (section.hasOtherPeers()) {
      names.add(section.columns().isEmpty() ? "Peers" : "Others");
    }
    return "\n### %s\n\n%s\n|%s"
        .formatted(section.title(), line(names), "---|".repeat(names.size()));
  }

  String line(Result result) {
    String notes =
        result.row().notes.stream()
            .map(note -> ", " + note.apply(result))
            .collect(Collectors.joining());
    List<String> cells =
        new ArrayList<>(List.of(result.row().title, time(result.culebra()) + notes));
    section
        .columns()
        .forEach(peer -> cells.add(result.timings().containsKey(peer) ? cell(result, peer) : ""));
    if (section.hasOtherPeers()) {
      cells.add(
          result.timings().keySet().stream()
              .skip(1)
              .filter(peer -> !section.columns().contains(peer))
              .map(peer -> peer + " " + cell(result, peer))
              .collect(Collectors.joining("; ")));
    }
    return line(cells);
  }

  static String meanLine(String title, List<Result> group) {
    return line(
        List.of(
            "these %s %s, geometric mean".formatted(group.size(), title),
            "**%s** the best".formatted(factor(Result.geometricMeanSpeedUp(group)))));
  }

  static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |";
  }

  private static String cell(Result result, String peer) {
    return time(result.of(peer)) + " (**" + factor(result.speedUp(peer)) + "**)";
  }

  static String factor(double value) {
    return threeDigits(value).stripTrailingZeros().toPlainString() + "×";
  }

  private static String time(Result.Timing timing) {
    double seconds = timing.median();
    String amount =
        seconds < 1e-3
            ? threeDigits(seconds * 1e6).toPlainString() + " µs"
            : threeDigits(seconds * 1e3).toPlainString() + " ms";
    return String.format(Locale.ROOT, "%s ±%.1f%%", amount, 100 * timing.spread());
  }

  private static BigDecimal threeDigits(double value) {
    return new BigDecimal(value, new MathContext(3));
  }
}
