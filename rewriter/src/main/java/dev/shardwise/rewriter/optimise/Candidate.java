package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;

/**
 * One side of a join that a {@link SideRule} may narrow.
 *
 * @param position in the chain
 */
record Candidate(Tools tools, Pipeline plan, Chain chain, int position, Side side) {
  Input input() {
    return side.input();
  }

  Site site() {
    return position == 0 ? Site.of(side.input()) : Site.of(chain.steps().get(position - 1));
  }

  Exchange exchange() {
    return side.exchange();
  }

  /** Where nothing travels, the server filters and prunes a side itself. */
  boolean travels() {
    return exchange() == Exchange.BROADCAST || exchange() == Exchange.GATHER;
  }
}
