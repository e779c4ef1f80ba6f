package dev.shardwise.it.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.dialect.Fault;
import dev.shardwise.rewriter.dialect.Faults;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The server's faults that the planner steers round, shown without Shardwise. When one of these
 * fails, the server was fixed: give the fault's record the version that mended it.
 */
class HazardsIT {
  static Stream<FaultExample> examples() {
    return FaultExample.all().stream()
        .filter(example -> example.fault().versions().include(ServerVersion.TESTED));
  }

  @Test
  void theRecordsAreForThisServer() throws SQLException {
    String version = Annex.cluster().node(1).value("SELECT version()");
    assertThat(ServerVersion.parse(version)).isEqualTo(ServerVersion.TESTED);
    assertThat(Faults.all()).extracting(Fault::id).doesNotHaveDuplicates();
    assertThat(FaultExample.all()).extracting(FaultExample::fault).containsAll(Faults.all());
  }

  @ParameterizedTest
  @MethodSource("examples")
  void theServerStillHasIt(FaultExample example) throws SQLException {
    Fault fault = example.fault();
    String sql = example.sql();
    String analyzer =
        fault.analyzer() == Fault.Analyzer.OLD
            ? Fixture.OLD_ANALYZER
            : "clickhouse_setting_enable_analyzer=1";
    QueryResult expected = Runs.truth(example.meant().replaceAll("_l\\b", ""), analyzer);
    assertThat(expected.rows()).isNotEmpty();
    try (Connection plain = Runs.plain("school", Fixture.COUNT_EVERY_SHARD, analyzer)) {
      if (fault.isSilent()) {
        assertThat(Answers.of(plain, sql, List.of()).differenceFrom(expected)).isPresent();
      } else {
        assertThatThrownBy(() -> Answers.of(plain, sql, List.of()))
            .hasMessageContaining("Code: " + example.error() + ".");
      }
    }
  }

  @Test
  void globalSendsOnlyTheFirstStepOfARecursion() throws SQLException {
    String sql =
        "WITH RECURSIVE r AS (SELECT id FROM annex.tree WHERE parent = 0 UNION ALL"
            + " SELECT t.id FROM annex.tree t GLOBAL JOIN r ON t.parent = r.id)"
            + " SELECT count() FROM r SETTINGS max_recursive_cte_evaluation_depth = 8";
    assertThat(Runs.truth(sql).rows()).isNotEmpty();
    try (Connection plain = Runs.plain("school", Fixture.COUNT_EVERY_SHARD)) {
      assertThatThrownBy(() -> Answers.of(plain, sql, List.of())).hasMessageContaining("Code: 306");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"RIGHT", "FULL", "ANY INNER"})
  void aBroadcastRepeatsRowsInTheseJoins(String kind) throws SQLException {
    String sql =
        "SELECT count() FROM student s GLOBAL " + kind + " JOIN course k ON s.cls = k.course";
    try (Connection plain = Runs.plain("school", Fixture.COUNT_EVERY_SHARD)) {
      assertThat(Answers.of(plain, sql, List.of()).differenceFrom(Runs.truth(sql))).isPresent();
    }
  }
}
