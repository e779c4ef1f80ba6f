package dev.shardwise.driver.jdbc;

import dev.shardwise.driver.execution.Call;
import dev.shardwise.driver.execution.Execution;
import dev.shardwise.driver.planning.Caller;
import dev.shardwise.driver.planning.ConnectionPlanner;
import dev.shardwise.driver.planning.Planned;
import dev.shardwise.driver.validation.Report;
import dev.shardwise.driver.vendor.Vendor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What plain and prepared statements share: their database, warnings and results. */
abstract class PlannedStatement extends ForwardingStatement implements Caller {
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

  /** One call of a statement of the vendor's, in that database. */
  abstract class VendorCall<T extends @Nullable Object> implements Call<T> {
    private final String in;

    VendorCall(String in) {
      this.in = in;
    }

    @Override
    public int timeoutSeconds() {
      return timeoutSeconds;
    }

    @Override
    public boolean isCancelled() {
      return cancelled;
    }

    @Override
    public void planned(Planned planned) {
      report(List.of(planned));
    }

    @Override
    public boolean canSendAgain() throws SQLException {
      return !vendor().isClosed();
    }

    /** Closing a result would close a statement that closes on completion. */
    @Override
    public boolean canDiscard() throws SQLException {
      return canSendAgain() && !vendor().isCloseOnCompletion();
    }

    @Override
    public void interrupt() throws SQLException {
      vendor().cancel();
    }

    @Override
    public void discard(T reply) throws SQLException {
      ResultSet result = reply instanceof ResultSet rows ? rows : vendor().getResultSet();
      if (result != null) {
        result.close();
      }
    }

    @Override
    public @Nullable String valueOf(Report.PartitionTest test) throws SQLException {
      try (PreparedStatement query = database.prepareAside(test.sql(), in)) {
        for (int at = 0; at < test.parameters().size(); at++) {
          copyParameter(test.parameters().get(at), query, at + 1);
        }
        try (ResultSet result = query.executeQuery()) {
          return result.next() ? result.getString(1) : null;
        }
      }
    }

    @Override
    public void ended(Planned planned, @Nullable SQLException error) {
      String used = planned.usedDatabase();
      if (used != null && !(PlannedStatement.this instanceof PreparedStatement)) {
        database.sawUse(used);
      }
      planner.afterSending(planned, in, error);
    }
  }

  /** Gives another statement the value of one of the application's parameters. */
  void copyParameter(int index, PreparedStatement to, int position) throws SQLException {
    throw new SQLException("Parameter at position '" + index + "' is not set", "07001");
  }

  /** Makes the call that sends a plan, with the vendor's retries off for a write. */
  final <T extends @Nullable Object> T transmit(Planned planned, SqlCall<T> call)
      throws SQLException {
    Vendor.Undo retries = planned.runsOnce() ? Vendor.sendOnce(vendor()) : Vendor.Undo.NOTHING;
    try (retries) {
      return call.with(planned.sql());
    }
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
      lastResult =
          new ShardwiseResultSet(result, () -> this, reported.size() == 1 ? reported.get(0) : null);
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
    return Execution.run(
        planner,
        new VendorCall<T>(in) {
          @Override
          public T send(Planned next) throws SQLException {
            return transmit(next, call);
          }
        },
        planned);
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
