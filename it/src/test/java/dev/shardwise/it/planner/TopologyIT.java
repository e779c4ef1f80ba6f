package dev.shardwise.it.planner;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.Script;
import dev.shardwise.testkit.Shard;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Layouts that the fixture lacks. Database {@code copies} has two shards of two replicas; {@code
 * far} lies on nodes 3 and 4, and the initiator has only its Distributed tables.
 */
@Tag("long")
class TopologyIT {
  private static final String COLUMNS = "(id UInt32, v UInt32)";
  private static ShardedCluster cluster;

  @BeforeAll
  static void start() {
    cluster =
        ShardedCluster.builder()
            .shards(2)
            .replicas(2)
            .cluster("far", 3, 4)
            .cluster("front", 1, 2)
            .cluster("crossed", Shard.on(1, 3), Shard.on(2, 4))
            .onEveryNode(Script.of("CREATE DATABASE copies; CREATE DATABASE far"))
            .onFirstNode(Script.of("CREATE DATABASE truth"))
            .start();
    table("a", "main", "number, number % 7 FROM numbers(60)");
    table("b", "main", "number * 2, number % 9 FROM numbers(50)");
    table("c", "crossed", "number * 3, number % 5 FROM numbers(30)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parallel_replicas_mode=sampling_key",
        "parallel_replicas_mode=read_tasks",
        "cluster_for_parallel_replicas=main",
        "parallel_replicas_mode=custom_key_sampling&clickhouse_setting_parallel_replicas_custom_key=v"
      })
  void parallelReplicasLoseNoRow(String mode) throws SQLException {
    String settings =
        "?clickhouse_setting_enable_parallel_replicas=1&clickhouse_setting_max_parallel_replicas=2"
            + "&clickhouse_setting_parallel_replicas_for_non_replicated_merge_tree=1&clickhouse_setting_"
            + mode;
    for (int readonly : List.of(0, 1)) {
      String url =
          cluster.node(1).url("copies") + settings + "&clickhouse_setting_readonly=" + readonly;
      try (Connection connection = DriverManager.getConnection(url + "&" + Annex.AWAIT_PLACEMENT);
          Connection truth = DriverManager.getConnection(cluster.node(1).plainUrl("truth"))) {
        for (String sql :
            List.of(
                "SELECT count() FROM a WHERE id IN (SELECT id FROM b)",
                "SELECT count() FROM a JOIN b ON a.id = b.id",
                "SELECT count() FROM a JOIN b ON a.v = b.v",
                "SELECT count() FROM (SELECT * FROM a) WHERE id IN (SELECT id FROM b)")) {
          assertSameResult(
              Answers.of(connection, sql, List.of()),
              QueryResult.of(truth, sql),
              connection.nativeSQL(sql));
        }
      }
    }
  }

  /** Nodes 1 and 2 have the same {shard}, and so one Keeper path; nodes 3 and 4 have another. */
  @Test
  void replicasOfOneTableAreCopiesHoweverFarOneLags() throws SQLException {
    String create =
        "CREATE TABLE copies.lagging UUID '%s' (v UInt32) ENGINE = MergeTree ORDER BY v"
            .formatted(UUID.randomUUID());
    for (Node node : cluster.nodes()) {
      try (Connection connection = DriverManager.getConnection(node.plainUrl("copies"));
          Statement statement = connection.createStatement()) {
        statement.execute(create);
        statement.execute("INSERT INTO lagging VALUES (%d)".formatted(node.number()));
        statement.execute("DETACH TABLE lagging");
        statement.execute("ATTACH TABLE lagging AS REPLICATED");
      }
    }
    try (LiveCatalog catalog = LiveCatalog.open(cluster.node(1).url("copies"), new Properties())) {
      TableName lagging = new TableName("copies", "lagging");
      assertThat(catalog.presence(lagging, "front", null)).isEqualTo(Presence.EVERY_NODE);
      assertThat(catalog.presence(lagging, "main", null)).isEqualTo(Presence.DIFFERENT_ROWS);
      assertThat(catalog.cluster("main").orElseThrow().shards().get(0).users())
          .containsExactly("default");
    }
  }

  @Test
  void anInsertSelectReachesEveryReplica() throws SQLException {
    table("d", "main", "0, 0 FROM numbers(0)");
    try (Connection connection =
            DriverManager.getConnection(
                cluster.node(1).url("copies") + "?" + Annex.AWAIT_PLACEMENT);
        Statement statement = connection.createStatement()) {
      statement.execute("INSERT INTO d SELECT * FROM a");
    }
    assertThat(cluster.nodes())
        .extracting(node -> node.value("SELECT count() FROM copies.d_l"))
        .containsOnly("30");
  }

  private static void table(String name, String copiesCluster, String rows) {
    String engine = " ENGINE = MergeTree ORDER BY intHash32(id + v) SAMPLE BY intHash32(id + v);";
    String local = "CREATE TABLE %s." + name + "_l " + COLUMNS + engine;
    String distributed =
        "CREATE TABLE %1$s."
            + name
            + " "
            + COLUMNS
            + " ENGINE = Distributed(%2$s, %1$s, "
            + name
            + "_l, id);";
    cluster.executeOnEveryNode(
        local.formatted("copies") + distributed.formatted("copies", copiesCluster));
    List.of(3, 4).forEach(node -> cluster.node(node).execute(local.formatted("far")));
    cluster.node(1).execute(distributed.formatted("far", "far"));
    cluster.node(1).execute("CREATE TABLE truth." + name + " AS copies." + name + "_l");
    for (String database : List.of("copies", "far", "truth")) {
      cluster.node(1).execute("INSERT INTO " + database + "." + name + " SELECT " + rows);
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @ParameterizedTest(name = "{0}: {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          copies | 2 | SELECT a.id, b.v FROM a JOIN b ON a.id = b.id
          copies | 2 | SELECT a.id, b.id FROM a FULL JOIN b ON a.id = b.id
          copies | 2 | SELECT id FROM a WHERE id NOT IN (SELECT id FROM b)
          copies | 4 | SELECT a.id, b.id FROM a JOIN b ON a.v = b.v
          copies | 4 | SELECT a.id, b.id FROM a RIGHT JOIN b ON a.v = b.v
          copies | 4 | SELECT a.id, c.v FROM a JOIN c ON a.id = c.id
          far    | 4 | SELECT a.id, b.v FROM a JOIN b ON a.id = b.id
          far    | 4 | SELECT id FROM a WHERE id IN (SELECT id FROM b)
          far    | 4 | SELECT a.id, b.id FROM a FULL JOIN b ON a.id = b.id
          far    | 6 | SELECT count() FROM a JOIN b ON a.id = b.id WHERE a.id IN (SELECT id FROM c)
          far    | 6 | SELECT count() FROM a RIGHT JOIN b ON a.id = b.id WHERE b.id IN (SELECT id FROM c)
          """)
  void givesTheRightRowsWithinItsPartialQueries(String database, int partials, String sql)
      throws SQLException {
    for (int analyzer : List.of(1, 0)) {
      String settings = "?clickhouse_setting_enable_analyzer=" + analyzer;
      String url = cluster.node(1).url(database) + settings;
      try (Connection connection =
              DriverManager.getConnection(
                  String.join("&", url, Annex.AWAIT_PLACEMENT, Fixture.COUNT_EVERY_SHARD));
          Connection truth =
              DriverManager.getConnection(cluster.node(1).plainUrl("truth") + settings);
          Statement statement = connection.createStatement()) {
        QueryResult actual = Answers.read(statement, statement.executeQuery(sql));

        assertSameResult(actual, QueryResult.of(truth, sql), connection.nativeSQL(sql));
        if (analyzer == 1) {
          assertThat(cluster.cost(statement).partialQueries()).isLessThanOrEqualTo(partials);
        }
      }
    }
  }
}
