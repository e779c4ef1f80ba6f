package dev.shardwise.it.differential;

import static java.util.stream.Collectors.joining;

import dev.shardwise.it.differential.Verdict.Kind;
import dev.shardwise.it.planner.Annex;
import dev.shardwise.it.planner.Answers;
import dev.shardwise.it.planner.FaultExample;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.dialect.Fault;
import dev.shardwise.testkit.QueryResult;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs generated queries on the cluster and on the one-node copy. For one thread. */
final class Examiner implements AutoCloseable {
  /** On tables this small, threads, logs, profilers and compilers are most of a query's cost. */
  private static final List<String> FRUGAL =
      List.of(
          "max_threads=1",
          "max_execution_time=60",
          // A runaway query must fail, and not take the node with it.
          "max_memory_usage=2000000000",
          // A setting that garbles the protocol between nodes leaves the initiator waiting.
          "receive_timeout=20",
          "log_queries=0",
          "query_profiler_real_time_period_ns=0",
          "query_profiler_cpu_time_period_ns=0",
          "compile_expressions=0",
          "compile_aggregate_expressions=0",
          "compile_sort_description=0");

  private static final List<String> UNOPTIMISED =
      List.of(
          "query_plan_enable_optimizations=0",
          "query_plan_join_swap_table=false",
          "query_plan_optimize_join_order_limit=0",
          "enable_optimize_predicate_expression=0",
          "enable_join_runtime_filters=0",
          "optimize_move_to_prewhere=0",
          "cross_to_inner_join_rewrite=0",
          "use_query_condition_cache=0");

  private final String server;
  private final Map<String, Connection> connections = new HashMap<>();

  /**
   * @param server the host and HTTP port of the fixture's first node
   */
  Examiner(String server) {
    this.server = server;
  }

  Verdict throughDriver(Generated query, boolean forced) {
    String url = driverUrl(query, forced);
    Verdict verdict = compare(query, url, query.sql(), query.template().parameters());
    return verdict.fails() && !doubts(url, query.sql()).isEmpty()
        ? Verdict.of(Kind.MARKED_UNSAFE, verdict.detail())
        : verdict;
  }

  /** The same, but sets apart a needless warning, and a fault that no IN or JOIN has a part in. */
  Verdict classify(Generated query, boolean forced) {
    String url = driverUrl(query, forced);
    Verdict verdict = compare(query, url, query.sql(), query.template().parameters());
    return classify(query, verdict, () -> doubts(url, query.sql()));
  }

  /** The same for a plan that was made without the driver. */
  Verdict classify(Generated query, Plan plan) {
    return classify(
        query,
        asPlanned(query, plan),
        () -> plan.decisions().stream().filter(one -> !one.safe()).map(Decision::reason).toList());
  }

  private Verdict classify(Generated query, Verdict verdict, Supplier<List<String>> inDoubt) {
    List<String> doubts =
        verdict.kind() == Kind.AGREES || verdict.fails() ? inDoubt.get() : List.of();
    if (!doubts.isEmpty() && doubts.stream().allMatch(Examiner::isFaultWithoutJoin)) {
      return Verdict.of(Kind.UNSAFE_WITHOUT_JOIN, verdict.detail());
    }
    if (verdict.kind() == Kind.AGREES && !doubts.isEmpty()) {
      return Verdict.of(Kind.NEEDLESSLY_UNSAFE, "");
    }
    // With no error code, the server may be down.
    if (verdict.kind() == Kind.ERROR
        && !verdict.code().isEmpty()
        && !Joins.anyIn(query.sql())
        && asWritten(query).fault().equals(verdict.fault())) {
      return Verdict.of(Kind.WITHOUT_JOIN, verdict.detail());
    }
    return doubts.isEmpty() ? verdict : Verdict.of(Kind.MARKED_UNSAFE, verdict.detail());
  }

  /** HazardsIT shows each fault by its example. */
  private static boolean isFaultWithoutJoin(String doubt) {
    return FaultExample.all().stream()
        .filter(
            one ->
                one.fault().step() == Fault.Step.RUN_AT_ALL && doubt.contains(one.fault().effect()))
        .anyMatch(one -> !Joins.anyIn(one.sql()));
  }

  /** The text that the driver would send. */
  String sent(Generated query) throws SQLException {
    try {
      return connection(driverUrl(query, false)).nativeSQL(query.sql());
    } catch (SQLException e) {
      if ("42000".equals(e.getSQLState())) {
        return "nothing, as it is refused";
      }
      throw e;
    }
  }

  /** Runs a text on the cluster without Shardwise, under the query's settings. */
  QueryResult unplanned(Generated query, String sql) throws SQLException {
    return Answers.of(connection("jdbc:" + url("school", query, List.of())), sql, List.of());
  }

  private String driverUrl(Generated query, boolean forced) {
    String url = "jdbc:shardwise:" + url("school", query, List.of()) + "&" + Annex.AWAIT_PLACEMENT;
    // The tables stand still, and there is a catalog for each set of settings.
    url += "&shardwise.catalog_refresh=1h&shardwise.verify_interval=1h";
    // Every other query takes its tables for large ones, and so has its plans priced.
    return url
        + (forced
            ? "&" + Annex.FORCE_OPTIMISATIONS
            : query.seed() % 2 == 1 ? "&shardwise.small_table_rows=2" : "");
  }

  /** An error from a server that is down, or out of memory, says nothing of the query. */
  boolean serverAnswers() {
    try {
      Answers.of(connection("jdbc:clickhouse://" + server + "/system"), "SELECT 1", List.of());
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  /** The decisions for which strict mode refuses it. */
  private List<String> doubts(String url, String sql) {
    try {
      connection(url + "&shardwise.mode=strict").nativeSQL(sql);
      return List.of();
    } catch (SQLException refused) {
      String message = String.valueOf(refused.getMessage());
      if (message.contains("The catalog could not be read")) {
        // A setting breaks the look-ups, which the driver reports. A fault of the planner is no
        // doubt.
        return List.of(message);
      }
      return message.startsWith("Shardwise refuses the statement in strict mode")
          ? Stream.of(message.split("\n  ", -1)).skip(1).toList()
          : List.of();
    }
  }

  /** Sends the query as it is written, through the vendor driver. */
  Verdict asWritten(Generated query) {
    return compare(
        query,
        "jdbc:" + url("school", query, List.of()),
        query.sql(),
        query.template().parameters());
  }

  /** Sends a plan's text as it is, through the vendor driver. */
  Verdict asPlanned(Generated query, Plan plan) {
    List<Integer> values = query.template().parameters();
    return compare(
        query,
        "jdbc:" + url("school", query, List.of()),
        plan.sql(),
        plan.parameters().isEmpty()
            ? values
            : plan.parameters().stream().map(index -> values.get(index - 1)).toList());
  }

  private Verdict compare(Generated query, String url, String sql, List<Integer> parameters) {
    QueryResult expected;
    try {
      expected = onOneNode(query, List.of());
    } catch (SQLException e) {
      // With no code, no server has refused the query: it is down, or the answer was unreadable.
      Verdict refused = Verdict.of(Kind.INVALID, e);
      return refused.code().isEmpty() ? Verdict.of(Kind.ERROR, e) : refused;
    }
    QueryResult actual;
    try {
      actual = answer(url, sql, parameters, true);
    } catch (SQLException e) {
      return Verdict.of(Kind.ERROR, e);
    }
    Optional<String> difference = difference(query, actual, expected);
    if (difference.isEmpty()) {
      return Verdict.of(Kind.AGREES, "");
    }
    if (agreesUnoptimised(query, actual)) {
      return Verdict.of(Kind.ONE_NODE_FAULT, difference.get());
    }
    QueryResult rows = new QueryResult(expected.labels(), expected.types(), actual.rows());
    boolean sameRows = difference(query, rows, expected).isEmpty();
    return Verdict.of(sameRows ? Kind.WRONG_COLUMNS : Kind.WRONG_ROWS, difference.get());
  }

  private static Optional<String> difference(
      Generated query, QueryResult actual, QueryResult expected) {
    return actual
        .differenceFrom(expected)
        .or(
            () ->
                IntStream.range(0, query.sorted() ? expected.rows().size() : 0)
                    .filter(at -> !actual.rows().get(at).equals(expected.rows().get(at)))
                    .mapToObj(
                        at ->
                            "The order differs: row %d is %s, not %s"
                                .formatted(at + 1, actual.rows().get(at), expected.rows().get(at)))
                    .findFirst());
  }

  private boolean agreesUnoptimised(Generated query, QueryResult actual) {
    try {
      return difference(query, actual, onOneNode(query, UNOPTIMISED)).isEmpty();
    } catch (SQLException refused) {
      return false;
    }
  }

  QueryResult onOneNode(Generated query, List<String> settings) throws SQLException {
    Template template = query.template();
    String url = "jdbc:" + url("truth", query, settings);
    return answer(url, template.onOneNode(), template.parameters(), false);
  }

  private QueryResult answer(String url, String sql, List<Integer> parameters, boolean sharded)
      throws SQLException {
    return Sink.isWrittenBy(sql)
        ? Sink.stored(
            connection(url),
            sql,
            parameters,
            connection("jdbc:clickhouse://" + server + "/system"),
            sharded)
        : Answers.of(connection(url), sql, parameters);
  }

  private String url(String database, Generated query, List<String> more) {
    Map<String, String> settings = new TreeMap<>();
    Stream.concat(FRUGAL.stream(), more.stream())
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> settings.put(pair[0], pair[1]));
    settings.putAll(query.settings());
    return settings.entrySet().stream()
        .map(
            setting ->
                "clickhouse_setting_"
                    + setting.getKey()
                    + "="
                    + URLEncoder.encode(setting.getValue(), StandardCharsets.UTF_8))
        .collect(joining("&", "clickhouse://" + server + "/" + database + "?", ""));
  }

  private Connection connection(String url) throws SQLException {
    if (!connections.containsKey(url)) {
      connections.put(url, DriverManager.getConnection(url));
    }
    return connections.get(url);
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : connections.values()) {
      connection.close();
    }
  }
}
