package dev.shardwise.demo;

import static java.util.stream.Collectors.joining;

import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.ShardedCluster;

/** How to reach a cluster that stays up. {@code .ci/installing} reads the first two URLs. */
final class Directions {
  private static final String TEXT =
      """

      The cluster stays up until you press Ctrl-C. User default, no password.

      JDBC, through node 1:
        %s

      Each node's HTTP interface. A JDBC URL takes the same host and port.
      %s

      There is no Keeper, so the nodes refuse ON CLUSTER. Send DDL to each of them:
        for node in %s; do
          curl -sS --noproxy '*' "$node/?database=%s" \\
            --data-binary 'CREATE TABLE note_l (id UInt32, text String) ENGINE = MergeTree ORDER BY id'
          curl -sS --noproxy '*' "$node/?database=%4$s" \\
            --data-binary 'CREATE TABLE note AS note_l ENGINE = Distributed(%s, %4$s, note_l, id)'
        done
      """;

  private Directions() {}

  static String to(ShardedCluster cluster) {
    return TEXT.formatted(
        cluster.url(),
        cluster.nodes().stream()
            .map(node -> "  " + node.httpUri() + "  " + node)
            .collect(joining("\n")),
        cluster.nodes().stream().map(Node::httpUri).map(String::valueOf).collect(joining(" ")),
        cluster.database(),
        cluster.name());
  }
}
