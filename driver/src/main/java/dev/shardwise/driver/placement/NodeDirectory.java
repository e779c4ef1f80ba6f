package dev.shardwise.driver.placement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.ShardQueries;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** The nodes of each cluster, as they were last found. Thread-safe. */
public final class NodeDirectory {
  private static final int MOST_CLUSTERS = 1_000;

  /** Something to do with the nodes. */
  interface Work<T> {
    T on(Nodes nodes) throws SQLException;
  }

  private final Cache<List<?>, Nodes> known;

  /** Grants and replicas are looked for again after {@code lifespan}. */
  public NodeDirectory(Ticker ticker, Duration lifespan) {
    known =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .ticker(ticker)
            .maximumSize(MOST_CLUSTERS)
            .expireAfterWrite(lifespan)
            .build();
  }

  <T> T use(Target target, ShardQueries queries, Work<T> work) throws SQLException {
    List<?> key =
        Arrays.asList(
            target.cluster(),
            target.layout(),
            target.through() == null,
            target.byDefaultDatabase());
    Nodes nodes = known.getIfPresent(key);
    if (nodes != null) {
      try {
        return work.on(nodes.of(target));
      } catch (SQLException e) {
        if (!(e instanceof Nodes.Changed) && !ErrorCodes.isForbidden(e)) {
          throw e;
        }
        known.invalidate(key);
      }
    }
    nodes = new NodeFinder(target, queries).find();
    known.put(key, nodes);
    return work.on(nodes);
  }

  public void forget() {
    known.invalidateAll();
  }
}
