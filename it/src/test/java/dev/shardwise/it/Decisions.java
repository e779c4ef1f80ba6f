package dev.shardwise.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.Rule;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Holds what {@code EXPLAIN SHARDWISE} says of a case against the case's own lines. */
public final class Decisions {
  private Decisions() {}

  private record Decision(String strategy, String rule, String reason, boolean safe) {}

  public static void assertAsRecorded(Connection connection, String sql, Case given)
      throws SQLException {
    List<Decision> decisions = explain(connection, sql);
    assertThat(plan(decisions, connection.nativeSQL(sql).equals(sql)))
        .as("%s: %s", given, decisions)
        .isEqualTo(given.plan());
    assertThat(decisions).as(given.name()).allMatch(Decision::safe).hasSameSizeAs(given.reasons());
    for (int i = 0; i < decisions.size(); i++) {
      Decision decision = decisions.get(i);
      String[] recorded = given.reasons().get(i).split(": ", 2);
      assertThat(decision.strategy() + " " + decision.rule())
          .as(given.name())
          .isEqualTo(recorded[0]);
      assertThat(decision.reason()).as(given.name()).contains(recorded[1]);
    }
  }

  private static String plan(List<Decision> decisions, boolean unchanged) {
    List<String> strategies =
        decisions.stream()
            .filter(decision -> choosesStrategy(Rule.withId(decision.rule()).orElseThrow()))
            .map(Decision::strategy)
            .filter(strategy -> !strategy.equals("keep"))
            .distinct()
            .toList();
    return unchanged ? "keep" : strategies.size() == 1 ? strategies.get(0) : "mixed";
  }

  private static boolean choosesStrategy(Rule rule) {
    return !rule.optional()
        || rule == Rule.GLOBAL_COULD_COLOCATE
        || rule == Rule.COLOCATE_SUBQUERY
        || rule == Rule.FINISH_ON_SHARDS
        || rule == Rule.ONE_SHARD
        || rule == Rule.DECORRELATE;
  }

  private static List<Decision> explain(Connection connection, String sql) throws SQLException {
    List<Decision> decisions = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("EXPLAIN SHARDWISE " + sql)) {
      while (rows.next()) {
        decisions.add(
            new Decision(
                rows.getString("strategy"),
                rows.getString("rule"),
                rows.getString("reason"),
                rows.getString("safe").equals("yes")));
      }
    }
    return decisions;
  }
}
