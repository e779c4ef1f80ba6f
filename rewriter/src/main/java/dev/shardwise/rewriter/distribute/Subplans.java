package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;

/** Plans what a SELECT reads. It is the one way back up from a part of the planner to the whole. */
interface Subplans {
  /** For the initiator to read, once. */
  Rel.Source once(Rel.Source source);

  /** For each of those shards to run over its own rows. */
  Result<Subplan, Reason> onEachShard(Subplan query, Shards shards);
}
