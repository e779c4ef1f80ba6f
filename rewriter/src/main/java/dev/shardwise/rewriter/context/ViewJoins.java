package dev.shardwise.rewriter.context;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.List;
import java.util.stream.Stream;

/**
 * The server numbers the tables inside a view anew, and may yet order their joins together with
 * those around it. Columns whose tables have one number are then mixed up, so the answer depends on
 * where a plan puts the view.
 */
public record ViewJoins(Context context) {
  private static final Setting MERGE = Setting.QUERY_PLAN_MERGE_EXPRESSION_INTO_JOIN;

  /** What the statement needs under that plan. */
  public List<Finding> check(Subplan plan) {
    if (!context.server().mixesUpViews()) {
      return List.of();
    }
    Reason harm = Phrase.JOINS_MERGED_ACROSS_VIEW.of();
    if (context.settings().mayChange(MERGE)) {
      return views(plan).findAny().isPresent()
              || Lists.any(plan.allBlocks(), ViewJoins::joinsOnAfterView)
          ? List.of(Finding.cure(Site.STATEMENT, MERGE, "0", harm))
          : List.of();
    }
    // Any other clash ends in an error, after which a read has its second plan.
    return plan.summary().edits() && views(plan).anyMatch(ViewJoins::relabels)
        ? List.of(
            Finding.doubt(
                Site.STATEMENT, Rule.UNSAFE_SETTING, Phrase.SETTING_IS_FIXED.of(MERGE, "0", harm)))
        : List.of();
  }

  /** Whether a plan that moves a view could give wrong rows, with no setting to prevent it. */
  boolean mustStayInPlace() {
    return context.server().mixesUpViews()
        && !context.settings().mayChange(MERGE)
        && context.parts().stream()
            .flatMap(ViewJoins::views)
            .anyMatch(view -> !view.reads().readsShards() && relabels(view));
  }

  /** Those with a join that the server reads as they are, if there is a join outside them too. */
  private static Stream<Subplan> views(Subplan tree) {
    List<Block> outside = tree.allBlocks();
    return (joins(outside) ? outside.stream() : Stream.<Block>empty())
        .flatMap(block -> block.sources().stream())
        .filter(Rel.Derived.class::isInstance)
        .map(Rel.Derived.class::cast)
        .filter(read -> read.isClosedView() || read.form() == Rel.Derived.Form.VIEW_FUNCTION)
        .map(Rel.Derived::subplan)
        .filter(view -> joins(view.allBlocksWithClosedViews()));
  }

  /** A subquery that comes first, and that the shards run, is inside a view() of ours. */
  private static boolean joinsOnAfterView(Block block) {
    return block.runsOnShards()
        && Lists.any(block.joins(), join -> !join.choice().global())
        && joins(Subplan.blocksIn(block.source(0)));
  }

  /** Whether a result column has the name of another column that the result is made from. */
  private static boolean relabels(Subplan view) {
    List<Rel.Item> items =
        view.allBlocksWithClosedViews().stream().flatMap(block -> block.items().stream()).toList();
    List<ColumnId> read = items.stream().flatMap(item -> item.value().columns().stream()).toList();
    return Lists.any(
        items,
        item ->
            Lists.any(
                read,
                column ->
                    column.name().equals(item.column().name())
                        && !column.equals(item.value().column())));
  }

  private static boolean joins(List<Block> blocks) {
    return Lists.any(blocks, block -> !block.joins().isEmpty());
  }
}
