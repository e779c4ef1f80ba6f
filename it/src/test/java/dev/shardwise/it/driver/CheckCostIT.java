package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the checks of placement read, by the server's own log. */
@Timeout(300)
class CheckCostIT {
  private static final String BY_PARTITION =
      "(id UInt32, p UInt8) ENGINE = MergeTree PARTITION BY p ORDER BY id";

  @Test
  void anIdleDriverAsksTheShardsNothing() throws Exception {
    Pair pair = Pair.create();
    Counters counters = new Counters();
    try (Connection connection =
        Lab.connect("shardwise.verify_interval=100ms", "shardwise.catalog_refresh=1h")) {
      value(connection, pair.join());
      Thread.sleep(300);
      long first = counters.ofNewCatalog().getLookups();
      Thread.sleep(700);
      assertThat(counters.ofNewCatalog().getLookups()).isPositive().isEqualTo(first);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"user=default", Fixture.OLD_ANALYZER})
  void aCheckAfterASmallInsertReadsAsMuchAtTenTimesTheHistory(String option) throws SQLException {
    assertThat(rowsReadAfterASmallInsert(option, 10))
        .isEqualTo(rowsReadAfterASmallInsert(option, 1))
        .isBetween(10L, 100L);
  }

  private static long rowsReadAfterASmallInsert(String option, int partitions) throws SQLException {
    Pair pair =
        Pair.of("main", BY_PARTITION).fill("number, intDiv(number, 30000)", 30_000L * partitions);
    try (Connection connection = Lab.connect(option)) {
      connection.nativeSQL(pair.join());
      int before = rowsReadByChecks(pair.right()).size();
      Jdbc.execute(
          connection,
          "INSERT INTO %s_l SELECT 3 * number, 0 FROM numbers(10)".formatted(pair.right()));
      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.COLOCATE);
      return rowsReadByChecks(pair.right()).stream().skip(before).mapToLong(Long::longValue).sum();
    }
  }

  @Test
  void aMergeOfCheckedPartsIsNotReadAgain() throws SQLException {
    Pair pair =
        Pair.of("main", BY_PARTITION)
            .fill("number, number % 2", 360_000)
            .fill("number + 360000, number % 2", 360_000);
    String sql =
        "SELECT count() FROM %s WHERE id = 5 AND id IN (SELECT id FROM %s)"
            .formatted(pair.left(), pair.right());
    try (Connection connection =
            Lab.connect(
                "shardwise.verify_interval=1h", "shardwise.disable=cut-subquery,one-shard");
        Statement statement = connection.createStatement()) {
      value(connection, sql);
      List<Long> read = rowsReadByChecks(pair.right());
      Lab.cluster().executeOnEveryNode("OPTIMIZE TABLE " + pair.right() + "_l FINAL");
      value(statement.executeQuery(sql));
      assertThat(rowsReadByChecks(pair.right())).isEqualTo(read);
      assertThat(warnings(statement))
          .as("a merge of checked parts")
          .singleElement()
          .asString()
          .contains(": colocate");

      Lab.node(1)
          .execute("INSERT INTO " + pair.right() + " SELECT number + 720000, 0 FROM numbers(3)");
      Lab.cluster().executeOnEveryNode("OPTIMIZE TABLE " + pair.right() + "_l FINAL");
      assertThat(value(statement.executeQuery(sql))).isEqualTo("1");
      assertThat(warnings(statement))
          .as("a merge with a new part")
          .last()
          .asString()
          .contains(": colocate");
    }
  }

  @Test
  void aFirstCheckGoesInPiecesNewestFirstAndOutlastsItsConnections() throws Exception {
    Pair pair = Pair.of("main", BY_PARTITION).fill("number, intDiv(number, 150) + 8", 450);
    String catalog = Fixture.ownCatalog();
    try (Spy spy = new Spy()) {
      String url =
          spy.inside(
              Lab.url(
                  catalog,
                  "shardwise.verify_wait=0",
                  "shardwise.verify_max_rows=75",
                  "shardwise.trust=lab." + pair.left()));
      int connections = 0;
      for (; pieces(spy).stream().distinct().count() < 6; connections++) {
        try (Connection connection = DriverManager.getConnection(url)) {
          long enough = Math.min(6, pieces(spy).stream().distinct().count() + 2);
          connection.nativeSQL(pair.join());
          eventually("two more pieces", () -> pieces(spy).stream().distinct().count() >= enough);
        }
      }

      assertThat(connections).isGreaterThan(1);
      assertThat(pieces(spy))
          .as("a piece that was cut short is read again")
          .hasSizeLessThan(6 + connections);
      assertThat(pieces(spy).stream().distinct())
          .containsExactly("10 0", "10 25", "9 0", "9 25", "8 0", "8 25");
    }
  }

  /** Each as its partition and first offset. */
  private static List<String> pieces(Spy spy) {
    Pattern piece = Pattern.compile("_part = '(\\d+)_.*?_part_offset >= (\\d+)");
    return spy.sent().stream()
        .map(piece::matcher)
        .filter(Matcher::find)
        .map(found -> found.group(1) + " " + found.group(2))
        .toList();
  }

  @Test
  void connectionsThatDifferInALabelShareOneCatalog() throws SQLException {
    Pair pair = Pair.create();
    String catalog = Fixture.ownCatalog();
    Counters counters = new Counters();
    try (Connection one = Lab.connect(catalog, "clickhouse_setting_log_comment=one")) {
      value(one, pair.join());
      long lookups = counters.ofNewCatalog().getLookups();
      try (Connection other =
          Lab.connect(
              catalog,
              "clickhouse_setting_log_comment=other",
              "clickhouse_setting_max_threads=3")) {
        assertThat(strategyOf(other, pair.join())).isEqualTo(Strategy.COLOCATE);
        assertThat(counters.ofNewCatalog().getLookups()).isEqualTo(lookups);
      }
    }
  }

  @Test
  void checksThatHangOnOneClusterDoNotHoldUpAnother() throws Exception {
    List<Pair> hung = List.of(Pair.create().stall(), Pair.create().stall());
    Pair healthy = Pair.on("pair");
    String catalog = Fixture.ownCatalog();
    try (Connection hurried = Lab.connect(catalog, "shardwise.verify_wait=0");
        Connection patient = Lab.connect(catalog)) {
      for (Pair pair : hung) {
        hurried.nativeSQL(pair.join());
        eventually("the check hangs", pair::isBeingRead);
      }

      assertThat(strategyOf(patient, healthy.join())).isEqualTo(Strategy.COLOCATE);
      assertThat(hung).allMatch(Pair::isBeingRead);
    }
  }

  /** For each query of a check of that table, in order. */
  static List<Long> rowsReadByChecks(String table) {
    Lab.node(1).execute("SYSTEM FLUSH LOGS");
    return Lab.node(1)
        .query(
            ("SELECT read_rows FROM system.query_log WHERE type = 'QueryFinish' AND is_initial_query"
                    + " AND startsWith(query, 'SELECT /* Shardwise look-up') AND query LIKE '%%%s_l%%_part_offset%%' ORDER BY event_time_microseconds")
                .formatted(table))
        .stream()
        .map(row -> Long.parseLong(row.get(0)))
        .toList();
  }
}
