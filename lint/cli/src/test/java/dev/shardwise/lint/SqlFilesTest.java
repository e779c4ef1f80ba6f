package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlFilesTest extends ProjectTest {
  @Test
  void semicolonsInQuotesAndCommentsDoNotSplit() throws IOException {
    write(
        "a.sql",
        "SELECT ';' AS `a;b`; /* ; */ -- it's ;\n" + OFF_KEY + " AND name = $$;$$;;\n\n" + OFF_KEY);
    assertThat(findings("a.sql"))
        .containsExactly("a.sql:2:28 double-distributed", "a.sql:4:28 double-distributed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "?",
        "?1",
        ":name",
        ":a",
        ":user.name",
        "{name:String}",
        "'${name}'",
        ":n::String"
      })
  void parametersSurviveAFix(String parameter) throws IOException {
    String condition = " WHERE name = " + parameter + " AND s.id IN (:ids) LIMIT :n";
    assertThat(fixed("a.sql", OFF_KEY + condition)).isEqualTo(OFF_KEY_FIXED + condition);
  }

  @Test
  void useChangesTheDatabaseForTheRestOfItsFileOnly() throws IOException {
    write("a.sql", "USE other;\n" + OFF_KEY + ";\nuse `school`;\n" + OFF_KEY + ";\nUSE other;");
    write("b.sql", OFF_KEY);
    assertThat(findings("a.sql", "b.sql"))
        .contains(
            "a.sql:2:18 unknown-table",
            "a.sql:4:28 double-distributed",
            "b.sql:1:28 double-distributed")
        .doesNotContain("a.sql:2:28 double-distributed");
  }

  @Test
  void setReachesThePlanner() throws IOException {
    String twoJoins = ON_KEY + " JOIN school.score d ON d.id = s.id";
    assertThat(fixed("new.sql", twoJoins, "--colocate=trust").split("score_l", -1)).hasSize(3);
    assertThat(
            fixed("old.sql", "SET enable_analyzer = 0;\n" + twoJoins, "--colocate=trust")
                .split("score_l", -1))
        .hasSize(2);
  }

  @Test
  void aTemporaryTableShadowsUntilItIsDropped() throws IOException {
    String query = "SELECT 1 FROM student WHERE id IN (SELECT course FROM course);\n";
    write(
        "a.sql",
        "CREATE TEMPORARY TABLE course (course UInt32);\n"
            + query
            + "DROP TABLE course;\n"
            + query);
    assertThat(findings("a.sql"))
        .contains("a.sql:4:32 double-distributed")
        .doesNotContain("a.sql:2:32 double-distributed");
  }

  @Test
  void anApostropheInInlineDataHidesNoLaterStatement() throws IOException {
    write("a.sql", "INSERT INTO student FORMAT CSV\n1,O'Neil,2\n\n" + OFF_KEY);
    assertThat(findings("a.sql")).containsExactly("a.sql:4:28 double-distributed");
  }

  @Test
  void whatCannotBeReadIsReported() throws IOException {
    write(
        "a.sql",
        "SELECT 1 FROM student JOIN;\n"
            + OFF_KEY
            + ";\nINSERT INTO student VALUES ('open);\n"
            + OFF_KEY);
    assertThat(findings("a.sql"))
        .satisfiesExactly(
            first -> assertThat(first).matches("a.sql:1:\\d+ unparsed"),
            second -> assertThat(second).isEqualTo("a.sql:2:28 double-distributed"),
            third -> assertThat(third).isEqualTo("a.sql:3:29 unparsed"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hidden-fan-out              | SELECT 1 FROM student WHERE cls IN (SELECT id FROM passed)
          unsafe-global-join          | SELECT name FROM student s GLOBAL RIGHT JOIN course k ON s.cls = k.course
          local-join-not-colocated    | SELECT name FROM student s JOIN school.course_l k ON s.cls = k.course
          global-could-colocate       | SELECT name FROM student s GLOBAL JOIN score c ON s.id = c.id
          stored-distributed-subquery | ALTER TABLE student_l DELETE WHERE id IN (SELECT id FROM score)
          """)
  void thePlannersRulesAreReported(String rule, String sql) throws IOException {
    write("a.sql", sql);
    assertThat(
            run("lint", "--schema=schema.sql", "--database=school", "--colocate=trust", "a.sql")
                .out())
        .contains("[" + rule + "]");
  }

  @Test
  void aPythonParameterIsAParameterAndStaysInTheFix() throws IOException {
    String sql =
        OFF_KEY
            + " WHERE s.id %% 2 = %(odd)s AND s.id IN %(ids)s AND name ILIKE %(name)s AND title != '%(x)s' LIMIT %(n)s";
    write("a.sql", sql);

    assertThat(findings("a.sql")).containsExactly("a.sql:1:28 double-distributed");
    assertThat(fixed("a.sql", sql)).isEqualTo(sql.replace("JOIN", "GLOBAL JOIN"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "ReplicatedMergeTree('/tables/{shard}/vip', '{replica}')          | true",
        "ReplicatedReplacingMergeTree('/{layer}-{shard}/vip', 'r', id)    | true",
        "ReplicatedMergeTree                                              | true",
        "ReplicatedMergeTree('/tables/all/vip', '{shard}-{replica}')      | false",
        "MergeTree                                                        | false"
      })
  void anInOverATableThatIsReplicatedByShardIsWarnedOf(String engine, boolean warned)
      throws IOException {
    write(
        "vip.sql",
        "CREATE TABLE vip (id UInt32) ENGINE = "
            + engine
            + " ORDER BY id; CREATE TABLE copy AS vip");
    write(
        "a.sql",
        "SELECT 1 FROM student WHERE id IN (SELECT id FROM vip);\nSELECT 1 FROM student WHERE id IN copy");

    assertThat(findings("--schema=vip.sql", "a.sql"))
        .isEqualTo(
            warned
                ? List.of(
                    "a.sql:1:32 local-join-not-colocated", "a.sql:2:32 local-join-not-colocated")
                : List.of());
  }
}
