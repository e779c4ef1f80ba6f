package dev.shardwise.it.differential;

import dev.shardwise.it.planner.Annex;
import dev.shardwise.it.planner.Answers;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Generated joins from a table that grows while they run. Each treats its left rows alone, so it
 * must return the rows of all that had arrived when it began, and no row that one node would not
 * return once all have arrived.
 */
final class Arrivals {
  private static final int BATCH = 8;
  private static final int ALL_ROWS = 60_000;
  private static final int RECENT_ROWS = 100;

  /** A Distributed table, and one that only the initiator has. */
  private static final List<String> TABLES = List.of("arrival", "inbox");

  private final String server;
  private final AtomicInteger arrived = new AtomicInteger();
  private final List<String> failures = new ArrayList<>();
  private int overtaken;

  Arrivals(String server) {
    this.server = server;
  }

  void run(List<Long> seeds) throws SQLException, InterruptedException, ExecutionException {
    AtomicBoolean done = new AtomicBoolean();
    ExecutorService thread = Executors.newSingleThreadExecutor();
    String options = "?" + Annex.AWAIT_PLACEMENT + "&" + Annex.FORCE_OPTIMISATIONS;
    try (Connection writer = DriverManager.getConnection(url("", "annex"));
        Connection cluster = DriverManager.getConnection(url("shardwise:", "annex") + options);
        Connection oneNode = DriverManager.getConnection(url("", "annex_truth"))) {
      arrived.set(
          Integer.parseInt(
              QueryResult.of(writer, "SELECT count() FROM inbox").rows().get(0).get(0)));
      insert(writer, RECENT_ROWS);
      Future<?> writing =
          thread.submit(
              () -> {
                while (!done.get()) {
                  insert(writer, BATCH);
                }
                return null;
              });
      try {
        for (long seed : seeds) {
          examine(seed, cluster, oneNode);
          if (seed % 5 == 0) {
            countFalseMatches(cluster);
          }
        }
      } finally {
        done.set(true);
        writing.get();
      }
    } finally {
      thread.shutdownNow();
    }
  }

  /** How many queries saw rows arrive while they ran. */
  int overtaken() {
    return overtaken;
  }

  List<String> failures() {
    return failures;
  }

  private void insert(Connection writer, int rows) throws SQLException {
    int from = arrived.get();
    if (from + rows > ALL_ROWS) {
      throw new IllegalStateException("All " + ALL_ROWS + " rows have arrived. Run fewer queries.");
    }
    try (Statement statement = writer.createStatement()) {
      for (String table : TABLES) {
        statement.execute(
            "INSERT INTO %s SELECT * FROM annex_truth.arrival WHERE seq >= %d AND seq < %d"
                .formatted(table, from, from + rows));
      }
    }
    arrived.addAndGet(rows);
  }

  private void examine(long seed, Connection cluster, Connection oneNode) throws SQLException {
    int before = arrived.get();
    String sql = query(Dice.of(seed, Set.of()), before - RECENT_ROWS);
    Set<List<String>> actual = Set.copyOf(Answers.afterAChange(cluster, sql).rows());
    int after = arrived.get();
    overtaken += after > before ? 1 : 0;
    List<List<String>> possible = rowsBelow(oneNode, sql, after + BATCH);
    List<List<String>> due =
        possible.stream().filter(row -> Integer.parseInt(row.get(0)) < before).toList();
    if (!actual.containsAll(due) || !Set.copyOf(possible).containsAll(actual)) {
      failures.add("Seed %d: %s%nSent: %s%n".formatted(seed, sql, cluster.nativeSQL(sql)));
    }
  }

  /**
   * These plans name the growing table more than once. Every id is in stock, but those that end in
   * 3.
   */
  private void countFalseMatches(Connection cluster) throws SQLException {
    Map<String, String> joinsByMark =
        Map.of(
            "groupArray(",
                "SELECT a.seq AS seq, s.id AS found FROM arrival a LEFT JOIN stock s ON a.id = s.id ORDER BY seq DESC LIMIT 50",
            "transform(",
                "SELECT a.seq AS seq, max(s.id) AS found FROM stock s FULL JOIN arrival a ON s.id = a.id GROUP BY seq");
    for (Map.Entry<String, String> join : joinsByMark.entrySet()) {
      String sql =
          "SELECT countIf(seq > 0 AND (found = seq) != (seq % 10 != 3)) FROM ("
              + join.getValue()
              + ")";
      String sent = cluster.nativeSQL(sql);
      if (!sent.contains(join.getKey())
          || !Answers.afterAChange(cluster, sql).rows().equals(List.of(List.of("0")))) {
        failures.add("%s%nSent: %s%n".formatted(sql, sent));
      }
    }
  }

  private static List<List<String>> rowsBelow(Connection oneNode, String sql, int seq)
      throws SQLException {
    return Answers.of(oneNode, sql.replace(" WHERE ", " WHERE a.seq < " + seq + " AND "), List.of())
        .rows();
  }

  private static String query(Dice dice, int firstRow) {
    String key = dice.oneOf("key", "id", "id", "other");
    String kind = dice.oneOf("kind", "LEFT", "LEFT", "LEFT ANTI", "LEFT ANY", "LEFT SEMI", "INNER");
    String settings =
        dice.oneOf(
            "settings",
            "",
            "",
            " SETTINGS enable_analyzer = 0",
            " SETTINGS join_use_nulls = 1",
            " SETTINGS prefer_localhost_replica = 0",
            " SETTINGS enable_shared_storage_snapshot_in_query = 0");
    return "SELECT a.seq AS seq, s.v AS v %s FROM %s a %s JOIN stock s ON a.%s = s.%s WHERE a.seq >= %d%s%s"
        .formatted(
            dice.oneOf(
                "hint",
                "",
                "",
                "/* shardwise: shuffle */",
                "/* shardwise: broadcast */",
                "/* shardwise: gather */"),
            dice.oneOf("table", "arrival", "arrival", "arrival", "inbox"),
            kind,
            key,
            key,
            firstRow,
            dice.oneOf("filter", "", " AND a.seq % 5 != 1", " AND (s.v = 0 OR a.seq % 2 = 0)"),
            settings);
  }

  private String url(String driver, String database) {
    return "jdbc:" + driver + "clickhouse://" + server + "/" + database;
  }
}
