package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.List;

/** Applies a rule wherever in a statement it may. */
public record Recaster(Context context, Cardinality cardinality) {
  /** How much deeper the rules can nest subqueries. */
  private static final int LEVELS_ADDED = 12;

  /** In the order in which they are tried. */
  public static List<RecastRule> rules(Context context) {
    return List.of(
        new FactorOr(context.server().takesAnyShapeOfOn()),
        new Decorrelate(context.server().aggregatesNothingToNull()),
        new FilterSubquery(),
        new MergeSubquery(),
        new LimitEarly(),
        new CutSubquery(context),
        new AggregateEarly(context, false),
        new AggregateEarly(context, true),
        new BushyJoin(context),
        new WrapSetOperation(),
        new SetAsJoin(context),
        new SortAfterGroups(context));
  }

  /**
   * A local table, or a function such as {@code shardNum()}, makes the result depend on where a
   * SELECT runs.
   */
  public static boolean mayTry(Context context) {
    return context.sharded().stream().anyMatch(new Sizes(context)::isLarge)
        && (context.hasInOrJoin()
            || context.hasCorrelation()
            || Lists.any(
                context.blocks(), block -> SortAfterGroups.groupsByShardingKey(context, block))
            || context.tree().all(true).stream().anyMatch(Subplan::comparesBranches))
        && context.bound().mayNestDeeper(LEVELS_ADDED)
        && new Limits(context).leaveRoom()
        // The server might no longer push a filter down to a table that a rule has moved.
        && !context.server().demandsIndex()
        && !context.bound().usesOurNames()
        && context.blocks().stream().allMatch(block -> meansTheSameAnywhere(context, block));
  }

  /** A rule may repeat a parameter, and a write has no second try if its text is then too long. */
  private static boolean meansTheSameAnywhere(Context context, Block block) {
    return !block.readsNodeState()
        && !block.reads().has(Fact.RECURSION)
        && !(context.writes() && block.computes(Context::mayBindAList))
        && !Lists.any(
            block.tablesAndSets(),
            read ->
                read.relation() instanceof Relation.Plain plain && !plain.distributed().isEmpty());
  }

  /** The tree itself where the rule changes nothing. */
  public Subplan apply(RecastRule rule) {
    Sizes sizes = new Sizes(context);
    return context
        .tree()
        .everywhere(
            subplan -> {
              Subplan freed =
                  subplan.isUnparsed()
                      ? subplan
                      : context.bound().normaliser().of(subplan).orElse(null);
              Subplan changed = freed == null ? null : rule.apply(freed, sizes, cardinality);
              return changed == null || changed.equals(freed) ? subplan : changed;
            });
  }
}
