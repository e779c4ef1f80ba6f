package dev.shardwise.it.planner;

import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Short ways to ask the fixture's cluster and its annex. */
final class Runs {
  private Runs() {}

  /** A connection through Shardwise, on which every shard costs a partial query. */
  static Connection shardwise(String... parameters) throws SQLException {
    Annex.cluster();
    List<String> all = new ArrayList<>(List.of(Annex.AWAIT_PLACEMENT, Fixture.COUNT_EVERY_SHARD));
    all.addAll(List.of(parameters));
    return DriverManager.getConnection(Fixture.url(all.toArray(String[]::new)));
  }

  /** A connection through the vendor driver alone. */
  static Connection plain(String database, String... parameters) throws SQLException {
    Annex.cluster();
    return DriverManager.getConnection(Fixture.plainUrl(database, parameters));
  }

  static QueryResult truth(String sql, String... parameters) throws SQLException {
    try (Connection connection = plain("truth", parameters)) {
      return Answers.of(connection, Annex.forTruth(sql), List.of());
    }
  }

  /** The ids of the rules that {@code EXPLAIN SHARDWISE} shows for a statement. */
  static List<String> rules(Connection connection, String sql) throws SQLException {
    List<String> rules = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet decisions = statement.executeQuery("EXPLAIN SHARDWISE " + sql)) {
      while (decisions.next()) {
        rules.add(decisions.getString("rule"));
      }
    }
    return rules;
  }
}
