package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.BoundQuery;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select;
import java.util.HashMap;
import java.util.Map;

/** How many Distributed reads a filter on the initiator can be pushed down into. */
final class Pushdown {
  private static final int MANY = 2;

  private final Map<BoundQuery, Integer> known = new HashMap<>();

  /**
   * Through a UNION, or through a join key, since an equality copies a filter to the other side.
   */
  boolean mayReachTwoReads(Block block, Membership in) {
    if (in.place() == Select.Place.PREWHERE || reads(block.inputs()) < MANY) {
      return false;
    }
    for (ColumnRef column : in.left()) {
      if (column != null && !mayBeJoinKey(block, column)) {
        return hasTwoReads(column.input().relation());
      }
    }
    return true;
  }

  boolean hasTwoReads(Relation relation) {
    return reads(relation) >= MANY;
  }

  private static boolean mayBeJoinKey(Block block, ColumnRef column) {
    String name = column.column().name();
    return block.names().isMergedByUsing(name)
        || block.select().joins().stream().anyMatch(join -> join.head().natural())
        || block
            .select()
            .has(
                expr ->
                    expr instanceof Expr.Equality equality
                        && equality.left().has(Expr.Name.class::isInstance)
                        && equality.right().has(Expr.Name.class::isInstance)
                        && equality.has(part -> mayBe(block, part, column)))
        || block.select().joins().stream()
            .anyMatch(
                join -> join.on() != null && join.on().has(part -> mayBe(block, part, column)));
  }

  private static boolean mayBe(Block block, Expr expr, ColumnRef column) {
    ColumnRef named = block.names().column(expr);
    return expr instanceof Expr.Name && (named == null || named.equals(column));
  }

  private int reads(Iterable<Input> inputs) {
    int count = 0;
    for (Input input : inputs) {
      count += reads(input.relation());
    }
    return Math.min(count, MANY);
  }

  private int reads(Relation relation) {
    BoundQuery query = relation.query();
    if (query == null) {
      // A Merge table may stand for several Distributed ones.
      return relation instanceof Relation.Sharded sharded
          ? (sharded.distributed() == null ? MANY : 1)
          : 0;
    }
    Integer count = known.get(query);
    if (count == null) {
      count = 0;
      for (Block block : query.blocks()) {
        count = Math.min(count + reads(block.inputs()), MANY);
      }
      known.put(query, count);
    }
    return count;
  }
}
