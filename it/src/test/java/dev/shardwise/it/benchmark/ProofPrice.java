package dev.shardwise.it.benchmark;

import dev.shardwise.it.Case;
import dev.shardwise.it.Results;
import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** What the proof of placement costs: each query through Shardwise, with it and without it. */
final class ProofPrice {
  private static final int ROUNDS = 41;
  private static final int BATCH_ROWS = 2_000;
  private static final long BATCH_PAUSE_MILLIS = 250;
  private static final long POOL_LESS_ROWS = 60_000_000;

  /** Opens what it needs, and runs one query. */
  private interface Run {
    QueryResult once() throws SQLException;
  }

  private final Node node;
  private final String url;

  ProofPrice(ShardedCluster cluster) {
    this.node = cluster.node(1);
    this.url = Contender.SHARDWISE.url(node, Workload.DATABASE);
  }

  /** The workload's queries that are colocated, and the one of least work. */
  String table(boolean streaming) throws SQLException {
    MarkdownTable table =
        new MarkdownTable(
            List.of(
                streaming ? "While rows stream in" : "At rest",
                "With the proof",
                "Without",
                "Ratio"));
    AtomicBoolean done = new AtomicBoolean(!streaming);
    CompletableFuture<Void> stream = CompletableFuture.runAsync(() -> stream(done));
    try (Connection proving = DriverManager.getConnection(url);
        Connection periodic = DriverManager.getConnection(url + "&shardwise.proof=off")) {
      Map<String, String> queries = new LinkedHashMap<>();
      Case.read("benchmark/cases.txt").stream()
          .filter(query -> query.plan().equals("colocate"))
          .forEach(query -> queries.put(query.name(), query.query()));
      queries.put(
          "one-customer",
          "SELECT count() FROM customer WHERE cust = 7 AND cust IN (SELECT cust FROM customer WHERE cust = 7)");
      for (Map.Entry<String, String> query : queries.entrySet()) {
        String sql = query.getValue();
        if (!proving.nativeSQL(sql).contains("throwIf")) {
          throw new IllegalStateException(
              query.getKey() + " has no guard: " + proving.nativeSQL(sql));
        }
        table.add(
            row(
                query.getKey(),
                () -> QueryResult.of(proving, sql),
                () -> QueryResult.of(periodic, sql)));
      }
    } finally {
      done.set(true);
      stream.join();
    }
    return table.toString();
  }

  /** A new connection for each query, as an application without a pool makes. */
  String poolLess(ShardedCluster cluster, double scale) throws SQLException {
    cluster.executeOnEveryNode(
        """
        CREATE TABLE shop.click_l (cust UInt64, page UInt16) ENGINE = MergeTree ORDER BY cust;
        CREATE TABLE shop.click AS shop.click_l ENGINE = Distributed(main, shop, click_l, cust)
        """);
    for (Node each : cluster.nodes()) {
      each.execute(
          "INSERT INTO shop.click_l SELECT intDiv(number, 30) * 4 + %d, number %% 1000 FROM numbers(%d); OPTIMIZE TABLE shop.click_l FINAL"
              .formatted(each.shard() - 1, Math.round(POOL_LESS_ROWS * scale / 4)));
    }
    String sql =
        "SELECT count(), sum(page) FROM click k %s c ON k.cust = c.cust WHERE k.cust < 200000 AND c.cust < 200000";
    Run ours = () -> withNewConnection(url, sql.formatted("JOIN customer"));
    MarkdownTable table =
        new MarkdownTable(
            List.of(
                "Without a pool, the plain driver sends", "Shardwise", "Plain driver", "Ratio"));
    for (String join : List.of("GLOBAL JOIN customer", "JOIN shop.customer_l")) {
      table.add(
          row(
              join,
              ours,
              () -> withNewConnection(node.plainUrl(Workload.DATABASE), sql.formatted(join))));
    }
    return table.toString();
  }

  private static QueryResult withNewConnection(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return QueryResult.of(connection, sql);
    }
  }

  /** The two take turns to go first, and must agree every time. */
  private static List<String> row(String name, Run one, Run other) throws SQLException {
    QueryResult expected = other.once();
    one.once();
    List<Run> runs = List.of(one, other);
    double[][] millis = new double[2][ROUNDS];
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
      int which = (turn + turn / 2) % 2;
      long start = System.nanoTime();
      QueryResult result = runs.get(which).once();
      millis[which][turn / 2] = (System.nanoTime() - start) / 1e6;
      Results.assertSameResult(result, expected, name);
    }
    double first = median(millis[0]);
    double second = median(millis[1]);
    return List.of(
        name,
        String.format(Locale.ROOT, "%.0f ms", first),
        String.format(Locale.ROOT, "%.0f ms", second),
        String.format(Locale.ROOT, "%.2fx", first / second));
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  /** Rows that match nothing, so that every answer stays the same. */
  private void stream(AtomicBoolean done) {
    for (long batch = 0; !done.get(); batch++) {
      String insert =
          batch % 2 == 0
              ? "INSERT INTO shop.orders SELECT number, number, 0, 0 FROM numbers(%d, %d)"
              : "INSERT INTO shop.customer SELECT number, 0, '' FROM numbers(%d, %d)";
      node.execute(insert.formatted(1_000_000_000 + batch * BATCH_ROWS, BATCH_ROWS));
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(BATCH_PAUSE_MILLIS));
    }
  }
}
