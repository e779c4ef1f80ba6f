package dev.shardwise.driver.schema;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.Fact;
import dev.shardwise.driver.lookup.Job;
import dev.shardwise.driver.lookup.Lanes;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The initiator's tables, functions and clusters: lazy, and never older than two refreshes. */
public final class Schema {
  private static final int MAX_BYTES = 32 << 20;
  private static final int MAX_MISSED_NAMES = 10_000;

  private final Lookups lookups;
  private final Ticker ticker;
  private final Executor loads;
  private final Duration refresh;
  private final Duration lifespan;
  private final Runnable changed;
  private final Definitions definitions;
  private final Fact<SqlFunctions> functions;
  private final Fact<ServerInfo> server;
  private final Fact<DistributedIndex> distributed;
  private volatile @Nullable DistributedIndex lastIndex;
  private final Cache<String, Fact<Listing>> listings =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_BYTES)
          .<String, Fact<Listing>>weigher((database, listing) -> bytes(listing))
          .build();

  /** The names of tables, and of functions, that have been looked for in vain. */
  private final Cache<Object, Boolean> missed =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_MISSED_NAMES).build();

  public Schema(Ticker ticker, Lookups lookups, Lanes lanes, Duration refresh, Runnable changed) {
    this.lookups = lookups;
    this.ticker = ticker;
    this.loads = lanes.of(Job.CATALOG);
    this.refresh = refresh;
    this.lifespan = refresh.multipliedBy(2);
    this.changed = changed;
    this.definitions = new Definitions(ticker, lookups, loads);
    this.server = new Fact<>(ticker, () -> ServerInfo.read(lookups), loads, v -> lifespan, changed);
    this.distributed = new Fact<>(ticker, this::readIndex, loads, v -> lifespan, changed);
    this.functions =
        new Fact<>(
            ticker, () -> SqlFunctions.read(lookups, lastServer()), loads, v -> lifespan, changed);
  }

  public ServerInfo server(Wait wait) {
    return wait.required(server.await(wait)).value();
  }

  /**
   * A table, or null. A name that the listing lacks is looked up again, since the table may have
   * been made a moment ago.
   *
   * @param askedAt when the statement arrived
   */
  public @Nullable Definition definition(TableName name, long askedAt, Wait wait) {
    ServerInfo info = server(wait);
    Fact<Listing> fact = listing(name.database());
    Fact.Reading<Listing> listing = wait.required(fact.await(wait));
    if (!listing.value().tables().containsKey(name.table())) {
      // A name that is missing for good, such as an ungranted local table, must not cost much.
      long rest = Math.max(TimeUnit.SECONDS.toNanos(1), 20 * listing.took());
      long since = missed.getIfPresent(name) == null ? askedAt : askedAt - rest;
      listing = wait.required(fact.awaitSince(since, wait));
      if (!listing.value().tables().containsKey(name.table())) {
        missed.put(name, true);
        return null;
      }
    }
    return definitions.of(name.database(), List.of(name.table()), listing, info, wait).get(0);
  }

  /** The tables of a database, by name, and the mark of their names. */
  public record Tables(Map<String, Definition> byName, long mark) {}

  public Tables tables(String database, Wait wait) {
    ServerInfo info = server(wait);
    Fact.Reading<Listing> listing = wait.required(listing(database).await(wait));
    List<String> names = listing.value().tables().keySet().stream().sorted().toList();
    Iterator<Definition> read = definitions.of(database, names, listing, info, wait).iterator();
    Map<String, Definition> byName = new LinkedHashMap<>();
    names.forEach(name -> byName.put(name, read.next()));
    return new Tables(byName, listing.value().mark());
  }

  public DistributedIndex distributed(Wait wait) {
    server(wait);
    return wait.required(distributed.await(wait)).value();
  }

  public SqlFunctions functions(Wait wait) {
    server(wait);
    return wait.required(functions.await(wait)).value();
  }

  /**
   * The same for a statement that calls that name. One that is new to us is looked up again, once.
   */
  public SqlFunctions functions(String name, long askedAt, Wait wait) {
    SqlFunctions known = functions(wait);
    if (known.lambdas().containsKey(name)
        || known.builtIn().contains(name)
        || missed.getIfPresent(name) != null) {
      return known;
    }
    SqlFunctions again = wait.required(functions.awaitSince(askedAt, wait)).value();
    missed.put(name, true);
    return again;
  }

  /**
   * A validation has found another mark. The next statement that needs the subject reads it again.
   */
  public void forget(Subject subject) {
    if (subject instanceof Subject.Defined table) {
      definitions.forget(table.name());
      listing(table.name().database()).forget();
    } else if (subject instanceof Subject.Database database) {
      listing(database.name()).forget();
    } else if (subject instanceof Subject.DistributedTables) {
      distributed.forget();
    } else {
      (subject == Subject.Whole.FUNCTIONS ? functions : server).forget();
    }
  }

  /** The table's rows on the initiator, or -1. */
  public long localRows(TableName name, Wait wait) {
    server(wait);
    Listing listing = wait.required(listing(name.database()).await(wait)).value();
    Listing.Entry entry = listing.tables().get(name.table());
    return entry == null ? -1 : entry.rows();
  }

  public void readAgain(Set<String> databases, long since, Wait wait) {
    server(wait);
    databases.forEach(database -> wait.required(listing(database).awaitSince(since, wait)));
    if (functions.last() != null) {
      wait.required(functions.awaitSince(since, wait));
    }
  }

  /** The next statement reads the tables and functions again. */
  public void forgetTables() {
    missed.invalidateAll();
    listings.asMap().values().forEach(Fact::forget);
    distributed.forget();
    functions.forget();
  }

  public void forgetServer() {
    server.forget();
  }

  public void abandonReads() {
    definitions.abandonLoads();
    facts().forEach(Fact::abandonRead);
  }

  public void refresh() {
    listings.asMap().values().removeIf(Fact::isDisused);
    facts()
        .filter(fact -> fact.last() != null && !fact.isDisused())
        .forEach(fact -> fact.refreshEvery(refresh));
  }

  private Stream<Fact<?>> facts() {
    return Stream.concat(
        Stream.of(server, distributed, functions), listings.asMap().values().stream());
  }

  private Fact<Listing> listing(String database) {
    return listings.get(
        database,
        name ->
            new Fact<>(
                ticker,
                () -> Listing.read(name, lookups, lastServer()),
                loads,
                listing -> lifespan,
                () -> {
                  // Writing the entry again makes the cache weigh it again.
                  listings.asMap().computeIfPresent(name, (same, fact) -> fact);
                  changed.run();
                }));
  }

  private DistributedIndex readIndex() throws SQLException {
    DistributedIndex index = DistributedIndex.read(lastIndex, lookups, lastServer());
    lastIndex = index;
    return index;
  }

  /** For workers, which must not wait for each other. Whoever started them has read it. */
  public ServerInfo lastServer() {
    return Objects.requireNonNull(server.last()).value();
  }

  private static int bytes(Fact<Listing> fact) {
    Fact.Reading<Listing> listing = fact.last();
    // Even the largest database must fit, or it would be read again for each statement.
    return Math.min(MAX_BYTES / 2, 10_000 + (listing == null ? 0 : listing.value().bytes()));
  }
}
