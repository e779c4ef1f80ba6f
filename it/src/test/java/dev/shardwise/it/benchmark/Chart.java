package dev.shardwise.it.benchmark;

import dev.shardwise.it.benchmark.Outcome.Right;
import java.util.Locale;
import java.util.Map;

/** Draws median times as SVG bars. Each query has a scale of its own, set by its slowest bar. */
final class Chart {
  private static final int WIDTH = 820;
  private static final int LEFT = 200;
  private static final int LONGEST_BAR = 540;
  private static final int BAR = 14;
  private static final int TOP = 74;
  private static final Map<Contender, String> COLOURS =
      Map.of(
          Contender.SHARDWISE, "#0072b2",
          Contender.HAND_TUNED, "#56b4e9",
          Contender.PLAIN, "#000000",
          Contender.ALLOW, "#999999",
          Contender.GLOBAL, "#e69f00");

  private final StringBuilder shapes = new StringBuilder();

  private Chart() {}

  static String of(Scores scores) {
    Chart chart = new Chart();
    chart.text(16, 24, "Median time; shorter is better. Each query has its own scale.");
    int x = 16;
    for (Contender contender : scores.contenders()) {
      chart.bar(x, 40, BAR, contender);
      chart.text(x + BAR + 5, 51, contender.label());
      x += 45 + 7 * contender.label().length();
    }
    int y = TOP;
    for (var query : scores.byQuery().entrySet()) {
      chart.group(y, query.getKey(), query.getValue());
      y += (scores.contenders().size() + 1) * BAR;
    }
    return """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
        <title>Median time of each benchmark query</title>
        <rect width="100%%" height="100%%" fill="#ffffff"/>
        %s</svg>
        """
        .formatted(WIDTH, y, chart.shapes);
  }

  private void group(int top, String query, Map<Contender, Outcome> outcomes) {
    text(16, top + outcomes.size() * BAR / 2 + 3, query);
    double slowest = outcomes.values().stream().mapToDouble(Chart::millis).max().orElseThrow();
    int y = top;
    for (var entry : outcomes.entrySet()) {
      double millis = millis(entry.getValue());
      int length = millis == 0 ? 0 : (int) Math.ceil(LONGEST_BAR * millis / slowest);
      bar(LEFT, y, length, entry.getKey());
      text(
          LEFT + length + 5,
          y + 11,
          millis == 0
              ? Scores.cell(entry.getValue())
              : String.format(Locale.ROOT, "%.0f ms", millis));
      y += BAR;
    }
  }

  private static double millis(Outcome outcome) {
    return outcome instanceof Right right ? right.millis() : 0;
  }

  private void bar(int x, int y, int length, Contender contender) {
    shapes.append(
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n"
            .formatted(x, y, length, BAR - 1, COLOURS.get(contender)));
  }

  private void text(int x, int y, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
    shapes.append("<text x=\"%d\" y=\"%d\">%s</text>\n".formatted(x, y, escaped));
  }
}
