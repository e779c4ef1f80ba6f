package dev.shardwise.lint.advice;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.live.AuditReport;
import dev.shardwise.lint.live.LoggedShape;
import dev.shardwise.lint.live.Progress;
import dev.shardwise.lint.report.Words;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What the driver would save a team that runs under {@code prefer_global_in_and_join=1}. */
public final class LeavingGlobal implements AuditReport.Part {
  private final List<Effect> effects;
  private final int limit;

  /** {@code limit} is how many shapes to list. */
  public LeavingGlobal(List<LoggedShape> logged, Planning planning, int limit, Progress progress) {
    List<Use> uses =
        Use.ofSlowest(
            logged.stream()
                .filter(shape -> shape.finished() > 0 && !shape.isRewrite())
                .filter(
                    shape ->
                        Set.of("1", "true")
                            .contains(
                                shape.session().settings().getOrDefault(AsAsked.PREFER_GLOBAL, "")))
                .toList());
    this.limit = limit;
    this.effects =
        Workload.shapesOf(uses, new Memo(planning.catalog(), true), planning.options(), progress)
            .parallelStream()
            .map(shape -> Effect.of(shape.use, shape.withGlobal(), shape.today, false))
            .sorted(Effect.BY_GAIN)
            .toList();
  }

  @Override
  public String text() {
    if (effects.isEmpty()) {
      return "";
    }
    return "\n%s ran under prefer_global_in_and_join=1. Estimated without it, and with the driver: %s.\n%s"
        .formatted(
            Words.count(Effect.runs(effects), "statement"),
            Effect.change(effects),
            effects.stream()
                .filter(Effect::gains)
                .limit(limit)
                .map(Effect::text)
                .collect(Collectors.joining()));
  }

  @Override
  public void addTo(ObjectNode report) {
    if (effects.isEmpty()) {
      report.putNull("leavingPreferGlobal");
      return;
    }
    ArrayNode better =
        Effect.addTotals(effects, report.putObject("leavingPreferGlobal")).putArray("better");
    effects.stream().filter(Effect::gains).limit(limit).forEach(one -> one.addTo(better));
  }
}
