package dev.shardwise.it.differential;

import dev.shardwise.it.Resources;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a few statements of each strategy under each setting in turn. */
final class Sweep {
  private static final Pattern CHOICES = Pattern.compile("Must be one of \\[(.*?)]");
  private static final Pattern QUOTED = Pattern.compile("'([^']*)'");

  /** The types that are not enums. */
  private static final String SCALARS =
      "Bool|U?Int|Float|Double|String|Char|[sS]econds|Map|URI|Timezone|MaxThreads";

  /** Each limit on rows or bytes, by the setting that says what happens at it. */
  private static final Map<String, String> MODES =
      Map.of(
          "in_set", "set_overflow_mode",
          "in_distinct", "distinct_overflow_mode",
          "in_join", "join_overflow_mode",
          "to_transfer", "transfer_overflow_mode",
          "to_read", "read_overflow_mode",
          "to_read_leaf", "read_overflow_mode_leaf",
          "to_group_by", "group_by_overflow_mode",
          "to_sort", "sort_overflow_mode",
          "result", "result_overflow_mode");

  /** Numbers that stand for a choice, other limits, text, and settings that work only together. */
  private static final List<String> OTHERS =
      List.of(
          "limit=3",
          "offset=2",
          "readonly=1",
          "readonly=2",
          "max_columns_to_read=4",
          "max_subquery_depth=3",
          "max_ast_depth=18",
          "max_ast_elements=150",
          "max_query_size=2000",
          "max_distributed_depth=1",
          "max_temporary_columns=12",
          "max_partitions_to_read=1",
          "max_rows_in_set_to_optimize_join=10",
          "parallel_distributed_insert_select=0",
          "parallel_distributed_insert_select=1",
          "distributed_group_by_no_merge=1",
          "distributed_group_by_no_merge=2",
          "distributed_push_down_limit=0",
          "cross_to_inner_join_rewrite=0",
          "cross_to_inner_join_rewrite=2",
          "query_plan_join_swap_table=true",
          "query_plan_join_swap_table=false",
          "compatibility=23.8",
          "compatibility=24.8",
          "compatibility=25.8",
          "optimize_skip_unused_shards=1;force_optimize_skip_unused_shards=1",
          "optimize_skip_unused_shards=1;allow_nondeterministic_optimize_skip_unused_shards=1",
          "enable_parallel_replicas=1;parallel_replicas_for_non_replicated_merge_tree=1;cluster_for_parallel_replicas=single",
          "enable_parallel_replicas=1;parallel_replicas_mode=sampling_key",
          "additional_result_filter=n > 1",
          "additional_table_filters={'score': 'score > 40'}",
          "additional_table_filters={'c': 'id > 40'}");

  /** Statements with one Distributed table, and no IN or JOIN. */
  private static final List<String> CONTROLS =
      List.of(
          "SELECT cls, count() AS n FROM student GROUP BY cls ORDER BY cls",
          "SELECT count() AS n FROM score",
          "SELECT id, cls AS n FROM student WHERE id < 20 ORDER BY id");

  private final String server;
  private final Map<String, String> always;
  private final List<List<String>> statements = Resources.table("planner/sweep.txt");
  private final Map<String, LongAdder> counts = new ConcurrentSkipListMap<>();
  private final Map<String, String> remarks = new ConcurrentSkipListMap<>();
  private final Map<String, String> failures = new ConcurrentSkipListMap<>();

  /**
   * @param always settings that hold beside each of those that are tried
   */
  Sweep(String server, Map<String, String> always) {
    this.server = server;
    this.always = always;
  }

  /** Each as {@code name=value}, or several of those with semicolons between them. */
  List<String> trials() throws SQLException {
    List<String> trials = new ArrayList<>(OTHERS);
    MODES.forEach(
        (subject, mode) -> {
          String name = subject.equals("result") ? "max_result_%s" : "max_%s_" + subject;
          for (String limit :
              List.of(
                  name.formatted("rows") + "=15",
                  name.formatted("rows") + "=110",
                  name.formatted("rows") + "=420",
                  name.formatted("bytes") + "=3000")) {
            trials.add(limit);
            trials.add(limit + ";" + mode + "=break");
          }
        });
    try (Connection connection =
            DriverManager.getConnection("jdbc:clickhouse://" + server + "/system");
        Statement statement = connection.createStatement();
        ResultSet settings =
            statement.executeQuery(
                "SELECT name, value, type FROM system.settings WHERE NOT is_obsolete AND alias_for = ''"
                    + " AND (type = 'Bool' OR NOT match(type, '"
                    + SCALARS
                    + "'))")) {
      while (settings.next()) {
        String name = settings.getString("name");
        String current = settings.getString("value");
        List<String> values =
            settings.getString("type").equals("Bool")
                ? List.of("0", "1")
                : choices(connection, name);
        values.stream()
            .filter(value -> !value.equals(current))
            .forEach(value -> trials.add(name + "=" + value));
      }
    }
    return trials.stream().sorted().toList();
  }

  /** The server lists an enum's values when it is given another. */
  private static List<String> choices(Connection connection, String name) {
    try {
      QueryResult.of(connection, "SELECT 1 SETTINGS " + name + " = 'unheard of'");
      return List.of();
    } catch (SQLException refused) {
      Matcher choices = CHOICES.matcher(String.valueOf(refused.getMessage()));
      return choices.find()
          ? QUOTED.matcher(choices.group(1)).results().map(value -> value.group(1)).toList()
          : List.of();
    }
  }

  void run(List<String> trials, IntConsumer progress)
      throws InterruptedException, ExecutionException {
    AtomicInteger next = new AtomicInteger();
    Workers.run(
        () -> {
          for (int i = next.getAndIncrement(); i < trials.size(); i = next.getAndIncrement()) {
            try (Examiner examiner = new Examiner(server)) {
              run(trials.get(i), examiner);
            }
            progress.accept(i + 1);
          }
          return null;
        });
  }

  private void run(String trial, Examiner examiner) {
    Map<String, String> settings = new TreeMap<>(always);
    for (String pair : trial.split(";", -1)) {
      settings.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
    }
    for (List<String> named : statements) {
      Generated query = statement(named.get(1), settings);
      Verdict verdict = examiner.throughDriver(query, true);
      String outcome = verdict.kind().meaning();
      if (verdict.fails() && isCutShort(query, examiner)) {
        outcome = "cut short by the limit on one node too";
      } else if (verdict.fails() && breaksAnyCluster(query, examiner)) {
        remarks.put(trial, "it breaks a query on one Distributed table, with no IN or JOIN");
        return;
      } else if (verdict.fails()) {
        failures.put(trial + ", " + named.get(0), outcome + "\n" + verdict.detail());
      } else if (verdict.kind() == Verdict.Kind.MARKED_UNSAFE) {
        remarks.put(trial, outcome);
      }
      counts.computeIfAbsent(outcome, unused -> new LongAdder()).increment();
    }
  }

  /** Which rows a limit leaves is not determined. */
  private boolean isCutShort(Generated query, Examiner examiner) {
    if (!query.settings().containsValue("break")) {
      return false;
    }
    Generated unlimited =
        new Generated(0, "", Set.of(), query.template(), always, false, List.of());
    try {
      return examiner
          .onOneNode(query, List.of())
          .differenceFrom(examiner.onOneNode(unlimited, List.of()))
          .isPresent();
    } catch (SQLException refused) {
      return false;
    }
  }

  private static boolean breaksAnyCluster(Generated failed, Examiner examiner) {
    return (!Joins.anyIn(failed.sql()) && examiner.asWritten(failed).fails())
        || CONTROLS.stream()
            .anyMatch(sql -> examiner.asWritten(statement(sql, failed.settings())).fails());
  }

  private static Generated statement(String sql, Map<String, String> settings) {
    Template template =
        new Template(sql.replace("annex.", Template.either("annex", "annex_truth") + "."));
    return new Generated(0, "", Set.of(), template, settings, false, List.of());
  }

  /** The outcomes, and the settings under which a statement is not right and that is no failure. */
  String summary() {
    StringBuilder text = new StringBuilder();
    counts.forEach((outcome, count) -> text.append("%7d  %s%n".formatted(count.sum(), outcome)));
    remarks.forEach((trial, outcome) -> text.append("%s: %s%n".formatted(trial, outcome)));
    return text.toString();
  }

  List<String> failures() {
    return failures.entrySet().stream()
        .map(each -> each.getKey() + ": " + each.getValue())
        .toList();
  }
}
