package dev.shardwise.lint.live;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shardwise.lint.report.Words;
import dev.shardwise.lint.text.StoredJson;
import dev.shardwise.rewriter.Decision;
import java.util.List;
import java.util.stream.Collectors;

/** An audit, for people and for programs. It shows shapes, never literals. */
public final class AuditReport {
  private static final int VERSION = 1;

  private AuditReport() {}

  /** What follows the ranking. */
  public interface Part {
    /** Empty if it has nothing to say. */
    String text();

    void addTo(ObjectNode report);
  }

  public static String text(Audit audit, List<Part> parts, int limit) {
    StringBuilder text = new StringBuilder();
    int rank = 0;
    for (Audit.Entry entry : audit.ranked().stream().limit(limit).toList()) {
      LoggedShape logged = entry.logged();
      text.append(
          "%s. %s: %s in %s, %s failed, %s, %s on the network\n   %s\n"
              .formatted(
                  ++rank,
                  Words.of(entry.harm()).replace('-', ' '),
                  Words.count(logged.finished() + logged.failed(), "run"),
                  logged.session().database(),
                  logged.failed(),
                  partials(entry),
                  Words.size(logged.bytes()),
                  Words.shortened(logged.shape())));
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
          "Shardwise rewrote %s, which it does not judge again. Those under shardwise.mark=on are compared below.\n"
              .formatted(Words.count(audit.rewritten(), "run")));
    }
    return Words.printable(text + parts.stream().map(Part::text).collect(Collectors.joining()));
  }

  private static String partials(Audit.Entry entry) {
    boolean sampled =
        entry.traffic().filter(run -> run.counted() < entry.logged().finished()).isPresent();
    long wasted = entry.wastedPartials();
    return entry
            .partials()
            .map(sent -> (sampled ? "about " : "") + sent + " partial queries")
            .orElse("partial queries not counted")
        + (wasted == 0 ? "" : " (an estimated " + wasted + " wasted)");
  }

  public static String json(Audit audit, List<Part> parts, int limit) {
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
              .put("partials", entry.partials().orElse(null))
              .put("countedRuns", entry.traffic().map(Traffic.Run::counted).orElse(0))
              .put("wastedPartials", entry.wastedPartials())
              .put("networkBytes", logged.bytes())
              .put("millis", logged.millis())
              .putArray("findings");
      for (Decision finding : entry.findings()) {
        findings.addObject().put("rule", finding.rule().id()).put("message", finding.reason());
      }
    }
    parts.forEach(part -> part.addTo(root));
    return StoredJson.write(root);
  }
}
