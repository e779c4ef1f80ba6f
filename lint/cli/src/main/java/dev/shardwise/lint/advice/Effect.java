package dev.shardwise.lint.advice;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shardwise.lint.report.Words;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What a change does to all the runs of one shape.
 *
 * @param breaks whether it names a local table that would no longer hold its matches
 */
record Effect(Use use, Price before, Price after, boolean breaks) {
  /** A smaller change is within the model's error. */
  private static final double NOTICED = 0.05;

  static final Comparator<Effect> BY_GAIN =
      Comparator.comparingDouble((Effect one) -> one.after.millis() - one.before.millis())
          .thenComparing(one -> one.use.label());

  /** From the prices of one run. */
  static Effect of(Use use, Price ran, Price plan, boolean breaks) {
    return new Effect(use, use.total(ran, ran), use.total(plan, ran), breaks);
  }

  boolean gains() {
    return !loses() && after.millis() < before.millis() * (1 - NOTICED);
  }

  boolean loses() {
    return breaks || becomesUnsafe() || after.millis() > before.millis() * (1 + NOTICED);
  }

  boolean becomesUnsafe() {
    return before.safe() && !after.safe();
  }

  /** Such as "12 s -> 4 s, 1 GB -> 20 MB". */
  static String change(List<Effect> effects) {
    return "%s -> %s, %s -> %s on the network"
        .formatted(
            Words.time(sum(effects, one -> one.before.millis())),
            Words.time(sum(effects, one -> one.after.millis())),
            Words.size(Math.round(sum(effects, one -> one.before.bytes()))),
            Words.size(Math.round(sum(effects, one -> one.after.bytes()))));
  }

  static ObjectNode addTotals(List<Effect> effects, ObjectNode json) {
    json.put("runs", runs(effects));
    json.putObject("before")
        .put("millis", Math.round(sum(effects, one -> one.before.millis())))
        .put("bytes", Math.round(sum(effects, one -> one.before.bytes())));
    json.putObject("after")
        .put("millis", Math.round(sum(effects, one -> one.after.millis())))
        .put("bytes", Math.round(sum(effects, one -> one.after.bytes())));
    return json;
  }

  static long runs(List<Effect> effects) {
    return effects.stream().mapToLong(one -> one.use.runs()).sum();
  }

  String text() {
    return "  %s: %s\n    %s\n%s%s"
        .formatted(
            Words.count(use.runs(), "run"),
            change(List.of(this)),
            Words.shortened(use.label()),
            breaks
                ? "    It names a local table, and would lose matches. Unless the driver wrote that, name the Distributed table first.\n"
                : "",
            becomesUnsafe() ? "    Its plan could no longer be shown to be right.\n" : "");
  }

  ObjectNode addTo(ArrayNode array) {
    return addTotals(
        List.of(this),
        array.addObject().put("statement", use.label()).put("database", use.session().database()));
  }

  private static double sum(List<Effect> effects, ToDoubleFunction<Effect> part) {
    return effects.stream().mapToDouble(part).sum();
  }
}
