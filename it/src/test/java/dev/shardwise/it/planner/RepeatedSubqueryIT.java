package dev.shardwise.it.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Nested INs over a view of a table that is not sharded. */
class RepeatedSubqueryIT {
  private static final int ROWS = 1000;
  private static final String NESTED =
      "SELECT sum(v) FROM %1$s WHERE id IN (SELECT id FROM %1$s WHERE id IN"
          + " (SELECT id FROM %1$s WHERE id IN (SELECT id FROM %1$s WHERE v %% 2 = 0)))";
  private static final String OVER_VIEW = NESTED.formatted("repeats.everything");
  private static final String OVER_TABLE = NESTED.formatted("repeats.t");
  private static final List<List<String>> SUM_OF_EVENS = List.of(List.of("249500"));

  @BeforeAll
  static void createTable() {
    Fixture.cluster()
        .node(1)
        .execute(
            """
            CREATE DATABASE repeats;
            CREATE TABLE repeats.t (id UInt32, v UInt32) ENGINE = MergeTree ORDER BY id;
            INSERT INTO repeats.t SELECT number, number FROM numbers(%d);
            CREATE VIEW repeats.everything AS SELECT * FROM repeats.t;
            """
                .formatted(ROWS));
  }

  @AfterAll
  static void dropTable() {
    Fixture.cluster().node(1).execute("DROP DATABASE repeats");
  }

  @Test
  void fifteenScansFallToFourUnderTheOldAnalyzer() throws SQLException {
    try (Connection plain = Runs.plain("school", Fixture.OLD_ANALYZER);
        Connection shardwise = Runs.shardwise(Fixture.OLD_ANALYZER)) {
      assertThat(scans(plain, OVER_VIEW)).isEqualTo(15);
      assertThat(scans(shardwise, OVER_VIEW)).isEqualTo(4);
    }
  }

  @Test
  void theCureJoinsTheQuerysOwnSettings() throws SQLException {
    try (Connection shardwise = Runs.shardwise()) {
      assertThat(scans(shardwise, OVER_VIEW + " SETTINGS enable_analyzer = 0")).isEqualTo(4);
    }
  }

  @Test
  void nothingChangesWhereNothingIsGained() throws SQLException {
    try (Connection current = Runs.shardwise();
        Connection old = Runs.shardwise(Fixture.OLD_ANALYZER)) {
      assertThat(current.nativeSQL(OVER_VIEW)).isEqualTo(OVER_VIEW);
      assertThat(scans(current, OVER_VIEW)).isEqualTo(4);
      assertThat(old.nativeSQL(OVER_TABLE)).isEqualTo(OVER_TABLE);
      assertThat(scans(old, OVER_TABLE)).isEqualTo(4);
    }
  }

  @Test
  void globalInForThePrimaryKeyCanBeForcedOnAnyVersion() throws SQLException {
    try (Connection forced = Runs.shardwise("shardwise.global_in=on")) {
      assertThat(forced.nativeSQL(OVER_TABLE)).contains("GLOBAL IN");
      assertThat(Answers.of(forced, OVER_TABLE, List.of()).rows()).isEqualTo(SUM_OF_EVENS);
    }
  }

  private static long scans(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      assertThat(QueryResult.of(statement.executeQuery(sql)).rows()).isEqualTo(SUM_OF_EVENS);
      String id = ShardedCluster.queryId(statement);
      // This waits until the query log has the query.
      Fixture.cluster().cost(id);
      String selected =
          "SELECT ProfileEvents['SelectedRows'] FROM system.query_log"
              + " WHERE type = 'QueryFinish' AND query_id = '%s'";
      return Long.parseLong(Fixture.cluster().node(1).value(selected.formatted(id))) / ROWS;
    }
  }
}
