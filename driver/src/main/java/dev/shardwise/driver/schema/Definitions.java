package dev.shardwise.driver.schema;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.Fact;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Table definitions, read when they are first needed and again only when they have changed. */
final class Definitions {
  private static final long MAX_BYTES = 32L << 20;

  /** Up to this size, a whole database costs little more than one table of it. */
  private static final int SMALL_DATABASE = 200;

  private record Load(CompletableFuture<Map<String, Definition>> result, long askedAt) {}

  private final Lookups lookups;
  private final Ticker ticker;
  private final Executor executor;
  private final Map<String, Load> loads = new ConcurrentHashMap<>();
  private final Cache<TableName, Definition> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_BYTES)
          .<TableName, Definition>weigher((name, definition) -> definition.bytes())
          .build();

  Definitions(Ticker ticker, Lookups lookups, Executor executor) {
    this.lookups = lookups;
    this.ticker = ticker;
    this.executor = executor;
  }

  /** The definitions of these tables, all of which the listing has, in their order. */
  List<Definition> of(
      String database,
      List<String> names,
      Fact.Reading<Listing> listing,
      ServerInfo server,
      Wait wait) {
    Map<String, Definition> found = new HashMap<>();
    Function<String, @Nullable Definition> cached =
        name -> cache.getIfPresent(new TableName(database, name));
    List<String> missing = missing(names, cached, listing, server, found);
    while (!missing.isEmpty()) {
      Set<String> all = listing.value().tables().keySet();
      List<String> wanted =
          all.size() > SMALL_DATABASE
              ? missing
              : missing(all, cached, listing, server, new HashMap<>());
      Load load = joinOrStart(database, wanted, server);
      Map<String, Definition> read = wait.required(wait.on(load.result(), load.askedAt()));
      missing = missing(missing, read::get, listing, server, found);
      missing = missing(missing, cached, listing, server, found);
    }
    return names.stream().map(found::get).toList();
  }

  /** Its stamp may be the same after a change, as of a grant. */
  void forget(TableName name) {
    cache.invalidate(name);
  }

  /** Lets go of loads whose workers have been stopped. */
  void abandonLoads() {
    loads.clear();
  }

  /** Puts what the source has up to date into {@code found}, and returns the other names. */
  private static List<String> missing(
      Collection<String> names,
      Function<String, @Nullable Definition> source,
      Fact.Reading<Listing> listing,
      ServerInfo server,
      Map<String, Definition> found) {
    List<String> missing = new ArrayList<>();
    for (String name : names) {
      Definition definition = source.apply(name);
      Listing.Entry entry = Objects.requireNonNull(listing.value().tables().get(name));
      if (definition != null && definition.matches(entry, listing.startedAt(), server)) {
        found.put(name, definition);
      } else {
        missing.add(name);
      }
    }
    return missing;
  }

  private Load joinOrStart(String database, List<String> names, ServerInfo server) {
    Load load = new Load(new CompletableFuture<>(), ticker.read());
    Load running = loads.putIfAbsent(database, load);
    if (running != null) {
      return running;
    }
    try {
      executor.execute(() -> run(load, database, names, server));
    } catch (RejectedExecutionException e) {
      loads.remove(database, load);
      load.result().completeExceptionally(e);
    }
    return load;
  }

  private void run(Load load, String database, List<String> names, ServerInfo server) {
    try {
      Map<String, Definition> read = Definition.read(database, names, lookups, server, ticker);
      read.forEach((name, definition) -> cache.put(new TableName(database, name), definition));
      loads.remove(database, load);
      load.result().complete(read);
    } catch (SQLException | RuntimeException | Error e) {
      loads.remove(database, load);
      load.result().completeExceptionally(e);
    }
  }
}
