package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An optimisation never fails a statement that its plain plan would run. */
class SecondPlanIT {
  private static final String FORCED = "shardwise.small_table_rows=0";
  private static final String JOIN =
      "FROM student s GLOBAL JOIN course k ON s.cls = k.course WHERE ";

  @Test
  void aReadFallsBackOnceAndItsShapeStaysPlain() throws SQLException {
    String sql = "SELECT count() " + JOIN + "k.title != ?";
    Counters counters = new Counters();
    try (Connection connection =
            Jdbc.school(FORCED, "shardwise.disable=aggregate-early", Fixture.ownCatalog());
        PreparedStatement prepared = connection.prepareStatement(sql)) {
      assertThat(connection.nativeSQL(sql)).contains("WHERE (k.title != ?)");
      // It fits into max_query_size once, but not twice.
      prepared.setString(1, "x".repeat(150_000));

      assertThat(value(prepared.executeQuery())).isEqualTo("70");
      assertThat(warnings(prepared).get(0)).startsWith("01S09");
      assertThat(value(prepared.executeQuery())).isEqualTo("70");

      assertThat(counters.ofNewCatalog().getRetries()).isEqualTo(1);
      assertThat(connection.nativeSQL("/* again */ " + sql)).endsWith(sql);
    }
  }

  /** The subquery has far more rows than its table, so our DISTINCT passes the limit as it runs. */
  @ParameterizedTest
  @ValueSource(strings = {"0", "1"})
  void soDoesOneThatFailsWhileItRuns(String progress) throws SQLException {
    String sql =
        "SELECT count() FROM student WHERE name GLOBAL IN"
            + " (SELECT name FROM (SELECT concat(name, toString(n)) AS name FROM student"
            + " ARRAY JOIN range(100, 109) AS n WHERE sleep(0.2) = 0))";
    try (Connection connection =
            Jdbc.school(
                FORCED,
                "clickhouse_setting_max_rows_in_distinct=400",
                "clickhouse_setting_send_progress_in_http_headers=" + progress);
        Statement statement = connection.createStatement()) {
      assertThat(value(statement.executeQuery(sql))).isEqualTo("0");
      assertThat(warnings(statement).get(0)).startsWith("01S09").contains("191");
    }
  }

  @Test
  void anErrorOfTheUsersOwnCostsTheShapeNothing() throws SQLException {
    String sql =
        "SELECT intDiv(1, s.id) "
            + JOIN
            + "k.teacher > 0 UNION ALL SELECT intDiv(1, id) FROM student";
    try (Connection connection = Jdbc.school(FORCED, Fixture.ownCatalog())) {
      String optimised = connection.nativeSQL(sql);
      assertThatThrownBy(() -> QueryResult.of(connection, sql)).hasMessageContaining("Code: 153");
      assertThat(connection.nativeSQL(sql)).isEqualTo(optimised).isNotEqualTo(sql);
    }
  }

  @Test
  @Tag("long")
  void noFilterIsCopiedPastTheLongestTextThatTheServerReads() throws SQLException {
    String values =
        IntStream.range(100_000, 120_000).mapToObj(String::valueOf).collect(joining(", "));
    String ors = IntStream.range(0, 7_000).mapToObj(n -> "teacher > " + n).collect(joining(" OR "));
    String insert = "INSERT INTO FUNCTION null('n UInt64') SELECT count() " + JOIN;
    try (Connection connection = Jdbc.school(FORCED);
        Statement statement = connection.createStatement()) {
      assertThat(connection.nativeSQL(insert + "teacher IN (1)")).contains("shardwise_");
      for (String filter : List.of("teacher IN (" + values + ")", ors)) {
        assertThat(statement.execute(insert + filter)).isFalse();
      }
    }
  }
}
