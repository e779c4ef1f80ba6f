package dev.shardwise.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** In containers this needs an image that can replicate, which the embedded engine cannot. */
class KeeperIT {
  private final ClusterBuilder builder =
      ShardedCluster.builder()
          .shards(1)
          .replicas(2)
          .internalReplication(true)
          .onFirstNode(
              Script.of(
                  """
                  CREATE TABLE item ON CLUSTER main (id UInt32)
                    ENGINE = ReplicatedMergeTree('/tables/{shard}/item', '{replica}') ORDER BY id;
                  INSERT INTO item VALUES (7);
                  """));

  @Test
  void twoReplicasWorkInContainersAndAreRefusedWhenEmbedded() {
    if (BackendChoice.of(builder.spec()) == Backend.EMBEDDED) {
      assertThatThrownBy(builder::start)
          .hasMessageContainingAll("line 1", "Nodes [1, 2] are replicas");
      return;
    }
    try (ShardedCluster cluster = builder.start()) {
      cluster.node(2).execute("SYSTEM SYNC REPLICA item");

      assertThat(cluster.node(2).value("SELECT id FROM item")).isEqualTo("7");
      assertThat(cluster.replacements()).isEmpty();
    }
  }
}
