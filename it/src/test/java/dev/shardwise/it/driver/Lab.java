package dev.shardwise.it.driver;

import com.clickhouse.client.api.Client;
import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.Shard;
import dev.shardwise.testkit.ShardedCluster;
import dev.shardwise.testkit.User;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/** A three-shard cluster whose tables tests may change, and whose nodes they may kill. */
final class Lab {
  static final User NARROW = User.named("narrow").withPassword("n").withGrant("SELECT ON lab.*");

  /** A read-only user whose profile passes over a dead shard without a word. */
  static final User LENIENT =
      User.named("lenient")
          .withPassword("l")
          .withSetting("skip_unavailable_shards", 1)
          .withSetting("readonly", 1);

  /** Sees few rows of the views named {@code guarded*}, and not all of some local tables. */
  static final User FILTERED =
      User.named("filtered")
          .withPassword("f")
          .withGrant("SELECT ON lab.*")
          .withRowFilter("lab", "guarded", "id < 3")
          .withRowFilter("lab", "guarded_join", "id < 3")
          .withRowFilter("lab", "guarded_by_id", "id < 3")
          .withRowFilter("lab", "filtered_l", "id < 5")
          .withRowFilter("lab", "watched_l", "id > 0")
          .withRowFilter("lab", "screened_l", "shown")
          .withRowFilter("lab", "unpublished_l", "shown");

  static final User NARROW_READONLY =
      User.named("narrow_readonly")
          .withPassword("r")
          .withGrant("SELECT ON lab.*")
          .withSetting("readonly", 1)
          .withRowFilter("lab", "guarded", "id < 3");

  /** Has a part of what each view of {@link ViewAccessIT} needs. */
  static final User PARTIAL =
      User.named("partial")
          .withPassword("p")
          .withGrant("SHOW COLUMNS ON lab.*")
          .withGrant("SELECT ON lab.filtered_l")
          .withGrant("SELECT(id) ON lab.invoker")
          .withGrant("SELECT ON lab.definer")
          .withGrant("SELECT ON lab.over_columns")
          .withGrant("SELECT(id) ON lab.secret_l");

  /** As a teller, may read the tables of the view {@code ledger}, and not the view. */
  static final User CLERK =
      User.named("clerk")
          .withPassword("c")
          .withRole("auditor", "SELECT ON lab.*")
          .withRole(
              "teller",
              "SELECT ON lab.entry",
              "SELECT ON lab.entry_l",
              "SHOW COLUMNS ON lab.*",
              "SELECT ON system.clusters",
              "CREATE TEMPORARY TABLE ON *.*");

  private static final AtomicInteger NAMES = new AtomicInteger();
  private static ShardedCluster cluster;

  private Lab() {}

  /** Started at the first call. It ends with the JVM; restart any node that you stop. */
  static synchronized ShardedCluster cluster() {
    if (cluster == null) {
      cluster =
          ShardedCluster.builder()
              .shards(3)
              .database("lab")
              .withoutKeeper()
              .cluster("pair", 1, 2)
              .cluster("mirrored", Shard.on(1), Shard.on(2, 3))
              .cluster("weighted", Shard.on(1).withWeight(2), Shard.on(2), Shard.on(3))
              .setting("fsync_metadata", 0)
              .user(NARROW)
              .user(LENIENT)
              .user(FILTERED)
              .user(NARROW_READONLY)
              .user(PARTIAL)
              .user(CLERK)
              .start();
    }
    return cluster;
  }

  static Node node(int number) {
    return cluster().node(number);
  }

  static String url(String... parameters) {
    return cluster().url() + "?" + Jdbc.PATIENT + Jdbc.joined(parameters);
  }

  static Connection connect(String... parameters) throws SQLException {
    return DriverManager.getConnection(url(parameters));
  }

  static Client.Builder client(Node node, String database) {
    return new Client.Builder()
        .addEndpoint(node.httpUri().toString())
        .setUsername("default")
        .setPassword("")
        .setDefaultDatabase(database);
  }

  static String newName(String stem) {
    return stem + NAMES.incrementAndGet();
  }
}
