package dev.shardwise.testkit;

import static dev.shardwise.testkit.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ShardedClusterIT {
  private static final User READER =
      User.named("reader")
          .withPassword("<&'\" é")
          .withSetting("readonly", 1)
          .withGrant("SELECT ON shop.*");

  private static ShardedCluster cluster;

  @BeforeAll
  static void start() {
    cluster =
        ShardedCluster.builder()
            .name("shop-cluster")
            .shards(2)
            .replicas(2)
            .weights(3, 1)
            .cluster("back", 3, 1)
            .macro("zone", "a<b")
            .setting("prefer_localhost_replica", 0)
            .user(READER)
            .user(User.named("few").withRowFilter("shop", "item_l", "id < 8"))
            .database("shop")
            .withoutKeeper()
            .onEveryNode(
                Script.of(
                    """
                    CREATE TABLE item_l (id UInt32) ENGINE = MergeTree ORDER BY id;
                    CREATE TABLE item AS item_l ENGINE = Distributed('{cluster}', shop, item_l, id);
                    """))
            .onFirstNode(Script.of("INSERT INTO item SELECT number FROM numbers(100)"))
            .start();
  }

  @AfterAll
  static void closingEndsEveryNode() {
    cluster.close();
    assertThat(cluster.nodes()).noneMatch(Node::isRunning);
  }

  @Test
  void rowsGoToShardsByWeightAndToEveryReplica() {
    assertThat(cluster.nodes())
        .extracting(node -> node.value("SELECT count() FROM item_l"))
        .containsExactly("75", "75", "25", "25");
  }

  @Test
  void eachNodeKnowsItselfAndItsMacros() {
    assertThat(
            cluster
                .node(3)
                .query(
                    "SELECT cluster, shard_num FROM system.clusters WHERE is_local AND cluster IN ('back', 'shop-cluster') ORDER BY 1"))
        .containsExactly(List.of("back", "1"), List.of("shop-cluster", "2"));
    assertThat(
            cluster
                .node(3)
                .query("SELECT getMacro('shard'), getMacro('replica'), getMacro('zone')"))
        .containsExactly(List.of("2", "node3", "a<b"));
  }

  @Test
  void aUserHasTheirProfileAndGrantsAndNoMore() throws SQLException {
    try (Connection connection =
        cluster.dataSource().getConnection(READER.name(), READER.password())) {
      assertThat(
              QueryResult.of(
                      connection,
                      "SELECT count(), getSetting('prefer_localhost_replica') FROM item")
                  .rows())
          .containsExactly(List.of("100", "false"));
      assertThatThrownBy(() -> QueryResult.of(connection, "SELECT 1 SETTINGS max_threads = 7"))
          .hasMessageContaining("READONLY");
      assertThatThrownBy(() -> QueryResult.of(connection, "SELECT * FROM system.clusters"))
          .hasMessageContaining("ACCESS_DENIED");
    }
  }

  @Test
  void aRowFilterHidesRowsFromItsUser() throws SQLException {
    try (Connection connection = DriverManager.getConnection(cluster.plainUrl() + "?user=few")) {
      assertThat(QueryResult.of(connection, "SELECT count() FROM item_l").rows())
          .containsExactly(List.of("6"));
    }
  }

  @Test
  void theOneNodeCopyTakesOneReplicaOfEachShard() {
    assertThat(cluster.resultOnOneNode("SELECT count() FROM item").rows())
        .containsExactly(List.of("100"));
  }

  @Test
  void aNodeComesBackAtTheSameUrlWithItsRowsAndItsQueryLog() throws SQLException {
    Node node = cluster.node(4);
    String url = node.plainUrl();
    node.execute("SYSTEM FLUSH LOGS");

    node.kill();
    assertThat(node.isRunning()).isFalse();
    assertThatQuery(cluster, "SELECT count() FROM item")
        .throughPlainDriver()
        .costsAtMostPartialQueries(2);
    node.restart();
    node.stop();
    assertThatThrownBy(() -> node.value("SELECT 1")).hasMessageContaining("No answer");
    node.restart();

    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      assertThat(QueryResult.of(statement.executeQuery("SELECT count() FROM item_l")).rows())
          .containsExactly(List.of("25"));
      assertThat(cluster.cost(statement).sql()).isEqualTo("SELECT count() FROM item_l");
    }
  }

  @Test
  void aCostHoldsTheBytesAndMemoryOfTheQuery() throws SQLException {
    try (Connection connection = DriverManager.getConnection(cluster.plainUrl());
        Statement statement = connection.createStatement()) {
      QueryResult.of(statement.executeQuery("SELECT max(id) FROM item"));
      String small = ShardedCluster.queryId(statement);
      QueryResult.of(
          statement.executeQuery(
              "SELECT max(id) FROM item WHERE id GLOBAL IN (SELECT rand64() FROM numbers(500000))"));
      List<QueryCost> costs = cluster.costs(List.of(small, ShardedCluster.queryId(statement)));

      assertThat(costs.get(0).partials())
          .extracting(partial -> cluster.node(partial.node()).shard())
          .containsExactly(1, 2);
      assertThat(costs.get(0).rowsRead()).isPositive();
      assertThat(costs.get(0).bytesSent()).isBetween(1L, 1_000_000L);
      assertThat(costs.get(1).bytesSent()).isGreaterThan(2 * 500_000 * 8);
      assertThat(costs.get(1).peakMemory()).isGreaterThan(costs.get(0).peakMemory());
    }
  }

  @Test
  void nodesOutliveQueriesThatFailOnTheShards() {
    for (int round = 0; round < 20; round++) {
      assertThatThrownBy(() -> cluster.node(1).query("SELECT throwIf(id > 2, 'boom') FROM item"))
          .hasMessageContaining("boom");
    }
    assertThat(cluster.nodes()).allMatch(Node::isRunning);
  }

  @Test
  void aScriptThatFailsIsNamedWithItsLineAndNode() {
    ClusterBuilder broken =
        ShardedCluster.builder()
            .shards(1)
            .withoutKeeper()
            .onEveryNode(Script.of("SELECT 1;\nSELECT * FROM nowhere"));

    assertThatThrownBy(broken::start)
        .isInstanceOf(ClusterException.class)
        .hasMessageContainingAll("line 2, on node 1", "UNKNOWN_TABLE");
  }

  @Test
  void aNodeThatCannotStartShowsWhy() {
    ClusterBuilder broken =
        ShardedCluster.builder().shards(1).withoutKeeper().setting("no_such_setting", 1);

    assertThatThrownBy(broken::start)
        .isInstanceOf(ClusterException.class)
        .hasMessageContaining("no_such_setting");
  }
}
