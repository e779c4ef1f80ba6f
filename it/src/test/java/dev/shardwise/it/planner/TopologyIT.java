package dev.shardwise.it.planner;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.Script;
import dev.shardwise.testkit.Shard;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Layouts that the fixture lacks. Database {@code copies} has two shards of two replicas; {@code
 * far} lies on nodes 3 and 4, and the initiator has only its Distributed tables.
 */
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
            .cluster("crossed", Shard.on(1, 3), Shard.on(2, 4))
            .onEveryNode(Script.of("CREATE DATABASE copies; CREATE DATABASE far"))
            .onFirstNode(Script.of("CREATE DATABASE truth"))
            .start();
    table("a", "main", "number, number % 7 FROM numbers(60)");
    table("b", "main", "number * 2, number % 9 FROM numbers(50)");
    table("c", "crossed", "number * 3, number % 5 FROM numbers(30)");
  }

  private static void table(String name, String copiesCluster, String rows) {
    String local = "CREATE TABLE %s." + name + "_l " + COLUMNS + " ENGINE = MergeTree ORDER BY id;";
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
