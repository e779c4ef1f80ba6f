package dev.shardwise.driver.jdbc;

import dev.shardwise.driver.execution.Execution;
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

  /** One text of a batch, whose plan is the last of those that are reported. */
  private final class BatchEntry extends VendorCall<long[]> {
    private final BatchRun run;
    private final List<Planned> reported;

    BatchEntry(String in, BatchRun run, List<Planned> reported) {
      super(in);
      this.run = run;
      this.reported = reported;
    }

    @Override
    public void planned(Planned planned) {
      reported.set(reported.size() - 1, planned);
    }

    @Override
    public boolean canSendAgain() {
      return false;
    }

    @Override
    public long[] send(Planned planned) throws SQLException {
      try {
        vendor.addBatch(planned.sql());
        long[] changed = transmit(planned, text -> run.execute());
        // Not every driver empties a batch that has run.
        vendor.clearBatch();
        return changed;
      } catch (SQLException error) {
        discardVendorBatch(error);
        throw error;
      }
    }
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
      Planned planned = planner().plan(sql, in, this);
      sent.add(planned);
      Arrays.stream(Execution.run(planner(), new BatchEntry(in, run, sent), planned))
          .forEach(counts);
    }
    return counts.build().toArray();
  }
}
