package dev.shardwise.rewriter;

/** How an IN or JOIN gets its right side. */
public enum Strategy {
  /** Each shard reads its own local table. */
  COLOCATE,
  /** The initiator reads the right side once, and sends it to the shards with GLOBAL. */
  BROADCAST,
  /** Each shard pulls the rows of its own keys from all the others. */
  SHUFFLE,
  /** The initiator reads both sides, and joins them itself. */
  GATHER,
  /** The text stays as it is. */
  KEEP
}
