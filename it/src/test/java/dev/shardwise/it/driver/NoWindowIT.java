package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.ClusterException;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Another client misplaces a row while rows stream in, and the queries that are sent right
 * afterwards get the answers of one node. Each round has new tables, and a seed of its own.
 */
@Tag("long")
class NoWindowIT {
  private static final List<Misplacement> WAYS = List.of(Misplacement.values());
  private static final int THREADS = 4;
  private static final int QUERIES_A_ROUND = 8;

  /** In {a} and {b}, which hold the streamed rows too; only those have large ids. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT count(), sum(a.id) FROM {a} a JOIN {b} b ON a.id = b.id WHERE a.id < 1000",
          "SELECT count(), sum(a.id) FROM {a} a GLOBAL JOIN {b} b ON a.id = b.id WHERE a.id < 1000",
          "SELECT a.id, b.v FROM {a} a LEFT JOIN {b} b ON a.id = b.id WHERE a.id < 1000",
          "SELECT a.id, b.id FROM {a} a FULL JOIN {b} b ON a.id = b.id WHERE a.id < 1000 AND b.id < 1000",
          "SELECT id FROM {a} WHERE id IN (SELECT id FROM {b}) AND id < 1000 ORDER BY id DESC LIMIT 900",
          "SELECT id FROM {a} WHERE id GLOBAL NOT IN (SELECT id FROM {b}) AND id < 1000 LIMIT 900",
          "SELECT b.id, count() FROM {b} b JOIN (SELECT id FROM {a} GROUP BY id) a ON a.id = b.id WHERE b.id < 1000 GROUP BY b.id",
          "SELECT sum(id) FROM (SELECT a.id AS id FROM {a} a JOIN {b} b ON a.id = b.id JOIN {a} c ON c.id = a.id WHERE a.id < 1000)",
          "SELECT 0 AS id UNION ALL SELECT id FROM {b} WHERE id IN (SELECT id FROM {a}) AND id < 1000",
          "SELECT a.id, count() OVER () FROM {a} a JOIN {b} b ON a.id = b.id WHERE a.id < 1000");

  private static final List<String> USERS =
      List.of("user=default", Fixture.as(Lab.NARROW), Fixture.as(Lab.NARROW_READONLY));

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger failedProofs = new AtomicInteger();

  @AfterEach
  void endThreads() {
    threads.shutdownNow();
  }

  @Test
  void twoThousandQueries() throws Exception {
    run(Long.getLong("shardwise.seed", 1_000), 2_000 / QUERIES_A_ROUND);
  }

  private void run(long firstSeed, int rounds) throws Exception {
    int caught = 0;
    for (long seed = firstSeed; seed < firstSeed + rounds; seed++) {
      failedProofs.set(0);
      round(seed);
      caught += failedProofs.get() > 0 ? 1 : 0;
    }
    System.out.printf(
        "%d queries were right; a proof failed in %d of %d rounds%n",
        rounds * QUERIES_A_ROUND, caught, rounds);
    // In the others, a check in the background came first.
    assertThat(caught)
        .as("rounds in which a statement met the row itself")
        .isGreaterThan(rounds / 2);
  }

  private void round(long seed) throws Exception {
    SplittableRandom dice = new SplittableRandom(seed);
    Misplacement way = WAYS.get(Math.floorMod(seed, WAYS.size()));
    Pair pair = tables(way.cluster());
    boolean left = dice.nextBoolean();
    String table = left ? pair.left() : pair.right();
    // The left table lacks the multiples of 7, and the right one those of 5.
    long id = (left ? 21L : 15L) * (1 + dice.nextInt(4));
    way.prepare(table, id);
    String analyzer = "clickhouse_setting_enable_analyzer=" + dice.nextInt(2);
    String user = USERS.get(dice.nextInt(USERS.size()));
    List<String> queries =
        dice.ints(QUERIES_A_ROUND, 0, QUERIES.size()).mapToObj(QUERIES::get).toList();
    String round = "seed %d, %s in %s, %s, %s".formatted(seed, way, table, user, analyzer);

    AtomicBoolean done = new AtomicBoolean();
    Future<?> load = threads.submit(() -> stream(pair, done));
    HikariConfig config = new HikariConfig();
    // A read-only user may not send a setting.
    config.setJdbcUrl(user.contains("readonly") ? Lab.url(user) : Lab.url(user, analyzer));
    config.setMaximumPoolSize(THREADS);
    try (HikariDataSource pool = new HikariDataSource(config)) {
      try (Connection connection = pool.getConnection()) {
        for (String query : queries) {
          assertThat(connection.nativeSQL(over(pair, query, ""))).as(round).contains("_l`");
        }
      }
      way.misplace(pair, table, id);
      List<Future<QueryResult>> answers = new ArrayList<>();
      queries.forEach(query -> answers.add(threads.submit(() -> ask(pool, over(pair, query, "")))));
      List<QueryResult> results = new ArrayList<>();
      for (Future<QueryResult> answer : answers) {
        results.add(answer.get());
      }
      done.set(true);
      load.get();
      assertAsOnOneNode(pair, queries, results, round);
    } finally {
      done.set(true);
    }
    drop(pair);
  }

  private static Pair tables(String cluster) {
    Pair pair =
        Pair.of(
            cluster, "(id UInt32, p UInt8, v UInt32) ENGINE = MergeTree PARTITION BY p ORDER BY v");
    String fill =
        "INSERT INTO %s SELECT number, 0, number FROM numbers(1, 200) WHERE number %% %d != 0";
    Lab.node(1).execute(fill.formatted(pair.left(), 7) + ";" + fill.formatted(pair.right(), 5));
    return pair;
  }

  /** Well-placed rows, through the Distributed tables. */
  private static void stream(Pair pair, AtomicBoolean done) {
    for (int batch = 1; !done.get(); batch++) {
      String table = batch % 2 == 0 ? pair.left() : pair.right();
      try {
        Lab.node(1)
            .execute(
                "INSERT INTO %s SELECT number, 1, number FROM numbers(%d, 50)"
                    .formatted(table, 1000 * batch));
      } catch (ClusterException e) {
        assertThat(e)
            .as("only a table that is being made anew may be missing")
            .hasMessageFindingMatch("UNKNOWN_TABLE|TABLE_UUID_MISMATCH");
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
    }
  }

  private QueryResult ask(HikariDataSource pool, String sql) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      QueryResult result = QueryResult.of(statement.executeQuery(sql));
      if (Jdbc.warnings(statement).stream().anyMatch(warning -> warning.startsWith("01S09"))) {
        failedProofs.incrementAndGet();
      }
      return result;
    }
  }

  private static void assertAsOnOneNode(
      Pair pair, List<String> queries, List<QueryResult> results, String round)
      throws SQLException {
    for (String table : List.of(pair.left(), pair.right())) {
      Lab.node(1)
          .execute("CREATE TABLE %1$s_one ENGINE = Memory AS SELECT * FROM %1$s".formatted(table));
    }
    try (Connection one = DriverManager.getConnection(Lab.cluster().plainUrl())) {
      for (int at = 0; at < queries.size(); at++) {
        assertThat(results.get(at).rows())
            .as("%s: %s", round, queries.get(at))
            .containsExactlyInAnyOrderElementsOf(
                QueryResult.of(one, over(pair, queries.get(at), "_one")).rows());
      }
    }
  }

  private static void drop(Pair pair) {
    Lab.cluster()
        .executeOnEveryNode(
            Stream.of("", "_y", "_x", "_l", "_one")
                .flatMap(suffix -> Stream.of(pair.left() + suffix, pair.right() + suffix))
                .collect(Collectors.joining(", ", "DROP TABLE IF EXISTS ", "")));
  }

  private static String over(Pair pair, String query, String suffix) {
    return query.replace("{a}", pair.left() + suffix).replace("{b}", pair.right() + suffix);
  }
}
