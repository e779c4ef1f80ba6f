package dev.shardwise.it.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shardwise.it.Fixture;
import dev.shardwise.it.lint.Cli;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs TPC-H on badly sharded tables, asks {@code shardwise advise} about the log, runs its script,
 * and runs the queries again.
 *
 * @param advice its JSON report
 */
record FollowedAdvice(JsonNode advice, Map<String, Outcome> before, Map<String, Outcome> after) {
  static final String DATABASE = "tpch_astray";

  private static final int LOGGED_RUNS = 3;

  /** Each is a key that no query joins on. The other tables are placed at random. */
  private static final Map<String, String> BAD_KEYS =
      Map.of("orders", "cityHash64(o_clerk)", "partsupp", "cityHash64(ps_availqty)");

  static FollowedAdvice run(ShardedCluster cluster, double scaleFactor, Duration enough)
      throws IOException, SQLException {
    String copy = Contender.ONE_NODE.database(DATABASE);
    cluster.executeOnEveryNode("CREATE DATABASE " + DATABASE);
    cluster.node(1).execute("CREATE DATABASE " + copy);
    for (TpcTable table : TpcHTables.at(scaleFactor)) {
      new TpcTable(
              table.name(),
              table.columns(),
              table.primaryKey(),
              BAD_KEYS.getOrDefault(table.name(), "rand()"),
              table.rows())
          .load(cluster, DATABASE, copy);
    }
    DataSet.merge(cluster, DATABASE);

    // The log gets each query equally often, as the driver sends it.
    try (Connection driver =
        DriverManager.getConnection(Contender.SHARDWISE.url(cluster.node(1), DATABASE))) {
      for (String sql : queries().values()) {
        for (int run = 0; run < LOGGED_RUNS; run++) {
          QueryResult.of(driver, sql);
        }
      }
    }
    cluster.node(1).execute("SYSTEM FLUSH LOGS");
    JsonNode advice = advise(cluster, "json").json();
    String script = advise(cluster, "sql").out();
    Map<String, Outcome> before = measure(cluster, enough);
    cluster.node(1).execute(script);
    DataSet.merge(cluster, DATABASE);
    return new FollowedAdvice(advice, before, measure(cluster, enough));
  }

  static void drop(ShardedCluster cluster) {
    Stream.of("", "_truth")
        .forEach(
            suffix -> cluster.executeOnEveryNode("DROP DATABASE IF EXISTS " + DATABASE + suffix));
  }

  /** The server cannot read a number of q6, ".06". */
  private static Map<String, String> queries() throws IOException {
    Map<String, String> queries = Tpc.H.queries();
    queries.remove("q6");
    return queries;
  }

  private static Cli.Run advise(ShardedCluster cluster, String format) {
    Cli.Run run =
        new Cli(Path.of(""))
            .run(
                "advise",
                "--url",
                cluster.plainUrl(),
                "--database",
                DATABASE,
                "--limit=100",
                "--format",
                format);
    if (run.exitCode() != 0) {
      throw new IllegalStateException(run.err());
    }
    return run;
  }

  private static Map<String, Outcome> measure(ShardedCluster cluster, Duration enough)
      throws IOException, SQLException {
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    String ownCatalog = "&" + Fixture.ownCatalog();
    try (Race race =
            new Race(
                cluster,
                one -> one.url(cluster.node(1), DATABASE) + ownCatalog,
                List.of(Contender.SHARDWISE),
                enough);
        Connection oneNode =
            DriverManager.getConnection(Contender.ONE_NODE.url(cluster.node(1), DATABASE))) {
      for (Map.Entry<String, String> query : queries().entrySet()) {
        QueryResult expected = QueryResult.of(oneNode, query.getValue());
        outcomes.put(
            query.getKey(),
            race.run(contender -> query.getValue(), expected).get(Contender.SHARDWISE));
      }
    }
    return outcomes;
  }

  List<String> faults() {
    return Stream.of(before, after)
        .flatMap(all -> all.entrySet().stream())
        .filter(one -> !(one.getValue() instanceof Outcome.Right))
        .map(Object::toString)
        .toList();
  }

  /** Before over after, for {@code millis} or {@code bytes}. */
  double predicted(String part) {
    return advice.at("/before/" + part).asDouble() / advice.at("/after/" + part).asDouble();
  }

  double measured(ToDoubleFunction<Outcome.Right> part) {
    return sum(before, part) / sum(after, part);
  }

  private static double sum(Map<String, Outcome> outcomes, ToDoubleFunction<Outcome.Right> part) {
    return outcomes.values().stream().map(Outcome.Right.class::cast).mapToDouble(part).sum();
  }

  Map<String, String> moves() {
    return advice
        .get("tables")
        .valueStream()
        .filter(table -> !table.get("advice").asText().equals("keep"))
        .collect(
            Collectors.toMap(
                table -> table.get("table").asText().replace(DATABASE + ".", ""),
                table -> table.get("newShardingKey").asText("every node"),
                (one, other) -> one,
                TreeMap::new));
  }

  String report() {
    MarkdownTable table =
        new MarkdownTable(
            List.of("All queries", "Before", "After", "Measured gain", "Predicted gain"));
    table.add(row("ms", Outcome.Right::millis, "millis"));
    table.add(row("MB sent", one -> one.bytesSent() / 1e6, "bytes"));
    List<String> slower =
        before.keySet().stream()
            .filter(
                name ->
                    ((Outcome.Right) after.get(name)).millis()
                        > 1.2 * ((Outcome.Right) before.get(name)).millis())
            .toList();
    return "Advice: %s%n%n%s%nPredicted to get worse: %d queries. Over 20%% slower: %s. %n"
        .formatted(moves(), table, advice.get("worse").size(), slower);
  }

  private List<String> row(String name, ToDoubleFunction<Outcome.Right> part, String field) {
    return List.of(
        name,
        "%.0f".formatted(sum(before, part)),
        "%.0f".formatted(sum(after, part)),
        "%.2fx".formatted(measured(part)),
        "%.2fx".formatted(predicted(field)));
  }
}
