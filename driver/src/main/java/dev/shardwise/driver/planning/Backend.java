package dev.shardwise.driver.planning;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.shardwise.driver.catalog.LookupSource;
import dev.shardwise.driver.catalog.SharedCatalog;
import dev.shardwise.driver.config.Config;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What the connections of one user to one server share. It works while any of them is open. */
public final class Backend {
  /** Kept, so that an application without a pool does not check its tables for each connection. */
  private static final int MOST_IDLE = 4;

  private static final int SESSION_SLOTS = 1024;

  private static final Map<Object, Backend> IN_USE = new ConcurrentHashMap<>();
  private static final Cache<Object, Backend> IDLE =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_IDLE).softValues().build();

  private final Object key;
  private final SharedCatalog catalog;
  private final PlanCache plans;
  private final Statistics statistics;
  private final ShapeLog log = new ShapeLog();
  private final AtomicLongArray sessionChanges = new AtomicLongArray(SESSION_SLOTS);
  private int users;

  private Backend(Object key, String server, Config config) {
    this.key = key;
    this.catalog = new SharedCatalog(config.limits());
    this.plans = new PlanCache(config.planCacheBytes());
    this.statistics = new Statistics(server, plans, catalog);
  }

  /**
   * Joins or starts a backend. Call {@link #release} once for each call of this.
   *
   * @param serverAndUser equal for connections that see the same catalog
   * @param server its name in JMX
   */
  public static Backend acquire(
      Object serverAndUser, String server, Config config, Supplier<LookupSource> source) {
    Object key = List.of(serverAndUser, config.limits(), config.planCacheBytes());
    synchronized (IN_USE) {
      Backend backend = IN_USE.get(key);
      if (backend == null) {
        Backend idle = IDLE.asMap().remove(key);
        backend = idle == null ? new Backend(key, server, config) : idle;
        backend.catalog.resume(source.get());
        backend.statistics.register();
        IN_USE.put(key, backend);
      }
      backend.users++;
      return backend;
    }
  }

  /** The last release ends the threads, and closes the look-up connections. */
  public void release() {
    Runnable awaitClose;
    synchronized (IN_USE) {
      if (--users > 0) {
        return;
      }
      IDLE.put(key, this);
      IN_USE.remove(key);
      statistics.unregister();
      awaitClose = catalog.suspend();
    }
    awaitClose.run();
  }

  /** One cluster has many addresses and users, so news of a change goes to every catalog. */
  static void tellAll(Consumer<SharedCatalog> news) {
    IN_USE.values().forEach(backend -> news.accept(backend.catalog));
    IDLE.asMap().values().forEach(backend -> news.accept(backend.catalog));
  }

  /** Counts changes to a session, which several connections may share. Sessions share slots. */
  long sessionChanges(String sessionId) {
    return sessionChanges.get(Math.floorMod(sessionId.hashCode(), SESSION_SLOTS));
  }

  void sessionChanged(String sessionId) {
    sessionChanges.incrementAndGet(Math.floorMod(sessionId.hashCode(), SESSION_SLOTS));
  }

  SharedCatalog catalog() {
    return catalog;
  }

  PlanCache plans() {
    return plans;
  }

  Statistics statistics() {
    return statistics;
  }

  ShapeLog log() {
    return log;
  }
}
