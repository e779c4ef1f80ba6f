package dev.shardwise.lint.report;

import dev.shardwise.lint.check.Finding;
import dev.shardwise.lint.fix.Replacement;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;
import java.io.IOException;
import java.io.Writer;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** SARIF 2.1.0, which code scanning services read. */
final class SarifReport {
  private static final List<Rule> RULES =
      Arrays.stream(Rule.values()).filter(rule -> rule.severity() != Severity.NONE).toList();

  private final JsonWriter json;

  private SarifReport(JsonWriter json) {
    this.json = json;
  }

  static void write(Report report, Writer out) throws IOException {
    JsonWriter json = new JsonWriter(out);
    json.document(
        () -> {
          json.field("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
          json.field("version", "2.1.0");
          json.objects("runs", List.of(report), new SarifReport(json)::run);
        });
  }

  private void run(Report report) throws IOException {
    json.object("tool", () -> json.object("driver", () -> driver(report.version())));
    json.objects("invocations", List.of(report.problems()), this::invocation);
    json.field("columnKind", "unicodeCodePoints");
    json.objects("results", report.findings(), this::result);
  }

  private void driver(String version) throws IOException {
    json.field("name", "Shardwise");
    json.field("version", version);
    json.objects(
        "rules",
        RULES,
        rule -> {
          json.field("id", rule.id());
          message("shortDescription", rule.summary());
          json.object("defaultConfiguration", () -> level(rule.severity()));
        });
  }

  private void invocation(List<String> problems) throws IOException {
    json.field("executionSuccessful", problems.isEmpty());
    json.objects(
        "toolExecutionNotifications",
        problems,
        problem -> {
          level(Severity.ERROR);
          message("message", problem);
        });
  }

  private void result(Finding finding) throws IOException {
    json.field("ruleId", finding.rule().id());
    json.field("ruleIndex", RULES.indexOf(finding.rule()));
    level(finding.severity());
    message("message", Words.describe(finding));
    json.objects(
        "locations",
        List.of(finding.place()),
        place ->
            json.object(
                "physicalLocation",
                () -> {
                  artifact(place.file());
                  region("region", place);
                }));
    json.object("partialFingerprints", () -> json.field("shardwise/v1", finding.fingerprint()));
    if (finding.fix().exists()) {
      json.objects(
          "fixes",
          List.of(finding.fix().replacements()),
          all -> json.objects("artifactChanges", List.of(all), this::change));
    }
  }

  private void change(List<Replacement> replacements) throws IOException {
    artifact(replacements.get(0).place().file());
    json.objects(
        "replacements",
        replacements,
        replacement -> {
          region("deletedRegion", replacement.place());
          text("insertedContent", replacement.text());
        });
  }

  private void artifact(SourceFile file) throws IOException {
    Path path = file.path();
    boolean absolute = path != null && Path.of(file.name()).isAbsolute();
    String uri =
        path != null && absolute
            ? path.toUri().toASCIIString()
            : URLEncoder.encode(file.name(), StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/");
    json.object("artifactLocation", () -> json.field("uri", uri));
  }

  private void region(String name, Place place) throws IOException {
    json.object(
        name,
        () -> {
          json.field("startLine", place.line());
          json.field("startColumn", place.column());
          json.field("endLine", place.endLine());
          json.field("endColumn", place.endColumn());
        });
  }

  private void level(Severity severity) throws IOException {
    json.field("level", severity == Severity.INFO ? "note" : Words.of(severity));
  }

  /** In a message, single braces would stand for an argument. */
  private void message(String name, String text) throws IOException {
    text(name, text.replace("{", "{{").replace("}", "}}"));
  }

  private void text(String name, String text) throws IOException {
    json.object(name, () -> json.field("text", text));
  }
}
