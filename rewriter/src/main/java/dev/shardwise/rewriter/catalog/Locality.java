package dev.shardwise.rewriter.catalog;

/** Where the rows of two tables lie that have equal keys, as far as a sample of the keys shows. */
public enum Locality {
  /** Each key that both have is on one shard. */
  TOGETHER,
  /** A key is on several shards, but each shard that has it on the left has it on the right. */
  SPREAD,
  /** A shard has a key on the left that the right has only on other shards. */
  APART,
  /** They have no key in common. */
  DISJOINT,
  UNKNOWN
}
