package dev.shardwise.driver.jdbc;

import dev.shardwise.driver.planning.Planned;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** A plain statement. Its batch is planned when it runs, each text after those before it. */
final class ShardwiseStatement extends PlannedStatement {
  private interface BatchRun {
    long[] execute() throws SQLException;
  }

  private final Statement vendor;
  private final List<String> batch = new ArrayList<>(0);

  ShardwiseStatement(ShardwiseConnection connection, Statement vendor) throws SQLException {
    super(connection);
    this.vendor = vendor;
  }

  @Override
  Statement vendor() {
    return vendor;
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    // The vendor throws here if the statement is closed, or takes no batches.
    vendor.addBatch(sql);
    batch.add(ShardwiseConnection.required(sql));
  }

  @Override
  public void clearBatch() throws SQLException {
    vendor.clearBatch();
    batch.clear();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    long[] counts = runBatch(() -> Arrays.stream(vendor.executeBatch()).asLongStream().toArray());
    return Arrays.stream(counts).mapToInt(Math::toIntExact).toArray();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return runBatch(vendor::executeLargeBatch);
  }

  /** The batch is emptied also when it fails, so that running it again repeats no write. */
  private long[] runBatch(BatchRun run) throws SQLException {
    List<String> texts = List.copyOf(batch);
    clearBatch();
    begin(true);
    List<Planned> sent = new ArrayList<>();
    report(sent);
    LongStream.Builder counts = LongStream.builder();
    for (String sql : texts) {
      String in = database().resolve(vendor, true);
      Planned planned = planner().confirm(planner().plan(sql, in, this), this);
      sent.add(planned);
      checkNotCancelled();
      planner().beforeSending(planned);
      SQLException failure = null;
      try {
        vendor.addBatch(planned.sql());
        long[] changed = transmit(planned, text -> run.execute());
        Arrays.stream(changed).forEach(counts);
        // Not every driver empties a batch that has run.
        vendor.clearBatch();
      } catch (SQLException error) {
        failure = error;
        planner().noteError(planned, error, this);
        discardVendorBatch(error);
        throw planned.explain(error);
      } finally {
        afterSending(planned, in, failure);
      }
    }
    return counts.build().toArray();
  }
}
