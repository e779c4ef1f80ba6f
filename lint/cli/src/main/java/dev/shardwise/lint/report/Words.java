package dev.shardwise.lint.report;

import dev.shardwise.lint.check.Finding;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.PartialQueries;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Phrases that the reports share. */
public final class Words {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\uFFFE\\uFFFF&&[^\\n\\t]]");

  /** Where the number is not known, costs are compared by how they grow. */
  private static final int MANY_SHARDS = 16;

  private static final int MAX_SHAPE = 600;

  private Words() {}

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as "N + N² partial queries, where N would do", if the edits change that number. */
  public static Optional<String> cost(Decision decision) {
    PartialQueries before = decision.before();
    PartialQueries after = decision.after();
    int shards = decision.shards();
    int compared = shards > 1 ? shards : MANY_SHARDS;
    if (before.at(compared) <= after.at(compared)) {
      return Optional.empty();
    }
    String measured =
        shards > 1
            ? " (%s against %s on %s shards)".formatted(before.at(shards), after.at(shards), shards)
            : "";
    return Optional.of(before + " partial queries, where " + after + " would do" + measured);
  }

  public static String shortened(String shape) {
    return shape.length() > MAX_SHAPE ? shape.substring(0, MAX_SHAPE) + "…" : shape;
  }

  public static String size(long bytes) {
    List<String> units = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");
    int power = (Long.toString(bytes).length() - 1) / 3;
    return Math.round(bytes / Math.pow(1000, power)) + " " + units.get(power);
  }

  public static String time(double millis) {
    return millis < 10_000
        ? Math.round(millis) + " ms"
        : String.format(Locale.ROOT, "%,.0f s", millis / 1000);
  }

  /** Rows of cells, in columns. */
  public static String table(List<List<String>> rows) {
    int[] widths =
        IntStream.range(0, rows.get(0).size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length - 1; column++) {
        text.append(row.get(column))
            .append(" ".repeat(widths[column] - row.get(column).length() + 2));
      }
      text.append(row.get(widths.length - 1)).append('\n');
    }
    return text.toString();
  }

  /** The message and the cost. */
  static String describe(Finding finding) {
    return finding.message()
        + cost(finding.decision()).map(cost -> " Cost: " + cost + ".").orElse("");
  }

  /** Without the characters that a terminal would obey, or that XML cannot hold. */
  public static String printable(String text) {
    return CONTROL.matcher(text.replace("\r\n", "\n")).replaceAll("\uFFFD");
  }
}
