package dev.shardwise.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ClusterBuilderTest {
  private final ClusterBuilder builder = ShardedCluster.builder();

  @Test
  void numbersNodesShardByShard() {
    assertThat(builder.shards(2).replicas(2).weights(3, 1).spec().clusters().get("main"))
        .containsExactly(Shard.on(1, 2).withWeight(3), Shard.on(3, 4));
  }

  @Test
  void refusesALayoutThatCannotBe() {
    assertThatThrownBy(() -> builder.shards(0)).hasMessageContaining("at least one shard");
    assertThatThrownBy(() -> ShardedCluster.builder().weights(1, 2, 3).start())
        .hasMessage("There are 3 weights for 2 shards");
    assertThatThrownBy(() -> ShardedCluster.builder().cluster("far", 1, 3).start())
        .hasMessage("The cluster far names node 3, but the nodes are 1 to 2");
    assertThatThrownBy(() -> ShardedCluster.builder().cluster("main", 1).start())
        .hasMessage("Two clusters are named main");
    assertThatThrownBy(() -> builder.shards(65536).replicas(65536).start())
        .hasMessageContaining("limit of 32 nodes");
  }

  @Test
  void refusesANameThatWouldBreakTheConfiguration() {
    assertThatThrownBy(() -> builder.name("a><b")).hasMessageContaining("'a><b'");
    assertThatThrownBy(() -> User.named("a.b")).hasMessageContaining("'a.b'");
    assertThatThrownBy(() -> User.named("default")).hasMessageContaining("the kit's own");
  }

  @Test
  void equalDescriptionsAreEqualSoThatTestClassesShareACluster() {
    assertThat(described("SELECT 1", "a"))
        .isEqualTo(described("SELECT 1", "a"))
        .hasSameHashCodeAs(described("SELECT 1", "a"))
        .isNotEqualTo(described("SELECT 2", "a"))
        .isNotEqualTo(described("SELECT 1", "b"));
  }

  private static ClusterSpec described(String script, String password) {
    return ShardedCluster.builder()
        .user(User.named("u").withPassword(password))
        .onEveryNode(Script.of(script))
        .spec();
  }
}
