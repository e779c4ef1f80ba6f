package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The rules, in the order in which they are applied. */
public final class Rules implements Optimiser {
  private final PlanChoice choice;
  private final List<UnaryOperator<Block>> ofJoins;
  private final List<UnaryOperator<Block>> ofAnySelect;

  public Rules(Tools tools) {
    this.choice = new PlanChoice(tools);
    this.ofAnySelect = List.of(new OneShard(tools), new FinishOnShards(tools));
    this.ofJoins =
        List.of(
            new NarrowSides(tools),
            new StreamFirstTable(tools),
            new JoinInPasses(tools),
            new LargeTransfers(tools),
            new WrittenGlobalOrder(tools),
            new DistinctIn(tools),
            new RepeatedSubqueries(tools));
  }

  @Override
  public Block choose(Block written, Function<Order, Optional<Block>> planner) {
    return choice.among(written, planner);
  }

  @Override
  public Block improve(Block plan) {
    Block best = plan;
    for (UnaryOperator<Block> rule :
        plan.hasInOrJoin() || plan.choice().has(Option.GATHERED) || !plan.shuffled().isEmpty()
            ? Lists.concat(ofJoins, ofAnySelect)
            : ofAnySelect) {
      best = rule.apply(best);
    }
    return best;
  }
}
