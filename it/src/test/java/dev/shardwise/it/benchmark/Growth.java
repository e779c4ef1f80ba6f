package dev.shardwise.it.benchmark;

import dev.shardwise.testkit.ClusterBuilder;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The same two INs over the same rows, spread over more and more shards. */
final class Growth {
  static final List<Contender> CONTENDERS =
      List.of(Contender.SHARDWISE, Contender.ALLOW, Contender.GLOBAL);

  private static final int PROJECTED_SHARDS = 100;
  private static final String ON_KEY =
      "SELECT sum(amount) FROM orders WHERE cust IN (SELECT cust FROM customer WHERE region < 20)";
  private static final String OFF_KEY =
      "SELECT sum(amount) FROM orders WHERE id IN (SELECT cust FROM customer WHERE region < 20)";
  private static final String SCHEMA =
      """
      CREATE DATABASE %1$s;
      CREATE TABLE %1$s.orders_l (id UInt64, cust UInt64, amount UInt32) ENGINE = MergeTree ORDER BY id;
      CREATE TABLE %1$s.orders AS %1$s.orders_l ENGINE = Distributed(%1$s, %1$s, orders_l, cust);
      CREATE TABLE %1$s.customer_l (cust UInt64, region UInt16) ENGINE = MergeTree ORDER BY cust;
      CREATE TABLE %1$s.customer AS %1$s.customer_l ENGINE = Distributed(%1$s, %1$s, customer_l, cust);
      """;
  private static final String ROWS =
      """
      INSERT INTO %1$s.customer SELECT number, intHash32(number) %% 200 FROM numbers(%2$d);
      INSERT INTO %1$s.orders SELECT number, intHash64(number) %% %2$d, number %% 1000 FROM numbers(4 * %2$d);
      """;

  private Growth() {}

  static Scores run(List<Integer> sizes, double scale, Duration enough) throws SQLException {
    ClusterBuilder builder = ShardedCluster.builder().shards(sizes.get(sizes.size() - 1));
    sizes.forEach(n -> builder.cluster("first" + n, IntStream.rangeClosed(1, n).toArray()));
    Scores scores = new Scores(CONTENDERS);
    try (ShardedCluster cluster = builder.start()) {
      for (int shards : sizes) {
        String database = "first" + shards;
        cluster.nodes().subList(0, shards).forEach(n -> n.execute(SCHEMA.formatted(database)));
        cluster
            .node(1)
            .execute(ROWS.formatted(database, Math.max(100, Math.round(250_000 * scale))));
        String reference = Contender.GLOBAL.url(cluster.node(1), database);
        try (Race race =
                new Race(
                    cluster,
                    contender -> contender.url(cluster.node(1), database),
                    CONTENDERS,
                    enough);
            Connection global = DriverManager.getConnection(reference)) {
          for (String sql : List.of(ON_KEY, OFF_KEY)) {
            scores.add(name(shards, sql), race.run(contender -> sql, QueryResult.of(global, sql)));
          }
        }
      }
    }
    return scores;
  }

  /** What 100 shards would cost, by the formula that fits every measured size, if one does. */
  static String projection(Scores scores, List<Integer> sizes) {
    MarkdownTable table =
        new MarkdownTable(List.of("IN", "Through", "Measured", "100 shards (a projection)"));
    for (String sql : List.of(ON_KEY, OFF_KEY)) {
      for (Contender contender : CONTENDERS) {
        List<String> cells = List.of("no formula fits", "-");
        for (Formula formula : Formula.values()) {
          if (sizes.stream()
              .allMatch(
                  n -> partials(scores.byQuery().get(name(n, sql)), contender) == formula.at(n))) {
            cells = List.of(formula.text, "" + formula.at(PROJECTED_SHARDS));
          }
        }
        table.add(List.of(kind(sql), contender.label(), cells.get(0), cells.get(1)));
      }
    }
    return "Partial queries on N shards.\n\n" + table;
  }

  private static int partials(Map<Contender, Outcome> outcomes, Contender contender) {
    return outcomes.get(contender) instanceof Outcome.Right right
        ? right.cost().partialQueries()
        : -1;
  }

  private static String name(int shards, String sql) {
    return shards + " shards, " + kind(sql);
  }

  private static String kind(String sql) {
    return sql.equals(ON_KEY) ? "on the key" : "off the key";
  }

  private enum Formula {
    ONE_ROUND("N", 1, 0),
    TWO_ROUNDS("2N", 2, 0),
    THREE_ROUNDS("3N", 3, 0),
    FAN_OUT("N + N^2", 1, 1);

    private final String text;
    private final int linear;
    private final int square;

    Formula(String text, int linear, int square) {
      this.text = text;
      this.linear = linear;
      this.square = square;
    }

    int at(int shards) {
      return linear * shards + square * shards * shards;
    }
  }
}
