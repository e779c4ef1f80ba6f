package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.cost.CostModel;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.layout.ShardSkipping;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * What the rules may ask.
 *
 * @param planner plans a query that a rule has made, for the initiator to run
 */
public record Tools(
    Context context,
    Sizes sizes,
    Cardinality cardinality,
    CostModel costs,
    Limits limits,
    ShardSkipping skipping,
    UnaryOperator<Subplan> planner) {
  /** How much deeper optimisations can nest subqueries. */
  private static final int LEVELS_ADDED = 6;

  public Tools(
      Context context,
      CostModel costs,
      Colocator colocator,
      Limits limits,
      UnaryOperator<Subplan> planner) {
    this(
        context,
        new Sizes(context),
        costs.cardinality(),
        costs,
        limits,
        new ShardSkipping(context, colocator),
        planner);
  }

  Colocator colocator() {
    return skipping.colocator();
  }

  boolean mayOptimise(Block block) {
    return context.server().isOptimisedFor() && mayChange(block);
  }

  /** A table filter follows names and aliases, which an optimisation repeats. */
  boolean mayChange(Block block) {
    return block.isOwnText()
        && !context.server().filtersTables()
        && context.bound().mayNestDeeper(LEVELS_ADDED);
  }

  EditForm form(Block block) {
    return new EditForm(context, block);
  }

  /** A doubt, if that is more rows than the user allows to travel. */
  List<Finding> checkSize(Site site, double rows, Block.Access access) {
    Rule rule = access == Block.Access.BROADCAST ? Rule.LARGE_BROADCAST : Rule.LARGE_GATHER;
    long limit = context.options().maxBroadcastRows();
    return !context.allows(rule) || !(rows > limit)
        ? List.of()
        : List.of(
            Finding.doubt(
                site,
                rule,
                (rule == Rule.LARGE_BROADCAST
                        ? Phrase.BROADCAST_TOO_LARGE
                        : Phrase.GATHER_TOO_LARGE)
                    .of(
                        String.format(Locale.ROOT, "%,.0f", rows),
                        String.format(Locale.ROOT, "%,d", limit))));
  }
}
