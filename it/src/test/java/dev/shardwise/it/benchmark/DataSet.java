package dev.shardwise.it.benchmark;

import dev.shardwise.testkit.Script;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;

/** Loads one of the benchmark's databases, and leaves the nodes with no merge to do. */
final class DataSet {
  private static final Pattern SCALED = Pattern.compile("\\$\\{(\\d+)}");

  private DataSet() {}

  static void load(ShardedCluster cluster, String database, double scale) throws IOException {
    Script schema = Script.resource("benchmark/" + database + "-every-node.sql");
    cluster.nodes().forEach(node -> node.execute(schema));
    cluster
        .node(1)
        .execute(
            SCALED
                .matcher(resource(database + "-first-node.sql"))
                .replaceAll(n -> "" + Math.max(4, Math.round(Long.parseLong(n.group(1)) * scale))));
    merge(cluster, database);
  }

  static void merge(ShardedCluster cluster, String database) {
    String inParts =
        "SELECT table FROM system.parts WHERE active AND database = '%s' GROUP BY table HAVING count() > 1";
    for (var node : cluster.nodes()) {
      for (List<String> table : node.query(inParts.formatted(database))) {
        node.execute("OPTIMIZE TABLE " + database + "." + table.get(0) + " FINAL");
      }
    }
  }

  static String resource(String name) throws IOException {
    try (InputStream in = DataSet.class.getResourceAsStream("/benchmark/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
