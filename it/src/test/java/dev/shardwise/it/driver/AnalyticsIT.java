package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.it.Fixture;
import dev.shardwise.it.planner.Annex;
import dev.shardwise.it.planner.Answers;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plans that run a whole query on the shards or rest on estimates, while tables, views and rights
 * change.
 */
@Tag("long")
class AnalyticsIT {
  private static final String FORCED = Annex.FORCE_OPTIMISATIONS;
  private static final String SUBQUERIES =
      "SELECT sum(m) FROM (SELECT id, count() AS n FROM %s GROUP BY id) a LEFT JOIN (SELECT id, count() AS m FROM %s GROUP BY id) b ON a.id = b.id";

  @ParameterizedTest
  @ValueSource(
      strings = {
        SUBQUERIES,
        "SELECT count() + 58 FROM (SELECT id FROM %s WHERE id < 2 INTERSECT SELECT id FROM %s) u",
        "SELECT sum(n * n) FROM (SELECT id, count() AS n FROM %2$s GROUP BY id) g WHERE id + 0 IN (SELECT id FROM %1$s)"
      })
  void aSubqueryOnTheShardsProvesItsPlacement(String form) throws SQLException {
    Pair pair = Pair.create();
    String sql = form.formatted(pair.left(), pair.right());
    try (Connection connection = Lab.connect(FORCED);
        Connection gathering = Lab.connect("shardwise.colocate=off");
        Statement statement = connection.createStatement()) {
      assertThat(connection.nativeSQL(sql)).contains("cluster('main', view(");
      assertThat(value(connection, sql)).isEqualTo("60");
      Lab.node(3).execute(pair.misplaceARow());

      assertThat(value(statement.executeQuery(sql))).isEqualTo(value(gathering, sql));
      assertThat(warnings(statement).get(0)).startsWith("01S09");
      assertThat(connection.nativeSQL(sql)).doesNotContain(pair.right() + "_l");
    }
  }

  /** The row that the first shard needs is on the last, which has no row of the first table. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 | JOIN | SELECT count() FROM %1$s a JOIN %2$s b ON a.id = b.id JOIN numbers(9) n ON n.number = a.id",
        "1 | JOIN | SELECT count() FROM %1$s a GLOBAL JOIN (SELECT toUInt32(number) AS id FROM numbers(9)) n ON n.id = a.id WHERE a.id + 0 < 9 AND (a.id IN (SELECT id FROM %2$s) OR a.id = 77)",
        "0 | JOIN | SELECT count() FROM %1$s a GLOBAL JOIN (SELECT toUInt32(number) AS k FROM numbers(9)) n ON n.k = a.id WHERE a.id IN (SELECT id FROM %2$s)",
        "1 | view(  | SELECT count() FROM (SELECT DISTINCT id FROM %1$s) a JOIN (SELECT DISTINCT id FROM %2$s) b ON a.id = b.id"
      })
  void aShardWithNothingToJoinIsValidatedToo(int analyzer, String mark, String form)
      throws SQLException {
    Pair pair = Pair.empty("main", "UInt32", "id");
    Lab.node(1)
        .execute(
            "INSERT INTO %s VALUES (0); INSERT INTO %s VALUES (1)"
                .formatted(pair.left(), pair.right()));
    String sql = form.formatted(pair.left(), pair.right());
    try (Connection connection = Lab.connect("clickhouse_setting_enable_analyzer=" + analyzer)) {
      assertThat(connection.nativeSQL(sql)).contains(mark, pair.right() + "_l");
      Lab.node(3).execute(pair.misplaceARow());

      assertThat(value(connection, sql)).isEqualTo("1");
    }
  }

  @Test
  void aUserWhoMayNotCallClusterNeedsNoSecondPlan() throws SQLException {
    Pair pair = Pair.create();
    String subqueries = SUBQUERIES.formatted(pair.left(), pair.right());
    String withTable =
        "SELECT count() FROM (SELECT DISTINCT id FROM %s) a JOIN %s b ON a.id = b.id"
            .formatted(pair.left(), pair.right());
    try (Connection connection = Lab.connect(Fixture.as(Lab.NARROW))) {
      assertThat(connection.nativeSQL(subqueries)).isEqualTo(subqueries);
      assertThat(Answers.of(connection, withTable, List.of()).rows())
          .containsExactly(List.of("60"));
      assertThat(connection.nativeSQL(withTable))
          .contains("FROM " + pair.right() + " b JOIN (SELECT DISTINCT id FROM `lab`.");
    }
  }

  @Test
  void aViewThatAnotherClientReplacesIsNotReadByItsOldDefinition() throws SQLException {
    Pair pair = Pair.create();
    String view = Lab.newName("totals");
    String define =
        "CREATE OR REPLACE VIEW "
            + view
            + " AS SELECT id, count() * %d AS n FROM lab."
            + pair.right()
            + " GROUP BY id";
    String sql = "SELECT sum(n) FROM %s a JOIN %s t ON a.id = t.id".formatted(pair.left(), view);
    Lab.node(1).execute(define.formatted(1));
    try (Connection connection =
            Lab.connect(
                FORCED,
                "shardwise.disable=aggregate-early",
                Fixture.ownCatalog(),
                "shardwise.catalog_refresh=1h");
        Connection unproven = Lab.connect(FORCED, Jdbc.NO_PROOF)) {
      assertThat(connection.nativeSQL(sql)).contains(pair.right() + "_l").doesNotContain("GLOBAL");
      assertThat(unproven.nativeSQL(sql)).contains("GLOBAL", view);
      assertThat(value(connection, sql)).isEqualTo("60");
      Lab.node(1).execute(define.formatted(2));

      assertThat(value(connection, sql)).isEqualTo("120");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "user=narrow_readonly&password=r"})
  void theIndexesJudgeEachRangeOnce(String user) throws SQLException {
    Pair pair =
        Pair.of(
                "main",
                "(id UInt32, other UInt32) ENGINE = MergeTree ORDER BY id SETTINGS index_granularity = 64")
            .fill("number, number", 300_000);
    String sql =
        "SELECT max(b.id + a.id) AS most FROM %s a JOIN %s b ON a.other = b.other WHERE %%s.id BETWEEN 5 AND %%d"
            .formatted(pair.left(), pair.right());
    Counters counters = new Counters();
    try (Connection connection =
        Lab.connect(
            user,
            Fixture.ownCatalog(),
            "shardwise.small_table_rows=10000",
            "shardwise.catalog_refresh=1h")) {
      assertThat(value(connection, sql.formatted("a", 90))).isEqualTo("180");
      long lookups = counters.ofNewCatalog().getLookups();
      assertThat(connection.nativeSQL(sql.formatted("a", 90)))
          .contains("FROM " + pair.left() + " a WHERE (a.id BETWEEN");
      assertThat(Jdbc.explain(connection, sql.formatted("a", 90)))
          .last()
          .matches(
              row ->
                  row.get("rule").equals("estimate")
                      && row.get("reason").contains("The runner-up"));
      assertThat(counters.ofNewCatalog().getLookups()).isEqualTo(lookups);

      assertThat(connection.nativeSQL(sql.formatted("a", 300_000))).doesNotContain("GLOBAL IN");
      assertThat(counters.ofNewCatalog().getLookups()).isEqualTo(lookups + 1);
    }
  }

  @Test
  void aSampleTellsFewValuesFromMany() throws SQLException {
    Pair pair =
        Pair.of(
                "main",
                "(id UInt32, few Nullable(UInt8), some UInt64, word String, tags Array(UInt8)) ENGINE = MergeTree ORDER BY id")
            .fill("number, number % 7, cityHash64(number) % 30000, repeat('x', 40), [1]", 450_000);
    try (LiveCatalog catalog = LiveCatalog.open(Lab.cluster().plainUrl(), new Properties())) {
      Map<String, ColumnSample> samples =
          catalog.sample(
              catalog.table(new TableName("lab", pair.left())).orElseThrow(),
              Set.of("id", "few", "some", "word", "tags"));

      assertThat(samples).containsOnlyKeys("id", "few", "some", "word");
      assertThat(samples.get("id").distinct()).isBetween(400_000L, 450_000L);
      assertThat(samples.get("few").distinct()).isEqualTo(7);
      assertThat(samples.get("some").distinct()).isBetween(25_000L, 35_000L);
      assertThat(samples.get("word").bytes()).isBetween(40, 50);
    }
  }

  @Test
  void strictModeRefusesALargeGather() throws SQLException {
    try (Connection connection =
        Jdbc.school("shardwise.mode=strict", "shardwise.max_broadcast_rows=150")) {
      assertThatThrownBy(
              () ->
                  value(
                      connection, "SELECT c.id FROM score c FULL JOIN attendance a ON a.id = c.id"))
          .hasMessageContainingAll("large-gather", "are brought to the initiator");
    }
  }
}
