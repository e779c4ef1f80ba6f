package dev.shardwise.it.planner;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Shuffles of every kind of join and key. Each table of {@code dealt} has the same rows, placed in
 * its own way.
 */
@Tag("long")
class ShuffleIT {
  private static final String HINT = "/* shardwise: shuffle */ ";
  private static final Pattern PULL = Pattern.compile("GLOBAL IN \\(SELECT shardNum");

  /** Every fifth row has the key 7, which makes that a hot one. */
  private static final String ROWS =
      """
    SELECT toUInt32(number) AS id, toUInt32(if(number % 5 = 0, 7, intHash32(number) % 90)) AS k, toUInt8(k + 3) AS tiny,
      toInt32(k) - 40 AS signed, toInt64(k) - 45 + if(id % 9 = 0, 4294967296, 0) AS wide, if(id % 4 = 0, NULL, toInt16(k) - 30) AS maybe,
      toString(k % 70) AS text, toLowCardinality(toString(k)) AS listed, if(id % 3 = 0, NULL, toString(k + 5)) AS maybe_text,
      toDate(k + 100) AS day, toDate32(toDate(k + 110)) AS far_day, toDateTime(k * 60, 'UTC') AS here, toDateTime(k * 120, 'Asia/Tokyo') AS there,
      toDecimal32(signed, 2) / 4 AS cents, toDecimal64(signed, 4) / 2 AS fine, toFloat64(signed) AS real
    FROM numbers(200)""";

  private static final List<String> KINDS =
      List.of(
          "INNER",
          "LEFT",
          "RIGHT",
          "FULL",
          "LEFT SEMI",
          "LEFT ANTI",
          "RIGHT SEMI",
          "RIGHT ANTI",
          "LEFT ANY",
          "INNER ANY");

  private static final ShardedCluster CLUSTER = Fixture.cluster();

  @BeforeAll
  static void createTables() {
    CLUSTER.executeOnEveryNode("CREATE DATABASE dealt");
    CLUSTER.node(1).execute("CREATE DATABASE dealt_truth");
    table("loose", "main", "rand()", ROWS);
    table("by_k", "main", "k", ROWS);
    table("by_signed", "main", "signed", ROWS);
    table("by_text", "main", "cityHash64(text)", ROWS);
    table("by_two", "main", "cityHash64(k, text)", ROWS);
    table("by_weight", "weighted", "k", ROWS);
    table("on_two", "pair", "rand()", ROWS);
  }

  /** Only the initiator has the Distributed table. */
  private static void table(String name, String cluster, String key, String rows) {
    CLUSTER.executeOnEveryNode(
        "CREATE TABLE dealt.%s_l ENGINE = MergeTree ORDER BY id EMPTY AS %s".formatted(name, rows));
    CLUSTER
        .node(1)
        .execute(
            """
      CREATE TABLE dealt.%1$s AS dealt.%1$s_l ENGINE = Distributed(%2$s, dealt, %1$s_l, %3$s);
      INSERT INTO dealt.%1$s %4$s;
      CREATE TABLE dealt_truth.%1$s ENGINE = MergeTree ORDER BY id AS %4$s"""
                .formatted(name, cluster, key, rows));
  }

  @AfterAll
  static void dropTables() {
    CLUSTER.executeOnEveryNode("DROP DATABASE dealt; DROP DATABASE IF EXISTS dealt_truth");
  }

  /** The last number is that of the sides which move. */
  static Stream<Arguments> keys() {
    return Stream.of(
        arguments("by_k", "a.k", "loose", "b.tiny", 1),
        arguments("by_k", "a.k", "loose", "b.wide", 1),
        arguments("by_k", "a.k", "loose", "b.maybe", 1),
        arguments("loose", "a.k * 2 + 1", "by_k", "b.k", 1),
        arguments("by_signed", "a.signed", "loose", "b.wide", 1),
        arguments("by_text", "a.text", "loose", "b.listed", 1),
        arguments("by_text", "a.text", "loose", "b.maybe_text", 1),
        arguments("by_two", "(a.k, a.text)", "loose", "(b.tiny - 3, b.listed)", 1),
        arguments("by_weight", "a.k", "loose", "b.tiny", 1),
        arguments("by_k", "a.k", "on_two", "b.k", 1),
        arguments("loose", "a.signed", "loose", "b.wide", 2),
        arguments("loose", "a.maybe", "by_k", "b.maybe", 2),
        arguments("loose", "toString(a.k)", "loose", "lower(b.maybe_text)", 2),
        arguments("loose", "a.here", "loose", "b.there", 2),
        arguments("loose", "(a.maybe, a.text)", "loose", "(b.maybe, b.listed)", 2));
  }

  @ParameterizedTest(name = "{0} {1} = {2} {3}")
  @MethodSource("keys")
  void everyKindOfJoinGetsTheRowsOfOneNode(
      String left, String one, String right, String other, int moved) throws SQLException {
    String on = one.startsWith("(") ? pairs(one, other) : one + " = " + other;
    List<String> queries = new ArrayList<>();
    for (String kind : KINDS) {
      // Of the side that a join chooses from, only the key is determined.
      String columns =
          kind.matches("LEFT \\w+")
              ? "a.id"
              : kind.matches("RIGHT \\w+") ? "b.id" : kind.endsWith("ANY") ? one : "a.id, b.id";
      queries.add(
          "SELECT %s FROM %s a %s JOIN %s b ON %s".formatted(columns, left, kind, right, on));
    }
    queries.add(
        "SELECT a.id, b.id FROM %s a ASOF LEFT JOIN %s b ON %s AND a.id > b.id"
            .formatted(left, right, on));
    for (String test : List.of("IN", "NOT IN")) {
      queries.add(
          "SELECT id FROM %s a WHERE %s %s (SELECT %s FROM %s b WHERE id > 150)"
              .formatted(left, one, test, other.replaceAll("^\\((.*)\\)$", "$1"), right));
    }
    for (String setting :
        List.of(
            "join_use_nulls=0",
            "join_use_nulls=1&clickhouse_setting_transform_null_in=1&clickhouse_setting_readonly=1")) {
      for (String sql : queries) {
        // An IN casts one time to the other's type.
        int expected = one.equals("a.here") && sql.contains("IN (") ? 0 : moved;
        assertThat(PULL.matcher(agreeing(sql, setting)).results()).as(sql).hasSize(expected);
      }
    }
  }

  private static String pairs(String one, String other) {
    String[] lefts = one.replaceAll("[()]", "").split(", ", -1);
    String[] rights = other.replaceAll("[()]", "").split(", ", -1);
    return "%s = %s AND %s = %s".formatted(lefts[0], rights[0], lefts[1], rights[1]);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.day = b.far_day",
        "a.cents = b.fine",
        "a.cents = b.signed",
        "a.maybe IS NOT DISTINCT FROM b.maybe",
        "a.real = b.real AND a.k = b.k"
      })
  void keysOfTwoTypesMeet(String on) throws SQLException {
    assertThat(agreeing("SELECT a.id, b.id FROM loose a FULL JOIN loose b ON " + on, "readonly=0"))
        .containsPattern(PULL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.id, b.id FROM loose a JOIN loose b ON a.real = b.real",
        "SELECT a.id, b.id FROM loose a JOIN loose b ON a.k = b.tiny OR a.text = b.listed",
        "SELECT id FROM loose WHERE far_day IN (SELECT day FROM loose)",
        "SELECT id FROM by_k WHERE k IN (SELECT k FROM loose ORDER BY id LIMIT 9)",
        "SELECT a.id, n FROM by_k a JOIN (SELECT text, min(k) AS k, count() AS n FROM loose GROUP BY text) b ON a.k = b.k"
      })
  void whatCannotBeDealtOutIsNot(String sql) throws SQLException {
    assertThat(agreeing(sql, "readonly=0")).doesNotContainPattern(PULL);
  }

  @Test
  void whatFollowsOnTheKeyStaysOnTheShards() throws SQLException {
    String sent =
        agreeing(
            "SELECT s.k, sum(n) AS total FROM (SELECT k, count() AS n FROM loose GROUP BY k) s JOIN by_k a ON a.k = s.k WHERE s.k IN (SELECT k FROM by_k WHERE id < 99) GROUP BY s.k",
            "readonly=0");
    assertThat(PULL.matcher(sent).results()).hasSize(1);
    assertThat(sent.split("GLOBAL", -1)).hasSize(2);
  }

  @Test
  void aShardWithoutABucketAsksNoOther() throws SQLException {
    String sql = "SELECT a.id, b.id FROM loose a JOIN loose b ON a.k = b.tiny";
    try (Connection connection = connect("readonly=0");
        Statement statement = connection.createStatement()) {
      QueryResult.of(statement.executeQuery(HINT + sql));
      // Two buckets of two sides ask four shards each.
      assertThat(CLUSTER.cost(ShardedCluster.queryId(statement)).partialQueries())
          .isEqualTo(4 + 2 * 2 * 4);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "skip_unavailable_shards=1",
        "max_concurrent_queries_for_user=6",
        "max_distributed_depth=1",
        "max_rows_to_read=700",
        "enable_analyzer=0"
      })
  void aSettingThatItWouldRunIntoRulesItOut(String setting) throws SQLException {
    assertThat(agreeing("SELECT a.id, b.id FROM by_k a FULL JOIN loose b ON a.k = b.tiny", setting))
        .doesNotContainPattern(PULL);
  }

  @Test
  void aUserWhoMayNotCallClusterGetsABroadcast() throws SQLException {
    try (Connection connection =
        DriverManager.getConnection(
            Fixture.url(Annex.AWAIT_PLACEMENT),
            Fixture.RESTRICTED.name(),
            Fixture.RESTRICTED.password())) {
      String sql = "SELECT count() FROM student s JOIN course k ON s.id = k.teacher";
      assertThat(connection.nativeSQL(HINT + sql)).contains("GLOBAL JOIN");
      assertSameResult(Answers.of(connection, HINT + sql, List.of()), Runs.truth(sql), sql);
    }
  }

  @Test
  void aMisplacedTableMovesToo() throws SQLException {
    table("strayed", "main", "k", ROWS);
    String sql = "SELECT a.id, b.id FROM strayed a FULL JOIN loose b ON a.k = b.tiny";
    assertThat(PULL.matcher(agreeing(sql, "readonly=0")).results()).hasSize(1);
    CLUSTER.node(2).execute("INSERT INTO dealt.strayed_l (id, k) VALUES (900, 12)");
    CLUSTER.node(1).execute("INSERT INTO dealt_truth.strayed (id, k) VALUES (900, 12)");
    try (Connection connection = connect("readonly=0");
        Connection truth = Runs.plain("dealt_truth")) {
      assertSameResult(
          Answers.afterAChange(connection, HINT + sql), QueryResult.of(truth, sql), sql);
      assertThat(PULL.matcher(connection.nativeSQL(HINT + sql)).results()).hasSize(2);
    }
  }

  /** The subquery's rows are far wider than its table's, so no estimate foresees it. */
  @Test
  void aReadThatRunsOutOfMemoryGetsAPlanInPasses() throws SQLException {
    table("many", "main", "id", "SELECT toUInt32(number) AS id FROM numbers(800000)");
    String sql =
        "SELECT count(), sum(cityHash64(text, a.id)) AS mix FROM many a JOIN (SELECT id, repeat(toString(id), 170) AS text FROM many) b ON a.id = b.id";
    try (Connection connection =
            connect(
                "max_memory_usage=150000000&clickhouse_setting_max_block_size=2000&clickhouse_setting_query_plan_join_swap_table=false&"
                    + Fixture.ownCatalog());
        Connection truth = Runs.plain("dealt_truth");
        Statement statement = connection.createStatement()) {
      assertThat(connection.nativeSQL(sql)).doesNotContain("grace_hash");
      assertSameResult(
          QueryResult.of(statement.executeQuery(sql)), QueryResult.of(truth, sql), sql);
      assertThat(statement.getWarnings().getErrorCode()).isEqualTo(241);
      assertThat(connection.nativeSQL(sql)).contains("grace_hash");
    }
  }

  /** Returns the text that was sent. */
  private static String agreeing(String sql, String setting) throws SQLException {
    try (Connection connection = connect(setting);
        Connection truth =
            DriverManager.getConnection(
                CLUSTER.node(1).plainUrl("dealt_truth") + "?clickhouse_setting_" + setting)) {
      String sent = connection.nativeSQL(HINT + sql);
      QueryResult expected = Answers.of(truth, sql, List.of());
      assertSameResult(Answers.of(connection, HINT + sql, List.of()), expected, sent);
      if (PULL.matcher(sent).find()) {
        // Someone may paste that text into a program.
        String pasted = sent.replace(HINT, "");
        assertSameResult(
            Answers.of(connection, pasted, List.of()), expected, connection.nativeSQL(pasted));
      }
      return sent;
    }
  }

  private static Connection connect(String setting) throws SQLException {
    return DriverManager.getConnection(
        CLUSTER.node(1).url("dealt")
            + "?"
            + Annex.AWAIT_PLACEMENT
            + "&clickhouse_setting_"
            + setting);
  }
}
