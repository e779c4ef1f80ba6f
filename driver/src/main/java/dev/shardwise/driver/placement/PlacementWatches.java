package dev.shardwise.driver.placement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.config.CatalogLimits;
import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.Job;
import dev.shardwise.driver.lookup.Lanes;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The watches of one catalog, by Distributed table. Thread-safe. */
public final class PlacementWatches {
  private static final int MOST = 20_000;

  private final Ticker ticker;
  private final Lanes lanes;
  private final CatalogLimits limits;
  private final Surveyor surveyor;
  private final Supplier<ShardQueries> lookups;
  private final Runnable changed;
  private final LongAdder checks = new LongAdder();
  private final AtomicInteger stops = new AtomicInteger();
  private final Cache<TableName, PlacementWatch> watches =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST).build();

  /** {@code changed} runs whenever a verdict may have changed. */
  public PlacementWatches(
      Ticker ticker,
      Lanes lanes,
      CatalogLimits limits,
      Surveyor surveyor,
      Supplier<ShardQueries> lookups,
      Runnable changed) {
    this.ticker = ticker;
    this.lanes = lanes;
    this.limits = limits;
    this.surveyor = surveyor;
    this.lookups = lookups;
    this.changed = changed;
  }

  /** A watch of the same table with another subject is dropped, with all that it knew. */
  public PlacementWatch of(ProofSubject subject) {
    PlacementWatch known = known(subject);
    return known != null
        ? known
        : Objects.requireNonNull(
            watches
                .asMap()
                .compute(
                    subject.table(),
                    (table, old) ->
                        old != null && old.subject().equals(subject) ? old : watch(subject)));
  }

  public @Nullable PlacementWatch known(ProofSubject subject) {
    PlacementWatch watch = watches.getIfPresent(subject.table());
    return watch != null && watch.subject().equals(subject) ? watch : null;
  }

  /** Surveys tables of one cluster now. The result lacks those that could not be. */
  public Map<ProofSubject, Survey> validate(
      Collection<PlacementWatch> some, CopyDigests copies, ShardQueries queries) {
    Map<ProofSubject, Survey> known = new HashMap<>();
    some.forEach(watch -> known.put(watch.subject(), watch.known().survey()));
    int stopsBefore = stops.get();
    boolean stopped = Thread.currentThread().isInterrupted();
    long startedAt = ticker.read();
    try {
      Map<ProofSubject, Survey> surveys = surveyor.catchUp(known, copies, queries);
      some.forEach(
          watch ->
              watch.validated(Objects.requireNonNull(surveys.get(watch.subject())), startedAt));
      return surveys;
    } catch (SQLException | IllegalArgumentException e) {
      if (stopped || stops.get() != stopsBefore) {
        // The last connection has closed, which says nothing of the tables.
        return Map.of();
      }
      Map<ProofSubject, Survey> surveys = new HashMap<>();
      // One table that is gone must not cost the others their plans. A node that hangs does.
      boolean ofOneTable =
          some.size() > 1
              && (!(e instanceof SQLException error) || !ErrorCodes.isOfTheNodes(error));
      for (PlacementWatch watch : some) {
        if (ofOneTable) {
          surveys.putAll(validate(List.of(watch), copies, queries));
        } else {
          watch.validationFailed(e);
        }
      }
      return surveys;
    }
  }

  /** After DDL that holds these names, which may have moved rows without changing a definition. */
  public void touched(Set<String> names) {
    outdate(
        watch ->
            names.contains(watch.subject().table().table())
                || names.contains(watch.subject().local().table()));
  }

  /** Rows that are not written {@code byKey} may lie anywhere. */
  public void insertedInto(TableName table, boolean byKey) {
    outdate(
        watch ->
            watch.subject().local().equals(table)
                || (watch.subject().table().equals(table) && (!byKey || watch.isEmpty())));
  }

  public void abandonSteps() {
    stops.incrementAndGet();
    watches.asMap().values().forEach(PlacementWatch::abandonSteps);
  }

  /** How many have been started. */
  public long checkCount() {
    return checks.sum();
  }

  private PlacementWatch watch(ProofSubject subject) {
    Executor executor = step -> lanes.run(Job.VERIFY, subject.engine().cluster(), step);
    return new PlacementWatch(
        subject,
        new CheckSteps(subject, surveyor, limits, ticker, lookups),
        new PlacementWatch.Host(
            ticker, executor, limits.verifyInterval(), checks::increment, changed));
  }

  private void outdate(Predicate<PlacementWatch> test) {
    for (PlacementWatch watch : watches.asMap().values()) {
      if (test.test(watch)) {
        watch.outdate();
        changed.run();
      }
    }
  }
}
