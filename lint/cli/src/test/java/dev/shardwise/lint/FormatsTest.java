package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

class FormatsTest extends ProjectTest {
  private static final String AWKWARD = "q/a, \"b\" <&> 100%.sql";

  @BeforeEach
  void writeAnErrorAWarningAndABadFile() throws IOException {
    write(
        AWKWARD, OFF_KEY + ";\nSELECT 1 FROM student WHERE id IN (SELECT 1 FROM `<\\x01\\n::x>`)");
    Files.write(project.resolve("q/bad.sql"), new byte[] {(byte) 0xFF});
  }

  @Test
  void jsonHasTheDocumentedFields() {
    JsonNode report = lint("--format=json", "q").json();
    assertThat(report.get("version").intValue()).isEqualTo(1);
    JsonNode finding = report.get("findings").get(0);
    assertThat(
            Stream.of(
                "file",
                "line",
                "column",
                "rule",
                "severity",
                "strategy",
                "partialsBefore",
                "partialsAfter",
                "fixable",
                "suggestion"))
        .map(field -> finding.get(field).asText())
        .containsExactly(
            AWKWARD,
            "1",
            "28",
            "double-distributed",
            "error",
            "broadcast",
            "N + N²",
            "2N",
            "true",
            OFF_KEY_FIXED);
    assertThat(finding.get("message").asText()).contains("school.course");
    assertThat(report.at("/problems/0/message").asText()).startsWith("q/bad.sql: not UTF-8");
  }

  @Test
  void sarifIsValidByTheStandardsSchema() throws IOException {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(resource("schema/sarif-schema-2.1.0.json"));
    Run run = lint("--format=sarif", "q");
    assertThat(schema.validate(run.out(), InputFormat.JSON)).isEmpty();
    assertThat(schema.validate(run.out().replace("\"warning\"", "\"info\""), InputFormat.JSON))
        .isNotEmpty();

    JsonNode result = run.json().at("/runs/0/results/0");
    assertThat(
            URI.create(result.at("/locations/0/physicalLocation/artifactLocation/uri").asText())
                .getPath())
        .isEqualTo(AWKWARD);
    assertThat(run.json().at("/runs/0/tool/driver/rules/" + result.get("ruleIndex") + "/id"))
        .isEqualTo(result.get("ruleId"));
    JsonNode replacement = result.at("/fixes/0/artifactChanges/0/replacements/0");
    assertThat(replacement.at("/deletedRegion/startColumn").intValue()).isEqualTo(28);
    assertThat(replacement.at("/insertedContent/text").asText()).startsWith("GLOBAL ");
    assertThat(run.json().at("/runs/0/invocations/0/executionSuccessful").asText())
        .isEqualTo("false");
  }

  @Test
  void githubGetsOneEscapedCommandALine() {
    assertThat(lint("--format=github", "q").out().lines())
        .satisfiesExactly(
            error ->
                assertThat(error)
                    .startsWith("::error file=q/a%2C \"b\" <&> 100%25.sql,line=1,col=28,"),
            warning -> assertThat(warning).startsWith("::warning ").contains("%0A::x>"),
            problem -> assertThat(problem).startsWith("::error title=shardwise::q/bad.sql"));
  }

  @Test
  void junitFailsOnlyWhatFailsTheRun() throws Exception {
    assertThat(lint("--format=junit", "--output=out/junit.xml", "q").out())
        .contains("error[double-distributed]");
    Document xml =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(project.resolve("out/junit.xml").toFile());
    Element suite = (Element) xml.getElementsByTagName("testsuite").item(0);
    assertThat(Stream.of("tests", "failures", "errors").map(suite::getAttribute))
        .containsExactly("3", "1", "1");
    Element failed = (Element) xml.getElementsByTagName("failure").item(0).getParentNode();
    assertThat(failed.getAttribute("classname")).isEqualTo(AWKWARD);
  }

  @Test
  void sarifDoublesTheBracesOfMessagesButNotOfFixes() throws IOException {
    write(
        "b/a.sql",
        "SELECT 1 FROM student JOIN ${db}.t USING id;\n" + OFF_KEY + " WHERE title = {t:String}");
    Files.write(project.resolve("b/{0}.sql"), new byte[] {(byte) 0xFF});

    JsonNode sarif =
        run(
                "lint",
                "--schema=schema.sql",
                "--database=school",
                "--small-table-rows=0",
                "--format=sarif",
                "b")
            .json()
            .at("/runs/0");

    assertThat(sarif.at("/results/0/message/text").asText()).contains("${{db}}.t");
    assertThat(sarif.at("/invocations/0/toolExecutionNotifications/0/message/text").asText())
        .startsWith("b/{{0}}.sql");
    assertThat(sarif.at("/results/1/fixes").toString()).contains("= {t:String})");
  }

  @Test
  void aRootChangesTheNamesButNotWhatIsExcludedOrInTheBaseline() {
    String[] options = {"--root=..", "--exclude=q/bad.sql", "--format=json", "q"};
    lint("--exclude=q/bad.sql", "--write-baseline=baseline.json", "q");

    assertThat(lint(options).json().at("/findings/0/file").asText())
        .isEqualTo(project.getFileName() + "/" + AWKWARD);
    Run again = lint(with(options, "--baseline=baseline.json"));
    assertThat(again.exitCode()).as(again.toString()).isZero();
    assertThat(again.json().get("baselined").intValue()).isEqualTo(2);
    assertThat(lint("--root=missing", "q").err()).contains("--root missing: no such folder");
  }
}
