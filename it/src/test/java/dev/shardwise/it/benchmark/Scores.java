package dev.shardwise.it.benchmark;

import dev.shardwise.it.benchmark.Outcome.Right;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The outcomes of a set of queries, and their Markdown tables. */
final class Scores {
  private static final Pattern ERROR_CODE = Pattern.compile("Code: (\\d+)");

  private final List<Contender> contenders;
  private final Map<String, Map<Contender, Outcome>> byQuery = new LinkedHashMap<>();
  private final List<String> leftOut = new ArrayList<>();

  Scores(List<Contender> contenders) {
    this.contenders = contenders;
  }

  void add(String query, Map<Contender, Outcome> outcomes) {
    byQuery.put(query, outcomes);
  }

  /** For a query that one node cannot run. */
  void leaveOut(String query, Outcome.Failed failure) {
    leftOut.add(query + " (" + cell(failure) + ")");
  }

  List<Contender> contenders() {
    return contenders;
  }

  Map<String, Map<Contender, Outcome>> byQuery() {
    return byQuery;
  }

  /** What Shardwise got wrong or could not run, a line or more each. */
  List<String> faults() {
    List<String> faults = new ArrayList<>();
    byQuery.forEach(
        (query, outcomes) -> {
          if (!(outcomes.get(Contender.SHARDWISE) instanceof Right)) {
            faults.add(query + ": " + outcomes.get(Contender.SHARDWISE));
          }
        });
    return faults;
  }

  /** The geometric mean of this one's time over Shardwise's, where both were right. */
  OptionalDouble timeRatio(Contender other) {
    return mean(ratios(other));
  }

  private List<Double> ratios(Contender other) {
    return ratios(other, Right::millis);
  }

  private static OptionalDouble mean(List<Double> ratios) {
    return ratios.stream().mapToDouble(Math::log).average().stream().map(Math::exp).findFirst();
  }

  /** Those that take over a fifth longer than under the server's own setting. */
  private String slower() {
    List<String> slower = new ArrayList<>();
    byQuery.forEach(
        (query, outcomes) -> {
          if (outcomes.get(Contender.SHARDWISE) instanceof Right ours
              && outcomes.get(Contender.GLOBAL) instanceof Right theirs
              && ours.millis() > 1.2 * theirs.millis()) {
            slower.add(
                String.format(Locale.ROOT, "%s (%.2fx)", query, ours.millis() / theirs.millis()));
          }
        });
    return "\nOver 20%% slower than under %s: %s.\n"
        .formatted(Contender.GLOBAL.label(), slower.isEmpty() ? "none" : String.join(", ", slower));
  }

  private List<Double> ratios(Contender other, ToDoubleFunction<Right> measure) {
    List<Double> ratios = new ArrayList<>();
    for (Map<Contender, Outcome> outcomes : byQuery.values()) {
      if (outcomes.get(Contender.SHARDWISE) instanceof Right ours
          && outcomes.get(other) instanceof Right theirs) {
        ratios.add(measure.applyAsDouble(theirs) / measure.applyAsDouble(ours));
      }
    }
    return ratios;
  }

  String details() {
    List<String> header = new ArrayList<>(List.of("Query"));
    contenders.forEach(contender -> header.add(contender.label()));
    MarkdownTable table = new MarkdownTable(header);
    byQuery.forEach(
        (query, outcomes) -> {
          List<String> cells = new ArrayList<>(List.of(query));
          contenders.forEach(contender -> cells.add(cell(outcomes.get(contender))));
          table.add(cells);
        });
    return "Each cell: median time / busiest node's CPU time / partial queries + validation's queries / bytes sent / peak memory.\n\n"
        + table;
  }

  String summary() {
    MarkdownTable table =
        new MarkdownTable(
            List.of(
                "Through",
                "Ran",
                "Right",
                "Time over Shardwise's",
                "Lowest",
                "Highest",
                "In all",
                "Busiest node's CPU",
                "Peak memory"));
    for (Contender contender : contenders) {
      List<Outcome> outcomes = byQuery.values().stream().map(all -> all.get(contender)).toList();
      long ran = outcomes.stream().filter(outcome -> !(outcome instanceof Outcome.Failed)).count();
      long right = outcomes.stream().filter(Right.class::isInstance).count();
      List<Double> ratios = ratios(contender);
      table.add(
          List.of(
              contender.label(),
              ran + " of " + outcomes.size(),
              right + " of " + outcomes.size(),
              times(timeRatio(contender)),
              times(ratios.stream().mapToDouble(Double::doubleValue).min()),
              times(ratios.stream().mapToDouble(Double::doubleValue).max()),
              String.format(
                  Locale.ROOT,
                  "%.1f s",
                  outcomes.stream()
                          .mapToDouble(one -> one instanceof Right timed ? timed.millis() : 0)
                          .sum()
                      / 1000),
              times(mean(ratios(contender, Right::busiestMillis))),
              times(mean(ratios(contender, one -> one.cost().peakMemory())))));
    }
    return "Geometric mean, over the queries that both got right. The sum is over those that each got right.\n\n"
        + table
        + slower()
        + (leftOut.isEmpty() ? "" : "\nOne node cannot run " + String.join(", ", leftOut) + ".\n");
  }

  static String cell(Outcome outcome) {
    if (outcome instanceof Right right) {
      return String.format(
          Locale.ROOT,
          "%.0f ms / %.0f ms / %d%s / %s / %s",
          right.millis(),
          right.busiestMillis(),
          right.cost().partialQueries(),
          right.validation().isEmpty() ? "" : " + " + right.validationQueries(),
          bytes(right.bytesSent()),
          bytes(right.cost().peakMemory()));
    }
    if (outcome instanceof Outcome.Failed failed) {
      Matcher code = ERROR_CODE.matcher(failed.message());
      return code.find() ? "error " + code.group(1) : "error";
    }
    return "wrong answer";
  }

  private static String times(OptionalDouble ratio) {
    return ratio.isPresent() ? String.format(Locale.ROOT, "%.2fx", ratio.getAsDouble()) : "-";
  }

  private static String bytes(long count) {
    return count < 1_000_000
        ? String.format(Locale.ROOT, "%.0f KB", count / 1e3)
        : String.format(Locale.ROOT, count < 10_000_000 ? "%.1f MB" : "%.0f MB", count / 1e6);
  }
}
