package dev.shardwise.rewriter.hazard;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.SubqueryRef;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.function.Predicate;

/** Where the server may take an IN that the initiator was meant to apply. */
public final class Pushdown {
  private Pushdown() {}

  /** Whether it is, or may be used in, a filter. */
  public static boolean mayMove(Block block, SubqueryRef in) {
    return in.uses().stream()
        .anyMatch(
            use ->
                !use.inAggregate()
                    && switch (use.place()) {
                      case ON, PREWHERE, WHERE, HAVING, QUALIFY -> true;
                      case ITEM, ARRAY_JOIN -> !block.isOutermost() && !in.showsInLabel();
                      default -> false;
                    });
  }

  /** Whether a SELECT that the shards run applies it to each row on that row's shard. */
  public static boolean isBeforeMerge(Block block, SubqueryRef in) {
    return in.uses().stream()
        .allMatch(
            use ->
                use.inAggregate()
                    || switch (use.place()) {
                      case ARRAY_JOIN, ON, PREWHERE, WHERE -> true;
                      case ITEM -> !block.merges();
                      default -> false;
                    });
  }

  /**
   * Through a UNION, or through a join key, since an equality copies a filter to the other side.
   */
  static boolean mayReachTwoReads(Block block, Expression.Subquery in) {
    int reads = block.sources().stream().mapToInt(source -> source.reads().reachedReads()).sum();
    if (reads < 2 || in.ref().isOnlyIn(Place.PREWHERE)) {
      return false;
    }
    for (Expression member : in.left()) {
      ColumnId column = member.column();
      int position = column == null ? -1 : block.joinKeys().position(column);
      if (column != null && position >= 0 && !mayBeJoinKey(block, column)) {
        return block.source(position).reads().reachedReads() > 1;
      }
    }
    return true;
  }

  private static boolean mayBeJoinKey(Block block, ColumnId column) {
    Predicate<Expression> mayBeIt =
        part ->
            column.equals(part)
                || part instanceof Expression.Opaque
                || part instanceof Expression.Outer
                || (part instanceof ColumnId other && block.joinKeys().position(other) < 0);
    BoundSelect select = block.written();
    return (select != null && select.usingNames().contains(column.name()))
        || block.joins().stream()
            .flatMap(join -> join.expressions().stream())
            .anyMatch(on -> on.has(mayBeIt))
        || block.computes(part -> CrossJoins.mayBeKey(part) && part.has(mayBeIt));
  }
}
