package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Ordering;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.List;

/** A rule that turns a query into another with the same rows, order, labels and types. */
public interface RecastRule {
  Rule id();

  /** Returns an equal query where the rule does not apply. */
  Subplan apply(Subplan query, Sizes sizes, Cardinality cardinality);

  /** One that takes each SELECT of a query on its own. */
  interface OfSelect extends RecastRule {
    /** Returns the SELECT itself where the rule does not apply. */
    Block apply(Block block, Sizes sizes, Cardinality cardinality);

    @Override
    default Subplan apply(Subplan query, Sizes sizes, Cardinality cardinality) {
      // WITH FILL also fills a column that the server finds to be the same as its key.
      return query.map(
          block ->
              Ordering.isRequiredBy(block) || block.fills()
                  ? block
                  : apply(block, sizes, cardinality));
    }
  }

  /** The changed SELECT, with a finding that says why the change is sound. */
  default Block saying(Block block, Site site, Reason why) {
    return block.noting(List.of(Finding.edit(site, Strategy.KEEP, id(), why)));
  }
}
