package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuppressionTest extends ProjectTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-- shardwise: ignore double-distributed\n%s;\n",
        "/* SHARDWISE: IGNORE unparsed, double-distributed (one shard in production) */\n%s;\n",
        "\n%s; -- shardwise: ignore double-distributed because it is small\n",
        "%s -- shardwise: ignore\n;\n",
        "-- shardwise: off\n%s;\n"
      })
  void aCommentSilencesItsOwnStatementOnlyAndHoldsBackItsFix(String layout) throws IOException {
    String silenced = layout.formatted(OFF_KEY);
    write("a.sql", silenced + OFF_KEY);
    assertThat(findings("a.sql")).containsExactly("a.sql:3:28 double-distributed");
    assertThat(fixed("a.sql", silenced + OFF_KEY)).isEqualTo(silenced + OFF_KEY_FIXED);
  }

  @Test
  void anotherRuleOrAStringSilencesNothing() throws IOException {
    write(
        "a.sql",
        "-- shardwise: ignore unknown-table\n" + OFF_KEY + " AND name = '-- shardwise: ignore'");
    assertThat(findings("a.sql")).containsExactly("a.sql:2:28 double-distributed");
  }

  @Test
  void aMisspelledRuleIsReported() throws IOException {
    write("a.sql", "-- shardwise: ignore double-distribted\n" + OFF_KEY);
    assertThat(findings("a.sql"))
        .containsExactly("a.sql:1:1 bad-hint", "a.sql:2:28 double-distributed");
  }

  @Test
  void commentsOfXmlAndJavaSilenceToo() throws IOException {
    write(
        "src/m.xml",
        """
        <mapper namespace="m">
        <!-- shardwise: ignore double-distributed -->
        <select id="a">%1$s</select>
        <select id="b">%1$s <!-- shardwise: ignore --></select>
        <select id="c">%1$s</select>
        </mapper>
        """
            .formatted(OFF_KEY));
    write(
        "src/A.java",
        """
        class A {
          // shardwise: ignore double-distributed
          static final String A = "%1$s";
          void f() {
            run(A);
            run("%1$s"); // shardwise: ignore
            run("%1$s");
          }
        }
        """
            .formatted(OFF_KEY));
    assertThat(findings("src"))
        .containsExactly("src/A.java:7:37 double-distributed", "src/m.xml:5:43 double-distributed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "// shardwise: ignore\n\n/** Why. */\nString a = \"%s\";",
        "String a =\n// shardwise: ignore\n\"%s\" +\n\"\";",
        "String a =\n\n\"%s\" +\n\"\"; // shardwise: ignore",
        "// shardwise: ignore\nvoid f() {\nrun(\"%s\");\n}"
      })
  void aJavaCommentSilencesOneMemberAndNotItsClass(String member) throws IOException {
    write(
        "A.java",
        "class A {\n" + member.formatted(OFF_KEY) + "\nString b = \"" + OFF_KEY + "\";\n}");

    assertThat(findings("A.java")).containsExactly("A.java:6:40 double-distributed");
  }

  @Test
  void aDisabledRuleIsNeitherReportedNorFixed() throws IOException {
    assertThat(fixed("a.sql", OFF_KEY, "--disable=double-distributed")).isEqualTo(OFF_KEY);
  }
}
