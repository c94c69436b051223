package dev.culebra.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Results as Markdown. */
final class Table {
  static final List<String> MAIN_PEERS = List.of("C++", "JavaCPP", "CuPy");
  static final String HEADER =
      "| Work | Culebra | C++ | JavaCPP | CuPy | Others | Targets |\n|---|---|---|---|---|---|---|";

  private Table() {}

  static String line(Result result) {
    String notes =
        result.row().notes.stream().map(note -> ", " + note.get()).collect(Collectors.joining());
    List<String> cells =
        new ArrayList<>(List.of(result.row().title, time(result.culebra()) + notes));
    MAIN_PEERS.forEach(
        peer -> cells.add(result.timings().containsKey(peer) ? cell(result, peer) : ""));
    cells.add(
        result.timings().keySet().stream()
            .skip(1)
            .filter(peer -> !MAIN_PEERS.contains(peer))
            .map(peer -> peer + " " + cell(result, peer))
            .collect(Collectors.joining("; ")));
    cells.add(
        result.row().targets.stream()
            .map(target -> verdict(target.text(), target.isMet().test(result)))
            .collect(Collectors.joining("; ")));
    return "| " + String.join(" | ", cells) + " |";
  }

  static String meanLine(String title, List<Result> group, double target) {
    double mean = Result.geometricMeanSpeedUp(group);
    return "| these %s %s, geometric mean | | | | | the best **%s** | %s |"
        .formatted(
            group.size(),
            title,
            factor(mean),
            verdict(factor(target) + " the best", mean >= target));
  }

  private static String verdict(String target, boolean met) {
    return target + (met ? ": met" : ": **missed**");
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
