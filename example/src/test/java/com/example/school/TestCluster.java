package com.example.school;

import dev.shardwise.testkit.Script;
import dev.shardwise.testkit.ShardedCluster;
import dev.shardwise.testkit.ShardedClusterExtension;

/** Started once, for all the test classes that register it. */
final class TestCluster {
  static final ShardedClusterExtension SCHOOL =
      ShardedClusterExtension.of(
          ShardedCluster.builder()
              .shards(2)
              .database("school")
              .onEveryNode(Script.resource("db/schema.sql"))
              .onFirstNode(Script.resource("students.sql")));

  private TestCluster() {}
}
