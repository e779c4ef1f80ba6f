package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join.Kind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Keeps of a large right side only the keys that the small first table has. A right row with
 * another key matches nothing, and INNER and LEFT joins never return a right row that matches
 * nothing.
 */
final class CutToLeftKeys implements Narrowing.Way {
  /** Reading the left keys and probing them must cost much less than it saves. */
  private static final int RATIO = 20;

  @Override
  public Rule rule() {
    return Rule.CUT_TO_LEFT_KEYS;
  }

  @Override
  public Optional<String> apply(Narrowing side, Subselect subquery) {
    Chain chain = side.chain;
    Input left = chain.first();
    if (side.position == 0
        || !dropsUnmatchedRightRows(side)
        || !canBeReadAgain(side, left)
        || side.context.pushdown.hasTwoReads(side.input.relation())) {
      return Optional.empty();
    }
    List<Chain.Pair> pairs =
        chain.pairs(side.position - 1).stream()
            .filter(
                pair ->
                    pair.left().input().equals(left)
                        && pair.left().column().type().equals(pair.right().column().type())
                        && JoinSpelling.hashAlike(pair))
            .filter(
                pair ->
                    !chain.block().names().isWithAlias(pair.left().column().name())
                        && !chain.block().names().isWithAlias(pair.right().column().name()))
            .toList();
    List<Expr> filters = FilterEarly.filters(side.context, chain, 0);
    double leftRows = side.sizes.rows(left.relation()) * Sizes.share(filters);
    double rightRows = side.sizes.rows(side.input.relation());
    if (pairs.isEmpty() || !side.sizes.isMuchLarger(rightRows, leftRows, RATIO)) {
      return Optional.empty();
    }
    boolean local = side.strategy == Strategy.COLOCATE;
    // One column keeps a set that travels small. A local one has all, and so the sharding key.
    List<Chain.Pair> used = local ? pairs : pairs.subList(0, 1);
    Sql keys = Sql.of("(SELECT ").names(names(used, Chain.Pair::left)).add(" FROM ");
    try {
      keys.add(local ? localTable(side, left, filters) : new Sql().copy(left.source().span()));
    } catch (Refusal refusal) {
      return Optional.empty();
    }
    keys.conditions("WHERE", filters.stream().map(FilterEarly::copy).toList()).add(")");
    Sql tested = new Sql().names(names(used, Chain.Pair::right));
    subquery.where(
        (used.size() == 1 ? tested : Sql.of("(").add(tested).add(")"))
            .add(local ? " IN " : " GLOBAL IN ")
            .add(keys));
    side.expectShare(Math.min(1, leftRows / Math.max(rightRows, 1)));
    if (!local && left.relation() instanceof Relation.Sharded) {
      side.outcome.fanOut();
    }
    return Optional.of(
        side.input.relation().label()
            + " is cut down to the keys of the much smaller "
            + left.relation().label()
            + ": a right row with another key matches nothing, and this join does not return it.");
  }

  private static List<String> names(List<Chain.Pair> pairs, Function<Chain.Pair, ColumnRef> side) {
    return pairs.stream().map(side).map(column -> column.column().name()).toList();
  }

  /** A colocated right row meets only its own shard's left rows, so no key needs to travel. */
  private static Sql localTable(Narrowing side, Input left, List<Expr> filters) throws Refusal {
    if (!side.context.server.newAnalyzer()) {
      throw new Refusal("the old analyzer would copy a GLOBAL IN into the subquery, and refuse it");
    }
    String qualifier = Objects.requireNonNull(left.qualifier());
    Predicate<Expr> needsOwnName =
        expr ->
            expr instanceof Expr.Name name
                && !name.simple()
                && !name.parts().equals(List.of(qualifier, name.last()));
    if (filters.stream().anyMatch(filter -> filter.has(needsOwnName))) {
      throw new Refusal("a filter names the Distributed table");
    }
    Table local = LocalReading.localTable(side.context, (Relation.Sharded) left.relation(), false);
    return Sql.of(local.name().sql())
        .add(" AS ")
        .name(qualifier)
        .add(left.source().isFinal() ? " FINAL" : "");
  }

  /**
   * After a RIGHT or FULL join, the first table's key may be a default value that it does not hold.
   */
  private static boolean dropsUnmatchedRightRows(Narrowing side) {
    List<Step> steps = side.chain.steps();
    Step own = steps.get(side.position - 1);
    boolean keepsRight = own.kind() == Kind.RIGHT || own.kind() == Kind.FULL;
    return (!keepsRight || !side.context.guards(Safeguard.CUT_ONLY_UNPRESERVED_SIDE))
        && steps.subList(0, side.position - 1).stream().noneMatch(Step::padsLeft);
  }

  private static boolean canBeReadAgain(Narrowing side, Input left) {
    Table table = left.relation().table();
    boolean stored =
        left.relation() instanceof Relation.Sharded
            || (left.relation() instanceof Relation.Plain && side.strategy == Strategy.KEEP);
    return !side.nested
        && table != null
        && stored
        && left.source().target() instanceof Expr.Name
        && side.chain.block().clauses().prewhere() == null;
  }
}
