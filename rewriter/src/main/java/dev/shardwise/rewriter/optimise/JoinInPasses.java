package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Ordering;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Has a SELECT join in several passes, where what it hashes would not fit into the memory that the
 * user allows. The server's grace hash join splits both sides by their keys once more, and keeps
 * all but one part on disk.
 */
record JoinInPasses(Tools tools) implements UnaryOperator<Block> {
  @Override
  public Block apply(Block plan) {
    Context context = tools.context();
    if (!(context.options().savesMemory() || Double.isFinite(context.server().memoryLimit()))
        || !tools.mayOptimise(plan)
        || !context.mayRecast(Rule.JOIN_IN_PASSES)
        || !isWorthATry(plan)
        || !joinsByKeysAlone(plan)) {
      return plan;
    }
    int passes = tools.costs().passes(plan);
    Map<Setting, String> settings =
        passes > 1 ? context.server().neededForPasses(passes) : Map.of();
    return settings.isEmpty()
        ? plan
        : plan.with(
            plan.choice()
                .with(Option.IN_PASSES)
                .noting(
                    List.of(
                        Finding.setting(
                            plan.joins().get(0).site(),
                            Rule.JOIN_IN_PASSES,
                            Phrase.JOINED_IN_PASSES.of(passes),
                            settings))));
  }

  /** Until a plan has run out of memory, only one that already shares its hash tables out. */
  private boolean isWorthATry(Block plan) {
    return Lists.any(
        plan.joins(),
        join -> {
          Rel.Source right = Rel.sourceOf(join.right());
          return right.reads().readsShards()
              && tools.sizes().isLarge(right)
              && (join.choice().isColocated() || tools.context().options().savesMemory());
        });
  }

  /**
   * The algorithm has lost rows under other conditions, from 25.8 to 26.2. The settings reach the
   * subqueries too.
   */
  private static boolean joinsByKeysAlone(Block plan) {
    return Stream.concat(
            Stream.of(plan),
            plan.allSources().stream().flatMap(source -> Subplan.blocksIn(source).stream()))
        .map(Block::logical)
        .allMatch(
            block ->
                !block.hasSubtotals()
                    && !Ordering.isRequiredBy(block)
                    && !Lists.any(
                        block.sources(),
                        source -> source instanceof Rel.Derived rows && rows.isView())
                    && block.joins().stream()
                        .flatMap(join -> join.expressions().stream())
                        .allMatch(on -> on.is("equals") || block.joinKeys().tableOf(on) >= 0));
  }
}
