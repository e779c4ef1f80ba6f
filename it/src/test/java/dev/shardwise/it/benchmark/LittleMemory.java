package dev.shardwise.it.benchmark;

import dev.shardwise.it.Case;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The joins of {@code large.txt} under a memory limit that one node's join exceeds, on some rows
 * and on ten times as many.
 */
final class LittleMemory {
  private static final long LIMIT_BYTES = 200_000_000;
  private static final int LIMIT_SECONDS = 300;
  private static final List<Contender> CONTENDERS = List.of(Contender.SHARDWISE, Contender.GLOBAL);
  private static final Pattern PASSES = Pattern.compile("grace_hash_join_initial_buckets = (\\d+)");

  private LittleMemory() {}

  static Scores run(double scale) throws IOException, SQLException {
    Scores scores = new Scores(CONTENDERS);
    for (int times : List.of(1, 10)) {
      try (ShardedCluster cluster = ShardedCluster.builder().shards(4).start()) {
        DataSet.load(cluster, Workload.DATABASE, scale * times);
        try (Race race =
                new Race(
                    cluster,
                    contender ->
                        contender.url(
                            cluster.node(1), Workload.DATABASE, LIMIT_SECONDS, LIMIT_BYTES),
                    CONTENDERS,
                    Duration.ZERO);
            Connection plain =
                DriverManager.getConnection(
                    Contender.HAND_TUNED.url(
                        cluster.node(1), Workload.DATABASE, LIMIT_SECONDS, 0))) {
          for (Case query : Case.read("benchmark/large.txt")) {
            if (query.plan().equals("shuffle")) {
              Map<Contender, Outcome> outcomes =
                  race.run(contender -> query.query(), QueryResult.of(plain, query.example()));
              String passes =
                  outcomes.get(Contender.SHARDWISE) instanceof Outcome.Right right
                      ? PASSES
                          .matcher(right.cost().sql())
                          .results()
                          .map(found -> ", in " + found.group(1) + " passes")
                          .findFirst()
                          .orElse("")
                      : "";
              scores.add("%s, %dx the rows%s".formatted(query.name(), times, passes), outcomes);
            }
          }
        }
      }
    }
    return scores;
  }
}
