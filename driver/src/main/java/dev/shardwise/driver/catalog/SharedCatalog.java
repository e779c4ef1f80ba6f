package dev.shardwise.driver.catalog;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.config.CatalogLimits;
import dev.shardwise.driver.lookup.Job;
import dev.shardwise.driver.lookup.LookupSource;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.driver.lookup.Workers;
import dev.shardwise.driver.placement.NodeDirectory;
import dev.shardwise.driver.placement.PlacementWatches;
import dev.shardwise.driver.placement.RowSearches;
import dev.shardwise.driver.placement.Surveyor;
import dev.shardwise.driver.schema.AccessCheck;
import dev.shardwise.driver.schema.Marks;
import dev.shardwise.driver.schema.Rights;
import dev.shardwise.driver.schema.Schema;
import dev.shardwise.driver.schema.ServerInfo;
import dev.shardwise.driver.schema.Subject;
import dev.shardwise.driver.statistics.Estimates;
import dev.shardwise.driver.statistics.RoundTrips;
import dev.shardwise.driver.statistics.ShardedSizes;
import dev.shardwise.driver.validation.Assumption;
import dev.shardwise.driver.validation.Report;
import dev.shardwise.driver.validation.Validator;
import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * What one user knows about one server. Thread-safe. It keeps its answers while it is suspended,
 * but no thread and no connection.
 */
public final class SharedCatalog {
  private static final long CLOSE_MILLIS = 2_000;
  private static final long MOMENT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** The longest that one query of a validation may take, which reads little. */
  private static final Duration VALIDATION_LIMIT = Duration.ofSeconds(10);

  final Ticker ticker = Ticker.systemTicker();
  final Lookups lookups = new Lookups();
  final Schema schema;
  final Rights rights;
  final Surveyor surveyor;
  final PlacementWatches watches;
  final RowSearches searches;
  final Estimates estimates;
  final ShardedSizes sizes;
  final RoundTrips roundTrips;

  private final CatalogLimits limits;
  private final AtomicLong epoch = new AtomicLong();
  private final Workers workers = new Workers();
  private final NodeDirectory directory;
  private final Validator validator;
  private volatile long suspendedAt = ticker.read();

  private final class ValidatorHost implements Validator.Host {
    @Override
    public ShardQueries queries() {
      return ShardQueries.forValidation(
          lookups,
          schema.lastServer().settings(),
          Collections.min(List.of(limits.verifyTimeout(), VALIDATION_LIMIT)));
    }

    @Override
    public Map<Subject, Long> marks(Set<Subject> subjects) throws SQLException {
      ServerInfo server = schema.lastServer();
      return Marks.read(
          subjects,
          server,
          ShardQueries.forValidation(lookups, server.settings(), VALIDATION_LIMIT));
    }

    @Override
    public ViewAccess access(AccessCheck check) {
      return rights.accessNow(check);
    }

    @Override
    public void forget(Assumption broken) {
      if (broken instanceof Assumption.Unchanged unchanged) {
        schema.forget(unchanged.subject());
        if (unchanged.subject() instanceof Subject.Defined table) {
          watches.touched(Set.of(table.name().table()));
        }
      } else if (broken instanceof Assumption.SameAccess view) {
        rights.forgetViews(view.check().view()::equals);
      } else if (broken instanceof Assumption.CopiesAgree copies) {
        searches.changed(copies.table());
      } else if (broken instanceof Assumption.LayoutsAgree) {
        rights.forgetClusters();
      }
    }
  }

  public SharedCatalog(CatalogLimits limits) {
    this.limits = limits;
    Runnable changed = epoch::incrementAndGet;
    schema = new Schema(ticker, lookups, workers, limits.refresh(), changed);
    rights =
        new Rights(
            ticker, workers, limits, lookups, schema::lastServer, this::shardQueries, changed);
    directory = new NodeDirectory(ticker, limits.verifyInterval());
    surveyor = new Surveyor(directory, limits, () -> schema.lastServer().version());
    watches = new PlacementWatches(ticker, workers, limits, surveyor, this::shardQueries, changed);
    searches = new RowSearches(ticker, workers, limits, directory, this::shardQueries, changed);
    estimates =
        new Estimates(ticker, lookups, workers, () -> schema.lastServer().settings(), changed);
    sizes = new ShardedSizes(ticker, workers, limits.verifyInterval(), this::shardQueries, changed);
    roundTrips = new RoundTrips(ticker, workers, this::shardQueries, changed);
    validator = new Validator(workers, watches, directory, new ValidatorHost());
  }

  /**
   * Starts work. After more than a moment the tables are read again. An application without a pool
   * would pay for that with each statement, and no answer outlives its lifespan in any case.
   *
   * @param tick runs several times in each {@code shardwise.catalog_refresh}
   */
  public void resume(LookupSource source, Runnable tick) {
    schema.abandonReads();
    rights.abandonReads();
    watches.abandonSteps();
    searches.abandonReads();
    estimates.abandonReads();
    sizes.abandonReads();
    roundTrips.abandonReads();
    validator.abandonRounds();
    if (ticker.read() - suspendedAt > MOMENT_NANOS) {
      tablesChanged();
    }
    lookups.open(source);
    workers.start(
        () -> {
          schema.refresh();
          tick.run();
        },
        limits.refresh().dividedBy(8));
  }

  /** Stops work. The task that is returned waits briefly for the connections to close. */
  public Runnable suspend() {
    suspendedAt = ticker.read();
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

  /** The catalog for one statement, which may wait that long in all for each kind of answer. */
  public CatalogView view(
      Duration forTables, Duration forVerdicts, Duration forEstimates, BooleanSupplier cancelled) {
    return new CatalogView(
        this,
        new Wait(ticker, forTables, cancelled),
        new Wait(ticker, forVerdicts, cancelled),
        new Wait(ticker, forEstimates, cancelled));
  }

  /** See {@link Validator#validate}. */
  public CompletableFuture<Report> validate(Assumptions plan, Collection<Assumption> noted) {
    return validator.validate(plan, noted);
  }

  /** Runs a short task for which no statement waits. */
  public void inBackground(Runnable task) {
    workers.run(Job.CATALOG, "errands", task);
  }

  /** Grows whenever an answer may have changed, other than by growing old. */
  public long epoch() {
    return epoch.get();
  }

  /** After DDL, which may also be about functions, row policies or users. */
  public void tablesChanged() {
    schema.forgetTables();
    rights.forgetViews(view -> true);
  }

  /** After a statement that may have changed clusters, macros or grants. */
  public void serverChanged() {
    schema.forgetServer();
    rights.forgetClusters();
    directory.forget();
  }

  /** After DDL that holds these names, which may have moved rows without changing a definition. */
  public void touched(Set<String> names) {
    watches.touched(names);
    searches.touched(names);
  }

  /**
   * After an INSERT. Rows that are written straight to a local table may lie anywhere.
   *
   * @param byKey whether a Distributed table is known to have placed the rows by its key
   */
  public void insertedInto(TableName table, boolean byKey) {
    watches.insertedInto(table, byKey);
    searches.changed(table);
  }

  public long lookupCount() {
    return lookups.count();
  }

  public long placementCheckCount() {
    return watches.checkCount();
  }

  public long validationCount() {
    return validator.roundCount();
  }

  ShardQueries shardQueries() {
    return ShardQueries.forCheck(lookups, schema.lastServer().settings(), limits.verifyTimeout());
  }
}
