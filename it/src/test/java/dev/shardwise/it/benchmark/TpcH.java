package dev.shardwise.it.benchmark;

import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The twenty TPC-H queries that have a join or an IN, checked against a one-node copy. */
final class TpcH {
  static final String DATABASE = "tpch";

  private static final List<Contender> CONTENDERS =
      List.of(Contender.SHARDWISE, Contender.PLAIN, Contender.ALLOW, Contender.GLOBAL);

  private TpcH() {}

  static Map<String, String> queries() throws IOException {
    Map<String, String> queries = new LinkedHashMap<>();
    for (String block : DataSet.resource("tpch.txt").split("(?m)^== ", -1)) {
      if (!block.isBlank()) {
        String[] nameAndText = block.strip().split("\\R", 2);
        queries.put(nameAndText[0], nameAndText[1]);
      }
    }
    return queries;
  }

  static Connection oneNode(ShardedCluster cluster) throws SQLException {
    return DriverManager.getConnection(cluster.node(1).plainUrl(DATABASE + "_truth"));
  }

  static Scores run(ShardedCluster cluster, Duration enough) throws IOException, SQLException {
    Scores scores = new Scores(CONTENDERS);
    try (Race race = new Race(cluster, DATABASE, CONTENDERS, enough);
        Connection truth = oneNode(cluster)) {
      for (var query : queries().entrySet()) {
        String sql = query.getValue();
        scores.add(query.getKey(), race.run(contender -> sql, QueryResult.of(truth, sql)));
      }
    }
    return scores;
  }
}
