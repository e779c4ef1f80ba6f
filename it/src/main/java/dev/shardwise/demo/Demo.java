package dev.shardwise.demo;

import dev.shardwise.testkit.ClusterException;
import dev.shardwise.testkit.Script;
import dev.shardwise.testkit.ShardedCluster;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** Starts a sharded cluster, and shows three queries with and without Shardwise. */
final class Demo {
  private static final List<Example> EXAMPLES =
      List.of(
          new Example(
              "A JOIN on the sharding key",
              "SELECT count(), sum(score) FROM student s %sJOIN score c ON s.id = c.id"),
          new Example(
              "An IN on another column",
              "SELECT count() FROM score WHERE course %sIN (SELECT course FROM course WHERE teacher = 'Ada')"),
          new Example(
              "A RIGHT JOIN on another column",
              "SELECT count() FROM score c %sRIGHT JOIN course k ON c.course = k.course"));

  private Demo() {}

  public static void main(String[] arguments) throws SQLException, InterruptedException {
    System.exit(run(List.of(arguments), System.out, System.err));
  }

  /** 0 if Shardwise got every example right, 1 if not, 2 for bad arguments or no cluster. */
  static int run(List<String> arguments, PrintStream out, PrintStream err)
      throws SQLException, InterruptedException {
    DemoOptions options;
    try {
      options = DemoOptions.parse(arguments);
    } catch (IllegalArgumentException e) {
      err.println(e.getMessage() + "\n" + DemoOptions.USAGE);
      return 2;
    }
    if (options.help()) {
      out.println(DemoOptions.USAGE);
      return 0;
    }
    err.println("Starting " + options.shards() + " shards...");
    try (ShardedCluster cluster = start(options.shards())) {
      boolean right = show(cluster, out);
      if (options.keep()) {
        out.print(Directions.to(cluster));
        out.flush();
        Thread.currentThread().join();
      }
      return right ? 0 : 1;
    } catch (ClusterException e) {
      err.println(e.getMessage());
      return 2;
    }
  }

  private static ShardedCluster start(int shards) {
    return ShardedCluster.builder()
        .shards(shards)
        .cluster("pair", 1, 2)
        .withoutKeeper()
        .database("school")
        // Every shard then costs a partial query, the initiator's too.
        .setting("prefer_localhost_replica", 0)
        .onEveryNode(Script.resource("dev/shardwise/demo/schema.sql"))
        .onFirstNode(Script.resource("dev/shardwise/demo/data.sql"))
        .start();
  }

  private static boolean show(ShardedCluster cluster, PrintStream out) throws SQLException {
    out.printf(
        "ClickHouse %s, %d shards (%s). student and score are sharded by id, course at random.%n",
        cluster.node(1).value("SELECT version()"),
        cluster.nodes().size(),
        cluster.backend().name().toLowerCase(Locale.ROOT));
    boolean right = true;
    try (Comparison comparison = new Comparison(cluster, out)) {
      for (Example example : EXAMPLES) {
        right &= comparison.show(example);
      }
    }
    return right;
  }
}
