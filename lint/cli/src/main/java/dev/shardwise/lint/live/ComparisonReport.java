package dev.shardwise.lint.live;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shardwise.lint.report.Words;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one run of each marked statement costs, with and without Shardwise. */
public record ComparisonReport(List<Comparison> compared, Traffic traffic)
    implements AuditReport.Part {
  private static final String ROW = "   %-8s %9s %8s %10s %9s %16s\n";
  private static final String NONE = "-";

  @Override
  public String text() {
    if (compared.isEmpty()) {
      return "";
    }
    StringBuilder text = new StringBuilder("\nOne run, without and with Shardwise:\n");
    int rank = 0;
    for (Comparison one : compared) {
      text.append(
              "\n%s. in %s: %s\n"
                  .formatted(++rank, one.with().session().database(), Words.shortened(one.shape())))
          .append(ROW.formatted("", "finished", "failed", "time", "bytes", "partial queries"))
          .append(row("without", one.without()))
          .append(row("with", one.with()));
    }
    return text.toString();
  }

  @Override
  public void addTo(ObjectNode report) {
    ArrayNode array = report.putArray("compared");
    for (Comparison one : compared) {
      ObjectNode entry =
          array
              .addObject()
              .put("shape", one.shape())
              .put("database", one.with().session().database());
      put(entry, "without", one.without());
      put(entry, "with", one.with());
    }
  }

  private String row(String label, @Nullable LoggedShape side) {
    if (side == null) {
      return ROW.formatted(label, 0, 0, NONE, NONE, NONE);
    }
    Optional<Traffic.Run> run = traffic.mean(side);
    return ROW.formatted(
        label,
        side.finished(),
        side.failed(),
        millis(side).map(millis -> Math.round(millis) + " ms").orElse(NONE),
        run.map(mean -> Words.size(Math.round(mean.bytes()))).orElse(NONE),
        run.map(mean -> String.format(Locale.ROOT, "%.1f", mean.partials()).replace(".0", ""))
            .orElse(NONE));
  }

  private void put(ObjectNode entry, String name, @Nullable LoggedShape side) {
    if (side == null) {
      entry.putNull(name);
      return;
    }
    Optional<Traffic.Run> run = traffic.mean(side);
    entry
        .putObject(name)
        .put("finished", side.finished())
        .put("failed", side.failed())
        .put("millis", millis(side).orElse(null))
        .put("bytes", run.map(Traffic.Run::bytes).orElse(null))
        .put("partials", run.map(Traffic.Run::partials).orElse(null));
  }

  private static Optional<Double> millis(LoggedShape side) {
    return side.finished() == 0
        ? Optional.empty()
        : Optional.of((double) side.finishedMillis() / side.finished());
  }
}
