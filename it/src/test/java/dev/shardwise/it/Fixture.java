package dev.shardwise.it;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.testkit.ClusterBuilder;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.Script;
import dev.shardwise.testkit.Shard;
import dev.shardwise.testkit.ShardedCluster;
import dev.shardwise.testkit.User;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The four-shard cluster that all integration tests of a JVM share. Database {@code school} is
 * sharded; {@code truth} holds the same rows on node 1, and gives the right answers.
 *
 * <p>Leave both as they are, and stop no node: make a database, or a cluster, of your own.
 */
public final class Fixture {
  /** May run any query, but change no setting. */
  public static final User READONLY =
      User.named("readonly")
          .withPassword("readonly-secret")
          .withSetting("prefer_localhost_replica", 0)
          .withSetting("readonly", 1);

  /** Sees {@code school} and nothing else, not even {@code system.clusters}. */
  public static final User RESTRICTED =
      User.named("restricted")
          .withPassword("restricted-secret")
          .withSetting("prefer_localhost_replica", 0)
          .withGrant("SELECT ON school.*");

  /** A URL parameter under which every shard costs a partial query, the initiator's too. */
  public static final String COUNT_EVERY_SHARD = "clickhouse_setting_prefer_localhost_replica=0";

  /** A URL parameter for the analyzer that was the default before 24.3. */
  public static final String OLD_ANALYZER = "clickhouse_setting_enable_analyzer=0";

  private static final AtomicLong CACHE_SIZES = new AtomicLong(40_000_000);

  private static ShardedCluster cluster;

  private Fixture() {}

  /** The shared cluster, started at the first call. It ends with the JVM: do not close it. */
  public static synchronized ShardedCluster cluster() {
    if (cluster == null) {
      cluster =
          layout()
              .onEveryNode(Script.resource("acceptance/every-node.sql"))
              .onFirstNode(Script.resource("acceptance/first-node.sql"))
              .start();
    }
    return cluster;
  }

  /** The fixture's nodes, clusters and users, with no tables. {@code {cluster}} is {@code main}. */
  public static ClusterBuilder layout() {
    return ShardedCluster.builder()
        .shards(4)
        .cluster("twin", 1, 2, 3, 4)
        .cluster("reversed", 4, 3, 2, 1)
        .cluster("weighted", Shard.on(1).withWeight(3), Shard.on(2), Shard.on(3), Shard.on(4))
        .cluster("pair", 1, 2)
        .cluster("single", 4)
        .user(READONLY)
        .user(RESTRICTED);
  }

  /** The Shardwise URL of {@code school} on node 1, with parameters such as {@code "a=b"}. */
  public static String url(String... parameters) {
    return withParameters(cluster().node(1).url("school"), parameters);
  }

  /** The vendor driver's URL of a database on node 1. */
  public static String plainUrl(String database, String... parameters) {
    return withParameters(cluster().node(1).plainUrl(database), parameters);
  }

  /** The URL parameters that log this user in. */
  public static String as(User user) {
    return "user=" + user.name() + "&password=" + user.password();
  }

  /** A URL parameter that gives a connection a catalog, and counters, of its own. */
  public static String ownCatalog() {
    return "shardwise.plan_cache_bytes=" + CACHE_SIZES.incrementAndGet();
  }

  /** A small pool, for the caller to close. */
  public static HikariDataSource pool(String url) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(2);
    config.setMinimumIdle(1);
    return new HikariDataSource(config);
  }

  /** The right answer to a query that was written for {@code school}. */
  public static QueryResult truth(String sql, String... parameters) throws SQLException {
    try (Connection connection = DriverManager.getConnection(plainUrl("truth", parameters))) {
      return QueryResult.of(connection, forTruth(sql));
    }
  }

  /** The query with {@code truth} wherever it says {@code school}. */
  public static String forTruth(String sql) {
    return sql.replaceAll("\\bschool\\b", "truth");
  }

  /** The acceptance cases. */
  public static List<Case> cases() {
    return Case.read("acceptance/cases.txt");
  }

  private static String withParameters(String url, String... parameters) {
    return parameters.length == 0 ? url : url + "?" + String.join("&", parameters);
  }
}
