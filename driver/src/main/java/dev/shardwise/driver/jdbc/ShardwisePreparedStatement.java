package dev.shardwise.driver.jdbc;

import dev.shardwise.driver.execution.Execution;
import dev.shardwise.driver.planning.Caller;
import dev.shardwise.driver.planning.Planned;
import dev.shardwise.rewriter.dialect.Setting;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement whose plan is checked at each execution. When the plan has changed, it
 * prepares the new text, and replays its settings, its batch and its parameters.
 */
final class ShardwisePreparedStatement extends ParameterSetters {
  /** One of the vendor's ways to execute. */
  private interface Use<T extends @Nullable Object> {
    T on(PreparedStatement vendor) throws SQLException;
  }

  private final SqlCall<PreparedStatement> prepare;
  private final Map<String, Setting> settings = new LinkedHashMap<>();
  private final Map<Integer, Binding> bindings = new HashMap<>();
  private final List<Map<Integer, Binding>> batch = new ArrayList<>(0);
  private Planned planned;

  /** Volatile for cancel, which comes from another thread. */
  private volatile PreparedText text;

  private @Nullable PreparedStatement asWritten;

  ShardwisePreparedStatement(
      ShardwiseConnection connection, String sql, SqlCall<PreparedStatement> prepare)
      throws SQLException {
    super(connection);
    this.prepare = prepare;
    this.planned = planner().plan(sql, database().name(), Caller.NO_EXECUTION);
    this.text = new PreparedText(planned, prepare.with(planned.sql()));
    report(List.of(planned));
  }

  @Override
  PreparedStatement vendor() {
    return text.vendor();
  }

  @Override
  void set(String name, Setting setting) throws SQLException {
    super.set(name, setting);
    settings.put(name, setting);
  }

  @Override
  void bind(int index, Binding binding) throws SQLException {
    try {
      text.bind(index, binding);
    } catch (PreparedText.MissedParameters e) {
      prepareWithoutOptimisations(database().name(), Caller.NO_EXECUTION);
      text.bind(index, binding);
    }
    if (replaysBindings()) {
      bindings.put(index, binding);
    }
  }

  /** An INSERT of values is never planned again, so its rows are not kept a second time. */
  @Override
  boolean replaysBindings() {
    return !planned.isFixed();
  }

  @Override
  void copyParameter(int index, PreparedStatement to, int position) throws SQLException {
    Binding binding = bindings.get(index);
    if (binding == null) {
      super.copyParameter(index, to, position);
    } else {
      binding.applyTo(to, position);
    }
  }

  @Override
  public void clearParameters() throws SQLException {
    vendor().clearParameters();
    bindings.clear();
  }

  @Override
  public void addBatch() throws SQLException {
    text.requireAll(bindings);
    vendor().addBatch();
    if (replaysBindings()) {
      batch.add(Map.copyOf(bindings));
    }
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    throw new SQLException("addBatch(String) cannot be called on a PreparedStatement.", "42809");
  }

  @Override
  public void clearBatch() throws SQLException {
    vendor().clearBatch();
    batch.clear();
  }

  @Override
  public @Nullable ResultSet executeQuery() throws SQLException {
    return wrap(runOnce(false, PreparedStatement::executeQuery));
  }

  @Override
  public boolean execute() throws SQLException {
    return runOnce(!Planned.returnsRows(planned.original()), PreparedStatement::execute);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return runOnce(true, PreparedStatement::executeUpdate);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return runOnce(true, PreparedStatement::executeLargeUpdate);
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return runBatch(PreparedStatement::executeBatch);
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return runBatch(PreparedStatement::executeLargeBatch);
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    return vendor().getMetaData();
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    if (!text.isMapped() || isClosed()) {
      return vendor().getParameterMetaData();
    }
    if (asWritten == null) {
      asWritten = prepare.with(planned.original());
    }
    return asWritten.getParameterMetaData();
  }

  @Override
  public void close() throws SQLException {
    try {
      vendor().close();
    } finally {
      if (asWritten != null) {
        asWritten.close();
      }
    }
  }

  private <T extends @Nullable Object> T runOnce(boolean update, Use<T> call) throws SQLException {
    return run(
        update,
        vendor -> {
          text.requireAll(bindings);
          return call.on(vendor);
        });
  }

  /** The batch is emptied also when it fails, so that running it again repeats no write. */
  private <T> T runBatch(Use<T> call) throws SQLException {
    try {
      T counts = run(true, call);
      // Not every driver empties a batch that has run.
      vendor().clearBatch();
      return counts;
    } catch (SQLException error) {
      discardVendorBatch(error);
      throw error;
    } finally {
      batch.clear();
    }
  }

  private <T extends @Nullable Object> T run(boolean update, Use<T> call) throws SQLException {
    if (vendor().isClosed()) {
      // Lets the vendor say so in its own way.
      return call.on(vendor());
    }
    String in = begin(update);
    planned = planner().renew(planned, in, this);
    try {
      serve(planned, in);
    } catch (PreparedText.MissedParameters e) {
      prepareWithoutOptimisations(in, this);
    }
    return Execution.run(
        planner(),
        new VendorCall<T>(in) {
          @Override
          public T send(Planned next) throws SQLException {
            serve(next, in);
            return transmit(next, sql -> call.on(vendor()));
          }
        },
        planned);
  }

  private void prepareWithoutOptimisations(String in, Caller caller) throws SQLException {
    planned = planner().withoutOptimisations(planned, in, caller);
    serve(planned, in);
  }

  /** Prepares the text of that plan, if it is another. */
  private void serve(Planned next, String in) throws SQLException {
    if (text.serves(next)) {
      return;
    }
    PreparedText fresh = new PreparedText(next, database().prepare(prepare, next.sql(), in));
    PreparedStatement unused = fresh.vendor();
    try {
      for (Setting setting : settings.values()) {
        setting.applyTo(fresh.vendor());
      }
      for (Map<Integer, Binding> row : batch) {
        fresh.bindAll(row);
        fresh.vendor().addBatch();
      }
      fresh.bindAll(bindings);
      unused = vendor();
      text = fresh;
    } finally {
      unused.close();
    }
  }
}
