package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Names;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join.Kind;
import dev.shardwise.rewriter.syntax.Join.Strictness;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Keeps of a large right side only the keys that the small first table has. A right row with
 * another key matches nothing, and INNER and LEFT joins never return a right row that matches
 * nothing.
 *
 * <p>The first table is read twice, and rows may arrive in between. One with a new key finds no
 * match. An inner join drops it, as if it had come a moment later. A join that would return it as
 * unmatched needs both reads to share a snapshot, or else the first table cut by the very same set.
 */
final class CutToLeftKeys implements Narrowing.Way {
  /** Reading the left keys and probing them must cost much less than it saves. */
  private static final int RATIO = 20;

  /** One set for both sides is an array in the initiator's memory. */
  private static final int MOST_ROWS_FOR_AN_ARRAY = 1_000_000;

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
    List<Chain.Pair> pairs = pairs(side);
    if (pairs.isEmpty() || !fitsLimits(side)) {
      return Optional.empty();
    }
    List<Expr> filters = FilterEarly.copyable(side.planner, chain, 0);
    double leftRows = side.sizes.rows(left.relation()) * Sizes.share(filters);
    double rightRows = side.sizes.rows(side.input.relation());
    if (!side.sizes.isMuchLarger(rightRows, leftRows, RATIO)) {
      return Optional.empty();
    }
    try {
      if (side.strategy == Strategy.COLOCATE) {
        cutOnEachShard(side, subquery, pairs, filters);
      } else {
        // One column keeps a set that travels small.
        cutByAllShards(side, subquery, pairs.get(0), filters, leftRows);
      }
    } catch (Refusal refusal) {
      return Optional.empty();
    }
    side.expectShare(Math.min(1, leftRows / Math.max(rightRows, 1)));
    return Optional.of(
        side.input.relation().label()
            + " is cut down to the keys of the much smaller "
            + left.relation().label()
            + ": a right row with another key matches nothing, and this join does not return it.");
  }

  private static List<Chain.Pair> pairs(Narrowing side) {
    Names names = side.chain.block().names();
    return side.chain.pairs(side.position - 1).stream()
        .filter(
            pair ->
                pair.left().input().equals(side.chain.first())
                    && pair.left().column().type().equals(pair.right().column().type())
                    && JoinSpelling.hashAlike(pair)
                    && !names.isWithAlias(pair.left().column().name())
                    && !names.isWithAlias(pair.right().column().name()))
        .toList();
  }

  /** A colocated right row meets only its own shard's left rows, so no key needs to travel. */
  private static void cutOnEachShard(
      Narrowing side, Subselect subquery, List<Chain.Pair> pairs, List<Expr> filters)
      throws Refusal {
    Context context = side.context;
    Input left = side.chain.first();
    if (!context.server.newAnalyzer()) {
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
    Table local = LocalReading.localTable(context, (Relation.Sharded) left.relation(), false);
    boolean oneSnapshot =
        context.server.readsOneSnapshot()
            && ((Engine.Plain) local.engine()).name().endsWith("MergeTree");
    if (!oneSnapshot && (returnsUnmatchedLeftRows(side) || isFinal(side))) {
      throw new Refusal("the two reads of the first table may see different rows");
    }
    Sql table =
        Sql.of(local.name().sql())
            .add(" AS ")
            .name(qualifier)
            .add(left.source().isFinal() ? " FINAL" : "");
    Sql tested = new Sql().names(names(pairs, Chain.Pair::right));
    subquery.where(
        (pairs.size() == 1 ? tested : Sql.of("(").add(tested).add(")"))
            .add(" IN ")
            .add(select(new Sql().names(names(pairs, Chain.Pair::left)), table, filters)));
  }

  private static void cutByAllShards(
      Narrowing side, Subselect subquery, Chain.Pair pair, List<Expr> filters, double leftRows)
      throws Refusal {
    Input left = side.chain.first();
    if (isFinal(side)) {
      throw new Refusal("a row that is replaced between the two reads could be lost");
    }
    Sql table = new Sql().copyTable(left.source().span());
    Sql key = new Sql().name(pair.left().column().name());
    Sql keys = select(key, table, filters);
    if (returnsUnmatchedLeftRows(side)) {
      if (leftRows > MOST_ROWS_FOR_AN_ARRAY
          || side.context.server.cachesOnlyDeterministicQueries()) {
        throw new Refusal("the keys cannot be kept in an array");
      }
      // The server computes equal scalar subqueries once, however often they stand in a statement.
      Sql array = select(Sql.of("groupUniqArray(").add(key).add(")"), table, filters);
      keys = Sql.of("(SELECT arrayJoin(").add(array).add("))");
      subquery.whereAround(cutOfFirstTable(side, pair.left(), keys));
    }
    subquery.where(new Sql().name(pair.right().column().name()).add(" GLOBAL IN ").add(keys));
    if (left.relation() instanceof Relation.Sharded) {
      side.outcome.fanOut();
    }
  }

  /** Drops the left rows that came after the set was made. A NULL key was never in it. */
  private static Sql cutOfFirstTable(Narrowing side, ColumnRef column, Sql keys) throws Refusal {
    Block block = side.chain.block();
    Input left = column.input();
    String qualifier = Objects.requireNonNull(left.qualifier());
    boolean nameable =
        block.names().owners(qualifier).isEmpty()
            && !block.names().isAlias(qualifier)
            && !block.names().isAlias(column.column().name())
            && column.column().kind() == Column.Kind.ORDINARY
            && new Namesakes(side.context, block).rivals(left).isEmpty()
            && !(block.select().where() instanceof Expr.Aliased);
    if (!nameable
        || new Totality(block).hasGuardedCondition(side.context.writes())
        || !side.chain.filtersCommuteFrom(0)
        || side.context.pushdown.hasTwoReads(left.relation())) {
      throw new Refusal("WHERE cannot stand for a filter on the first table");
    }
    Sql key = new Sql().name(qualifier).add(".").name(column.column().name());
    boolean onShards = side.strategy == Strategy.BROADCAST;
    boolean nullable = column.column().type().contains("Nullable");
    Sql cut = new Sql().add(key).add(onShards ? " GLOBAL IN " : " IN ").add(keys);
    if (nullable) {
      cut.add(" OR isNull(").add(key).add(")");
    }
    if (!onShards) {
      cut.add(InSpelling.PIN);
    }
    return onShards && !nullable ? cut : Sql.of("(").add(cut).add(")");
  }

  private static Sql select(Sql columns, Sql table, List<Expr> filters) {
    return Sql.of("(SELECT ")
        .add(columns)
        .add(" FROM ")
        .add(table)
        .conditions("WHERE", filters.stream().map(FilterEarly::copy).toList())
        .add(")");
  }

  private static List<String> names(List<Chain.Pair> pairs, Function<Chain.Pair, ColumnRef> side) {
    return pairs.stream().map(side).map(column -> column.column().name()).toList();
  }

  /**
   * After a RIGHT or FULL join, the first table's key may be a default value that it does not hold.
   */
  private static boolean dropsUnmatchedRightRows(Narrowing side) {
    List<Step> steps = side.chain.steps();
    boolean keepsRight = steps.get(side.position - 1).padsLeft();
    return (!keepsRight || !side.context.guards(Safeguard.CUT_ONLY_UNPRESERVED_SIDE))
        && steps.subList(0, side.position - 1).stream().noneMatch(Step::padsLeft);
  }

  private static boolean returnsUnmatchedLeftRows(Narrowing side) {
    Step own = side.chain.steps().get(side.position - 1);
    return own.kind() == Kind.LEFT && own.strictness() != Strictness.SEMI;
  }

  private static boolean isFinal(Narrowing side) {
    return side.chain.first().source().isFinal()
        || side.context.server.settings.mayBeOn(Setting.FINAL);
  }

  private static boolean canBeReadAgain(Narrowing side, Input left) {
    Table table = left.relation().table();
    if (table != null && table.engine() instanceof Engine.Distributed distributed) {
      table = side.context.catalog.table(distributed.local()).orElse(table);
    }
    boolean reachable =
        left.relation() instanceof Relation.Sharded
            || (left.relation() instanceof Relation.Plain && side.strategy == Strategy.KEEP);
    return !side.nested
        && table != null
        && reachable
        && (!(table.engine() instanceof Engine.Plain plain) || plain.storesRows())
        && left.source().target() instanceof Expr.Name
        && side.chain.block().clauses().prewhere() == null
        && !side.context.server.turnsInsIntoJoins()
        && side.context.server.parallelReplicas() == null;
  }

  private static boolean fitsLimits(Narrowing side) {
    Limits limits = new Limits(side.context);
    double keys = side.sizes.rows(side.chain.first().relation());
    double read = 2 * keys + side.sizes.rows(side.input.relation());
    return limits.allow(Limits.Of.SET, keys)
        && limits.allow(Limits.Of.TRANSFER, keys)
        && limits.allow(Limits.Of.READ, read)
        && limits.allow(Limits.Of.LEAF_READ, read);
  }
}
