package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What needs the user's attention reaches them, and nothing else asks for it. */
class DiagnosisIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT count() FROM student WHERE id IN (SELECT id FROM nowhere) | [unknown-table]
          SELECT intDiv(1, s.id - s.id) FROM student s JOIN course_l k ON s.cls + 1 = k.course | [local-join-not-colocated]
          """)
  void theExceptionOfAStatementThatWasNotMendedSaysWhy(String sql, String rule)
      throws SQLException {
    try (Connection connection = Jdbc.school();
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute(sql))
          .hasMessageContaining("Shardwise sent this statement unchanged")
          .hasMessageContaining(rule);
    }
  }

  @Test
  void soDoesOneThatComesAfterTheFirstRows() throws SQLException {
    String sql =
        "SELECT randomPrintableASCII(100), throwIf(number = 90000) FROM numbers(100000)"
            + " WHERE number + 1000 NOT IN (SELECT s.id FROM student s JOIN course_l k ON s.cls + 1 = k.course)"
            + " SETTINGS max_block_size = 1000";
    try (Connection connection = Jdbc.school();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      assertThatThrownBy(
              () -> {
                while (rows.next()) {
                  rows.getString(1);
                }
              })
          .hasStackTraceContaining("[local-join-not-colocated]");
    }
  }

  @Test
  void oneEditThatServesTwoDecisionsLeavesNeitherOpen() throws SQLException {
    String sql =
        "WITH w AS (SELECT id AS id, student.cls % 50 AS c FROM student)"
            + " SELECT c, id FROM w WHERE id IN (SELECT id FROM w AS a) ORDER BY c, id LIMIT 1";
    try (Connection connection = Jdbc.school("shardwise.small_table_rows=0", Jdbc.NO_PROOF);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);

      assertThat(warnings(statement)).isNotEmpty().allMatch(warning -> warning.startsWith("01S10"));
    }
  }

  @Test
  void aReorderIsARewriteLikeAnyOtherAndHasNoStackTrace() throws SQLException {
    Pair pair = Pair.of("main", "(id UInt32, k UInt32) ENGINE = MergeTree ORDER BY id");
    Lab.node(1)
        .execute(
            "INSERT INTO %s SELECT number, number FROM numbers(5000); INSERT INTO %s SELECT number, number %% 5000 FROM numbers(2000000)"
                .formatted(pair.left(), pair.right()));
    String sql =
        "SELECT a.id, b.id FROM %s a JOIN %s b ON a.k = b.k LIMIT 1"
            .formatted(pair.left(), pair.right());
    try (Connection connection = Lab.connect();
        Statement statement = connection.createStatement()) {
      value(statement.executeQuery(sql));

      assertThat(warnings(statement))
          .anyMatch(warning -> warning.contains("[large-right-table]"))
          .allMatch(warning -> warning.startsWith("01S10"));
      assertThat(statement.getWarnings().getStackTrace()).isEmpty();
    }
  }
}
