package dev.shardwise.it.driver;

import static dev.shardwise.it.Results.assertSameResult;
import static dev.shardwise.it.driver.Jdbc.explain;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Case;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Users with few rights, and with settings that would hide rows from a look-up. */
@Tag("long")
class UsersIT {
  @Test
  void aReadOnlyUserGetsTheSamePlans() throws SQLException {
    try (Connection admin = Jdbc.school();
        Connection readOnly = Jdbc.school(Fixture.as(Fixture.READONLY))) {
      for (Case given : Fixture.cases()) {
        assertThat(readOnly.nativeSQL(given.query()))
            .as(given.name())
            .isEqualTo(admin.nativeSQL(given.query()));
      }
      assertThat(value(readOnly, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);
      assertThat(explain(readOnly, Jdbc.JOIN)).hasSize(1);
    }
  }

  @Test
  void aUserWithOneGrantGetsRightRows() throws SQLException {
    try (Connection restricted = Jdbc.school(Fixture.as(Fixture.RESTRICTED));
        Connection truth = DriverManager.getConnection(Fixture.plainUrl("truth"))) {
      for (Case given : Fixture.cases()) {
        assertSameResult(
            QueryResult.of(restricted, given.query()),
            QueryResult.of(truth, Fixture.forTruth(given.query())),
            given.name());
      }
      assertThat(strategyOf(restricted, Jdbc.JOIN)).isEqualTo(Strategy.COLOCATE);
    }
  }

  @Test
  void whereAGrantIsMissingThePlanIsSafeAndNamesIt() throws SQLException {
    String twinClusters = "SELECT count() FROM student JOIN locker USING id";
    String weighted = Pair.on("weighted").join();
    try (Connection restricted = Jdbc.school(Fixture.as(Fixture.RESTRICTED));
        Connection narrow = Lab.connect(Fixture.as(Lab.NARROW));
        Connection admin = Lab.connect()) {
      assertThat(strategyOf(restricted, twinClusters)).isEqualTo(Strategy.BROADCAST);
      assertThat(Jdbc.reason(restricted, twinClusters)).contains("GRANT SELECT ON system.clusters");

      assertThat(strategyOf(admin, weighted)).isEqualTo(Strategy.COLOCATE);
      assertThat(value(narrow, weighted)).isEqualTo(Pair.MATCHES);
      assertThat(Jdbc.reason(narrow, weighted)).contains("GRANT SELECT ON system.clusters");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max_result_rows=1",
        "max_result_rows=1,result_overflow_mode=break",
        "limit=1",
        "use_query_cache=1",
        "max_rows_to_group_by=1,group_by_overflow_mode=any",
        "enable_analyzer=0",
        "prefer_column_name_to_alias=1",
        "readonly=2",
        "aggregate_functions_null_for_empty=1,join_use_nulls=1",
        "empty_result_for_aggregation_by_empty_set=1",
        "force_primary_key=1,optimize_skip_unused_shards=1,force_optimize_skip_unused_shards=2",
        "distributed_group_by_no_merge=1"
      })
  void noSettingOfTheUsersHidesATableOrAMisplacedRow(String settings) throws SQLException {
    String misplaced = "SELECT count() FROM student JOIN imported USING id";
    try (Connection connection =
        Jdbc.school(
            ("," + settings).replace(",", "&clickhouse_setting_").substring(1),
            "shardwise.mode=strict")) {
      assertThat(connection.nativeSQL(misplaced)).doesNotContain("imported_l");
      assertThat(connection.nativeSQL(Jdbc.JOIN)).contains("score_l");
    }
  }

  @Test
  void aReadOnlyUserWhoseProfileSkipsShardsColocatesOnlyAfterEachHasAnswered() throws SQLException {
    Pair pair = Pair.create();
    try (Connection proving = Lab.connect(Fixture.as(Lab.LENIENT));
        Connection periodic = Lab.connect(Fixture.as(Lab.LENIENT), Jdbc.NO_PROOF)) {
      assertThat(proving.nativeSQL(pair.join())).contains(pair.right() + "_l");
      assertThat(value(proving, pair.join())).isEqualTo(Pair.MATCHES);

      assertThat(strategyOf(periodic, pair.join())).isEqualTo(Strategy.COLOCATE);

      Lab.node(3).stop();
      try (Statement statement = proving.createStatement()) {
        value(statement.executeQuery(pair.join()));
        assertThat(Jdbc.warnings(statement))
            .last()
            .asString()
            .contains(": broadcast", "not every node answered");
      } finally {
        Lab.node(3).restart();
      }
    }
  }
}
