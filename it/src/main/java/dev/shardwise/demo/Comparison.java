package dev.shardwise.demo;

import static java.util.stream.Collectors.joining;

import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Runs a query in each way that a user could, and prints what each cost and returned. */
final class Comparison implements AutoCloseable {
  private static final String ROW = "  %-34s %15s   %s%n";
  private static final int WIDTH = 100;

  private final ShardedCluster cluster;
  private final PrintStream out;
  private final HikariDataSource plain;
  private final HikariDataSource allowing;
  private final HikariDataSource shardwise;

  Comparison(ShardedCluster cluster, PrintStream out) {
    this.cluster = cluster;
    this.out = out;
    plain = pool(cluster.plainUrl());
    allowing = pool(cluster.plainUrl() + "?clickhouse_setting_distributed_product_mode=allow");
    // By default the driver waits only briefly for a placement check, and broadcasts meanwhile.
    shardwise = pool(cluster.url() + "?shardwise.verify_wait=30s");
  }

  private static HikariDataSource pool(String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(1);
    return pool;
  }

  /** Whether Shardwise returned what one node does. */
  boolean show(Example example) throws SQLException {
    QueryResult expected = cluster.resultOnOneNode(example.sql());
    out.printf("%n%s%n  %s%n%n", example.title(), example.sql());
    out.printf(ROW, "", "partial queries", "result (one node gives " + text(expected) + ")");
    attempt("plain driver", plain, example.sql(), expected);
    attempt("distributed_product_mode=allow", allowing, example.sql(), expected);
    attempt("GLOBAL by hand", plain, example.withGlobal(), expected);
    boolean right = attempt("Shardwise", shardwise, example.sql(), expected);
    explain(example.sql());
    return right;
  }

  private boolean attempt(String way, DataSource pool, String sql, QueryResult expected) {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      QueryResult result = QueryResult.of(statement.executeQuery(sql));
      boolean right = result.differenceFrom(expected).isEmpty();
      int partials = cluster.cost(statement).partialQueries();
      out.printf(ROW, way, partials, text(result) + (right ? "" : "  WRONG"));
      return right;
    } catch (SQLException e) {
      out.printf(
          ROW,
          way,
          "-",
          e.getErrorCode() > 0 ? "refused with error " + e.getErrorCode() : e.getMessage());
      return false;
    }
  }

  private void explain(String sql) throws SQLException {
    try (Connection connection = shardwise.getConnection();
        Statement statement = connection.createStatement();
        ResultSet decisions = statement.executeQuery("EXPLAIN SHARDWISE " + sql)) {
      out.println();
      paragraph("sent", connection.nativeSQL(sql));
      while (decisions.next()) {
        paragraph(decisions.getString("strategy"), decisions.getString("reason"));
      }
    }
  }

  private void paragraph(String label, String text) {
    StringBuilder line = new StringBuilder("  %-10s".formatted(label + ":"));
    int indent = line.length();
    for (String word : text.split(" ", -1)) {
      if (line.length() > indent && line.length() + word.length() >= WIDTH) {
        out.println(line);
        line = new StringBuilder(" ".repeat(indent));
      }
      line.append(' ').append(word);
    }
    out.println(line);
  }

  private static String text(QueryResult result) {
    return result.rows().stream().map(row -> String.join(", ", row)).collect(joining("; "));
  }

  @Override
  public void close() {
    plain.close();
    allowing.close();
    shardwise.close();
  }
}
