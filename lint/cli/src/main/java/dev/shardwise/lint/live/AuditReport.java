package dev.shardwise.lint.live;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shardwise.lint.report.Words;
import dev.shardwise.lint.text.StoredJson;
import dev.shardwise.rewriter.Decision;
import java.util.List;

/** An audit, for people and for programs. It shows shapes, never literals. */
public final class AuditReport {
  private static final int VERSION = 1;
  private static final int MAX_SHAPE = 600;

  private AuditReport() {}

  public static String text(Audit audit, ComparisonReport comparisons, int limit) {
    StringBuilder text = new StringBuilder();
    int rank = 0;
    for (Audit.Entry entry : audit.ranked().stream().limit(limit).toList()) {
      LoggedShape logged = entry.logged();
      text.append(
          "%s. %s: %s in %s, %s failed, %s partial queries wasted, %s on the network\n   %s\n"
              .formatted(
                  ++rank,
                  Words.of(entry.harm()).replace('-', ' '),
                  Words.count(logged.finished() + logged.failed(), "run"),
                  logged.session().database(),
                  logged.failed(),
                  entry.wastedPartials(),
                  size(logged.bytes()),
                  shortened(logged.shape())));
      for (Decision finding : entry.findings()) {
        text.append("   [%s] %s\n".formatted(finding.rule().id(), finding.reason()));
      }
      text.append('\n');
    }
    text.append(
        "%s of %s (%s in all) %s findings%s.\n"
            .formatted(
                audit.ranked().size(),
                Words.count(audit.shapes(), "query shape"),
                Words.count(audit.queries(), "run"),
                audit.ranked().size() == 1 ? "has" : "have",
                rank < audit.ranked().size() ? "; --limit shows more than the first " + rank : ""));
    if (audit.rewritten() > 0) {
      text.append(
          "Shardwise rewrote %s, which it does not judge again.%s\n"
              .formatted(
                  Words.count(audit.rewritten(), "run"),
                  comparisons.compared().isEmpty()
                      ? " With shardwise.mark=on, they are compared here."
                      : ""));
    }
    return Words.printable(text + comparisons.text());
  }

  static String shortened(String shape) {
    return shape.length() > MAX_SHAPE ? shape.substring(0, MAX_SHAPE) + "…" : shape;
  }

  static String size(long bytes) {
    List<String> units = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");
    int power = (Long.toString(bytes).length() - 1) / 3;
    return Math.round(bytes / Math.pow(1000, power)) + " " + units.get(power);
  }

  public static String json(Audit audit, ComparisonReport comparisons, int limit) {
    ObjectNode root =
        JsonNodeFactory.instance
            .objectNode()
            .put("version", VERSION)
            .put("queries", audit.queries())
            .put("shapes", audit.shapes())
            .put("shapesWithFindings", audit.ranked().size())
            .put("rewritten", audit.rewritten());
    ArrayNode ranked = root.putArray("ranked");
    for (Audit.Entry entry : audit.ranked().stream().limit(limit).toList()) {
      LoggedShape logged = entry.logged();
      ArrayNode findings =
          ranked
              .addObject()
              .put("shape", logged.shape())
              .put("database", logged.session().database())
              .put("harm", Words.of(entry.harm()))
              .put("finished", logged.finished())
              .put("failed", logged.failed())
              .put("wastedPartials", entry.wastedPartials())
              .put("networkBytes", logged.bytes())
              .put("millis", logged.millis())
              .putArray("findings");
      for (Decision finding : entry.findings()) {
        findings.addObject().put("rule", finding.rule().id()).put("message", finding.reason());
      }
    }
    comparisons.addTo(root.putArray("compared"));
    return StoredJson.write(root);
  }
}
