package dev.shardwise.driver.lookup;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Look-ups on a JDBC statement, which it closes. */
public record StatementChannel(Statement statement) implements Channel, AutoCloseable {
  /**
   * A network time-out serves read-only users too, unlike setQueryTimeout. The vendor driver copies
   * it into each new statement, so the connection, which may be the user's, can have its own back.
   */
  static StatementChannel within(Duration limit, Connection connection) throws SQLException {
    // The vendor would abort the connection through this executor, before the query can be killed.
    Executor never = abort -> {};
    // A pool would throw away a connection that says that it has no such time-out.
    Connection vendor = connection.unwrap(Connection.class);
    int before;
    try {
      before = vendor.getNetworkTimeout();
      vendor.setNetworkTimeout(never, Math.toIntExact(limit.toMillis()));
    } catch (SQLFeatureNotSupportedException e) {
      return new StatementChannel(connection.createStatement());
    }
    try {
      return new StatementChannel(connection.createStatement());
    } finally {
      vendor.setNetworkTimeout(never, before);
    }
  }

  @Override
  public @Nullable List<?> firstArray(String sql) throws SQLException {
    try (ResultSet result = statement.executeQuery(sql)) {
      return result.next() ? Arrays.asList((Object[]) result.getArray(1).getArray()) : null;
    }
  }

  @Override
  public List<String> column(String sql, int column) throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        values.add(result.getString(column));
      }
    }
    return values;
  }

  @Override
  public void cancel() throws SQLException {
    statement.cancel();
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }
}
