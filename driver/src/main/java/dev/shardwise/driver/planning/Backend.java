package dev.shardwise.driver.planning;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.shardwise.driver.catalog.SharedCatalog;
import dev.shardwise.driver.config.Config;
import dev.shardwise.driver.lookup.LookupSource;
import dev.shardwise.driver.session.SessionChanges;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What the connections of one user to one server share. It works while any of them is open, and may
 * linger after the last.
 */
public final class Backend {
  /** Kept, so that an application without a pool does not check its tables for each connection. */
  private static final int MOST_IDLE = 4;

  /** In refreshes of the catalog. */
  private static final int LINGERS_FOR = 4;

  private static final Map<Object, Backend> IN_USE = new ConcurrentHashMap<>();
  private static final Cache<Object, Backend> IDLE =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_IDLE).softValues().build();

  private final List<?> key;
  private final SharedCatalog catalog;
  private final PlanCache plans;
  private final Statistics statistics;
  private final ShapeLog log = new ShapeLog();
  private final SessionChanges sessionChanges = new SessionChanges();
  private final Duration linger;
  private int users;
  private long idleSince;

  private Backend(List<?> key, String server, Config config) {
    this.key = key;
    this.linger = config.limits().refresh().multipliedBy(LINGERS_FOR);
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
    List<?> key = List.of(serverAndUser, config.limits(), config.planCacheBytes());
    synchronized (IN_USE) {
      Backend backend = IN_USE.get(key);
      if (backend == null) {
        Backend idle = IDLE.asMap().remove(key);
        backend = idle == null ? new Backend(key, server, config) : idle;
        backend.catalog.resume(source.get(), backend::endIfIdle);
        backend.statistics.register();
        IN_USE.put(key, backend);
      }
      backend.users++;
      return backend;
    }
  }

  /** The last release ends its work, and closes the look-up connections. */
  public void release() {
    Runnable awaitClose;
    synchronized (IN_USE) {
      if (--users > 0) {
        return;
      }
      awaitClose = end();
    }
    awaitClose.run();
  }

  /** The same a little later, for connections that are borrowed for a statement or two. */
  public void releaseSoon() {
    synchronized (IN_USE) {
      users--;
      idleSince = System.nanoTime();
    }
  }

  /** Ends those that linger, of the servers and users that the test picks. */
  public static void endLingering(Predicate<Object> serverAndUser) {
    List<Runnable> closes;
    synchronized (IN_USE) {
      closes =
          List.copyOf(IN_USE.values()).stream()
              .filter(backend -> backend.users == 0 && serverAndUser.test(backend.key.get(0)))
              .map(Backend::end)
              .toList();
    }
    closes.forEach(Runnable::run);
  }

  private void endIfIdle() {
    synchronized (IN_USE) {
      if (users == 0
          && IN_USE.containsKey(key)
          && System.nanoTime() - idleSince >= linger.toNanos()) {
        end();
      }
    }
  }

  private Runnable end() {
    IDLE.put(key, this);
    IN_USE.remove(key);
    statistics.unregister();
    return catalog.suspend();
  }

  /** One cluster has many addresses and users, so news of a change goes to every catalog. */
  static void tellAll(Consumer<SharedCatalog> news) {
    IN_USE.values().forEach(backend -> news.accept(backend.catalog));
    IDLE.asMap().values().forEach(backend -> news.accept(backend.catalog));
  }

  SessionChanges sessionChanges() {
    return sessionChanges;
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
