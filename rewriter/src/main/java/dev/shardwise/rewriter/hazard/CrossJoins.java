package dev.shardwise.rewriter.hazard;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.stream.IntStream;

/**
 * The old analyzer makes the equalities of WHERE the keys of a comma join, even where a later join
 * then gives other rows. It does not if WHERE names an alias, which a rewrite may write out.
 */
public final class CrossJoins {
  private CrossJoins() {}

  /** Whether one node filters after all joins, and filtering sooner could change the rows. */
  static boolean filterMustStayLate(Block block, BoundSelect select) {
    return !block.joins().stream()
            .map(Rel.Join::type)
            .dropWhile(type -> !type.isCross())
            .allMatch(JoinType::treatsLeftRowsAlone)
        && Lists.any(block.where(), CrossJoins::mayBeKey)
        && namesAlias(select, select.in(Place.WHERE).get(0).written().span());
  }

  public static boolean mayBeKey(Expression condition) {
    return condition instanceof Expression.Call
        && condition.is("equals")
        && condition.operands().stream().noneMatch(Expression::isConstant);
  }

  /** The server goes by the word alone, inside subqueries too. */
  private static boolean namesAlias(BoundSelect select, Span where) {
    Tokens tokens = select.text().tokens();
    return IntStream.range(where.from(), where.to())
        .filter(
            at -> tokens.kind(at).isName() && !tokens.is(at - 1, ".") && !tokens.is(at + 1, "."))
        .mapToObj(tokens::value)
        .anyMatch(word -> select.hasAlias(word) || select.seesWithAlias(word));
  }
}
