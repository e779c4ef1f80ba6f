package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import org.jspecify.annotations.Nullable;

/** What several rules ask of a SELECT. */
final class Forms {
  private Forms() {}

  /** Whether its rows come from nothing but its tables, and are the same at each run. */
  static boolean isOrdinary(Block block) {
    return !block.tables().isEmpty()
        && !block.has(Rel.ArrayJoin.class)
        && block.prewhereAt() < 0
        && !block.calls(Nature.RANDOM)
        && !block.computes(part -> part.is("arrayJoin"));
  }

  /**
   * Whether a rule may merge or leave out rows of its tables. The server may compute a correlated
   * aggregate over one copy of its rows for each outer row with the same key.
   */
  static boolean mayThinRows(Block block) {
    return isOrdinary(block) && block.correlations().isEmpty() && !block.holdsCorrelation();
  }

  /**
   * Whether it means the same over that table alone, and cannot throw for a row that it never saw.
   */
  static boolean mayMoveInto(Block block, int position, Expression value) {
    return block.joinKeys().readsOnly(value, position) && Movability.isFree(value);
  }

  static boolean isLargeTable(Rel.Source source, Sizes sizes) {
    return source.isShardedTable() && source.subject().isNamed() && sizes.isLarge(source);
  }

  static boolean readsLargeTable(Rel.Source source, Sizes sizes) {
    return source.reads().readsShards() && sizes.isLarge(source);
  }

  /** The subquery or CTE that it is, if a rule may change that; otherwise null. */
  static Rel.@Nullable Derived freeSubquery(Rel.Source source) {
    return source instanceof Rel.Derived derived
            && derived.ref() != null
            && derived.form() == Rel.Derived.Form.IN_BRACKETS
            && derived.subplan().isUnparsed()
            && !derived.reads().isCorrelated()
        ? derived
        : null;
  }
}
