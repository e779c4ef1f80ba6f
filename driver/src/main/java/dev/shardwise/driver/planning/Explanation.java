package dev.shardwise.driver.planning;

import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.PartialQueries;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.text.Quoting;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Answers {@code EXPLAIN SHARDWISE} with a query of constants, so that the result is an ordinary
 * result set of the vendor's, which every console can show.
 */
final class Explanation {
  private static final List<String> COLUMNS =
      List.of(
          "position",
          "subject",
          "strategy",
          "rule",
          "reason",
          "safe",
          "partials_before",
          "partials_after");

  /** With these, the query stays within the server's default max_query_size of 256 KiB. */
  private static final int MOST_TEXT = 30_000;

  private static final int MOST_ROW_CHARACTERS = 100_000;

  private Explanation() {}

  /** Whether it is {@code EXPLAIN SHARDWISE TREE}. */
  static boolean asksForTree(String request) {
    return Words.word(request, 3).equalsIgnoreCase("TREE");
  }

  /** The statement after those words. */
  static String explained(String request) {
    return Words.rest(request, asksForTree(request) ? 3 : 2);
  }

  /** One row for each operator, in a column that is named as that of the server's own EXPLAIN. */
  static String ofTree(List<String> lines) {
    StringJoiner rows =
        new StringJoiner(", ", "[", "]")
            .setEmptyValue("['Only a query that Shardwise plans has a tree.']");
    for (int at = 0; at < lines.size(); at++) {
      if (rows.length() + lines.get(at).length() > MOST_ROW_CHARACTERS) {
        rows.add(Quoting.string((lines.size() - at) + " more operators are not shown."));
        break;
      }
      rows.add(Quoting.string(lines.get(at)));
    }
    return "SELECT arrayJoin(" + rows + ") AS `explain`";
  }

  static String query(String sql, Plan plan) {
    StringJoiner rows = new StringJoiner(", ", "[", "]");
    Positions positions = new Positions(sql);
    int left = plan.decisions().size();
    if (left == 0) {
      rows.add(remark("No IN or JOIN needs a plan.", Rule.RIGHT_AS_WRITTEN.id(), true));
    }
    for (Decision decision : estimatesLast(plan)) {
      if (rows.length() > MOST_ROW_CHARACTERS) {
        rows.add(remark(left + " more decisions are not shown.", "", plan.safe()));
        break;
      }
      left--;
      rows.add(
          row(
              positions.of(decision),
              decision.subject(),
              Reports.name(decision.strategy()),
              decision.rule().id(),
              decision.reason(),
              decision.safe() ? "yes" : "no",
              partials(decision.before(), decision.shards()),
              partials(decision.after(), decision.shards())));
    }
    return select(rows.toString(), plan.sql());
  }

  /** The first row stays that of the first IN or JOIN, for whoever reads only that. */
  private static List<Decision> estimatesLast(Plan plan) {
    return plan.decisions().stream()
        .sorted(Comparator.comparing(decision -> decision.rule() == Rule.ESTIMATE))
        .toList();
  }

  /** For a statement that has no plan, and so would be sent as it is. */
  static String ofFault(String sql, Throwable fault) {
    return select("[" + remark(Reports.describe(fault), "", false) + "]", sql);
  }

  private static String select(String rows, String sql) {
    StringBuilder query = new StringBuilder("SELECT ");
    for (int column = 0; column < COLUMNS.size(); column++) {
      query.append("step[%d] AS %s, ".formatted(column + 1, Quoting.name(COLUMNS.get(column))));
    }
    return query
        .append(Quoting.string(shortened(sql)))
        .append(" AS `sql` FROM (SELECT ")
        .append(rows)
        .append(" AS steps) ARRAY JOIN steps AS step")
        .toString();
  }

  private static String remark(String reason, String rule, boolean safe) {
    String keep = Reports.name(Strategy.KEEP);
    return row("", "statement", keep, rule, reason, safe ? "yes" : "no", "", "");
  }

  private static String row(String... values) {
    return Arrays.stream(values).map(Quoting::string).collect(Collectors.joining(", ", "[", "]"));
  }

  /** Such as {@code 20 (N + N²)}. */
  private static String partials(PartialQueries cost, int shards) {
    return shards == 0 || cost.equals(PartialQueries.ZERO)
        ? cost.toString()
        : "%d (%s)".formatted(cost.at(shards), cost);
  }

  private static String shortened(String sql) {
    return sql.length() <= MOST_TEXT
        ? sql
        : sql.substring(0, MOST_TEXT) + "\n... (cut short; Connection.nativeSQL returns all of it)";
  }
}
