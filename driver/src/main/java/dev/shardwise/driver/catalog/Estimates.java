package dev.shardwise.driver.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.shardwise.rewriter.catalog.ColumnSample;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the initiator's own rows show of a table. Only the first statement that needs an estimate
 * waits for it. An old one is served while it is read anew, and one that cannot be read is left
 * out. Thread-safe.
 */
final class Estimates {
  private static final Logger LOG = LoggerFactory.getLogger(Estimates.class);
  private static final Duration REFRESH = Duration.ofMinutes(10);
  private static final Duration LIMIT = Duration.ofSeconds(5);
  private static final int MOST_COLUMNS = 20_000;
  private static final int MOST_CHARACTERS = 1 << 20;

  private record Key(Object table, String subject) {}

  private final Lookups lookups;
  private final Workers workers;
  private final Supplier<ServerInfo> server;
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

  Estimates(Lookups lookups, Workers workers, Supplier<ServerInfo> server, Runnable changed) {
    this.lookups = lookups;
    this.workers = workers;
    this.server = server;
    this.changed = changed;
  }

  Map<String, ColumnSample> sample(SampledTable table, Set<String> wanted, Wait wait) {
    Object identity = table.identity();
    List<String> countable = wanted.stream().filter(table::canSample).sorted().toList();
    List<String> missing =
        countable.stream()
            .filter(name -> columns.getIfPresent(new Key(identity, name)) == null)
            .toList();
    Fact<Map<String, ColumnSample>> together =
        fact(table, () -> table.sample(missing, lookups, server.get()), Map.of());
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

  OptionalLong rowsToRead(SampledTable table, String condition, Wait wait) {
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

  void abandonReads() {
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
          }
        };
    return new Fact<>(forgiving, workers::estimate, value -> REFRESH, changed);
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
    } catch (CatalogException e) {
      return unknown;
    }
  }
}
