package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Site;
import java.util.List;

/** An explicit GLOBAL is the author's choice, so there the better order is only pointed out. */
record WrittenGlobalOrder(Tools tools) implements PlanRule {
  private static final int RATIO = 2;

  @Override
  public Pipeline apply(Pipeline plan) {
    Chain chain = plan.chain();
    BoundSelect select = plan.select();
    Pipeline advised = plan;
    for (int index = 0; chain != null && index < plan.joins().size(); index++) {
      Operator.Join join = plan.joins().get(index);
      Input right = join.step().right();
      if (join.global() == Operator.Global.AS_WRITTEN
          && join.right().exchange() == Exchange.BROADCAST
          && tools.context().allows(Rule.LARGE_RIGHT_TABLE)
          && !tools.sizes().forced()
          && join.step().isPlainInner()
          && right.relation() instanceof Relation.Sharded
          && tools.sizes().isLarge(right.relation())
          && !Double.isNaN(tools.sizes().rows(chain.first().relation()))
          && tools.estimates().kept(select, right)
              >= RATIO * tools.estimates().kept(select, chain.first())) {
        Reason why =
            Phrase.PUT_IT_FIRST.of(right.relation().label(), chain.first().relation().label());
        advised =
            advised.with(
                index,
                join.noting(
                    List.of(Finding.note(Site.of(join.step()), Rule.LARGE_RIGHT_TABLE, why))));
      }
    }
    return advised;
  }
}
