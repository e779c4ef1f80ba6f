package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** An explicit GLOBAL is the author's choice, so there the better order is only pointed out. */
record WrittenGlobalOrder(Tools tools) implements UnaryOperator<Block> {
  private static final int RATIO = 2;

  @Override
  public Block apply(Block plan) {
    Block block = plan.logical();
    List<Finding> advice = new ArrayList<>(0);
    for (int position = 1; position < plan.tables().size(); position++) {
      Rel.Join join = block.joins().get(position - 1);
      Rel.Source right = block.source(position);
      if (join.isGlobalAsWritten()
          && plan.access(position) == Block.Access.BROADCAST
          && tools.context().allows(Rule.LARGE_RIGHT_TABLE)
          && !tools.sizes().forced()
          && join.type().isPlainInner()
          && right.isShardedTable()
          && tools.sizes().isLarge(right)
          && !Double.isNaN(tools.sizes().rows(block.source(0)))
          && tools.cardinality().kept(block, position)
              >= RATIO * tools.cardinality().kept(block, 0)) {
        advice.add(
            Finding.note(
                join.site(),
                Rule.LARGE_RIGHT_TABLE,
                Phrase.PUT_IT_FIRST.of(right.label(), block.source(0).label())));
      }
    }
    return plan.noting(advice);
  }
}
