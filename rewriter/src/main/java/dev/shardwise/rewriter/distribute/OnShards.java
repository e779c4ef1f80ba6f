package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Rel;
import java.util.List;

/**
 * One SELECT as each shard runs it.
 *
 * @param nested whether it is itself a subquery that each shard runs over its own rows
 * @param shuffledFirst the tables that are shuffled to give its first rows
 */
record OnShards(
    Planning planning,
    Shards shards,
    Block block,
    Hazards hazards,
    boolean nested,
    List<Rel.Scan> shuffledFirst) {
  OnShards(Planning planning, Shards shards, Block block, Hazards hazards, boolean nested) {
    this(planning, shards, block, hazards, nested, List.of());
  }

  OnShards startingWith(Rel first) {
    return new OnShards(
        planning, shards, block, hazards, nested, Block.shuffledIn(Rel.sourceOf(first)));
  }

  Context context() {
    return planning.context();
  }

  LocalReading localReading() {
    return new LocalReading(planning, shards);
  }

  Shuffles shuffles() {
    return new Shuffles(context(), planning.colocator());
  }

  boolean runsEveryJoin() {
    return nested || planning.server().runsEveryJoinOnShards() || block.joins().size() < 2;
  }
}
