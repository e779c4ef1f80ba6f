package dev.shardwise.it.benchmark;

import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.it.Case;
import dev.shardwise.it.Fixture;
import dev.shardwise.it.Results;
import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import dev.shardwise.testkit.User;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What validation costs where it shows: on the queries of {@code short.txt}. */
final class ShortQueries {
  /** Has no grant that makes a validation quicker. */
  static final User NARROW = User.named("narrow").withPassword("n").withGrant("SELECT ON shop.*");

  private static final int WARM_UP = 20;
  private static final int ROUNDS = 101;
  private static final int BATCH_ROWS = 2_000;
  private static final long BATCH_PAUSE_MILLIS = 250;
  private static final int CLIENTS = 8;
  private static final int SPELLS = 5;
  private static final Duration SPELL = Duration.ofSeconds(2);
  private static final long POOL_LESS_ROWS = 60_000_000;

  /** Opens what it needs, and runs one query. */
  private interface Run {
    QueryResult once() throws SQLException;
  }

  private final ShardedCluster cluster;
  private final Node node;
  private final String url;
  private final String plainUrl;
  private final String globalUrl;
  private final List<Case> queries = Case.read("benchmark/short.txt");

  ShortQueries(ShardedCluster cluster) {
    this.cluster = cluster;
    this.node = cluster.node(1);
    this.url = Contender.SHARDWISE.url(node, Workload.DATABASE);
    this.plainUrl = Contender.HAND_TUNED.url(node, Workload.DATABASE);
    this.globalUrl = Contender.GLOBAL.url(node, Workload.DATABASE);
  }

  String oneClient(boolean streaming) throws SQLException {
    MarkdownTable table =
        new MarkdownTable(
            List.of(
                streaming ? "While rows stream in" : "At rest",
                "Shardwise",
                "hand-written",
                Contender.GLOBAL.label(),
                "Over that setting",
                "With `SELECT ON db.*` alone"));
    AtomicBoolean done = new AtomicBoolean(!streaming);
    CompletableFuture<Void> stream = CompletableFuture.runAsync(() -> stream(done));
    try (Connection ours = DriverManager.getConnection(url);
        Connection narrow = DriverManager.getConnection(url + "&" + Fixture.as(NARROW));
        Connection plain = DriverManager.getConnection(plainUrl);
        Connection global = DriverManager.getConnection(globalUrl)) {
      for (Case query : queries) {
        double[] millis =
            medians(
                query.name(),
                List.of(
                    () -> QueryResult.of(ours, query.query()),
                    () -> QueryResult.of(plain, query.example()),
                    () -> QueryResult.of(global, query.query())));
        // By itself, so that the others do not run in its wake.
        double[] ofNarrow =
            medians(
                query.name(),
                List.of(
                    () -> QueryResult.of(narrow, query.query()),
                    () -> QueryResult.of(global, query.query())));
        table.add(
            List.of(
                query.name(),
                time(millis[0]),
                time(millis[1]),
                time(millis[2]),
                ratio(millis[0], millis[2]),
                ratio(ofNarrow[0], ofNarrow[1])));
      }
    } finally {
      done.set(true);
      stream.join();
    }
    return table.toString();
  }

  /** The contenders take turns, each with a pool of its own. */
  String pooledClients() {
    MarkdownTable table =
        new MarkdownTable(
            List.of(
                CLIENTS + " clients, queries a second",
                "Shardwise",
                "hand-written",
                Contender.GLOBAL.label(),
                "Share of hand-written"));
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try (HikariDataSource ours = pool(url);
        HikariDataSource plain = pool(plainUrl);
        HikariDataSource global = pool(globalUrl)) {
      for (Case query : queries) {
        double[][] rates = new double[3][SPELLS];
        for (int spell = 0; spell < SPELLS; spell++) {
          rates[0][spell] = rate(threads, ours, query.query());
          rates[1][spell] = rate(threads, plain, query.example());
          rates[2][spell] = rate(threads, global, query.query());
        }
        List<String> cells = new ArrayList<>(List.of(query.name()));
        Arrays.stream(rates)
            .forEach(one -> cells.add(String.format(Locale.ROOT, "%.0f", median(one))));
        cells.add(ratio(median(rates[0]), median(rates[1])));
        table.add(cells);
      }
    } finally {
      threads.shutdownNow();
    }
    return table.toString();
  }

  /** A new connection for each query, as an application without a pool makes. */
  String poolLess(double scale) throws SQLException {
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
      double[] millis =
          medians(join, List.of(ours, () -> withNewConnection(plainUrl, sql.formatted(join))));
      table.add(List.of(join, time(millis[0]), time(millis[1]), ratio(millis[0], millis[1])));
    }
    return table.toString();
  }

  private static HikariDataSource pool(String url) {
    HikariDataSource pool = Fixture.pool(url);
    pool.setMaximumPoolSize(CLIENTS);
    return pool;
  }

  private static double rate(ExecutorService threads, HikariDataSource pool, String sql) {
    long start = System.nanoTime();
    Supplier<Integer> client =
        () -> {
          int count = 0;
          for (; System.nanoTime() - start < SPELL.toNanos(); count++) {
            try (Connection connection = pool.getConnection()) {
              QueryResult.of(connection, sql);
            } catch (SQLException e) {
              throw new IllegalStateException(e);
            }
          }
          return count;
        };
    List<CompletableFuture<Integer>> clients =
        Stream.generate(() -> CompletableFuture.supplyAsync(client, threads))
            .limit(CLIENTS)
            .toList();
    return clients.stream().mapToInt(CompletableFuture::join).sum()
        * 1e9
        / (System.nanoTime() - start);
  }

  private static QueryResult withNewConnection(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      return QueryResult.of(connection, sql);
    }
  }

  /** They run in a new order each round, and must agree every time. */
  private static double[] medians(String name, List<Run> runs) throws SQLException {
    QueryResult expected = runs.get(runs.size() - 1).once();
    List<Integer> order = new ArrayList<>(IntStream.range(0, runs.size()).boxed().toList());
    Random dice = new Random(1);
    double[][] millis = new double[runs.size()][ROUNDS];
    for (int round = -WARM_UP; round < ROUNDS; round++) {
      Collections.shuffle(order, dice);
      for (int which : order) {
        long start = System.nanoTime();
        QueryResult result = runs.get(which).once();
        millis[which][Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
        Results.assertSameResult(result, expected, name);
      }
    }
    return Arrays.stream(millis).mapToDouble(ShortQueries::median).toArray();
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  private static String time(double millis) {
    return String.format(Locale.ROOT, "%.0f ms", millis);
  }

  private static String ratio(double one, double other) {
    return String.format(Locale.ROOT, "%.2fx", one / other);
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
