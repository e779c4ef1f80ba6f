package dev.shardwise.rewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One record of {@code plans.txt}.
 *
 * @param given options, settings and the server's version, as {@code name=value}
 */
record PlanCase(String name, List<String> given, String sql, String rewritten, String decisions) {
  static List<PlanCase> all() {
    try (InputStream in = PlanCase.class.getResourceAsStream("/plans.txt")) {
      List<PlanCase> cases = new ArrayList<>();
      String[] records = new String(in.readAllBytes(), UTF_8).split("(?m)^== ", -1);
      for (int i = 1; i < records.length; i++) {
        cases.add(parse(records[i].lines().toList()));
      }
      return cases;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static PlanCase parse(List<String> lines) {
    String sql = field(lines, "query: ", "");
    String given = field(lines, "given: ", "");
    return new PlanCase(
        lines.get(0),
        given.isEmpty() ? List.of() : List.of(given.split(" ", -1)),
        sql,
        field(lines, "sent:  ", sql),
        field(lines, "plan:  ", ""));
  }

  private static String field(List<String> lines, String prefix, String otherwise) {
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .findFirst()
        .orElse(otherwise);
  }

  Plan plan(String text) {
    return plan(given, text);
  }

  static Plan plan(List<String> given, String text) {
    TestCatalog catalog = new TestCatalog();
    Options options = Options.DEFAULTS;
    Map<String, String> settings = new HashMap<>();
    for (String pair : given) {
      String name = pair.substring(0, pair.indexOf('='));
      String value = pair.substring(name.length() + 1);
      String constant = value.toUpperCase(Locale.ROOT);
      switch (name) {
        case "version" -> catalog.version = ServerVersion.parse(value);
        case "colocate" -> options = options.withColocate(Options.Colocate.valueOf(constant));
        case "trust" -> options = options.withTrusted(Set.of(new TableName("db", value)));
        case "placed_alike" -> options = options.withPlacedAlike(List.of(placedAlike(value)));
        case "disable" ->
            options =
                options.withDisabled(
                    Arrays.stream(value.split(",", -1))
                        .map(id -> Rule.withId(id).orElseThrow())
                        .collect(Collectors.toSet()));
        case "small_table_rows" -> options = options.withSmallTableRows(Long.parseLong(value));
        case "max_broadcast_rows" -> options = options.withMaxBroadcastRows(Long.parseLong(value));
        case "global_in" ->
            options = options.withGlobalInForPrimaryKey(Options.Toggle.valueOf(constant));
        default -> settings.put(name, value);
      }
    }
    return new Rewriter(options).plan(text, catalog, new Session("db", settings, Set.of()));
  }

  private static Map<TableName, String> placedAlike(String columns) {
    Map<TableName, String> group = new HashMap<>();
    for (String column : columns.split(",", -1)) {
      String[] parts = column.split("\\.", -1);
      group.put(new TableName("db", parts[0]), parts[1]);
    }
    return group;
  }

  /** A decision that is not shown to be right ends in "?", or in "!" if it is known to be wrong. */
  static String describe(Plan plan) {
    return plan.decisions().stream()
        .filter(decision -> decision.rule() != Rule.ESTIMATE)
        .map(
            decision ->
                decision.strategy().name().toLowerCase(Locale.ROOT)
                    + " "
                    + decision.rule().id()
                    + (decision.safe() ? "" : decision.wrong() ? "!" : "?"))
        .collect(joining(", "));
  }

  @Override
  public String toString() {
    return name;
  }
}
