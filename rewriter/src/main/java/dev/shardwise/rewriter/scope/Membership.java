package dev.shardwise.rewriter.scope;

import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An IN over a subquery or table, or an EXISTS.
 *
 * @param expr an {@link Expr.In} or an {@link Expr.Exists}
 * @param operand the subquery, name or table function on the right
 * @param left for each member of the left side, its column, or null if it is not a bare column
 * @param inAggregate whether it is an argument of an aggregate function, and is used nowhere else
 * @param aliased whether it is under an alias, through which other clauses can use it
 * @param inLabel whether it is part of a result column's label
 * @param pinned whether it stands beside {@code ignore(rand())}, which keeps it from being pushed
 *     down
 */
public record Membership(
    Expr expr,
    Expr operand,
    Relation right,
    List<@Nullable ColumnRef> left,
    Place place,
    boolean inAggregate,
    boolean aliased,
    boolean inLabel,
    boolean pinned) {

  public boolean global() {
    return expr instanceof Expr.In in && in.global();
  }
}
