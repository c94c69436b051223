package dev.culebra.cli;

import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Draws residual histories as an SVG, on a logarithmic scale. */
final class Plot {
  record Series(String label, double[] residuals) {}

  private static final int LEFT = 70;
  private static final int RIGHT = 700;
  private static final int TOP = 45;
  private static final int BOTTOM = 365;
  private static final int LEGEND_ROW = 18;
  private static final List<String> COLOURS =
      List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333");

  private final StringBuilder svg = new StringBuilder();
  private final int lowestPower;
  private final int highestPower;
  private final int lastIteration;

  private Plot(List<Series> all, double tolerance) {
    var powers =
        DoubleStream.concat(
                DoubleStream.of(1, tolerance),
                all.stream().flatMapToDouble(s -> DoubleStream.of(s.residuals())))
            .map(Math::log10)
            .filter(Double::isFinite)
            .summaryStatistics();
    highestPower = (int) Math.ceil(powers.getMax());
    lowestPower = Math.min(highestPower - 1, (int) Math.floor(powers.getMin()));
    lastIteration =
        Math.max(1, all.stream().mapToInt(s -> s.residuals().length - 1).max().orElse(0));
  }

  static String draw(String title, List<Series> all, double tolerance) {
    var plot = new Plot(all, tolerance);
    plot.text(LEFT, 25, "start", title);
    plot.axes();
    plot.line(
        LEFT, plot.y(tolerance), RIGHT, plot.y(tolerance), "stroke='#888' stroke-dasharray='5 4'");
    for (int k = 0; k < all.size(); k++) {
      plot.series(all.get(k), COLOURS.get(k % COLOURS.size()), BOTTOM + 60 + k * LEGEND_ROW);
    }
    int height = BOTTOM + 60 + all.size() * LEGEND_ROW;
    return "<svg xmlns='http://www.w3.org/2000/svg' width='730' height='"
        + height
        + "' font-family='sans-serif' font-size='13'>\n"
        + "<rect width='100%' height='100%' fill='white'/>\n"
        + plot.svg
        + "</svg>\n";
  }

  private void axes() {
    for (int power = highestPower;
        power >= lowestPower;
        power -= Math.ceilDiv(highestPower - lowestPower, 12)) {
      double y = yOfPower(power);
      line(LEFT, y, RIGHT, y, "stroke='#e4e4e4'");
      text(LEFT - 8, y + 4, "end", "1e" + power);
    }
    long step = 1;
    for (int k = 0; lastIteration / step > 8; k++) { // 1, 2, 5, 10, 20...
      step = k % 3 == 1 ? step * 5 / 2 : step * 2;
    }
    for (long iteration = 0; iteration <= lastIteration; iteration += step) {
      line(x(iteration), TOP, x(iteration), BOTTOM, "stroke='#e4e4e4'");
      text(x(iteration), BOTTOM + 18, "middle", Long.toString(iteration));
    }
    text((LEFT + RIGHT) / 2.0, BOTTOM + 38, "middle", "iteration");
    svg.append(
        "<text transform='translate(18 205) rotate(-90)' text-anchor='middle'>relative residual</text>\n");
  }

  private void series(Series series, String colour, int legendY) {
    String stroke = "stroke='" + colour + "' stroke-width='1.5'";
    svg.append("<polyline fill='none' ").append(stroke).append(" points='");
    for (int k = 0; k < series.residuals().length; k++) {
      if (Double.isFinite(series.residuals()[k])) {
        svg.append(number(x(k))).append(',').append(number(y(series.residuals()[k]))).append(' ');
      }
    }
    svg.append("'/>\n");
    line(LEFT, legendY - 4, LEFT + 24, legendY - 4, stroke);
    text(LEFT + 32, legendY, "start", series.label());
  }

  private double x(long iteration) {
    return LEFT + (double) (RIGHT - LEFT) * iteration / lastIteration;
  }

  /** A residual of 0 sits on the bottom edge. */
  private double y(double residual) {
    return yOfPower(Math.max(lowestPower, Math.log10(residual)));
  }

  private double yOfPower(double power) {
    return TOP + (BOTTOM - TOP) * (highestPower - power) / (highestPower - lowestPower);
  }

  private void line(double x1, double y1, double x2, double y2, String style) {
    svg.append(
            "<line x1='%s' y1='%s' x2='%s' y2='%s' %s/>"
                .formatted(number(x1), number(y1), number(x2), number(y2), style))
        .append('\n');
  }

  private void text(double x, double y, String anchor, String content) {
    String escaped =
        content
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replaceAll("\\p{C}", "?");
    svg.append(
            "<text x='%s' y='%s' text-anchor='%s'>%s</text>"
                .formatted(number(x), number(y), anchor, escaped))
        .append('\n');
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }
}
