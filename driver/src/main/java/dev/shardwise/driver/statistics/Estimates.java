package dev.shardwise.driver.statistics;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.Fact;
import dev.shardwise.driver.lookup.Job;
import dev.shardwise.driver.lookup.Lanes;
import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.rewriter.catalog.ColumnSample;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the initiator's own rows show of a table. One estimate is read at a time, and none queues: a
 * statement that finds the reader busy goes without. An old one is served while it is read anew.
 * Thread-safe.
 */
public final class Estimates {
  private static final Logger LOG = LoggerFactory.getLogger(Estimates.class);
  private static final Duration REFRESH = Duration.ofMinutes(10);
  private static final Duration LIMIT = Duration.ofSeconds(5);
  private static final int MOST_COLUMNS = 20_000;
  private static final int MOST_CHARACTERS = 1 << 20;

  private record Key(Object table, String subject) {}

  private final Lookups lookups;
  private final Ticker ticker;
  private final Executor executor;
  private final AtomicBoolean busy = new AtomicBoolean();
  private final Supplier<LookupSettings> settings;
  private final Runnable changed;

  /** The columns that were read together share one fact. */
  private final Cache<Key, Fact<Map<String, ColumnSample>>> columns =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_COLUMNS).build();

  private final Cache<Key, Fact<OptionalLong>> conditions =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MOST_CHARACTERS)
          .<Key, Fact<OptionalLong>>weigher((key, fact) -> 200 + key.subject().length())
          .build();

  public Estimates(
      Ticker ticker,
      Lookups lookups,
      Lanes lanes,
      Supplier<LookupSettings> settings,
      Runnable changed) {
    this.lookups = lookups;
    this.ticker = ticker;
    this.executor = lanes.of(Job.ESTIMATE);
    this.settings = settings;
    this.changed = changed;
  }

  public Map<String, ColumnSample> sample(SampledTable table, Set<String> wanted, Wait wait) {
    Object identity = table.identity();
    List<String> countable = wanted.stream().filter(table::canSample).sorted().toList();
    List<String> missing =
        countable.stream()
            .filter(name -> columns.getIfPresent(new Key(identity, name)) == null)
            .toList();
    Fact<Map<String, ColumnSample>> together =
        fact(table, () -> table.sample(missing, lookups, settings.get()), Map.of());
    Map<String, ColumnSample> samples = new HashMap<>();
    for (String name : countable) {
      ColumnSample sample =
          latest(columns.get(new Key(identity, name), key -> together), wait, Map.of()).get(name);
      if (sample != null) {
        samples.put(name, sample);
      }
    }
    return samples;
  }

  public OptionalLong rowsToRead(SampledTable table, String condition, Wait wait) {
    Fact<OptionalLong> fact =
        conditions.get(
            new Key(table.identity(), condition),
            key ->
                fact(
                    table,
                    () -> OptionalLong.of(table.rowsToRead(condition, lookups, LIMIT)),
                    OptionalLong.empty()));
    return latest(fact, wait, OptionalLong.empty());
  }

  public void abandonReads() {
    busy.set(false);
    columns.asMap().values().forEach(Fact::abandonRead);
    conditions.asMap().values().forEach(Fact::abandonRead);
  }

  private <V> Fact<V> fact(SampledTable table, Callable<V> read, V unknown) {
    Callable<V> forgiving =
        () -> {
          try {
            return read.call();
          } catch (SQLException e) {
            // The message may quote a literal.
            LOG.debug("No estimate of {}: error {}", table.stored().name(), ErrorCodes.of(e));
            return unknown;
          } finally {
            busy.set(false);
          }
        };
    return new Fact<>(ticker, forgiving, this::startUnlessBusy, value -> REFRESH, changed);
  }

  private void startUnlessBusy(Runnable read) {
    if (!busy.compareAndSet(false, true)) {
      throw new RejectedExecutionException("another estimate is being read");
    }
    executor.execute(read);
  }

  private static <V> V latest(Fact<V> fact, Wait wait, V unknown) {
    Fact.Reading<V> reading = fact.last();
    if (reading != null) {
      fact.refreshEvery(REFRESH);
      return reading.value();
    }
    try {
      reading = fact.await(wait);
      return reading == null ? unknown : reading.value();
    } catch (LookupException e) {
      return unknown;
    }
  }
}
