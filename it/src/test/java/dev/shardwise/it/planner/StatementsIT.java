package dev.shardwise.it.planner;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that hold a query: those that are planned, and those that outlive any plan. */
class StatementsIT {
  private static final String MIXED =
      "SELECT s.id AS id, score FROM student s JOIN score c ON s.id = c.id"
          + " WHERE s.id IN (SELECT id FROM attendance)";

  private static ShardedCluster cluster;
  private static Connection connection;

  @BeforeAll
  static void createTargets() throws SQLException {
    cluster = Annex.cluster();
    cluster.executeOnEveryNode(
        """
        CREATE DATABASE statements;
        CREATE TABLE statements.target_l (id UInt32, score UInt32) ENGINE = MergeTree ORDER BY id;
        CREATE TABLE statements.target AS statements.target_l ENGINE = Distributed(main, statements, target_l, id);
        CREATE TABLE statements.source (id UInt32) ENGINE = MergeTree ORDER BY id;
        """);
    connection = Runs.shardwise();
  }

  @AfterAll
  static void dropTargets() throws SQLException {
    connection.close();
    cluster.executeOnEveryNode("DROP DATABASE statements");
  }

  /**
   * One node is no judge here: its DISTINCT compares only the first of two columns with one name.
   */
  @Test
  void aUnionWithOneColumnTwiceLosesNoRow() throws SQLException {
    String sql =
        "SELECT id FROM locker WHERE (id, id) IN (SELECT student_id, student_id%s FROM fee"
            + " ORDER BY 1, 2 LIMIT 27 UNION DISTINCT SELECT id, score FROM passed)";

    assertThat(QueryResult.of(connection, sql.formatted("")).rows())
        .containsExactlyInAnyOrderElementsOf(Runs.truth(sql.formatted(" AS again")).rows());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO statements.target %s",
        "INSERT INTO statements.target_l (id, score) %s",
        "insert into table statements.target (*) (%s)",
        "INSERT INTO statements.target WITH rows AS (%s) SELECT * FROM rows",
        "INSERT INTO statements.target SETTINGS parallel_distributed_insert_select = 2 %s"
      })
  void insertSelectWritesTheRightRows(String form) throws SQLException {
    cluster.executeOnEveryNode("TRUNCATE TABLE statements.target_l");

    execute(form.formatted(MIXED));

    assertHoldsTheRightRows("statements.target");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE OR REPLACE TABLE statements.copy ENGINE = MergeTree ORDER BY id AS %s",
        "CREATE OR REPLACE TABLE statements.copy (id UInt32, score UInt32) ENGINE = Memory AS (%s)"
      })
  void createTableAsSelectWritesTheRightRows(String form) throws SQLException {
    execute(form.formatted(MIXED));

    assertHoldsTheRightRows("statements.copy");
  }

  @ParameterizedTest
  @ValueSource(strings = {"EXPLAIN ", "EXPLAIN PLAN header = 1 ", "explain pipeline "})
  void explainShowsThePlanThatWouldRun(String explain) throws SQLException {
    assertThat(connection.nativeSQL(explain + MIXED))
        .isEqualTo(explain + connection.nativeSQL(MIXED));
    assertThat(Answers.of(connection, explain + MIXED, List.of()).rows()).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stored-distributed-subquery | CREATE VIEW statements.v AS SELECT id FROM school.student WHERE id IN (SELECT id FROM school.passed)
          stored-distributed-subquery | CREATE MATERIALIZED VIEW statements.mv TO statements.target_l AS SELECT s.id AS id, score FROM statements.source s JOIN school.score c ON s.id = c.id
          stored-distributed-subquery | ALTER TABLE statements.source DELETE WHERE id IN (SELECT id FROM school.attendance)
          stored-distributed-subquery | ALTER TABLE statements.target_l UPDATE score = 0 WHERE id GLOBAL IN (SELECT id FROM school.attendance) SETTINGS mutations_sync = 1
          stored-distributed-subquery | DELETE FROM statements.source WHERE id IN (SELECT id FROM school.attendance)
          local-join-not-colocated    | SELECT count() FROM student s JOIN school.attendance_l a ON s.id + 1 = a.id
          """)
  void isSentAsWrittenWithAWarning(String rule, String sql) throws SQLException {
    assertThat(connection.nativeSQL(sql)).isEqualTo(sql);
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        QueryResult.of(statement.getResultSet());
      }

      assertThat((Throwable) statement.getWarnings()).hasMessageContaining(rule);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count() FROM student s JOIN school.attendance_l a ON s.id = a.id",
        "SELECT count() FROM student s JOIN school.score_l c ON s.cls = c.course",
        "SELECT count() FROM student WHERE id IN (SELECT id FROM school.imported_l)",
        "SELECT count() FROM student WHERE id IN (SELECT id FROM school.bus_l)",
        "SELECT count() FROM student WHERE id GLOBAL IN (SELECT id FROM school.score_l)"
      })
  void aLocalTableThatLosesMatchesIsReadWhole(String sql) throws SQLException {
    assertSameResult(QueryResult.of(connection, sql), Runs.truth(sql.replace("_l", "")), sql);
    assertThat(Runs.rules(connection, sql))
        .contains("local-join-not-colocated")
        .doesNotContain("double-distributed");
  }

  @Test
  void aLocalJoinThatIsColocatedGetsNoWarning() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      QueryResult.of(
          statement.executeQuery(
              "SELECT count() FROM student s JOIN school.fee_l ON id = student_id"));

      assertThat((Throwable) statement.getWarnings()).isNull();
    }
  }

  private static void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void assertHoldsTheRightRows(String table) throws SQLException {
    assertSameResult(
        QueryResult.of(connection, "SELECT * FROM " + table), Runs.truth(MIXED), table);
  }
}
