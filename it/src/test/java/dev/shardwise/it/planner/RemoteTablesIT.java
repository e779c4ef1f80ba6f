package dev.shardwise.it.planner;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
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
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Colocation of tables that the initiator does not have. Database {@code gateway} lies on nodes 2
 * to 4, under the names of its Distributed tables. In {@code ring}, each of nodes 1 to 3 has
 * replicas of two shards, each in its {@code default_database}.
 */
@Tag("long")
class RemoteTablesIT {
  private static final String COLUMNS = "(id UInt32, v UInt32)";
  private static final String JOIN = "SELECT a.id, b.v FROM a FULL JOIN %s b ON a.id = b.id";
  private static ShardedCluster cluster;

  @BeforeAll
  static void start() {
    cluster =
        ShardedCluster.builder()
            .shards(4)
            .cluster("gateway", 2, 3, 4)
            .cluster("ring", Shard.on(1, 2), Shard.on(2, 3), Shard.on(3, 1))
            .defaultDatabases("ring", "s1", "s2", "s3")
            .onEveryNode(
                Script.of(
                    "CREATE DATABASE gateway; CREATE DATABASE ring; CREATE DATABASE s1; CREATE DATABASE s2; CREATE DATABASE s3; CREATE DATABASE truth"))
            .start();
    table("a", "number, number % 7 FROM numbers(60)");
    table("b", "number * 2, number % 9 FROM numbers(50)");
  }

  private static void table(String name, String rows) {
    String local = "CREATE TABLE %s." + name + COLUMNS + " ENGINE = MergeTree ORDER BY id;";
    for (Node node : cluster.nodes()) {
      node.execute(
          Stream.of("s1", "s2", "s3", node.number() == 1 ? "truth" : "gateway")
              .map(local::formatted)
              .collect(Collectors.joining()));
    }
    cluster
        .node(1)
        .execute(
            """
      CREATE TABLE gateway.%1$s %2$s ENGINE = Distributed(gateway, gateway, %1$s, id);
      CREATE TABLE ring.%1$s %2$s ENGINE = Distributed(ring, '', %1$s, id);
      INSERT INTO gateway.%1$s SELECT %3$s; INSERT INTO ring.%1$s SELECT %3$s; INSERT INTO truth.%1$s SELECT %3$s"""
                .formatted(name, COLUMNS, rows));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gateway", "ring"})
  void eachShardReadsItsOwnTables(String database) throws SQLException {
    Map<String, Integer> partials =
        Map.of(
            JOIN.formatted("b"),
            3,
            "SELECT id FROM a WHERE id NOT IN (SELECT id FROM b GROUP BY id HAVING max(v) > 3)",
            3,
            "SELECT a.id, c.id FROM a JOIN b ON a.id = b.id JOIN b c ON c.v = a.v",
            6,
            "SELECT id FROM a WHERE v IN (SELECT b.v FROM b JOIN a USING (id))",
            6);
    try (Connection connection = connect(database, "");
        Statement statement = connection.createStatement()) {
      for (Map.Entry<String, Integer> query : partials.entrySet()) {
        assertSameResult(
            Answers.read(statement, statement.executeQuery(query.getKey())),
            truth(query.getKey()),
            connection.nativeSQL(query.getKey()));
        assertThat(cluster.cost(ShardedCluster.queryId(statement)).partialQueries())
            .as(query.getKey())
            .isEqualTo(query.getValue());
      }
    }
  }

  /** In the ring it is on the second replica of its shard, which a statement need not reach. */
  @ParameterizedTest
  @CsvSource({"gateway, gateway", "ring, s1"})
  void aMisplacedRowOnAnyReplicaEndsIt(String database, String stored) throws SQLException {
    String name = "strayed_" + database;
    table(name, "number, 1 FROM numbers(20)");
    String sql = JOIN.formatted(name);
    try (Connection connection = connect(database, "")) {
      assertThat(connection.nativeSQL(sql)).contains("distributed_product_mode");
      cluster.node(2).execute("INSERT INTO %s.%s VALUES (31, 5)".formatted(stored, name));
      Answers.afterAChange(connection, sql);
      assertThat(connection.nativeSQL(sql)).doesNotContain("distributed_product_mode");
    }
  }

  @Test
  void soDoesAColumnThatAShardHasInAnotherType() throws SQLException {
    table("altered", "number, 1 FROM numbers(20)");
    String sql = JOIN.formatted("altered");
    try (Connection connection = connect("gateway", "")) {
      assertThat(connection.nativeSQL(sql)).contains("distributed_product_mode");
      cluster.node(3).execute("ALTER TABLE gateway.altered MODIFY COLUMN v UInt64");
      assertSameResult(Answers.afterAChange(connection, sql), truth(sql), sql);
      assertThat(connection.nativeSQL(sql)).doesNotContain("distributed_product_mode");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"readonly=1", "enable_analyzer=0"})
  void withoutTheSettingTheTableTravels(String setting) throws SQLException {
    String sql = "SELECT count() FROM a JOIN b ON a.id = b.id";
    try (Connection connection = connect("gateway", "&clickhouse_setting_" + setting)) {
      assertThat(connection.nativeSQL(sql)).contains("GLOBAL JOIN");
      assertSameResult(Answers.of(connection, sql, List.of()), truth(sql), sql);
    }
  }

  @Test
  void finalOverATableWithNoKeyIsInDoubt() throws SQLException {
    for (Node node : cluster.nodes().subList(1, 4)) {
      node.execute(
          "CREATE TABLE gateway.versions " + COLUMNS + " ENGINE = ReplacingMergeTree ORDER BY id");
    }
    cluster
        .node(1)
        .execute(
            "CREATE TABLE gateway.versions "
                + COLUMNS
                + " ENGINE = Distributed(gateway, gateway, versions, rand())");
    try (Connection connection = connect("gateway", "")) {
      assertThat(Runs.rules(connection, "SELECT count() FROM versions FINAL"))
          .contains("final-across-shards");
    }
  }

  private static QueryResult truth(String sql) throws SQLException {
    try (Connection truth = DriverManager.getConnection(cluster.node(1).plainUrl("truth"))) {
      return QueryResult.of(truth, sql);
    }
  }

  private static Connection connect(String database, String more) throws SQLException {
    return DriverManager.getConnection(
        cluster.node(1).url(database)
            + "?"
            + Annex.AWAIT_PLACEMENT
            + "&"
            + Fixture.COUNT_EVERY_SHARD
            + more);
  }
}
