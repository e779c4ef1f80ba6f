package dev.shardwise.it.differential;

import static java.util.stream.Collectors.joining;

import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * One generated query, whose rows are the same however one node runs it.
 *
 * @param compatibility the value of that setting, or empty
 * @param held the choices that were held plain to shrink it
 * @param settings the server settings of its connection
 * @param sorted whether the order of its rows is determined too
 * @param choices those that could still be held
 */
record Generated(
    long seed,
    String compatibility,
    Set<String> held,
    Template template,
    Map<String, String> settings,
    boolean sorted,
    List<String> choices) {
  private static final Pattern KEYWORD = Pattern.compile("\\b[A-Z]{2,}\\b");

  static Generated of(long seed) {
    return of(seed, "", Set.of());
  }

  static Generated of(long seed, String compatibility, Set<String> held) {
    Dice dice = Dice.of(seed, held);
    Map<String, String> settings = new TreeMap<>();
    boolean oldAnalyzer =
        !compatibility.isEmpty() && !ServerVersion.parse(compatibility).atLeast(24, 3);
    if (!compatibility.isEmpty()) {
      settings.put("compatibility", compatibility);
    }
    if (!oldAnalyzer && dice.chance("old analyzer", 30)) {
      oldAnalyzer = true;
      settings.put("enable_analyzer", "0");
    }
    if (dice.chance("skip unused shards", 15)) {
      settings.put("optimize_skip_unused_shards", "1");
    }
    if (dice.chance("join_use_nulls", 20)) {
      settings.put("join_use_nulls", "1");
    }
    // The initiator's own shard is planned in another way when it is not reached over the network.
    if (dice.chance("every shard remote", 25)) {
      settings.put("prefer_localhost_replica", "0");
    }
    boolean prepared = dice.chance("prepared", 20);
    Context context =
        new Context(0, List.of(), List.of(), "", oldAnalyzer, prepared, new AtomicInteger());
    boolean inserts = dice.chance("insert", 10);
    Relation query =
        inserts
            ? Queries.numbers(dice.at("query"), context, 2)
            : dice.chance("analytic", 30)
                ? Analytics.statement(dice.at("analytic"), context)
                : Queries.statement(dice.at("query"), context);
    String sql = respell(dice, (inserts ? Sink.INSERT : "") + query.sql());
    if (sql.contains(OverSortedRows.MARK)) {
      settings.put("query_plan_join_swap_table", "false");
      settings.put("query_plan_optimize_join_order_limit", "0");
    }
    if (sql.toUpperCase(Locale.ROOT).contains(Conditions.GUARD)) {
      // In PREWHERE even one node orders conditions by its statistics, and may run the guard last.
      settings.put("optimize_move_to_prewhere", "0");
    }
    boolean oneSelect = !sql.toUpperCase(Locale.ROOT).matches("(?s).*(UNION|INTERSECT|EXCEPT).*");
    if (!settings.isEmpty() && oneSelect && dice.chance("settings clause", 20)) {
      sql += " SETTINGS " + assignments(settings);
      settings.clear();
    }
    return new Generated(
        seed,
        compatibility,
        held,
        new Template(sql),
        settings,
        query.sorted() && !inserts,
        dice.thrown());
  }

  private static String respell(Dice dice, String sql) {
    return switch (dice.weighted("spelling", 85, 8, 7)) {
      case 0 -> sql;
      case 1 -> KEYWORD.matcher(sql).replaceAll(word -> word.group().toLowerCase(Locale.ROOT));
      default ->
          sql.replace(" JOIN ", " /* IN (SELECT */ JOIN\t")
              .replace(" FROM ", " -- JOIN fee\nFROM ")
              .replace(" WHERE ", " -- ON\r\n\r\n\r\nWHERE ");
    };
  }

  private static String assignments(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(setting -> setting.getKey() + " = '" + setting.getValue() + "'")
        .collect(joining(", "));
  }

  /** Its session, on a server whose own settings are these. */
  Session session(Map<String, String> defaults) {
    // The planner knows the defaults of each version.
    Map<String, String> all =
        new HashMap<>(settings.containsKey("compatibility") ? Map.of() : defaults);
    all.putAll(settings);
    return new Session("school", all, Set.of());
  }

  Generated shuffled() {
    return new Generated(
        seed,
        compatibility,
        held,
        new Template(template.text() + "\n/* shardwise: shuffle */"),
        settings,
        sorted,
        choices);
  }

  String sql() {
    return template.onCluster();
  }

  @Override
  public String toString() {
    List<Integer> parameters = template.parameters();
    return sql()
        + (parameters.isEmpty() ? "" : "\n  with parameters " + parameters)
        + (settings.isEmpty() ? "" : "\n  on a connection with " + assignments(settings));
  }
}
