package dev.shardwise.driver.catalog;

import dev.shardwise.driver.config.CatalogLimits;
import dev.shardwise.rewriter.SqlQuoting;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one user knows about one server. Thread-safe. It keeps its answers while it is suspended,
 * but no thread and no connection.
 */
public final class SharedCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(SharedCatalog.class);
  private static final long CLOSE_MILLIS = 2_000;
  private static final long MOMENT_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final Placement PENDING = new Placement(Placement.Verdict.PENDING, "");

  private record Placed(TableName table, TableName local, String cluster) {
    static Placed of(PlacementCheck check) {
      return new Placed(check.table().name(), check.engine().local(), check.engine().cluster());
    }
  }

  private record Counted(TableName table, String cluster) {}

  private record Sought(TableName table, String cluster, boolean hasThrough) {}

  private final class WatchHost implements PlacementWatch.Host {
    @Override
    public CatalogLimits limits() {
      return limits;
    }

    @Override
    public ServerVersion version() {
      return schema.lastServer().version();
    }

    @Override
    public ShardQueries shardQueries() {
      return SharedCatalog.this.shardQueries();
    }

    @Override
    public void run(String cluster, Runnable step) {
      workers.check(cluster, step);
    }

    @Override
    public void checkStarted() {
      placementChecks.increment();
    }

    @Override
    public void changed() {
      epoch.incrementAndGet();
    }
  }

  private final CatalogLimits limits;
  private final AtomicLong epoch = new AtomicLong();
  private final LongAdder placementChecks = new LongAdder();
  private final Lookups lookups = new Lookups();
  private final Workers workers = new Workers();
  private final Schema schema;
  private final PlacementWatches watches = new PlacementWatches(new WatchHost());
  private final Verdicts<Placed, Placement> placements;
  private final Verdicts<Sought, Presence> presences;
  private final Verdicts<LocalityCheck, Locality> localities;
  private final Verdicts<Counted, Optional<TableSize>> sizes;
  private final Verdicts<TableName, ViewAccess> accesses;
  private final Verdicts<String, Boolean> clusterGrants;
  private final Estimates estimates;
  private volatile long suspendedAt = System.nanoTime();

  public SharedCatalog(CatalogLimits limits) {
    this.limits = limits;
    Runnable changed = epoch::incrementAndGet;
    Duration interval = limits.verifyInterval();
    schema = new Schema(lookups, workers, limits.refresh(), changed);
    placements =
        new Verdicts<>(
            (placed, task) -> workers.check(placed.cluster(), task),
            interval,
            SharedCatalog::isConclusive,
            changed);
    presences =
        new Verdicts<>(
            (sought, task) -> workers.check(sought.cluster(), task),
            interval,
            p -> p != Presence.UNKNOWN,
            changed);
    localities =
        new Verdicts<>(
            (check, task) -> workers.check(check.cluster(), task),
            interval,
            l -> l != Locality.UNKNOWN,
            changed);
    sizes =
        new Verdicts<>(
            (counted, task) -> workers.check(counted.cluster(), task),
            interval,
            Optional::isPresent,
            changed);
    // Rights are kept as fresh as the schema, and must not queue behind scans of whole tables.
    accesses =
        new Verdicts<>(
            (view, task) -> workers.load(task),
            limits.refresh(),
            a -> a != ViewAccess.UNKNOWN,
            changed);
    clusterGrants = new Verdicts<>(workers::check, interval, granted -> true, changed);
    estimates = new Estimates(lookups, workers, schema::lastServer, changed);
  }

  /**
   * Starts work. After more than a moment the tables are read again. An application without a pool
   * would pay for that with each statement, and no answer outlives its lifespan in any case.
   */
  public void resume(LookupSource source) {
    schema.abandonReads();
    watches.abandonSteps();
    verdicts().forEach(Verdicts::abandonReads);
    estimates.abandonReads();
    if (System.nanoTime() - suspendedAt > MOMENT_NANOS) {
      tablesChanged();
    }
    lookups.open(source);
    Duration shortest = Collections.min(List.of(limits.refresh(), limits.verifyInterval()));
    workers.start(this::refresh, shortest.dividedBy(8));
  }

  /** Stops work. The task that is returned waits briefly for the connections to close. */
  public Runnable suspend() {
    suspendedAt = System.nanoTime();
    watches.abandonSteps();
    Thread closing = workers.stop(lookups.close());
    return () -> {
      try {
        closing.join(CLOSE_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    };
  }

  /** The catalog for one statement, which may wait that long in all for tables and for verdicts. */
  public CatalogView view(Duration forTables, Duration forVerdicts, BooleanSupplier cancelled) {
    return new CatalogView(
        this, schema, new Wait(forTables, cancelled), new Wait(forVerdicts, cancelled));
  }

  /** Grows whenever an answer may have changed, other than by growing old. */
  public long epoch() {
    return epoch.get();
  }

  /** After DDL, which may also be about functions, row policies or users. */
  public void tablesChanged() {
    schema.forgetTables();
    accesses.forget(view -> true);
  }

  /** After a statement that may have changed clusters, macros or grants. */
  public void serverChanged() {
    schema.forgetServer();
    clusterGrants.forget(cluster -> true);
  }

  /** After DDL that holds these names, which may have moved rows without changing a definition. */
  public void touched(Set<String> names) {
    placements.forget(p -> names.contains(p.table().table()) || names.contains(p.local().table()));
    watches.outdate(
        watch ->
            names.contains(watch.subject().table().table())
                || names.contains(watch.subject().local().table()));
    presences.forget(sought -> names.contains(sought.table().table()));
    localities.forget(check -> check.reads(name -> names.contains(name.table())));
  }

  /**
   * After an INSERT. Rows that are written straight to a local table may lie anywhere.
   *
   * @param byKey whether a Distributed table is known to have placed the rows by its key
   */
  public void insertedInto(TableName table, boolean byKey) {
    placements.forget(
        placed -> placed.local().equals(table) || (!byKey && placed.table().equals(table)));
    placements.forget(placed -> placed.table().equals(table), known -> !isConclusive(known));
    watches.outdate(
        watch ->
            watch.subject().local().equals(table)
                || (watch.subject().table().equals(table) && (!byKey || watch.isEmpty())));
    presences.forget(sought -> sought.table().equals(table));
    localities.forget(
        check -> check.reads(table::equals),
        known -> known == Locality.TOGETHER || known == Locality.DISJOINT);
  }

  public long lookupCount() {
    return lookups.count();
  }

  public long placementCheckCount() {
    return placementChecks.sum();
  }

  Placement placement(PlacementCheck check, Wait wait) {
    Placement placement = placements.get(Placed.of(check), check, () -> verify(check), wait);
    return Objects.requireNonNullElse(placement, PENDING);
  }

  Placement knownPlacement(PlacementCheck check) {
    return Objects.requireNonNullElse(placements.known(Placed.of(check), check), PENDING);
  }

  Presence presence(PresenceCheck check, String stamp, Wait wait) {
    Presence presence =
        presences.get(
            new Sought(check.table().name(), check.cluster(), check.through() != null),
            Arrays.asList(stamp, check.layout()),
            () -> check.verdict(shardQueries(), schema.lastServer(), limits.verifyMaxRows()),
            wait);
    return presence == null ? Presence.UNKNOWN : presence;
  }

  Locality locality(LocalityCheck check, String stamps, Wait wait) {
    Locality locality =
        localities.get(
            check, stamps, () -> check.verdict(shardQueries(), limits.verifyMaxRows()), wait);
    return locality == null ? Locality.UNKNOWN : locality;
  }

  ViewAccess access(AccessCheck check, Wait wait) {
    ViewAccess access =
        accesses.get(check.view(), check, () -> check.verdict(lookups, schema.lastServer()), wait);
    return access == null ? ViewAccess.UNKNOWN : access;
  }

  void forgetAccess(Set<String> databases) {
    accesses.forget(view -> databases.contains(view.database()));
  }

  /** For a Distributed table whose size the initiator alone cannot tell. */
  Optional<TableSize> countedSize(TableName table, String cluster, String stamp, Wait wait) {
    Optional<TableSize> size =
        sizes.get(new Counted(table, cluster), stamp, () -> count(table), wait);
    return Objects.requireNonNullElse(size, Optional.empty());
  }

  boolean mayCallCluster(String cluster, Wait wait) {
    return Boolean.TRUE.equals(
        clusterGrants.get(cluster, cluster, () -> callsCluster(cluster), wait));
  }

  Estimates estimates() {
    return estimates;
  }

  ShardQueries shardQueries() {
    return new ShardQueries(lookups, schema.lastServer(), limits.verifyTimeout());
  }

  PlacementWatches watches() {
    return watches;
  }

  Lookups lookups() {
    return lookups;
  }

  private Placement verify(PlacementCheck check) {
    placementChecks.increment();
    Placement placement =
        check.verdict(shardQueries(), schema.lastServer().version(), limits.verifyMaxRows());
    if (Thread.currentThread().isInterrupted()) {
      throw new RejectedExecutionException("every connection has been closed");
    }
    LOG.debug("Placement of {}: {}", check.table().name(), placement);
    return placement;
  }

  private Optional<TableSize> count(TableName table) {
    try {
      return Optional.of(new TableSize(shardQueries().totalRows(table)));
    } catch (SQLException e) {
      LOG.debug("Could not count the rows of {}", table, e);
      return Optional.empty();
    }
  }

  private boolean callsCluster(String cluster) {
    try {
      shardQueries()
          .rows(
              "SELECT 1 AS _one FROM cluster(%s, view(SELECT 1)) LIMIT 0"
                  .formatted(SqlQuoting.string(cluster)),
              "_one");
      return true;
    } catch (SQLException e) {
      LOG.debug("Cannot call cluster() on {}", cluster, e);
      return false;
    }
  }

  private void refresh() {
    schema.refresh();
    verdicts().forEach(Verdicts::refresh);
  }

  private List<Verdicts<?, ?>> verdicts() {
    return List.of(placements, presences, localities, sizes, accesses, clusterGrants);
  }

  private static boolean isConclusive(Placement placement) {
    return placement.verdict() == Placement.Verdict.VERIFIED
        || placement.verdict() == Placement.Verdict.MISPLACED;
  }
}
