package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.rel.Block;

/**
 * One SELECT as each shard runs it.
 *
 * @param nested whether it is itself a subquery that each shard runs over its own rows
 */
record OnShards(Planning planning, Shards shards, Block block, Hazards hazards, boolean nested) {
  Context context() {
    return planning.context();
  }

  LocalReading localReading() {
    return new LocalReading(planning, shards);
  }

  boolean runsEveryJoin() {
    return nested || planning.server().runsEveryJoinOnShards() || block.joins().size() < 2;
  }
}
