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
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  @ParameterizedTest
  @CsvSource({
    "GBK, GBK, 按班级, false",
    "ISO-8859-1, ISO-8859-1, été, false",
    "UTF-16, UTF-16LE, 按班级, true",
    "UTF-16, UTF-16BE, 按班级, true",
    "utf-8, UTF-8, 按班级, true"
  })
  void aMapperIsReadAndFixedInTheEncodingThatItDeclares(
      String declared, Charset charset, String threeCharacters, boolean byteOrderMark)
      throws IOException {
    String mapper =
        (byteOrderMark ? "\uFEFF" : "")
            + "<?xml version='1.0' encoding='%s'?>\r\n<mapper namespace='m'><select id='q'>\r\n/*%s*/%s</select></mapper>"
                .formatted(declared, threeCharacters, OFF_KEY);
    Path file = Files.write(project.resolve("m.xml"), mapper.getBytes(charset));

    assertThat(findings("m.xml")).containsExactly("m.xml:3:35 double-distributed");
    assertThat(lint("--encoding=GB18030", "--fix", "m.xml").exitCode()).isZero();
    assertThat(file).hasBinaryContent(mapper.replace("JOIN", "GLOBAL JOIN").getBytes(charset));
  }

  @Test
  void aPatchHasTheBytesOfEachFile() throws IOException {
    String mapper =
        "<?xml version='1.0' encoding='GBK'?><mapper namespace='按班级'><select id='q'>"
            + OFF_KEY
            + "</select></mapper>\n";
    byte[] fixed = mapper.replace("JOIN", "GLOBAL JOIN").getBytes("GBK");
    Files.write(project.resolve("m.xml"), mapper.getBytes("GBK"));

    // The test reads the output as UTF-8, so it reads the expected bytes that way too.
    assertThat(lint("--diff", "m.xml").out())
        .endsWith("+" + new String(fixed, StandardCharsets.UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<?xml version='1.0' encoding='ISO-8859-1'?>",
        "",
        "<?xml version='1.0' encoding='none'?>"
      })
  void otherXmlIsPassedOverWhateverItsBytes(String declaration) throws IOException {
    write("src/a.sql", "SELECT 1");
    String logback = declaration + "<!-- é --><configuration/>";
    Files.write(project.resolve("src/logback.xml"), logback.getBytes(StandardCharsets.ISO_8859_1));

    assertThat(lint("src")).isEqualTo(new Run(0, "No findings in 1 file.\n", ""));
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, not UTF-8 text; name its encoding in its XML declaration", "none, none"})
  void aMapperThatIsNotInItsEncodingIsRefused(String declared, String cause) throws IOException {
    String mapper = "<?xml version='1.0' encoding='" + declared + "'?><mapper namespace='é'/>";
    Files.write(project.resolve("m.xml"), mapper.getBytes(StandardCharsets.ISO_8859_1));

    Run run = lint("m.xml");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("m.xml:", cause);
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aPipeIsPassedOver() throws Exception {
    write("src/a.sql", "SELECT 1");
    write("ddl/V1__more.sql", "CREATE TABLE more AS student");
    Process mkfifo =
        new ProcessBuilder("mkfifo", "src/pipe.sql", "ddl/pipe.sql")
            .directory(project.toFile())
            .start();
    assertThat(mkfifo.waitFor()).isZero();

    assertThat(lint("--schema=ddl", "src").out()).isEqualTo("No findings in 1 file.\n");
    assertThat(lint("src/a.sql", "src/pipe.sql").exitCode()).isZero();
    assertThat(lint("src/pipe.sql").err()).contains("src/pipe.sql: not a regular file");
  }
}
