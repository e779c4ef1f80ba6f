package dev.shardwise.lint.move;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EngineTextTest {
  private static final String REPLICATED =
      "ReplicatedReplacingMergeTree('%s', '%s', v) ORDER BY id";

  private static EngineText replicated(String path) {
    return new EngineText(REPLICATED.formatted(path, "{replica}"));
  }

  @Test
  void aCopyGetsAKeeperPathOfItsOwn() {
    assertThat(replicated("/t/{shard}/a/").withOwnPath())
        .isEqualTo(replicated("/t/{shard}/a_moved").sql());
    assertThat(replicated("/t/{uuid}/{shard}").withOwnPath())
        .isEqualTo(replicated("/t/{uuid}/{shard}").sql());
  }

  @Test
  void onEveryNodeAllShardsShareAPathAndEachReplicaHasItsOwnName() {
    assertThat(replicated("/t/{layer}-{shard}/{uuid}").onEveryNode())
        .isEqualTo(REPLICATED.formatted("/t/all-all/{uuid}", "{layer}-{shard}-{replica}"));
  }

  @Test
  void aKeeperPathIsNoVersionColumn() {
    assertThat(replicated("/t").hasVersionColumn()).isTrue();
    assertThat(
            new EngineText("ReplicatedReplacingMergeTree('/t', 'r') ORDER BY id")
                .hasVersionColumn())
        .isFalse();
  }

  @Test
  void aNewKeyKeepsThePolicyAndTheSettings() {
    assertThat(
            new EngineText("Distributed('{c}', 'd', 't', rand(), 'ssd') SETTINGS a = 1")
                .withShardingKey("id"))
        .isEqualTo("Distributed('{c}', 'd', 't', id, 'ssd') SETTINGS a = 1");
    assertThat(new EngineText("Distributed('c', 'd', 't')").withShardingKey("id"))
        .isEqualTo("Distributed('c', 'd', 't', id)");
  }
}
