package com.example.school;

import static dev.shardwise.testkit.QueryAssert.assertThatQuery;

import dev.shardwise.testkit.ShardedCluster;
import dev.shardwise.testkit.ShardedClusterExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With JUnit alone. */
class RankingQueryTest {
  @RegisterExtension static final ShardedClusterExtension CLUSTER = TestCluster.SCHOOL;

  @Test
  void eachShardJoinsItsOwnRows(ShardedCluster cluster) {
    assertThatQuery(cluster, Ranking.TOTALS, 70)
        .returnsWhatOneNodeWould()
        .costsAtMostPartialQueries(2);
  }
}
