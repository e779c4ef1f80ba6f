package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest extends ProjectTest {
  @Test
  void aFindingShowsItsLineCaretCostAndFix() throws IOException {
    write("q/a.sql", "-- by class\n" + OFF_KEY + ";\n");
    Run run = lint("q");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out())
        .startsWith("q/a.sql:2:28: error[double-distributed]: ")
        .contains("    2 | " + OFF_KEY + ";\n      | " + " ".repeat(27) + "^^^^")
        .contains("cost: N + N² partial queries, where 2N would do")
        .contains("    2 + " + OFF_KEY_FIXED + ";\n")
        .endsWith("1 error in 1 file; --fix mends 1.\n")
        .doesNotContain("\u001b");
  }

  @Test
  void colourIsUsedOnATerminalButNeverComesFromTheSource() throws IOException {
    write("a.sql", OFF_KEY + " AND name = '\u001b[2J'");
    assertThat(run(true, "lint", "--schema=schema.sql", "--database=school", "a.sql").out())
        .contains("\u001b[1;31merror[double-distributed]:")
        .doesNotContain("\u001b[2J");
  }

  @Test
  void aCleanFileExitsWithZero() throws IOException {
    write("a.sql", OFF_KEY_FIXED);
    assertThat(lint("a.sql")).isEqualTo(new Run(0, "No findings in 1 file.\n", ""));
  }

  @ParameterizedTest
  @CsvSource({"error, 0", "WARNING, 1", "info, 1", "never, 0"})
  void failOnDecidesWhetherAWarningFails(String severity, int exitCode) throws IOException {
    write("a.sql", "SELECT 1 FROM student WHERE id IN (SELECT id FROM nowhere)");
    Run run = lint("--fail-on", severity, "a.sql");
    assertThat(run.out()).contains("warning[unknown-table]");
    assertThat(run.exitCode()).isEqualTo(exitCode);
  }

  @Test
  void offlineAColocatedFixNeedsTrustAndTheFindingSaysSo() throws IOException {
    write("a.sql", ON_KEY);
    assertThat(lint("a.sql").out())
        .contains("cannot be verified offline", "--trust", "GLOBAL JOIN");
    assertThat(lint("--trust", "student", "a.sql").out()).contains("GLOBAL JOIN");
    assertThat(lint("--trust", "student,school.score", "a.sql").out())
        .contains("score_l")
        .doesNotContain("GLOBAL");
  }

  @Test
  void standardInputIsReadForADash() {
    standardInput = OFF_KEY;
    assertThat(findings("-")).containsExactly("<stdin>:1:28 double-distributed");
    assertThat(lint("--fix", "-").out()).isEqualTo(OFF_KEY_FIXED);
    standardInput = "class A { String q = \"" + OFF_KEY + "\"; }";
    assertThat(findings("--stdin-name", "A.java", "-"))
        .containsExactly("A.java:1:50 double-distributed");
  }

  @Test
  void foldersAreSearchedExceptBuildOutputAndWhatIsExcluded() throws IOException {
    write("app/pom.xml", "<project/>");
    for (String name :
        List.of("A.SQL", "target/b.sql", ".git/c.sql", "old/d.sql", "src/target/e.sql", "f.txt")) {
      write("app/" + name, OFF_KEY);
    }
    assertThat(findings("--exclude", "old", "app", "app/A.SQL"))
        .containsExactly(
            "app/A.SQL:1:28 double-distributed", "app/src/target/e.sql:1:28 double-distributed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lint --schema schema.sql missing.sql              | missing.sql: no such file
          lint --schema schema.sql empty                    | empty: no .sql file, MyBatis mapper or .java file
          lint --schema schema.sql a.sql empty              | empty: no .sql file
          lint --schema schema.sql empty/pom.xml            | pom.xml: not a MyBatis mapper
          lint a.sql                                        | either --url JDBC_URL or --schema
          lint --schema schema.sql --url x a.sql            | either --url JDBC_URL or --schema
          lint --schema nowhere.sql a.sql                   | nowhere.sql: no such file
          lint --schema a.sql a.sql                         | defines no table
          lint --schema schema.sql --format xml a.sql       | --format
          lint --schema schema.sql --disable typo a.sql     | --disable typo: no such rule
          lint --schema schema.sql --trust typo a.sql       | default.typo, which is not in the catalog
          lint --schema schema.sql --encoding latin-x a.sql | no such encoding
          lint --schema schema.sql --server-version x a.sql | not a version
          lint --schema schema.sql --fix --diff a.sql       | --diff writes nothing
          lint --schema schema.sql --baseline b.json a.sql  | b.json: no such baseline
          lint --schema schema.sql                          | PATH
          lint --schema schema.sql --setting typo=1 a.sql   | no plan depends on it
          lint --url host:8123 a.sql                        | takes a JDBC URL
          lnit                                              | Did you mean
          verify                                            | give --url
          audit --url x --since yesterday                   | 30m, 12h or 7d
          """)
  void aWrongCallExitsWithTwoAndNamesTheCause(String call, String cause) throws IOException {
    write("a.sql", "SELECT 1");
    write("empty/pom.xml", "<project/>");
    Run run = run(call.split(" "));
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(cause).doesNotContain("\tat ");
  }

  @Test
  void aDatabaseThatTheSchemaLacksIsRefused() throws IOException {
    write("other.sql", "CREATE TABLE shop.t (a UInt8) ENGINE = Memory");
    assertThat(run("lint", "--schema=other.sql", "--database=shpo", "other.sql").err())
        .contains("no table in database shpo, only in [shop]");
  }

  @Test
  void explainPrintsEachDecisionAndTheRewrittenText() {
    Run run =
        run(
            "explain",
            "--schema=schema.sql",
            "--database=school",
            "--disable=all",
            OFF_KEY + " WHERE name = :name");
    assertThat(run.exitCode()).isZero();
    assertThat(run.out())
        .startsWith("1:28 JOIN school.course: broadcast [double-distributed]")
        .endsWith("Rewritten:\n" + OFF_KEY_FIXED + " WHERE name = :name\n");
  }

  @Test
  void explainTakesAStatementThatStartsWithAComment() {
    assertThat(
            run(
                    "explain",
                    "--schema=schema.sql",
                    "--database=school",
                    "-- shardwise: colocate\n" + ON_KEY)
                .out())
        .contains("score_l");
  }

  @Test
  void noArgumentsListTheCommands() {
    Run run = run();
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("lint", "explain", "snapshot", "verify", "audit");
  }

  @Test
  void theVersionAndTheRulesAreListed() {
    assertThat(run("--version").out()).matches("shardwise \\d+\\.\\d+\\.\\d+\\S*\\s+");
    assertThat(run("rules").out())
        .containsPattern("unsafe-global-join +error")
        .doesNotContain("right-as-written");
  }
}
