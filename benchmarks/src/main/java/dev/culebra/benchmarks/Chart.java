package dev.culebra.benchmarks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The headline rows as an SVG: for each peer a bar of Culebra's speed-up, on a log scale. */
final class Chart {
  private static final Set<String> HEADLINES =
      Set.of(
          "call-axpy",
          "replay",
          "gemm",
          "upload",
          "scal-batch",
          "sort",
          "cg-32",
          "cg-100",
          "cg-200");
  private static final List<String> PEERS = List.of("C++", "JavaCPP", "CuPy");
  private static final List<String> COLOURS = List.of("#4477aa", "#ccaa22", "#228833");
  private static final int WIDTH = 820;
  private static final int LEVEL_X = 290;
  private static final int DECADE = 160;
  private static final int TOP = 64;
  private static final int BAR = 14;
  private static final int GAP = 12;

  private final StringBuilder bars = new StringBuilder();
  private int y = TOP;

  private Chart() {}

  static String draw(List<Result> results) {
    Chart chart = new Chart();
    for (Result result : results) {
      if (HEADLINES.contains(result.row().id)) {
        Map<String, Double> speedUps = new LinkedHashMap<>();
        PEERS.stream()
            .filter(result.timings()::containsKey)
            .forEach(peer -> speedUps.put(peer, result.speedUp(peer)));
        chart.group(result.row().title, speedUps);
      }
    }
    List<Result> solves = Result.startingWith(Rows.WHOLE_SOLVE, results);
    if (!solves.isEmpty()) {
      chart.group(
          "whole solves, geometric mean", Map.of("CuPy", Result.geometricMeanSpeedUp(solves)));
    }
    return chart.page();
  }

  private void group(String title, Map<String, Double> speedUps) {
    bars.append(
        text(LEVEL_X - 30, y + speedUps.size() * BAR / 2 + 4, "text-anchor=\"end\"", title));
    speedUps.forEach(
        (peer, speedUp) -> {
          int end = LEVEL_X + (int) Math.round(DECADE * Math.log10(speedUp));
          bars.append(
              format(
                  "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                  Math.min(LEVEL_X, end),
                  y + 1,
                  Math.max(2, Math.abs(end - LEVEL_X)),
                  BAR - 2,
                  COLOURS.get(PEERS.indexOf(peer))));
          bars.append(
              text(
                  Math.max(LEVEL_X, end) + 6,
                  y + BAR - 3,
                  "font-size=\"11\"",
                  Table.factor(speedUp) + " " + peer));
          y += BAR;
        });
    y += GAP;
  }

  private String page() {
    StringBuilder grid = new StringBuilder();
    for (int decade = 0; decade <= 3; decade++) {
      int x = LEVEL_X + decade * DECADE;
      grid.append(
          format(
              "<path d=\"M%d %dV%d\" stroke=\"%s\"/>\n",
              x, TOP - 6, y, decade == 0 ? "#555" : "#ddd"));
      grid.append(
          text(
              x,
              TOP - 12,
              "text-anchor=\"middle\" fill=\"#555\"",
              Table.factor(Math.pow(10, decade))));
    }
    return format(
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$d %2$d" width="%1$d" font-family="sans-serif" font-size="13">
        <rect width="%1$d" height="%2$d" fill="#fff"/>
        <text x="16" y="26" font-size="16" font-weight="bold">Culebra's speed, as a multiple of each peer's</text>
        %3$s%4$s</svg>
        """,
        WIDTH, y + GAP, grid, bars);
  }

  private static String text(int x, int y, String attributes, String content) {
    return format("<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, content);
  }

  @SuppressWarnings("AnnotateFormatMethod") // not worth a dependency
  private static String format(String pattern, Object... arguments) {
    return String.format(Locale.ROOT, pattern, arguments);
  }
}
