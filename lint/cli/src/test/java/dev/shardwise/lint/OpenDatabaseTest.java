package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fix brings no database into a statement that leaves its own open. */
class OpenDatabaseTest extends ProjectTest {
  private static final String BARE = ON_KEY.replace("school.", "");
  private static final String[] OPTIONS = {
    "--colocate=trust", "--macro=db=school", "--macro=t=student", "--macro=empty="
  };

  @BeforeEach
  void addStoredDefinitions() throws IOException {
    write(
        "schema.sql",
        read("schema.sql")
            + """
            CREATE VIEW joined AS SELECT s.id AS id FROM student s JOIN score c ON s.id = c.id;
            CREATE FUNCTION hasScore AS x -> x IN (SELECT id FROM score);
            """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT name FROM student s JOIN score c ON s.id = c.id",
        "SELECT name FROM school.student s JOIN score c ON s.id = c.id",
        "SELECT name FROM student s JOIN school.score c ON s.id = c.id",
        "SELECT name FROM ${db}.student s JOIN ${db}.score c ON s.id = c.id",
        "SELECT name FROM `${db}`.student s JOIN school.score c ON s.id = c.id",
        "USE ${db}; SELECT name FROM student s JOIN score c ON s.id = c.id"
      })
  void aJoinOnTheKeyIsBroadcast(String sql) throws IOException {
    assertThat(fixed("a.sql", sql, OPTIONS)).isEqualTo(sql.replace("JOIN", "GLOBAL JOIN"));
  }

  @ParameterizedTest
  @ValueSource(strings = {ON_KEY, "USE school; SELECT 1 FROM student JOIN score USING id"})
  void sourceThatNamesItsDatabaseIsColocated(String sql) throws IOException {
    assertThat(fixed("a.sql", sql, OPTIONS)).contains("JOIN `school`.`score_l`");
  }

  @Test
  void theOldAnalyzerGetsGlobalWithoutTheDatabase() throws IOException {
    String sql = "SELECT name FROM student WHERE id IN (SELECT id FROM score)";

    assertThat(fixed("a.sql", sql, "--setting=enable_analyzer=0"))
        .isEqualTo(sql.replace(" IN", " GLOBAL IN"));
  }

  @Test
  void aTargetWithoutItsDatabaseLeavesItOpenToo() throws IOException {
    String sql =
        "INSERT INTO score SELECT * FROM school.score WHERE id IN (SELECT id FROM school.student)";

    assertThat(fixed("a.sql", sql, OPTIONS)).startsWith(sql.replace(" IN ", " GLOBAL IN "));
  }

  @Test
  void aGatheredTableKeepsItsPlaceholder() throws IOException {
    String sql = "SELECT title FROM ${db}.student s RIGHT JOIN ${db}.course k ON s.cls = k.course";

    assertThat(fixed("a.sql", sql, OPTIONS))
        .isEqualTo(sql.replace("${db}.student s", "(SELECT * FROM ${db}.student s) AS `s`"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM joined",
        "SELECT id FROM ${db}.joined",
        "SELECT name FROM school.student WHERE hasScore(id)",
        "SELECT name FROM student s WHERE EXISTS (SELECT 1 FROM score c WHERE c.id = s.id)",
        "/* shardwise: colocate */ SELECT name FROM student s JOIN score c ON s.id = c.id",
        "SELECT title FROM ${t} RIGHT JOIN course k ON ${t}.cls = k.course",
        "SELECT title FROM student${empty} RIGHT JOIN course k ON cls = k.course"
      })
  void whereNoFixHoldsEverywhereNoneIsOfferedAndTheFindingSaysWhy(String sql) throws IOException {
    write("a.sql", sql);

    JsonNode finding =
        lint(with(OPTIONS, "--fix", "--format=json", "a.sql")).json().at("/findings/0");

    assertThat(read("a.sql")).isEqualTo(sql);
    assertThat(finding.get("message").asText()).contains("database open, so there is no fix");
    assertThat(finding.get("fixable").asBoolean()).isFalse();
    assertThat(finding.has("suggestion")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "sarif", "github", "junit"})
  void noReportSuggestsTheLocalTable(String format) throws IOException {
    write("a.sql", BARE + ";\n" + BARE.replace("JOIN", "${kind} JOIN"));

    assertThat(lint(with(OPTIONS, "--format=" + format, "a.sql")).out())
        .contains("so the fix reads no local table")
        .doesNotContain("score_l", "`school`");
  }

  @Test
  void explainShowsWhatTheDriverSendsAndWhatSuitsSource() {
    assertThat(
            run("explain", "--schema=schema.sql", "--database=school", "--colocate=trust", BARE)
                .out())
        .contains("JOIN `school`.`score_l` c")
        .contains("any database:\n" + BARE.replace("JOIN", "GLOBAL JOIN") + "\n");
  }
}
