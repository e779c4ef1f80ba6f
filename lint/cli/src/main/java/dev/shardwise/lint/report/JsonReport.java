package dev.shardwise.lint.report;

import dev.shardwise.lint.check.Finding;
import dev.shardwise.lint.text.Place;
import dev.shardwise.rewriter.Decision;
import java.io.IOException;
import java.io.Writer;

/** Shardwise's own JSON. Fields may be added within a version, but never changed or removed. */
final class JsonReport {
  private static final int VERSION = 1;

  private JsonReport() {}

  static void write(Report report, Writer out) throws IOException {
    JsonWriter json = new JsonWriter(out);
    json.document(
        () -> {
          json.field("version", VERSION);
          json.objects("findings", report.findings(), finding -> write(finding, json));
          json.objects("problems", report.problems(), problem -> json.field("message", problem));
          json.field("files", report.files());
          json.field("baselined", report.baselined());
        });
  }

  private static void write(Finding finding, JsonWriter json) throws IOException {
    Place place = finding.place();
    Decision decision = finding.decision();
    json.field("file", place.file().name());
    json.field("line", place.line());
    json.field("column", place.column());
    json.field("endLine", place.endLine());
    json.field("endColumn", place.endColumn());
    json.field("rule", finding.rule().id());
    json.field("severity", Words.of(finding.severity()));
    json.field("message", finding.message());
    json.field("strategy", Words.of(decision.strategy()));
    json.field("partialsBefore", decision.before().toString());
    json.field("partialsAfter", decision.after().toString());
    json.field("fixable", finding.fix().exists());
    if (finding.suggestion().isPresent()) {
      json.field("suggestion", finding.suggestion().get());
    }
    json.field("fingerprint", finding.fingerprint());
  }
}
