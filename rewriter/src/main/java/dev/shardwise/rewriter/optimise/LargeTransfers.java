package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Side;
import java.util.List;

/** Marks each table that is broadcast or gathered, and is still larger than the user allows. */
record LargeTransfers(Tools tools) implements PlanRule {
  @Override
  public Pipeline apply(Pipeline plan) {
    Chain chain = plan.chain();
    List<Side> sides = plan.sides();
    Pipeline marked = plan;
    for (int position = 0; chain != null && position < sides.size(); position++) {
      Candidate side = new Candidate(tools, plan, chain, position, sides.get(position));
      boolean travels =
          side.exchange() == Exchange.BROADCAST
              || (side.exchange() == Exchange.GATHER
                  && side.input().relation() instanceof Relation.Sharded);
      List<Finding> large =
          travels ? tools.checkTravel(side.site(), plan.select(), side.side()) : List.of();
      if (!large.isEmpty()) {
        marked =
            position == 0
                ? marked.noting(large)
                : marked.with(position - 1, marked.joins().get(position - 1).noting(large));
      }
    }
    return marked;
  }
}
