package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Rel;
import java.util.function.UnaryOperator;

/** Marks each table that is broadcast or gathered, and is still larger than the user allows. */
record LargeTransfers(Tools tools) implements UnaryOperator<Block> {
  @Override
  public Block apply(Block plan) {
    Block marked = plan;
    for (int position = 0; position < plan.tables().size(); position++) {
      JoinSide side = new JoinSide(tools, marked, position);
      boolean travels =
          side.access() == Block.Access.BROADCAST
              || (side.access() == Block.Access.GATHER && side.source().isShardedTable());
      // Only a table over the limit needs an estimate.
      if (travels
          && side.source() instanceof Rel.Scan
          && tools.sizes().rows(side.source()) > tools.context().options().maxBroadcastRows()) {
        marked =
            marked.noting(
                tools.checkSize(side.site(), tools.costs().rows(plan, position), side.access()));
      }
    }
    return marked;
  }
}
