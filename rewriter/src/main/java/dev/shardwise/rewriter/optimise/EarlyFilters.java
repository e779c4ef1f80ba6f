package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.layout.ShardSkipping;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** The conditions that a table may be filtered by before it is joined. */
public final class EarlyFilters {
  private EarlyFilters() {}

  /** Those whose copy can do no harm, though it sees more rows than the original. */
  static List<Expression> copyable(
      Context context, ShardSkipping skipping, Block block, int position) {
    return of(context, block, position).stream()
        .filter(Movability::isFree)
        .filter(
            filter ->
                filter.columns().stream().allMatch(new EditForm(context, block)::mayName)
                    && skipping.mayFilter(block.source(position), filter))
        .toList();
  }

  /**
   * A row that fails one of them could only have led to rows that the SELECT drops. They may read
   * the statement's time, as {@code day = today()} does.
   */
  public static List<Expression> of(Context context, Block block, int position) {
    JoinType own = position == 0 ? null : block.joins().get(position - 1).type();
    List<Expression> ofJoin =
        own != null && !own.padsLeft() && !own.picksOneMatch()
            ? block.joins().get(position - 1).expressions()
            : List.of();
    // The ON of a later inner join drops rows as WHERE does.
    List<Expression> later =
        !whereMayGoFirst(block, position)
            ? List.of()
            : Lists.concat(
                block.joins().stream()
                    .skip(position)
                    .filter(join -> join.type().isPlainInner())
                    .flatMap(join -> join.expressions().stream())
                    .toList(),
                block.where());
    Set<Expression> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return Lists.concat(ofJoin, later).stream()
        .filter(seen::add)
        .filter(
            filter ->
                block.joinKeys().readsOnly(filter, position)
                    && Movability.isStable(filter)
                    && !Movability.reads(filter, type -> !type.isKnown())
                    && context.mayCopy(filter))
        .toList();
  }

  /**
   * Whether a row of that table which fails a condition of WHERE may be left out before the joins.
   */
  public static boolean whereMayGoFirst(Block block, int position) {
    for (int index = Math.max(position - 1, 0); index < block.joins().size(); index++) {
      JoinType type = block.joins().get(index).type();
      boolean asRight = index == position - 1;
      if (wouldChooseAnother(type, asRight) || wouldPadItsPartner(type, asRight)) {
        return false;
      }
    }
    return true;
  }

  /** A dropped row would let the join choose another. */
  private static boolean wouldChooseAnother(JoinType type, boolean asRight) {
    return asRight ? !type.joinsEveryMatch() : !type.padsLeft() && !type.treatsLeftRowsAlone();
  }

  /** A dropped row would turn its partner into a padded row, which WHERE may let through. */
  private static boolean wouldPadItsPartner(JoinType type, boolean asRight) {
    return asRight ? type.padsRight() : type.padsLeft();
  }
}
