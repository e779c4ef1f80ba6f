package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** Short ways to ask a connection. */
final class Jdbc {
  /** The driver broadcasts while a placement check runs, and a busy machine makes one slow. */
  static final String PATIENT = "shardwise.verify_wait=60s&shardwise.catalog_timeout=60s";

  /** On the fixture: colocated. */
  static final String JOIN = "SELECT count() FROM student s JOIN score c ON s.id = c.id";

  /** The behaviour of release 0.1.0: whole tables are checked from time to time. */
  static final String NO_PROOF = "shardwise.proof=off";

  static final String JOIN_COUNT = "240";

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(90);

  private Jdbc() {}

  /** A connection to the fixture's {@code school}. */
  static Connection school(String... parameters) throws SQLException {
    return DriverManager.getConnection(Fixture.url(PATIENT) + joined(parameters));
  }

  static String joined(String... parameters) {
    return Arrays.stream(parameters)
        .map(parameter -> "&" + parameter)
        .collect(Collectors.joining());
  }

  static String value(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return value(statement.executeQuery(sql));
    }
  }

  /** The first column of the only row. */
  static String value(ResultSet result) throws SQLException {
    try (result) {
      assertThat(result.next()).as("a row").isTrue();
      String value = result.getString(1);
      assertThat(result.next()).as("a second row").isFalse();
      return value;
    }
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The strategy for a statement with one join, told from the text that would be sent. */
  static Strategy strategyOf(Connection connection, String sql) throws SQLException {
    String sent = connection.nativeSQL(sql);
    if (sent.equals(sql)) {
      return Strategy.KEEP;
    }
    if (sent.contains("GLOBAL")) {
      return Strategy.BROADCAST;
    }
    return sent.contains("FROM (SELECT") ? Strategy.GATHER : Strategy.COLOCATE;
  }

  /** The rows of {@code EXPLAIN SHARDWISE}, each by its column labels. */
  static List<Map<String, String>> explain(Connection connection, String sql) throws SQLException {
    List<Map<String, String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("EXPLAIN SHARDWISE " + sql)) {
      while (result.next()) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.put(result.getMetaData().getColumnLabel(column), result.getString(column));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  static String reason(Connection connection, String sql) throws SQLException {
    return explain(connection, sql).get(0).get("reason");
  }

  /** Each as its SQLState, a space and its message. */
  static List<String> warnings(Statement statement) throws SQLException {
    List<String> all = new ArrayList<>();
    for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
      all.add(next.getSQLState() + " " + next.getMessage());
    }
    return all;
  }

  static void eventually(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).as(what).isLessThan(LONGEST_WAIT);
      Thread.sleep(25);
    }
  }
}
