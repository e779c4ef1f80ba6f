package dev.shardwise.testkit;

/** Where a cluster's nodes run. Both run the real engine. */
public enum Backend {
  /** A container for each node, with ClickHouse Keeper. The default where Docker answers. */
  TESTCONTAINERS,

  /**
   * A process for each node, on Linux x64. The default without Docker. It has no Keeper, so the kit
   * makes {@link ShardedCluster#replacements()} in its scripts. Its users cannot be changed by SQL.
   */
  EMBEDDED
}
