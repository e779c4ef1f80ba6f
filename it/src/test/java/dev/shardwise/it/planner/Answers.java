package dev.shardwise.it.planner;

import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;

/** Reads answers in a form in which the cluster's and the one-node copy's can be compared. */
public final class Answers {
  private static final String FIRST_PLAN_REJECTED = "01S09";

  private Answers() {}

  /** Runs a query, prepared if it has parameters. */
  public static QueryResult of(Connection connection, String sql, List<?> parameters)
      throws SQLException {
    if (parameters.isEmpty()) {
      try (Statement statement = connection.createStatement()) {
        return read(statement, statement.executeQuery(sql));
      }
    }
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setObject(i + 1, parameters.get(i));
      }
      return read(statement, statement.executeQuery());
    }
  }

  /** Runs a query whose first plan may rest on something that has changed since. */
  public static QueryResult afterAChange(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return read(statement, statement.executeQuery(sql), true);
    }
  }

  /** Fails if the driver needed a second plan: that spares the user, but the planner was wrong. */
  static QueryResult read(Statement statement, ResultSet rows) throws SQLException {
    return read(statement, rows, false);
  }

  private static QueryResult read(Statement statement, ResultSet rows, boolean mayFailValidation)
      throws SQLException {
    QueryResult result = QueryResult.of(rows);
    for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
      // Only a plan that the server rejected leaves a cause.
      if (FIRST_PLAN_REJECTED.equals(next.getSQLState())
          && !(mayFailValidation && next.getCause() == null)) {
        throw new SQLException(next.getMessage() + " " + next.getCause(), next);
      }
    }
    List<String> labels = result.labels().stream().map(Answers::comparable).toList();
    return new QueryResult(labels, result.types(), result.rows());
  }

  /** The old analyzer numbers subqueries by a counter that runs for as long as the server does. */
  private static String comparable(String label) {
    return label
        .replaceAll("_subquery\\d+", "_subquery")
        .replace("annex_truth", "annex")
        .replace("truth", "school");
  }
}
