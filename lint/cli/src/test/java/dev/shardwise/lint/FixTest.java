package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.UnifiedDiffUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FixTest extends ProjectTest {
  @Test
  void onlyTheEditChangesAndASecondRunChangesNothing() throws IOException {
    String text = "/* keep */\t" + OFF_KEY + "  ;  -- this\n\n\nSELECT 1";
    String once = fixed("a.sql", text);
    assertThat(once).isEqualTo(text.replace("JOIN", "GLOBAL JOIN"));
    assertThat(fixed("a.sql", once)).isEqualTo(once);
    assertThat(findings("a.sql")).isEmpty();
  }

  @Test
  void aColocatedOrGatheredFixLeavesNoFinding() throws IOException {
    String fixed =
        fixed("a.sql", ON_KEY + ";\n" + OFF_KEY.replace("JOIN", "RIGHT JOIN"), "--colocate=trust");
    assertThat(fixed).contains("score_l", "FROM (SELECT ");
    assertThat(findings("--colocate=trust", "a.sql")).isEmpty();
  }

  @Test
  void aFixIsNeverPiledOnItself() throws IOException {
    write(
        "a.sql",
        "USE school; SELECT name FROM student s WHERE cls IN (SELECT course FROM course WHERE title = s.name)");

    lint("--fix", "a.sql");

    assertThat(read("a.sql")).contains("view(").doesNotContain("view(SELECT * FROM view(");
  }

  @Test
  void anOptimisationCopiesTextIntoTheEscapesOfItsNewPlace() throws IOException {
    write(
        "src/m.xml",
        "<mapper namespace='m'><select id='q'>"
            + OFF_KEY
            + " WHERE <![CDATA[k.title < #{t}]]></select></mapper>");
    write(
        "src/A.java",
        "class A { static final String Q = \""
            + OFF_KEY
            + " \" + \"\"\"\nWHERE k.title < '\"'\"\"\"; }");

    Run run =
        run(
            "lint",
            "--schema=schema.sql",
            "--database=school",
            "--small-table-rows=0",
            "--fix",
            "src");

    assertThat(run.exitCode()).as(run.toString()).isZero();
    assertThat(read("src/m.xml")).contains("(k.title &lt; #{t})");
    assertThat(read("src/A.java")).contains("(k.title < '\\\"')");
  }

  @Test
  void permissionsAndLinksAreKeptAndNoScratchFileIsLeft() throws IOException {
    Path real = write("real/a.sql", OFF_KEY);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rwxr-x---"));
    Path link = Files.createSymbolicLink(project.resolve("link.sql"), real);
    assertThat(lint("--fix", "link.sql", "real").exitCode()).isZero();
    assertThat(link).isSymbolicLink().hasContent(OFF_KEY_FIXED);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rwxr-x---");
    assertThat(real.getParent().toFile().list()).containsExactly("a.sql");
  }

  @Test
  void diffPrintsAPatchAndWritesNothing() throws IOException {
    write("a.sql", "SELECT 1;\r\n" + OFF_KEY);
    Run run = lint("--diff", "a.sql");
    String noNewline = "\n\\ No newline at end of file\n";
    assertThat(run.out())
        .isEqualTo(
            "--- a/a.sql\n+++ b/a.sql\n@@ -1,2 +1,2 @@\n SELECT 1;\r\n-"
                + OFF_KEY
                + noNewline
                + "+"
                + OFF_KEY_FIXED
                + noNewline);
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(read("a.sql")).endsWith(OFF_KEY);
  }

  @Test
  void aPatchThatAddsLinesGivesTheFixedText() throws Exception {
    String text = OFF_KEY + " WHERE k.title\n= 'a';\nSELECT 1;\n";
    write("a.sql", text);
    String[] call = {
      "lint", "--schema=schema.sql", "--database=school", "--small-table-rows=0", "a.sql"
    };

    List<String> patch = run(with(new String[] {"--diff"}, call)).out().lines().toList();
    run(with(new String[] {"--fix"}, call));

    assertThat(UnifiedDiffUtils.parseUnifiedDiff(patch).applyTo(text.lines().toList()))
        .hasSize(4)
        .isEqualTo(read("a.sql").lines().toList());
  }

  @Test
  void anOptimisationCopiesANamedParameterButNeverAPositionalOne() throws IOException {
    String filtered = OFF_KEY + " WHERE k.title = %s AND s.name = %s";
    write("named.sql", filtered.formatted(":title", ":name"));
    write("positional.sql", filtered.formatted("?", "?"));
    Run run =
        run(
            "lint",
            "--schema=schema.sql",
            "--database=school",
            "--small-table-rows=0",
            "--fix",
            "named.sql",
            "positional.sql");
    assertThat(run.exitCode()).as(run.out() + run.err()).isZero();
    assertThat(read("named.sql"))
        .containsPattern("JOIN \\(SELECT .*:title.*\\) AS `k` ON .*:title")
        .doesNotContain("?");
    assertThat(read("positional.sql"))
        .isEqualTo(filtered.formatted("?", "?").replace("JOIN", "GLOBAL JOIN"));
  }

  @Test
  void aSuggestionThatCopiesAPositionalParameterSaysHowToBindIt() throws IOException {
    write("a.sql", OFF_KEY + " WHERE k.title = ?");
    assertThat(
            run("lint", "--schema=schema.sql", "--database=school", "--small-table-rows=0", "a.sql")
                .out())
        .contains("fix by hand", "binds your parameters in the order [1, 1]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "filter-early        | SELECT name FROM student s JOIN course k ON s.cls = k.course WHERE k.title > ''",
        "prune-columns       | SELECT name FROM student s JOIN score c ON s.cls = c.course",
        "cut-to-left-keys    | SELECT name, score FROM student s LEFT JOIN score c ON s.cls = c.course WHERE s.id = 1",
        "distinct-in         | SELECT name FROM student WHERE cls IN (SELECT course FROM score)"
      })
  void anOptimisationIsOfferedAndCanBeSwitchedOff(String rule, String sql) throws IOException {
    write("a.sql", sql);
    String[] call = {
      "lint", "--schema=schema.sql", "--database=school", "--small-table-rows=0", "a.sql"
    };
    assertThat(run(call).out()).contains("[" + rule + "]");
    assertThat(run(with(new String[] {"--disable=" + rule}, call)).out())
        .doesNotContain(rule)
        .contains("error[");
  }
}
