package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.explain;
import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.planning.StatisticsMXBean;
import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code EXPLAIN SHARDWISE} and the counters. {@link JarsIT} reads the log. */
class ReportsIT {
  @Test
  void explainShowsTheTreeWithItsExchangesAndNoLiteral() throws SQLException {
    try (Connection connection = Jdbc.school()) {
      List<String> lines =
          explain(
                  connection,
                  "tree "
                      + Jdbc.JOIN
                      + " WHERE s.cls IN (SELECT course FROM course WHERE title != 'secret')")
              .stream()
              .map(row -> row.get("explain"))
              .toList();

      assertThat(String.join("\n", lines))
          .containsSubsequence(
              "Aggregate",
              "Gather",
              "Join INNER s.id = c.id",
              "Scan school.score_l",
              "Broadcast",
              "Scan school.course")
          .doesNotContain("secret");
      assertThat(explain(connection, "TREE SHOW TABLES"))
          .singleElement()
          .asString()
          .contains("Only a query");
    }
  }

  @Test
  void explainShowsEachInAndJoinWithItsReasonCostAndFinalText() throws SQLException {
    String sql =
        Jdbc.JOIN
            + "\nWHERE s.cls IN (SELECT course FROM course WHERE title != 'it''s {fn ?}\\\\')";
    try (Connection connection = Jdbc.school()) {
      List<Map<String, String>> rows = explain(connection, sql);

      assertThat(rows)
          .hasSize(2)
          .allSatisfy(row -> assertThat(row).containsEntry("sql", connection.nativeSQL(sql)));
      assertThat(rows.get(0))
          .containsOnlyKeys(
              "position",
              "subject",
              "strategy",
              "rule",
              "reason",
              "safe",
              "partials_before",
              "partials_after",
              "sql")
          .containsEntry("position", "1:31")
          .containsEntry("subject", "JOIN school.score")
          .containsEntry("strategy", "colocate")
          .containsEntry("partials_before", "20 (N + N²)")
          .containsEntry("partials_after", "4 (N)");
      assertThat(rows.get(1))
          .containsEntry("position", "2:13")
          .containsEntry("strategy", "broadcast")
          .containsEntry("partials_after", "8 (2N)");
    }
  }

  @Test
  void explainSaysWhyAJoinIsNotColocated() throws SQLException {
    try (Connection connection = Jdbc.school()) {
      assertThat(Jdbc.reason(connection, "SELECT 1 FROM student JOIN imported USING id"))
          .contains("37 rows are on the wrong shard");
    }
  }

  @Test
  void explainWorksAsAConsoleSendsItAndRunsNothing() throws SQLException {
    Pair pair = Pair.create();
    try (Connection connection = Lab.connect();
        Statement statement = connection.createStatement()) {
      assertThat(
              statement.execute(
                  "-- a note\r\nexplain shardwise INSERT INTO "
                      + pair.left()
                      + " "
                      + pair.join()
                      + ";"))
          .isTrue();
      assertThat(QueryResult.of(statement.getResultSet()).rows()).hasSize(1);
      assertThat(value(connection, "SELECT count() FROM " + pair.left())).isEqualTo("60");
      assertThat(Jdbc.reason(connection, "SELECT 1")).isEqualTo("No IN or JOIN needs a plan.");
    }
  }

  @Test
  void countersFollowWhatIsExecutedAndEndWithTheLastConnection() throws SQLException {
    Counters counters = new Counters();
    try (Connection connection = Jdbc.school(Fixture.ownCatalog())) {
      StatisticsMXBean bean = counters.ofNewCatalog();
      for (int id : new int[] {1, 1, 2}) {
        value(connection, Jdbc.JOIN + " WHERE s.id > " + id);
      }
      assertThat(List.of(bean.getPlansMade(), bean.getTextHits(), bean.getShapeHits()))
          .containsOnly(1L);

      value(connection, "SELECT count() FROM student s JOIN course k ON s.cls = k.course");
      value(connection, "SELECT count() FROM student s FULL JOIN course k ON s.cls = k.course");
      value(connection, "SELECT count() FROM student s JOIN course_l k ON s.cls + 1 = k.course");

      assertThat(bean.getStatements()).isEqualTo(6);
      assertThat(bean.getRewritten()).isEqualTo(5);
      assertThat(bean.getColocated()).isEqualTo(3);
      assertThat(List.of(bean.getBroadcast(), bean.getGathered(), bean.getUnsafe()))
          .containsOnly(1L);
      assertThat(bean.getPlacementChecks()).isEqualTo(2);
    }
    assertThat(counters.added()).isEmpty();
  }
}
