package dev.shardwise.driver.placement;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.config.CatalogLimits;
import dev.shardwise.driver.lookup.Job;
import dev.shardwise.driver.lookup.Lanes;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.lookup.Verdicts;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.TableName;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Supplier;

/** What has been found of copies, and of keys that lie apart. Thread-safe. */
public final class RowSearches {
  private record Sought(TableName table, String cluster, boolean hasThrough) {}

  private final Verdicts<Sought, Copies> copies;
  private final Verdicts<LocalityCheck, Locality> localities;
  private final NodeDirectory directory;
  private final Supplier<ShardQueries> queries;
  private final long maxRows;

  public RowSearches(
      Ticker ticker,
      Lanes lanes,
      CatalogLimits limits,
      NodeDirectory directory,
      Supplier<ShardQueries> queries,
      Runnable changed) {
    Duration interval = limits.verifyInterval();
    this.copies =
        new Verdicts<>(
            ticker,
            (sought, task) -> lanes.run(Job.VERIFY, sought.cluster(), task),
            interval,
            found -> found.presence() != Presence.UNKNOWN,
            changed);
    this.localities =
        new Verdicts<>(
            ticker,
            (check, task) -> lanes.run(Job.VERIFY, check.cluster(), task),
            interval,
            found -> found != Locality.UNKNOWN,
            changed);
    this.directory = directory;
    this.queries = queries;
    this.maxRows = limits.verifyMaxRows();
  }

  /** {@code mark} changes with the table's definition. */
  public Copies copies(PresenceCheck check, long mark, ServerVersion version, Wait wait) {
    Target target = check.target();
    Sought key = new Sought(check.table().name(), target.cluster(), target.through() != null);
    Copies last = copies.last(key);
    Copies found =
        copies.get(
            key,
            Arrays.asList(mark, target.layout()),
            () -> check.verdict(copies.last(key), directory, queries.get(), version, maxRows),
            wait);
    return found != null ? found : Copies.unknownAfter(last);
  }

  /** {@code stamps} changes with the definition of either table. */
  public Locality locality(LocalityCheck check, String stamps, Wait wait) {
    Locality found =
        localities.get(check, stamps, () -> check.verdict(queries.get(), maxRows), wait);
    return found == null ? Locality.UNKNOWN : found;
  }

  /** After DDL that holds these names. */
  public void touched(Set<String> names) {
    copies.forget(sought -> names.contains(sought.table().table()));
    localities.forget(check -> check.reads(name -> names.contains(name.table())));
  }

  /** After rows of that table have changed. Keys that lay apart still do. */
  public void changed(TableName table) {
    copies.forget(sought -> sought.table().equals(table));
    localities.forget(
        check -> check.reads(table::equals),
        known -> known == Locality.TOGETHER || known == Locality.DISJOINT);
  }

  public void abandonReads() {
    copies.abandonReads();
    localities.abandonReads();
  }
}
