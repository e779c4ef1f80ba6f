package dev.shardwise.lint.advice;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shardwise.lint.move.Layout;
import dev.shardwise.lint.report.Words;
import dev.shardwise.lint.text.StoredJson;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Advice, for people and for programs. It shows no literal. */
public final class AdviceReport {
  private static final int VERSION = 1;

  private AdviceReport() {}

  /** {@code limit} is how many shapes each list may have. */
  public static String text(Advice advice, int limit) {
    StringBuilder text = new StringBuilder(Words.table(rows(advice)));
    section(
        text,
        "Notes:",
        advice.tables().stream()
            .flatMap(
                one ->
                    one.notes().stream()
                        .map(note -> "  " + one.table().name() + ": " + note + "\n")));
    if (advice.moves().containsValue(Layout.EVERY_NODE)) {
      text.append(
          "\nA table on every node takes its space on each, and each INSERT must reach all of them.\n");
    }
    section(
        text,
        "These joins would move no rows:",
        advice.colocated().stream().map(AdviceReport::line));
    section(
        text,
        "These are colocated today, and would not be:",
        advice.separated().stream().map(AdviceReport::line));
    section(text, "Would gain most:", gains(advice).limit(limit).map(Effect::text));
    section(text, "Would get worse:", losses(advice, limit).map(Effect::text));
    text.append(
        "\nEstimated through the driver, for %s of %s: %s.\n"
            .formatted(
                Words.count(Effect.runs(advice.shapes()), "run"),
                Words.count(advice.shapes().size(), "query shape"),
                Effect.change(advice.shapes())));
    text.append(
        advice.moves().isEmpty()
            ? "No move would save enough.\n"
            : "%s would gain, and %s get worse.\n"
                .formatted(
                    Words.count(gains(advice).count(), "shape"),
                    advice.shapes().stream().filter(Effect::loses).count()));
    if (advice.runsLeftOut() > 0) {
      text.append(
          "Left out: %s, as no query of a Distributed table, unreadable, or past the limit on shapes.\n"
              .formatted(Words.count(advice.runsLeftOut(), "run")));
    }
    if (advice.tables().stream().anyMatch(one -> one.rows().isEmpty())) {
      text.append(
          String.format(
              Locale.ROOT,
              "A table of unknown size counts as %,d rows. A snapshot has the sizes.\n",
              Memo.ASSUMED_ROWS));
    }
    section(
        text,
        "Each of these prints a script that moves the rows:",
        advice.moves().entrySet().stream().map(AdviceReport::command));
    return Words.printable(text.toString());
  }

  private static List<List<String>> rows(Advice advice) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("TABLE", "EST. ROWS", "KEY", "ADVICE", "SKEW")));
    for (Advice.OfTable one : advice.tables()) {
      rows.add(
          List.of(
              one.table().name().toString(),
              one.rows().isPresent() ? String.valueOf(one.rows().getAsLong()) : "?",
              Objects.requireNonNullElse(keyOf(one), "none"),
              one.layout().map(Layout::toString).orElse("keep"),
              one.skew().isPresent()
                  ? String.format(Locale.ROOT, "%.2f", one.skew().getAsDouble())
                  : "-"));
    }

    return rows;
  }

  private static void section(StringBuilder text, String title, Stream<String> lines) {
    String body = lines.collect(Collectors.joining());
    text.append(body.isEmpty() ? "" : "\n" + title + "\n" + body);
  }

  private static String line(Advice.Match match) {
    KeyMatch key = match.key();
    return "  %s (%s) with %s (%s), in %s\n"
        .formatted(
            key.left(),
            String.join(", ", key.leftColumns()),
            key.right(),
            String.join(", ", key.rightColumns()),
            Words.count(match.runs(), "run"));
  }

  private static String command(Map.Entry<Table, Layout> move) {
    String key = move.getValue().key();
    return "  shardwise verify --url \"$URL\" --format sql %s %s\n"
        .formatted(
            forShell(move.getKey().name().toString()),
            key == null ? "--on-every-node" : "--key " + forShell(key));
  }

  private static String forShell(String word) {
    return word.matches("[\\w.]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private static Stream<Effect> gains(Advice advice) {
    return advice.shapes().stream().filter(Effect::gains);
  }

  /** No limit hides one that would be wrong. */
  private static Stream<Effect> losses(Advice advice, int limit) {
    Map<Boolean, List<Effect>> wrong =
        advice.shapes().stream()
            .filter(Effect::loses)
            .sorted(Effect.BY_GAIN.reversed())
            .collect(Collectors.partitioningBy(one -> one.breaks() || one.becomesUnsafe()));
    return Stream.concat(
        wrong.getOrDefault(true, List.of()).stream(),
        wrong.getOrDefault(false, List.of()).stream().limit(limit));
  }

  private static @Nullable String keyOf(Advice.OfTable one) {
    return ((Engine.Distributed) one.table().engine()).shardingKey();
  }

  public static String json(Advice advice, int limit) {
    ObjectNode root =
        JsonNodeFactory.instance
            .objectNode()
            .put("version", VERSION)
            .put("shapes", advice.shapes().size())
            .put("runsLeftOut", advice.runsLeftOut());
    Effect.addTotals(advice.shapes(), root);
    ArrayNode tables = root.putArray("tables");
    for (Advice.OfTable one : advice.tables()) {
      ObjectNode table =
          tables
              .addObject()
              .put("table", one.table().name().toString())
              .put("rows", one.rows().stream().boxed().findFirst().orElse(null))
              .put("shardingKey", keyOf(one))
              .put(
                  "advice",
                  one.layout()
                      .map(layout -> layout.isCopy() ? "every-node" : "move")
                      .orElse("keep"))
              .put("newShardingKey", one.layout().map(Layout::key).orElse(null))
              .put(
                  "skew",
                  one.skew().stream()
                      .mapToObj(skew -> Math.round(skew * 100) / 100.0)
                      .findFirst()
                      .orElse(null));
      one.notes().forEach(table.putArray("notes")::add);
    }
    addAll(advice.colocated(), root.putArray("colocated"));
    addAll(advice.separated(), root.putArray("separated"));
    ArrayNode better = root.putArray("better");
    gains(advice).limit(limit).forEach(one -> one.addTo(better));
    ArrayNode worse = root.putArray("worse");
    losses(advice, limit)
        .forEach(
            one ->
                one.addTo(worse)
                    .put("namesLocalTable", one.breaks())
                    .put("unsafe", one.becomesUnsafe()));
    return StoredJson.write(root);
  }

  private static void addAll(List<Advice.Match> matches, ArrayNode array) {
    for (Advice.Match match : matches) {
      KeyMatch key = match.key();
      ObjectNode json =
          array
              .addObject()
              .put("left", key.left().toString())
              .put("right", key.right().toString())
              .put("runs", match.runs());
      key.leftColumns().forEach(json.putArray("leftColumns")::add);
      key.rightColumns().forEach(json.putArray("rightColumns")::add);
    }
  }
}
