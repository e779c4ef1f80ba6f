package dev.shardwise.driver.statistics;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.Job;
import dev.shardwise.driver.lookup.Lanes;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.lookup.Verdicts;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The sizes of Distributed tables that the initiator's own rows do not tell. Thread-safe. */
public final class ShardedSizes {
  private static final Logger LOG = LoggerFactory.getLogger(ShardedSizes.class);

  private record Counted(TableName table, String cluster) {}

  private final Verdicts<Counted, Optional<TableSize>> sizes;
  private final Supplier<ShardQueries> queries;

  public ShardedSizes(
      Ticker ticker,
      Lanes lanes,
      Duration interval,
      Supplier<ShardQueries> queries,
      Runnable changed) {
    this.sizes =
        new Verdicts<>(
            ticker,
            (counted, task) -> lanes.run(Job.VERIFY, counted.cluster(), task),
            interval,
            Optional::isPresent,
            changed);
    this.queries = queries;
  }

  /** {@code stamp} changes with the table's definition. */
  public Optional<TableSize> of(TableName table, String cluster, String stamp, Wait wait) {
    Counted key = new Counted(table, cluster);
    Optional<TableSize> size = sizes.get(key, stamp, () -> count(table), wait);
    return Objects.requireNonNullElse(size, Optional.empty());
  }

  public void abandonReads() {
    sizes.abandonReads();
  }

  private Optional<TableSize> count(TableName table) {
    try {
      return Optional.of(new TableSize(queries.get().totalRows(table.sql())));
    } catch (SQLException e) {
      LOG.debug("Could not count the rows of {}", table, e);
      return Optional.empty();
    }
  }
}
