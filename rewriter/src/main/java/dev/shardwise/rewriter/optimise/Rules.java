package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.cost.Pricing;
import dev.shardwise.rewriter.distribute.Colocation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Limits;
import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.distribute.ShardSkipping;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.relation.Pipeline;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The rules, in the order in which they are applied. */
public final class Rules implements Optimiser {
  private final PlanChoice choice;
  private final List<PlanRule> rules;

  public Rules(
      Context context, Estimates estimates, Pricing pricing, Colocation colocation, Limits limits) {
    Tools tools =
        new Tools(
            context,
            new Sizes(context),
            estimates,
            pricing,
            limits,
            new ShardSkipping(context, colocation));
    this.choice = new PlanChoice(tools);
    this.rules =
        List.of(
            new NarrowSides(
                tools,
                List.of(
                    new FilterEarly(), new CarryFilter(), new CutToLeftKeys(), new PruneColumns())),
            new StreamFirstTable(tools),
            new LargeTransfers(tools),
            new WrittenGlobalOrder(tools),
            new DistinctIn(tools),
            new RepeatedSubqueries(tools));
  }

  @Override
  public Pipeline choose(Pipeline written, Function<Order, Optional<Pipeline>> planner) {
    return choice.among(written, planner);
  }

  @Override
  public Pipeline improve(Pipeline plan) {
    Pipeline best = plan;
    for (PlanRule rule : rules) {
      best = rule.apply(best);
    }
    return best;
  }
}
