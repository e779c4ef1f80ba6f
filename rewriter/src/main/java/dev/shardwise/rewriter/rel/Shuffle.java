package dev.shardwise.rewriter.rel;

import java.util.List;

/**
 * How the rows of one table are dealt out to the shards.
 *
 * @param keys what names a row's shard
 * @param operands the keys, each converted so that equal values give one shard whatever their types
 * @param formula SQL for the number of that shard, with {@link #name} in place of each operand
 * @param buckets how many of the {@code shards} get rows
 */
public record Shuffle(
    Sharding by,
    List<Expression> keys,
    List<Expression> operands,
    String formula,
    int buckets,
    int shards) {
  /** What the formula calls that operand. */
  public static String name(int operand) {
    return "k" + operand;
  }

  public boolean leavesShardsIdle() {
    return buckets < shards;
  }
}
