package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.relation.Chain;

/**
 * One SELECT as each shard runs it.
 *
 * @param nested whether it is itself a subquery that each shard runs over its own rows
 */
record OnShards(Planning planning, Shards shards, Chain chain, Hazards hazards, boolean nested) {
  Context context() {
    return planning.context();
  }

  BoundSelect select() {
    return chain.select();
  }

  LocalReading localReading() {
    return new LocalReading(planning, shards);
  }

  boolean runsEveryJoin() {
    return nested || planning.server().runsEveryJoinOnShards() || chain.steps().size() < 2;
  }
}
