package dev.shardwise.it.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the shards put into hash tables, when a large table meets a cycle of small ones. */
class StreamFirstTableIT {
  private static final long SALES = 1_200_000;
  private static final String QUERY =
      """
      SELECT count() FROM sale s JOIN orders o ON s.id = o.id JOIN seller e ON s.seller = e.seller
      JOIN buyer b ON b.buyer = o.buyer AND b.land = e.land JOIN land l ON l.land = e.land
      JOIN region r ON r.region = l.region WHERE r.name = '1' AND o.day < 15
      """;

  private final ShardedCluster cluster = Fixture.cluster();

  @BeforeAll
  static void load() {
    Fixture.cluster()
        .executeOnEveryNode(
            """
            CREATE DATABASE streamed;
            CREATE TABLE streamed.sale_l (id UInt64, seller UInt64) ENGINE = MergeTree ORDER BY id;
            CREATE TABLE streamed.sale AS streamed.sale_l ENGINE = Distributed(main, streamed, sale_l, id);
            CREATE TABLE streamed.orders_l (id UInt64, buyer UInt64, day UInt8) ENGINE = MergeTree ORDER BY id;
            CREATE TABLE streamed.orders AS streamed.orders_l ENGINE = Distributed(main, streamed, orders_l, id);
            CREATE TABLE streamed.seller ORDER BY seller AS SELECT number AS seller, number % 25 AS land FROM numbers(1000);
            CREATE TABLE streamed.buyer ORDER BY buyer AS SELECT number AS buyer, number % 25 AS land FROM numbers(10000);
            CREATE TABLE streamed.land ORDER BY land AS SELECT number AS land, number % 5 AS region FROM numbers(25);
            CREATE TABLE streamed.region ORDER BY region AS SELECT number AS region, toString(number) AS name FROM numbers(5)
            """);
    Fixture.cluster()
        .node(1)
        .execute(
            """
            INSERT INTO streamed.sale SELECT intDiv(number, 4), cityHash64(number) %% 1000 FROM numbers(%d);
            INSERT INTO streamed.orders SELECT number, cityHash64(number) %% 10000, intHash32(number) %% 100 FROM numbers(%d)
            """
                .formatted(SALES, SALES / 4));
  }

  @AfterAll
  static void drop() {
    Fixture.cluster().executeOnEveryNode("DROP DATABASE streamed");
  }

  @Test
  void theShardsKeepTheOrderOfTheJoinsAndHashOnlyTheSmallerTables() throws SQLException {
    String ownOrder =
        "&shardwise.disable=stream-first-table&clickhouse_setting_query_plan_join_swap_table=false";

    assertThat(rowsHashed("")).isLessThan(SALES / 10);
    assertThat(rowsHashed(ownOrder)).as("in the server's own order").isGreaterThan(SALES / 6);
  }

  /** In a first run: the server has learnt no sizes from earlier ones. */
  private long rowsHashed(String options) throws SQLException {
    String url =
        "%s?clickhouse_setting_use_hash_table_stats_for_join_reordering=0&%s&%s%s"
            .formatted(
                cluster.node(1).url("streamed"),
                Fixture.COUNT_EVERY_SHARD,
                Annex.AWAIT_PLACEMENT,
                options);
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      QueryResult.of(statement.executeQuery(QUERY));
      String id = ShardedCluster.queryId(statement);
      assertThat(cluster.cost(id).partialQueries()).isEqualTo(4);
      String select =
          "SELECT sum(ProfileEvents['JoinBuildTableRowCount']) FROM system.query_log WHERE NOT is_initial_query AND initial_query_id = "
              + Quoting.string(id);
      return cluster.nodes().stream().mapToLong(node -> Long.parseLong(node.value(select))).sum();
    }
  }
}
