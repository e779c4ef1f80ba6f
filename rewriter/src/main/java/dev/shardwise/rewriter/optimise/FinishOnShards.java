package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.hazard.Pushdown;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Colocation;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Ordering;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Requirement;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Has each shard finish its groups, DISTINCT, LIMIT BY and windows, where all go by the sharding
 * key. The initiator only sorts and limits their rows.
 *
 * <pre>Aggregate(Gather(rows))  becomes  Gather(Aggregate(rows))</pre>
 */
record FinishOnShards(Tools tools) implements UnaryOperator<Block> {
  @Override
  public Block apply(Block plan) {
    Context context = tools.context();
    Rel.Exchange gather = plan.gather();
    if (gather == null
        || !plan.hasGroups()
        || plan.choice().has(Option.ONE_SHARD)
        || tools.skipping().isOn()
        || !tools.sizes().isLarge(plan.source(0))
        || !tools.mayOptimise(plan)
        || !context.mayRecast(Rule.FINISH_ON_SHARDS)) {
      return plan;
    }
    Partitioning rows = Partitioning.of(gather.input()).afterGroupsOf(plan);
    boolean merged = plan.has(Rel.Sort.class) || plan.limits();
    Map<Setting, String> settings =
        context.server().neededToFinishOnShards(merged, !plan.isWholeStatement());
    if (!rows.hasKey()
        || settings.isEmpty()
        || !serverCanFinish(plan, merged)
        || !settingStaysHarmless(plan)) {
      return plan;
    }
    Partitioning.Key key = rows.keys().get(0);
    Block finished = gatheredLast(plan, gather);
    // The price comes first, as the rest may start a placement check.
    Colocation placed =
        tools.sizes().forced()
                || tools
                    .costs()
                    .beats(
                        finished.with(
                            finished
                                .choice()
                                .assuming(
                                    new Colocation(
                                        key.sharding(), key.sharding(), key.claims(), true))),
                        plan)
            ? tools.colocator().assuming(key.claims())
            : null;
    return placed == null
        ? plan
        : finished.with(
            finished
                .choice()
                .assuming(placed)
                .noting(
                    List.of(
                        Finding.setting(
                                plan.site(),
                                Rule.FINISH_ON_SHARDS,
                                Phrase.FINISHED_ON_SHARDS.of(plan.source(0).label()),
                                settings)
                            .under(Strategy.COLOCATE))));
  }

  /**
   * It merges no sorted windows, and may apply the offset of a LIMIT BY twice, or an outer filter
   * before QUALIFY.
   */
  private static boolean serverCanFinish(Block plan, boolean merged) {
    return !(merged
            && (plan.has(Rel.Window.class)
                || Lists.any(
                    plan.stages(),
                    stage ->
                        stage instanceof Rel.Limit limit
                            && !limit.by().isEmpty()
                            && limit.counts().size() > 1)))
        && (plan.isOutermost() || !plan.has(Rel.Filter.Clause.QUALIFY))
        && !plan.calls(Nature.UNKNOWN)
        && !plan.readsNodeState()
        && !Ordering.isRequiredBy(plan)
        && plan.ins().stream()
            .allMatch(in -> in.isGlobal() || Pushdown.isBeforeMerge(plan, in.ref()));
  }

  /**
   * It reaches the subqueries, and from the end of a statement the other branches and the views of
   * an INSERT.
   */
  private boolean settingStaysHarmless(Block plan) {
    return (!plan.isOutermost() || (plan.isWholeStatement() && !tools.context().writes()))
        && plan.allSources().stream().allMatch(FinishOnShards::mergesNothing);
  }

  private static boolean mergesNothing(Rel.Source source) {
    return !(source instanceof Rel.Derived rows)
        || !source.reads().readsShards()
        || rows.subplan().all(true).stream()
            .filter(query -> query.runner() != Subplan.Runner.EACH_SHARD)
            .flatMap(query -> query.blocks().stream())
            .noneMatch(
                block ->
                    block.reads().readsShards()
                        && (block.has(Rel.Sort.class)
                            || Lists.any(block.stages(), Requirement::isMadeBy)));
  }

  private static Block gatheredLast(Block plan, Rel.Exchange gather) {
    Block without = plan.replacing(gather, gather.input());
    Rel.Stage last =
        without.limits() ? Objects.requireNonNull(without.find(Rel.Limit.class)) : without.root();
    return without.inserting(last, gather::over);
  }
}
