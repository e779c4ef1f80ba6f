package dev.shardwise.rewriter.catalog;

/** Which nodes of a cluster have a table that is not Distributed. */
public enum Presence {
  /** Every node has it: as replicas of one table, or with the same rows. */
  EVERY_NODE,
  /** Every node has it, with different rows. */
  DIFFERENT_ROWS,
  /** The initiator's counts: some node lacks it, has no rows, or has a copy that has drifted. */
  SOME_NODES,
  UNKNOWN
}
