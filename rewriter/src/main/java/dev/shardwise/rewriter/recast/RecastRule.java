package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import java.util.List;

/** A rule that turns one SELECT into another with the same rows, order, labels and types. */
public interface RecastRule {
  Rule id();

  /** Returns the SELECT itself where the rule does not apply. */
  Block apply(Block block, Sizes sizes, Cardinality cardinality);

  /** The changed SELECT, with a finding that says why the change is sound. */
  default Block saying(Block block, Site site, Reason why) {
    return block.noting(List.of(Finding.edit(site, Strategy.KEEP, id(), why)));
  }
}
