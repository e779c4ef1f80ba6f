package dev.shardwise.driver.catalog;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the catalog's queries, each within a time limit, and leaves none running at the end. */
final class Lookups {
  private static final Logger LOG = LoggerFactory.getLogger(Lookups.class);
  private static final Duration LOAD_LIMIT = Duration.ofMinutes(1);
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Set<Statement> checking = ConcurrentHashMap.newKeySet();
  private final LongAdder count = new LongAdder();
  private volatile @Nullable ConnectionSource source;

  void open(ConnectionSource opened) {
    source = opened;
  }

  /** Refuses further look-ups. The task that is returned ends those that run. */
  Runnable close() {
    ConnectionSource closing = source;
    source = null;
    List<Statement> running = List.copyOf(checking);
    return () -> {
      running.forEach(Lookups::cancel);
      if (closing != null) {
        closing.close();
      }
    };
  }

  long count() {
    return count.sum();
  }

  /** Reads the initiator's system tables. See {@link Row#fetch}. */
  List<Row> load(String from, String... columns) throws SQLException {
    return run(() -> true, LOAD_LIMIT, statement -> Row.fetch(statement, List.of(columns), from));
  }

  /** The first column of a statement that cannot stand in a subquery, such as an EXPLAIN. */
  List<String> lines(Duration limit, String sql) throws SQLException {
    return column(limit, sql, 1);
  }

  /** Another of its columns, counted from 1. */
  List<String> column(Duration limit, String sql, int column) throws SQLException {
    return run(
        () -> true,
        limit.plus(GRACE),
        statement -> {
          List<String> lines = new ArrayList<>();
          try (ResultSet result = statement.executeQuery(sql + " " + Row.MARK)) {
            while (result.next()) {
              lines.add(result.getString(column));
            }
          }
          return lines;
        });
  }

  /** Reads from the shards. A query that fails here is killed, in case it still runs there. */
  List<Row> check(BooleanSupplier urgent, Duration limit, String from, String... columns)
      throws SQLException {
    return run(
        urgent,
        limit.plus(GRACE),
        statement -> {
          checking.add(statement);
          try {
            return Row.fetch(statement, List.of(columns), from);
          } catch (SQLException e) {
            if (ErrorCodes.of(e) == 0 && source != null) {
              cancel(statement);
            }
            throw e;
          } finally {
            checking.remove(statement);
          }
        });
  }

  private interface Query<T> {
    List<T> on(Statement statement) throws SQLException;
  }

  private <T> List<T> run(BooleanSupplier urgent, Duration limit, Query<T> query)
      throws SQLException {
    ConnectionSource current = source;
    if (current == null) {
      throw new RejectedExecutionException("every connection has been closed");
    }
    count.increment();
    return current.use(
        urgent,
        connection -> {
          try (Statement statement = statementWithin(limit, connection)) {
            return query.on(statement);
          }
        });
  }

  /**
   * A network time-out serves read-only users too, unlike setQueryTimeout. The vendor driver copies
   * it into each new statement, so the connection, which may be the user's, can have its own back.
   */
  private static Statement statementWithin(Duration limit, Connection connection)
      throws SQLException {
    // The vendor would abort the connection through this executor, before the query can be killed.
    Executor never = abort -> {};
    // A pool would throw away a connection that says that it has no such time-out.
    Connection vendor = connection.unwrap(Connection.class);
    int before;
    try {
      before = vendor.getNetworkTimeout();
      vendor.setNetworkTimeout(never, Math.toIntExact(limit.toMillis()));
    } catch (SQLFeatureNotSupportedException e) {
      return connection.createStatement();
    }
    try {
      return connection.createStatement();
    } finally {
      vendor.setNetworkTimeout(never, before);
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException | RuntimeException e) {
      LOG.debug("A check could not be cancelled", e);
    }
  }
}
