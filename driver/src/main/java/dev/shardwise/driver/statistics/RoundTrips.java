package dev.shardwise.driver.statistics;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.Job;
import dev.shardwise.driver.lookup.Lanes;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.lookup.Verdicts;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How long the initiator takes to ask every shard of a cluster, without the way to the initiator.
 * Thread-safe.
 */
public final class RoundTrips {
  private static final Logger LOG = LoggerFactory.getLogger(RoundTrips.class);
  private static final Duration REFRESH = Duration.ofMinutes(10);

  /** The quickest counts, as the others have waited for something else. */
  private static final int TRIES = 5;

  private final Ticker ticker;
  private final Verdicts<String, Optional<Duration>> times;
  private final Supplier<ShardQueries> queries;

  public RoundTrips(Ticker ticker, Lanes lanes, Supplier<ShardQueries> queries, Runnable changed) {
    this.ticker = ticker;
    this.times =
        new Verdicts<>(
            ticker,
            (cluster, task) -> lanes.run(Job.VERIFY, List.of(RoundTrips.class, cluster), task),
            REFRESH,
            Optional::isPresent,
            changed);
    this.queries = queries;
  }

  /** {@code through} is a Distributed table over that cluster. */
  public Optional<Duration> of(String cluster, TableName through, Wait wait) {
    return Objects.requireNonNullElse(
        times.get(cluster, cluster, () -> measure(through), wait), Optional.empty());
  }

  public void abandonReads() {
    times.abandonReads();
  }

  private Optional<Duration> measure(TableName through) {
    try {
      ShardQueries asking = queries.get();
      long near = Long.MAX_VALUE;
      long far = Long.MAX_VALUE;
      for (int tried = 0; tried < TRIES; tried++) {
        near = Math.min(near, nanos(asking, "system.one"));
        far = Math.min(far, nanos(asking, through.sql()));
      }
      return Optional.of(rounded(far - near));
    } catch (SQLException e) {
      LOG.debug("Could not time a query of {}", through, e);
      return Optional.empty();
    }
  }

  private long nanos(ShardQueries asking, String table) throws SQLException {
    long start = ticker.read();
    asking.totalRows(table + " WHERE 0");
    return ticker.read() - start;
  }

  /** To 1, 4, 16 ms and so on, since each other value has the plans that know it made anew. */
  static Duration rounded(long nanos) {
    return Duration.ofMillis(
        1L << (2 * Math.round(Math.log(Math.max(1, nanos / 1e6)) / Math.log(4))));
  }
}
