package dev.shardwise.testkit;

import static dev.shardwise.it.Results.assertSameResult;
import static dev.shardwise.testkit.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.it.Fixture;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryAssertIT {
  private static final String JOIN =
      "SELECT s.id, score FROM school.student s JOIN school.score c ON s.id = c.id WHERE cls = ?";

  private final ShardedCluster cluster = Fixture.cluster();

  @BeforeAll
  static void addTables() {
    Fixture.cluster()
        .executeOnEveryNode(
            """
            CREATE DATABASE kit;
            CREATE TABLE kit.`odd name_l` (id UInt32, luck UInt32 MATERIALIZED rand(), next ALIAS id + 1)
              ENGINE = MergeTree ORDER BY id;
            CREATE TABLE kit.`odd name` AS kit.`odd name_l` ENGINE = Distributed(main, kit, 'odd name_l', id);
            CREATE TABLE kit.half AS kit.`odd name_l` ENGINE = Distributed(pair, kit, 'odd name_l', id);
            CREATE TABLE kit.total_l (n UInt64) ENGINE = MergeTree ORDER BY n;
            CREATE MATERIALIZED VIEW kit.feed TO kit.total_l AS SELECT count() AS n FROM kit.`odd name_l`;
            CREATE MATERIALIZED VIEW kit.seen_l ENGINE = MergeTree ORDER BY id AS SELECT id FROM kit.`odd name_l`;
            CREATE TABLE kit.total AS kit.total_l ENGINE = Distributed(main, kit, feed);
            CREATE TABLE kit.seen (id UInt32) ENGINE = Distributed(main, kit, seen_l);
            CREATE TABLE kit.both (id UInt32) ENGINE = Merge(kit, '^(seen|odd name)$');
            CREATE DICTIONARY kit.days (day UInt32, label String) PRIMARY KEY day
              SOURCE(CLICKHOUSE(DB 'school' TABLE 'holiday')) LAYOUT(HASHED()) LIFETIME(0);
            CREATE FUNCTION kit_twice AS (x) -> x * 2;
            """);
    Fixture.cluster().node(1).execute("INSERT INTO kit.`odd name` SELECT number FROM numbers(20)");
  }

  @AfterAll
  static void dropTables() {
    Fixture.cluster().executeOnEveryNode("DROP DATABASE kit SYNC; DROP FUNCTION kit_twice");
  }

  @Test
  void aJoinThroughShardwiseIsRightAndCheap() {
    assertThatQuery(cluster, JOIN, 3).returnsWhatOneNodeWould().costsAtMostPartialQueries(4);
  }

  @Test
  void aCostThatIsTooHighShowsTheFanOut() {
    QueryAssert query =
        assertThatQuery(cluster, JOIN, 3)
            .throughPlainDriver()
            .withSetting("distributed_product_mode", "allow")
            .costsAtMostPartialQueries(20);

    assertThatThrownBy(() -> query.costsAtMostPartialQueries(19))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "at most 19 partial queries, but there were 20",
            "4 on nodes [1, 2, 3, 4]: SELECT",
            "16 on nodes [1, 1, 1, 1, 2,");
  }

  @Test
  void rowsThatDifferAreShown() {
    QueryAssert query =
        assertThatQuery(
                cluster, "SELECT count() AS n FROM school.student JOIN school.imported USING id")
            .throughPlainDriver()
            .withSetting("distributed_product_mode", "local");

    assertThatThrownBy(query::returnsWhatOneNodeWould)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("Missing: 1 of 1 rows (n)\n  50\nUnexpected: 1 of 1 rows (n)\n  13");
  }

  @Test
  void aQueryThatTheClusterRefusesFailsTheAssertion() {
    assertThatThrownBy(
            assertThatQuery(cluster, JOIN, 3).throughPlainDriver()::returnsWhatOneNodeWould)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("Code: 288");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT initial, title FROM school.student s RIGHT JOIN school.course k ON s.cls = k.course",
        "SELECT * FROM school.everyone WHERE id IN (SELECT id FROM school.passed)",
        "SELECT * FROM school.student JOIN school.score_l c USING id",
        "SELECT * FROM school.profile",
        "SELECT * FROM school.profile FINAL",
        "SELECT * FROM school.archive a JOIN school.shortlist s USING id",
        "SELECT id, label FROM school.student ANY LEFT JOIN school.class_name USING cls"
      })
  void theCopyAnswersAsATableThatWasNeverShardedDoes(String sql) throws SQLException {
    assertSameResult(cluster.resultOnOneNode(sql), Fixture.truth(sql), sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, luck, next FROM kit.`odd name`",
        "SELECT sum(n) FROM kit.total",
        "SELECT id FROM kit.seen",
        "SELECT kit_twice(id), dictGet('kit.days', 'label', id) FROM kit.`odd name`",
        "SELECT id FROM kit.both",
        "SELECT id FROM kit.half"
      })
  void theCopyHoldsWhatAPlainScanFinds(String sql) {
    assertThatQuery(cluster, sql).throughPlainDriver().returnsWhatOneNodeWould();
  }

  @Test
  void theCopyIsOfTheRowsAsTheyAreNow() {
    cluster.node(1).execute("CREATE TABLE kit.log (id UInt32) ENGINE = Log");
    assertThat(cluster.resultOnOneNode("SELECT id FROM kit.log").rows()).isEmpty();

    cluster.node(1).execute("INSERT INTO kit.log VALUES (7)");

    assertThat(cluster.resultOnOneNode("SELECT id FROM kit.log").rows())
        .containsExactly(List.of("7"));
  }

  @Test
  void whatCannotBeCopiedIsNamed() {
    assertThatThrownBy(() -> cluster.resultOnOneNode("SELECT 7 IN school.blocked"))
        .hasMessageContaining(
            "`school`.`blocked` was not copied: the kit cannot copy this Set table");
    assertThatThrownBy(() -> cluster.resultOnOneNode("SELECT id FROM merge(school, '^b')"))
        .hasMessageContainingAll("would lack rows", "`blocked` was not copied");
    assertThatThrownBy(() -> cluster.resultOnOneNode("SELECT 1 FROM cluster(main, school.bus_l)"))
        .hasMessageContaining("cluster() or remote()");
  }
}
