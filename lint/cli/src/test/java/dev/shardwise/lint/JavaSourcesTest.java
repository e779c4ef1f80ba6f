package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JavaSourcesTest extends ProjectTest {
  private static String type(String members) {
    return "class A {\n" + members + "\n}\n";
  }

  private static String method(String statements) {
    return type("void f(int id, String text, boolean all) {\n" + statements + "\n}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run(\"SELECT \\\"name\\\", '\\u4e2d\\\\\\\\' FROM student s\\n\\tJOIN course k ON s.cls = k.course\");",
        "run(\"SELECT name FROM student s \"\n + \"JOIN course k \" + (\"ON s.cls = k.course AND s.id = \" + id));",
        "run(\"\"\"\r\n    SELECT name -- it's \"all\"\r\n    FROM student s \\\r\n    JOIN course k ON s.cls = k.course\r\n    \"\"\");",
        "String from = \"student s \";\nrun(\"select name from \" + from + \"JOIN course k on s.cls = k.course\");",
        "run(String.format(\"SELECT name FROM student s JOIN course k ON s.cls = k.course LIMIT %d\", id));",
        "run(new StringBuilder(\"SELECT name FROM student s \").append(\"JOIN course k ON s.cls = k.course\").toString());",
        "run(String.join(\" \", \"SELECT name FROM student s\", \"JOIN course k ON s.cls = k.course\"));",
        "String q = \"SELECT name FROM student s\";\nif (all) { q += \" JOIN course k ON s.cls = k.course\"; }\nq = q + \" LIMIT 1\";",
        "var q = new StringBuilder();\nq.append(\"SELECT name FROM \").append(\"student s\");\nq.append(\" JOIN course k ON s.cls = k.course\");",
        "run(switch (id) { case 1 -> \"\"; default -> { yield \"SELECT name FROM student s JOIN course k ON s.cls = k.course\"; } });"
      })
  void aStatementIsFoundWhereItIsWrittenAndFixed(String statements) throws IOException {
    String text = method(statements);
    write("A.java", text);
    List<String> before = text.substring(0, text.indexOf("JOIN") + 1).lines().toList();
    assertThat(findings("A.java"))
        .containsExactly(
            "A.java:%s:%s double-distributed"
                .formatted(before.size(), before.get(before.size() - 1).length()));
    assertThat(fixed("A.java", text)).isEqualTo(text.replace("JOIN", "GLOBAL JOIN"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@Select(\"%s WHERE s.id = #{id}\")",
        "@Select({\"%s\", \"WHERE s.id = #{id}\"})",
        "@Select({\"<script>\", \"%s\", \"<where><if test=\\\"id != null\\\">s.id &lt; #{id}</if></where>\", \"</script>\"})",
        "@Query(value = \"%s WHERE s.id = ?1 OR name = :#{#who.name}\", nativeQuery = true)"
      })
  void annotationsAreRead(String annotation) throws IOException {
    String text = "interface A {\n" + annotation.formatted(OFF_KEY) + "\nvoid f();\n}";
    assertThat(fixed("A.java", text)).isEqualTo(text.replace("JOIN", "GLOBAL JOIN"));
  }

  @Test
  void constantsOfOtherFilesAreFollowed() throws IOException {
    write(
        "src/db/Tables.java",
        "package db; public interface Tables { String LEFT = \"student\"; String RIGHT = \"score\"; }");
    String user =
        """
        package app;
        import db.Tables;
        import static db.Tables.RIGHT;
        class A { static final String Q = "SELECT 1 FROM " + Tables.LEFT + " s JOIN " + RIGHT + " c ON s.id = c.id"; }
        """;
    write("src/app/A.java", user);
    assertThat(findings("src")).containsExactly("src/app/A.java:4:72 double-distributed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "private | load(SCORE);                             | GLOBAL JOIN",
        "private | run(\"INSERT INTO \" + SCORE + \" VALUES\"); | GLOBAL JOIN",
        "public  | load();                                  | GLOBAL JOIN",
        "private | log(\"running \" + Q);                    | score_l"
      })
  void aNameConstantIsChangedOnlyWhenNothingElseCanUseIt(String access, String use, String fix)
      throws IOException {
    String text =
        type(
            access
                + " static final String SCORE = \"school.score\";\n"
                + "static final String Q = \"SELECT 1 FROM school.student s JOIN \" + SCORE + \" c ON s.id = c.id\";\n"
                + "void f() { "
                + use
                + " }");
    assertThat(fixed("A.java", text, "--colocate=trust")).contains(fix);
  }

  @Test
  void aConstantThatAnotherFileExtendsGetsAFixThatSuitsBoth() throws IOException {
    String constant = type("static final String BASE = \"" + ON_KEY + "\";");
    write("src/A.java", constant);
    assertThat(lint("--colocate=trust", "--diff", "src").out()).contains("score_l");

    write("src/B.java", "class B { String q = A.BASE + \" OR s.cls = c.course\"; }");
    assertThat(lint("--colocate=trust", "--fix", "src").exitCode()).isZero();
    assertThat(read("src/A.java")).isEqualTo(constant.replace("JOIN", "GLOBAL JOIN"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "String q; void f() { q = \"%s\"; this.q += more; }",
        "String q = \"%s\"; void f() { q += more; }",
        "void f() { parts.add(\"%s\"); }",
        "void f() { String q = \"%s\"; run(q.replace(one, other)); }",
        "void f() { more(new StringBuilder(\"%s\").append(tail)); }",
        "String base() { return \"%s\"; }"
      })
  void aStringThatTheProgramMayStillChangeIsBroadcastAndNotColocated(String members)
      throws IOException {
    String text = type(members.formatted(ON_KEY));
    assertThat(fixed("A.java", text, "--colocate=trust"))
        .isEqualTo(text.replace("JOIN", "GLOBAL JOIN"));
  }

  @Test
  void aJoinOfMyBatisSqlBuilderIsReportedAsNotChecked() throws IOException {
    write(
        "A.java",
        method(
            "new SQL().SELECT(\"id\").FROM(\"student s\").INNER_JOIN(\"score c ON s.id = c.id\");"));
    assertThat(places(lint("--format=json", "A.java"))).containsExactly("A.java:3:42 unparsed");
  }

  @Test
  void aQuotedNameIsEscapedInTheFix() throws IOException {
    String text =
        method(
            "run(\"SELECT 1 FROM school.student JOIN school.\\\"score\\\" ON student.id = score.id\");");
    assertThat(fixed("A.java", text, "--colocate=trust")).contains("score_l");
    assertThat(findings("--colocate=trust", "A.java")).isEmpty();
  }

  @Test
  void aPieceOfAStatementIsReportedAndProseIsNot() throws IOException {
    write(
        "A.java",
        method(
            """
            log("Select the user's file from the list, and join us on Monday");
            log("update failed: " + text); log("select");
            run(text + " JOIN course k ON s.cls = k.course");"""));
    assertThat(places(lint("--format=json", "A.java"))).containsExactly("A.java:5:14 unparsed");
  }

  @Test
  void aParameterShadowsAConstant() throws IOException {
    write(
        "A.java",
        type(
            "static final String t = \"course\";\nvoid f(String t) { run(\"SELECT 1 FROM student s JOIN \" + t + \" k USING (id)\"); }"));
    assertThat(findings("A.java")).singleElement().asString().endsWith("unknown-table");
  }
}
