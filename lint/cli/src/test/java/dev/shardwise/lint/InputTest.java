package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.lint.text.Workspace;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest extends ProjectTest {
  private static final String SCRIPT =
      "-- 按班级\nSELECT name AS `姓名`\nFROM student s JOIN course k ON s.cls = k.course;\n";

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aByteOrderMarkAndAnyLineEndingGiveTheSameFindingAndAreKept(String lineEnd)
      throws IOException {
    String saved = "\uFEFF" + (OFF_KEY + ";\n" + SCRIPT).replace("\n", lineEnd);
    write("schema.sql", "\uFEFF-- 学校\n".concat(read("schema.sql")).replace("\n", lineEnd));
    write("a.sql", saved);
    assertThat(findings("a.sql"))
        .containsExactly("a.sql:1:28 double-distributed", "a.sql:4:16 double-distributed");
    assertThat(fixed("a.sql", saved)).isEqualTo(saved.replace("JOIN", "GLOBAL JOIN"));
  }

  @Test
  void lowerCaseKeywordsGiveTheSameFinding() throws IOException {
    write("schema.sql", read("schema.sql").toLowerCase(Locale.ROOT));
    write("a.sql", OFF_KEY.toLowerCase(Locale.ROOT));
    assertThat(findings("a.sql")).containsExactly("a.sql:1:28 double-distributed");
  }

  @Test
  void columnsCountCharactersAndCaretsCountCells() throws IOException {
    write("a.sql", "SELECT '😀' FROM `成绩` a JOIN student s ON a.`学号` = s.id");
    assertThat(findings("a.sql")).containsExactly("a.sql:1:24 double-distributed");
    assertThat(lint("a.sql").out()).contains("| " + " ".repeat(26) + "^^^^");
  }

  @ParameterizedTest
  @ValueSource(strings = {"GBK", "UTF-16LE"})
  void anotherEncodingIsRefusedByNameUntilItIsGiven(String encoding) throws IOException {
    Charset charset = Charset.forName(encoding);
    Path file = Files.write(project.resolve("a.sql"), SCRIPT.getBytes(charset));
    write("b.sql", OFF_KEY);
    Run refused = lint("a.sql", "b.sql");
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("a.sql: not UTF-8 text", "--encoding");
    assertThat(refused.out()).contains("b.sql:1:28: error");

    Files.write(project.resolve("schema.sql"), read("schema.sql").getBytes(charset));
    assertThat(lint("--encoding", encoding, "--fix", "a.sql").exitCode()).isZero();
    assertThat(file).hasBinaryContent(SCRIPT.replace("JOIN", "GLOBAL JOIN").getBytes(charset));
  }

  @Test
  void aFileThatWouldNotKeepItsBytesIsLeftAlone() throws IOException {
    byte[] bytes = ("\uFEFF" + OFF_KEY).getBytes(StandardCharsets.UTF_16LE);
    Path file = Files.write(project.resolve("a.sql"), bytes);
    Files.write(
        project.resolve("schema.sql"), read("schema.sql").getBytes(StandardCharsets.UTF_16));
    Run run = lint("--encoding", "UTF-16", "--fix", "a.sql");
    assertThat(run.err()).contains("a.sql: not fixed", "UTF-16LE");
    assertThat(run.out()).contains("error[double-distributed]");
    assertThat(file).hasBinaryContent(bytes);
  }

  @Test
  void badFilesAreNamedAndDoNotStopTheOthers() throws IOException {
    write("src/A.java", "class A {\n String q = \"SELECT 1\" }");
    write("src/B.java", "class B { String q = " + "(".repeat(20_000) + "\"select\"");
    write("src/m.xml", "<mapper namespace='m'>\n<select id='a'>SELECT 1 < 2</select></mapper>");
    write("src/z.sql", OFF_KEY);
    Run run = lint("src");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err())
        .contains(
            "src/A.java:2: cannot be read as Java",
            "src/B.java",
            "src/m.xml:2:",
            "not well-formed");
    assertThat(run.out()).contains("src/z.sql:1:28: error");
  }

  @Test
  void aFilePastTheLimitIsRefused() throws IOException {
    Files.write(project.resolve("dump.sql"), new byte[Workspace.MAX_BYTES + 1]);
    assertThat(lint("dump.sql").err()).contains("dump.sql: larger than the limit of 64 MiB");
  }
}
