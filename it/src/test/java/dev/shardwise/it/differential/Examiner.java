package dev.shardwise.it.differential;

import static java.util.stream.Collectors.joining;

import dev.shardwise.it.differential.Verdict.Kind;
import dev.shardwise.it.planner.Annex;
import dev.shardwise.it.planner.Answers;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs generated queries on the cluster and on the one-node copy. For one thread. */
final class Examiner implements AutoCloseable {
  /** On tables this small, threads, logs, profilers and compilers are most of a query's cost. */
  private static final List<String> FRUGAL =
      List.of(
          "max_threads=1",
          "max_execution_time=60",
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
    String url = "jdbc:shardwise:" + url("school", query, List.of()) + "&" + Annex.AWAIT_PLACEMENT;
    return compare(
        query,
        forced ? url + "&" + Annex.FORCE_OPTIMISATIONS : url,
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
      actual = Answers.of(connection(url), sql, parameters);
    } catch (SQLException e) {
      return Verdict.of(Kind.ERROR, e);
    }
    Optional<String> difference = actual.differenceFrom(expected);
    if (difference.isEmpty()) {
      return Verdict.of(Kind.AGREES, "");
    }
    if (agreesUnoptimised(query, actual)) {
      return Verdict.of(Kind.ONE_NODE_FAULT, difference.get());
    }
    QueryResult rows = new QueryResult(expected.labels(), expected.types(), actual.rows());
    boolean sameRows = rows.differenceFrom(expected).isEmpty();
    return Verdict.of(sameRows ? Kind.WRONG_COLUMNS : Kind.WRONG_ROWS, difference.get());
  }

  private boolean agreesUnoptimised(Generated query, QueryResult actual) {
    try {
      return actual.differenceFrom(onOneNode(query, UNOPTIMISED)).isEmpty();
    } catch (SQLException refused) {
      return false;
    }
  }

  private QueryResult onOneNode(Generated query, List<String> settings) throws SQLException {
    Template template = query.template();
    Connection connection = connection("jdbc:" + url("truth", query, settings));
    return Answers.of(connection, template.onOneNode(), template.parameters());
  }

  private String url(String database, Generated query, List<String> more) {
    Stream<String> own = query.settings().entrySet().stream().map(Object::toString);
    return Stream.concat(own, Stream.concat(FRUGAL.stream(), more.stream()))
        .map(setting -> "clickhouse_setting_" + setting)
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
