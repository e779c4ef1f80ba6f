package dev.shardwise.it.benchmark;

import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;

/** A benchmark that others wrote: its tables, and its texts as Apache Spark's tests have them. */
enum Tpc {
  H("TPC-H", "tpch", 22, 0.1, TpcHTables::at, List.of()),
  DS(
      "TPC-DS",
      "tpcds",
      99,
      1,
      TpcDsTables::at,
      List.of("union_default_mode=DISTINCT", "joined_subquery_requires_alias=0"));

  private static final List<Contender> CONTENDERS =
      List.of(Contender.SHARDWISE, Contender.GLOBAL, Contender.ONE_NODE);

  private final String title;
  private final String database;
  private final int count;
  private final double scaleFactor;

  @SuppressWarnings("ImmutableEnumChecker")
  private final DoubleFunction<List<TpcTable>> tables;

  private final String settings;

  Tpc(
      String title,
      String database,
      int count,
      double scaleFactor,
      DoubleFunction<List<TpcTable>> tables,
      List<String> settings) {
    this.title = title;
    this.database = database;
    this.count = count;
    this.scaleFactor = scaleFactor;
    this.tables = tables;
    this.settings =
        settings.stream().map(one -> "&clickhouse_setting_" + one).collect(Collectors.joining());
  }

  String title() {
    return title;
  }

  void load(ShardedCluster cluster, double scale) throws IOException {
    String copy = Contender.ONE_NODE.database(database);
    cluster.executeOnEveryNode("CREATE DATABASE " + database);
    cluster.node(1).execute("CREATE DATABASE " + copy);
    for (TpcTable table : tables.apply(scaleFactor * scale)) {
      table.load(cluster, database, copy);
    }
    DataSet.merge(cluster, database);
    DataSet.merge(cluster, copy);
  }

  void drop(ShardedCluster cluster) {
    cluster.executeOnEveryNode(
        "DROP DATABASE IF EXISTS %s; DROP DATABASE IF EXISTS %s"
            .formatted(database, Contender.ONE_NODE.database(database)));
  }

  /** Null if it has none. Druid's jar has other texts under the same names. */
  private static InputStream fromSpark(String resource) throws IOException {
    for (URL found : Collections.list(Tpc.class.getClassLoader().getResources(resource))) {
      if (found.getPath().contains("/spark-sql")) {
        return found.openStream();
      }
    }
    return null;
  }

  /** By name. The last LIMIT is left out, as it may choose among rows that tie. */
  Map<String, String> queries() throws IOException {
    Map<String, String> queries = new LinkedHashMap<>();
    for (int number = 1; number <= count; number++) {
      for (String name : List.of("q" + number, "q" + number + "a", "q" + number + "b")) {
        try (InputStream in = fromSpark(database + "/" + name + ".sql")) {
          if (in != null) {
            queries.put(
                name,
                new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .strip()
                    .replaceFirst("(?i)\\s+LIMIT\\s+\\d+$", ""));
          }
        }
      }
    }
    return queries;
  }

  String url(ShardedCluster cluster, Contender contender) {
    return contender.url(cluster.node(1), database) + settings;
  }

  /** A text that one node cannot run has no right answer, and is left out. */
  Scores run(ShardedCluster cluster, Duration enough) throws IOException, SQLException {
    Scores scores = new Scores(CONTENDERS);
    try (Race race = new Race(cluster, contender -> url(cluster, contender), CONTENDERS, enough);
        Connection oneNode = DriverManager.getConnection(url(cluster, Contender.ONE_NODE))) {
      for (Map.Entry<String, String> query : queries().entrySet()) {
        QueryResult expected;
        try {
          expected = QueryResult.of(oneNode, query.getValue());
        } catch (SQLException e) {
          scores.leaveOut(query.getKey(), new Outcome.Failed(e.getMessage()));
          continue;
        }
        scores.add(query.getKey(), race.run(contender -> query.getValue(), expected));
      }
    }
    return scores;
  }
}
