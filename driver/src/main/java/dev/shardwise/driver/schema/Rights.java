package dev.shardwise.driver.schema;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.config.CatalogLimits;
import dev.shardwise.driver.lookup.Job;
import dev.shardwise.driver.lookup.Lanes;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.lookup.Verdicts;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.ViewAccess;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the user may do that no listing shows. Thread-safe. */
public final class Rights {
  private static final Logger LOG = LoggerFactory.getLogger(Rights.class);

  private final Verdicts<TableName, ViewAccess> views;
  private final Verdicts<String, Boolean> clusters;
  private final Verdicts<List<String>, Boolean> shuffles;
  private final Lookups lookups;
  private final Supplier<ServerInfo> server;
  private final Supplier<ShardQueries> queries;

  public Rights(
      Ticker ticker,
      Lanes lanes,
      CatalogLimits limits,
      Lookups lookups,
      Supplier<ServerInfo> server,
      Supplier<ShardQueries> queries,
      Runnable changed) {
    // Those on views must not queue behind scans of whole tables.
    this.views =
        new Verdicts<>(
            ticker,
            (view, task) -> lanes.of(Job.CATALOG).execute(task),
            limits.refresh(),
            access -> access != ViewAccess.UNKNOWN,
            changed);
    this.clusters =
        new Verdicts<>(
            ticker,
            (cluster, task) -> lanes.run(Job.VERIFY, cluster, task),
            limits.verifyInterval(),
            granted -> true,
            changed);
    this.shuffles =
        new Verdicts<>(
            ticker,
            (fromOnto, task) -> lanes.run(Job.VERIFY, fromOnto.get(1), task),
            limits.verifyInterval(),
            works -> true,
            changed);
    this.lookups = lookups;
    this.server = server;
    this.queries = queries;
  }

  public ViewAccess access(AccessCheck check, Wait wait) {
    ViewAccess access = views.get(check.view(), check, () -> accessNow(check), wait);
    return access == null ? ViewAccess.UNKNOWN : access;
  }

  /** Asks the server, on this thread. */
  public ViewAccess accessNow(AccessCheck check) {
    return check.verdict(lookups, server.get());
  }

  public boolean mayCallCluster(String cluster, Wait wait) {
    return Boolean.TRUE.equals(clusters.get(cluster, cluster, () -> callsCluster(cluster), wait));
  }

  public boolean mayShuffle(ShuffleCheck check, Wait wait) {
    return Boolean.TRUE.equals(
        shuffles.get(
            List.of(check.from(), check.onto()), check, () -> check.passes(queries.get()), wait));
  }

  public void forgetViews(Predicate<TableName> test) {
    views.forget(test);
  }

  public void forgetClusters() {
    clusters.forget(cluster -> true);
    shuffles.forget(fromOnto -> true);
  }

  public void abandonReads() {
    views.abandonReads();
    clusters.abandonReads();
    shuffles.abandonReads();
  }

  private boolean callsCluster(String cluster) {
    try {
      queries
          .get()
          .rows(
              "SELECT 1 AS _one FROM cluster(%s, view(SELECT 1)) LIMIT 0"
                  .formatted(Quoting.string(cluster)),
              "_one");
      return true;
    } catch (SQLException e) {
      LOG.debug("Cannot call cluster() on {}", cluster, e);
      return false;
    }
  }
}
