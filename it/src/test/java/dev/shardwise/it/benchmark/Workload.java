package dev.shardwise.it.benchmark;

import dev.shardwise.it.Case;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Queries over the shop, each against its hand-tuned text and the server's two switches. */
final class Workload {
  static final String DATABASE = "shop";
  static final List<String> FILES =
      List.of(
          "cases.txt",
          "variants.txt",
          "analytics.txt",
          "spellings.txt",
          "large.txt",
          "large-spellings.txt",
          "short.txt");

  static final List<Contender> WITH_ALLOW =
      List.of(Contender.SHARDWISE, Contender.HAND_TUNED, Contender.ALLOW, Contender.GLOBAL);
  static final List<Contender> WITHOUT_ALLOW =
      List.of(Contender.SHARDWISE, Contender.HAND_TUNED, Contender.GLOBAL);

  private Workload() {}

  static Scores run(
      ShardedCluster cluster, String file, List<Contender> contenders, Duration enough)
      throws SQLException {
    Scores scores = new Scores(contenders);
    try (Race race =
            new Race(
                cluster,
                contender -> contender.url(cluster.node(1), DATABASE),
                contenders,
                enough);
        Connection plain = DriverManager.getConnection(cluster.node(1).plainUrl(DATABASE))) {
      for (Case query : Case.read("benchmark/" + file)) {
        scores.add(
            query.name(),
            race.run(
                contender -> contender == Contender.HAND_TUNED ? query.example() : query.query(),
                QueryResult.of(plain, query.example())));
      }
    }
    return scores;
  }
}
