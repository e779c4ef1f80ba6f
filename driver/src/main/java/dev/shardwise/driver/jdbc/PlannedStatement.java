package dev.shardwise.driver.jdbc;

import dev.shardwise.driver.planning.Caller;
import dev.shardwise.driver.planning.ConnectionPlanner;
import dev.shardwise.driver.planning.Planned;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What plain and prepared statements share: the one path on which SQL reaches the vendor. */
abstract class PlannedStatement extends ForwardingStatement implements Caller {
  /** Hands a planned text to the vendor. */
  interface Sender<T extends @Nullable Object> {
    T send(Planned planned) throws SQLException;
  }

  private static final int QUERY_WAS_CANCELLED = 394;

  private final ShardwiseConnection connection;
  private final ConnectionPlanner planner;
  private final StatementDatabase database;
  private List<Planned> reported = List.of();
  private @Nullable SQLWarning warnings;
  private @Nullable ShardwiseResultSet lastResult;
  private int timeoutSeconds;
  private volatile boolean cancelled;

  PlannedStatement(ShardwiseConnection connection) throws SQLException {
    this.connection = connection;
    this.planner = connection.planner();
    this.database = new StatementDatabase(connection);
  }

  final ConnectionPlanner planner() {
    return planner;
  }

  final StatementDatabase database() {
    return database;
  }

  @Override
  public final int timeoutSeconds() {
    return timeoutSeconds;
  }

  @Override
  public final boolean isCancelled() {
    return cancelled;
  }

  /** Starts an execution, and returns the database that it runs in. */
  final String begin(boolean update) throws SQLException {
    cancelled = false;
    report(List.of());
    return database.resolve(vendor(), update);
  }

  /** Sends a statement. A read that fails by its plan may be sent again under another. */
  final <T extends @Nullable Object> T send(Planned planned, String in, Sender<T> sender)
      throws SQLException {
    Planned first = planner.confirm(planned, this);
    report(List.of(first));
    checkNotCancelled();
    planner.beforeSending(first);
    Planned current = first;
    SQLException failure = null;
    try {
      while (true) {
        try {
          T result = sender.send(current);
          planner.afterLaterPlan(first, current);
          return result;
        } catch (SQLException error) {
          failure = error;
          Planned next = planner.afterError(current, error, this);
          next = next == null ? null : planner.confirm(next, this);
          if (next == null || cancelled || vendor().isClosed()) {
            throw current.explain(error);
          }
          current = next;
          report(List.of(current));
          planner.admit(current);
        }
      }
    } finally {
      afterSending(first, in, failure);
    }
  }

  /** The vendor can only cancel what it has been sent. */
  final void checkNotCancelled() throws SQLException {
    if (cancelled) {
      throw new SQLException(
          "The statement was cancelled before it was sent.", "HY008", QUERY_WAS_CANCELLED);
    }
  }

  final void afterSending(Planned planned, String in, @Nullable SQLException error) {
    String used = planned.usedDatabase();
    if (used != null && !(this instanceof PreparedStatement)) {
      database.sawUse(used);
    }
    planner.afterSending(planned, in, error);
  }

  /** The vendor keeps a batch that failed, and would send its first writes again. */
  final void discardVendorBatch(SQLException error) {
    try {
      vendor().clearBatch();
    } catch (SQLException e) {
      error.addSuppressed(e);
    }
  }

  /** Makes these the statements that {@link #getWarnings} speaks of. */
  final void report(List<Planned> planned) {
    reported = planned;
    warnings = null;
  }

  final @Nullable ResultSet wrap(@Nullable ResultSet result) {
    if (result == null) {
      return null;
    }
    if (lastResult == null || lastResult.vendor() != result) {
      lastResult = new ShardwiseResultSet(result, () -> this);
    }
    return lastResult;
  }

  @Override
  public final void setQueryTimeout(int seconds) throws SQLException {
    super.setQueryTimeout(seconds);
    timeoutSeconds = seconds;
  }

  @Override
  public final void cancel() throws SQLException {
    cancelled = true;
    vendor().cancel();
  }

  @Override
  public final @Nullable SQLWarning getWarnings() throws SQLException {
    SQLWarning vendors = vendor().getWarnings();
    if (warnings == null && planner.reportsWarnings()) {
      // From the last to the first, since adding to a chain walks all of it.
      SQLWarning chain = vendors;
      for (int at = reported.size() - 1; at >= 0; at--) {
        SQLWarning own = reported.get(at).warnings();
        if (own != null) {
          own.setNextWarning(chain);
          chain = own;
          warnings = own;
        }
      }
    }
    return warnings == null ? vendors : warnings;
  }

  @Override
  public final void clearWarnings() throws SQLException {
    vendor().clearWarnings();
    report(List.of());
  }

  @Override
  public final @Nullable ResultSet getResultSet() throws SQLException {
    return wrap(vendor().getResultSet());
  }

  @Override
  public final @Nullable ResultSet getGeneratedKeys() throws SQLException {
    ResultSet keys = vendor().getGeneratedKeys();
    return keys == null ? null : new ShardwiseResultSet(keys, () -> this);
  }

  @Override
  public final Connection getConnection() {
    return connection;
  }

  /** Plans and sends a text. A PreparedStatement's vendor throws when it is given one. */
  private <T extends @Nullable Object> T run(String sql, boolean update, SqlCall<T> call)
      throws SQLException {
    String in = begin(update);
    Planned planned = planner.plan(ShardwiseConnection.required(sql), in, this);
    return send(planned, in, next -> call.with(next.sql()));
  }

  private <T> T update(String sql, SqlCall<T> call) throws SQLException {
    return run(sql, true, call);
  }

  private boolean either(String sql, SqlCall<Boolean> call) throws SQLException {
    return run(sql, !Planned.returnsRows(ShardwiseConnection.required(sql)), call);
  }

  @Override
  public final @Nullable ResultSet executeQuery(String sql) throws SQLException {
    return wrap(run(sql, false, vendor()::executeQuery));
  }

  @Override
  public final boolean execute(String sql) throws SQLException {
    return either(sql, vendor()::execute);
  }

  @Override
  public final boolean execute(String sql, int autoGeneratedKeys) throws SQLException {
    return either(sql, text -> vendor().execute(text, autoGeneratedKeys));
  }

  @Override
  public final boolean execute(String sql, int[] columnIndexes) throws SQLException {
    return either(sql, text -> vendor().execute(text, columnIndexes));
  }

  @Override
  public final boolean execute(String sql, String[] columnNames) throws SQLException {
    return either(sql, text -> vendor().execute(text, columnNames));
  }

  @Override
  public final int executeUpdate(String sql) throws SQLException {
    return update(sql, vendor()::executeUpdate);
  }

  @Override
  public final int executeUpdate(String sql, int autoGeneratedKeys) throws SQLException {
    return update(sql, text -> vendor().executeUpdate(text, autoGeneratedKeys));
  }

  @Override
  public final int executeUpdate(String sql, int[] columnIndexes) throws SQLException {
    return update(sql, text -> vendor().executeUpdate(text, columnIndexes));
  }

  @Override
  public final int executeUpdate(String sql, String[] columnNames) throws SQLException {
    return update(sql, text -> vendor().executeUpdate(text, columnNames));
  }

  @Override
  public final long executeLargeUpdate(String sql) throws SQLException {
    return update(sql, vendor()::executeLargeUpdate);
  }

  @Override
  public final long executeLargeUpdate(String sql, int autoGeneratedKeys) throws SQLException {
    return update(sql, text -> vendor().executeLargeUpdate(text, autoGeneratedKeys));
  }

  @Override
  public final long executeLargeUpdate(String sql, int[] columnIndexes) throws SQLException {
    return update(sql, text -> vendor().executeLargeUpdate(text, columnIndexes));
  }

  @Override
  public final long executeLargeUpdate(String sql, String[] columnNames) throws SQLException {
    return update(sql, text -> vendor().executeLargeUpdate(text, columnNames));
  }
}
