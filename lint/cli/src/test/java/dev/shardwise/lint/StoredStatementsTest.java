package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mutations and stored views, which the server runs as they are written. */
class StoredStatementsTest extends ProjectTest {
  private static final String ON_KEY_DELETE =
      "DELETE FROM student_l WHERE id NOT IN (SELECT id FROM score_l)";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          local-join-not-colocated    | DELETE FROM student_l WHERE cls NOT IN (SELECT course FROM course_l)
          local-join-not-colocated    | ALTER TABLE student_l UPDATE name = '' WHERE cls IN (SELECT id FROM score_l)
          local-join-not-colocated    | CREATE MATERIALIZED VIEW v ENGINE = Memory AS SELECT name FROM student_l s JOIN course_l k ON s.cls = k.course
          distributed-mutation        | ALTER TABLE student DELETE WHERE id = 7
          stored-distributed-subquery | CREATE MATERIALIZED VIEW v REFRESH EVERY 1 HOUR ENGINE = Memory AS SELECT name FROM student s JOIN course k ON s.cls = k.course
          """)
  void oneThatGoesWrongIsReportedAndNeverChanged(String rule, String sql) throws IOException {
    write("a.sql", sql);

    assertThat(findings("a.sql")).singleElement().asString().endsWith(" " + rule);
    assertThat(lint("--fix", "--fail-on=warning", "a.sql").exitCode()).isEqualTo(1);
    assertThat(read("a.sql")).isEqualTo(sql);
  }

  @Test
  void oneOnTablesThatAreTrustedToBePlacedAlikePasses() throws IOException {
    write("a.sql", ON_KEY_DELETE);

    assertThat(findings("--colocate=trust", "a.sql")).isEmpty();
  }

  @Test
  void theFindingHasTheStatementThatWorks() throws IOException {
    write("a.sql", "ALTER TABLE student DELETE WHERE id = 7");

    assertThat(lint("a.sql").out()).contains("student_l", "ON CLUSTER");
  }
}
