package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.hazard.Guards;
import dev.shardwise.rewriter.layout.LocalTables;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.JoinKeys;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.Wrappers;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Keeps of a large right side only the keys that a small earlier table has. A right row with
 * another key matches nothing, and INNER and LEFT joins never return a right row that matches
 * nothing.
 *
 * <pre>Join(l, r)  becomes  Join(l, SemiJoin(r, Project[key](l)))</pre>
 *
 * <p>That table is read twice, and rows may arrive in between. One with a new key finds no match.
 * An inner join drops it, as if it had come a moment later. A join that would return it as
 * unmatched needs both reads to share a snapshot, or else the first table reduced by the very same
 * set.
 */
final class SemiJoinReduction implements SideRule {
  private static final int RATIO = 20;

  /** One set for both sides is an array in the initiator's memory. */
  private static final int MOST_ROWS_FOR_AN_ARRAY = 1_000_000;

  private record Reduced(Block plan, Equality keys) {}

  @Override
  public Rule id() {
    return Rule.CUT_TO_LEFT_KEYS;
  }

  @Override
  public Optional<Narrowed> apply(JoinSide side) {
    Block block = side.logical();
    if (side.position() == 0
        || side.tools().context().labelsCountSubqueries()
        || !dropsUnmatchedRightRows(side)
        || side.source().reads().reachedReads() > 1) {
      return Optional.empty();
    }
    return block.joinKeys().of(side.position() - 1).stream()
        .map(pair -> block.joinKeys().position(pair.left()))
        .distinct()
        .filter(left -> canBeReadAgain(side, block.source(left)))
        .flatMap(left -> by(side, left).stream())
        .filter(reduced -> pays(side, reduced))
        .min(
            Comparator.comparingDouble(
                reduced -> side.tools().cardinality().keptValues(block, reduced.keys().left())))
        .map(
            reduced ->
                new Narrowed(
                    reduced.plan(),
                    Phrase.CUT_TO_KEYS.of(
                        side.source().label(),
                        block.source(block.joinKeys().position(reduced.keys().left())).label())));
  }

  private static Optional<Reduced> by(JoinSide side, int left) {
    List<Equality> pairs = pairs(side, left);
    if (pairs.isEmpty()
        || !fitsLimits(side, left)
        || (left > 0 && !mayReduceByLaterTable(side, left))) {
      return Optional.empty();
    }
    Rel.Scan table = (Rel.Scan) side.logical().source(left);
    Rel.Scan again = new Rel.Scan(table.ref(), table.relation(), table.isFinal());
    List<Expression> filters = EarlyFilters.copyable(side.tools(), side.logical(), left);
    // One column keeps a set that travels small.
    return (side.access() == Block.Access.LOCAL
            ? onEachShard(side, again, pairs, filters)
            : byAllShards(side, again, pairs.get(0), filters))
        .map(plan -> new Reduced(plan, pairs.get(0)));
  }

  /** A key of a padded row is a default value that the table does not hold. */
  private static boolean mayReduceByLaterTable(JoinSide side, int left) {
    return side.access() != Block.Access.LOCAL
        && side.tools().context().mayRecast(Rule.CUT_TO_LEFT_KEYS)
        && side.logical().joins().get(left - 1).type().isPlainInner()
        && !returnsUnmatchedLeftRows(side);
  }

  /** On one shard nothing is sent, and only a much smaller hash table repays the second read. */
  private static boolean pays(JoinSide side, Reduced reduced) {
    Tools tools = side.tools();
    Equality keys = reduced.keys();
    return tools.sizes().forced()
        || ((side.access() != Block.Access.LOCAL
                || tools.cardinality().keptValues(side.logical(), keys.left()) * RATIO
                    <= tools.cardinality().values(side.logical(), keys.right()))
            && tools.costs().price(reduced.plan()) < tools.costs().price(side.plan()));
  }

  private static List<Equality> pairs(JoinSide side, int left) {
    EditForm form = side.tools().form(side.plan());
    JoinKeys keys = side.logical().joinKeys();
    return keys.of(side.position() - 1).stream()
        .filter(
            pair ->
                keys.position(pair.left()) == left
                    && (pair.left().type().equals(pair.right().type())
                        || (pair.left().type().hasValuesOf(pair.right().type())
                            && !returnsUnmatchedLeftRows(side)))
                    && pair.left().type().hashesLike(pair.right().type())
                    && form.mayName(pair.left())
                    && form.mayName(pair.right()))
        .toList();
  }

  /** A colocated right row meets only its own shard's left rows, so no key needs to travel. */
  private static Optional<Block> onEachShard(
      JoinSide side, Rel.Scan left, List<Equality> pairs, List<Expression> filters) {
    Context context = side.tools().context();
    return LocalTables.of(
            context,
            (Relation.Sharded) left.relation(),
            column -> left.outputs().contains(left.ref().column(column.name())))
        .value()
        .filter(
            local ->
                (context.server().readsOneSnapshot()
                        && ((Engine.Plain) local.engine()).isMergeTree())
                    || (!returnsUnmatchedLeftRows(side) && !isFinal(side, left)))
        .map(
            local -> {
              Rel rows =
                  Rel.Filter.where(
                      left.reading(local, Partitioning.any(Phrase.PLACEMENT_UNKNOWN.of())),
                      filters);
              Rel keys =
                  planned(
                      Rel.Project.passing(rows, Lists.map(pairs, Equality::left)),
                      left,
                      Subplan.Runner.EACH_SHARD);
              return side.with(
                  Wrappers.filtered(
                      side.table(),
                      List.of(in(Lists.map(pairs, Equality::right), keys, side, false))));
            });
  }

  /** With FINAL, a row that is replaced between the two reads could be lost. */
  private static Optional<Block> byAllShards(
      JoinSide side, Rel.Scan left, Equality pair, List<Expression> filters) {
    Context context = side.tools().context();
    Cardinality cardinality = side.tools().cardinality();
    double leftRows =
        cardinality.kept(side.logical(), side.logical().joinKeys().position(pair.left()));
    boolean bothSides = returnsUnmatchedLeftRows(side);
    // The server takes two copies of an IN that holds such an array for different groups.
    boolean fitsArray =
        !(leftRows > MOST_ROWS_FOR_AN_ARRAY)
            && !context.groupsByIn()
            && !context.server().cachesOnlyDeterministicQueries();
    if (isFinal(side, left)
        || (bothSides && !(fitsArray && whereMayReduceFirstTable(side, pair.left())))) {
      return Optional.empty();
    }
    Rel rows =
        Wrappers.gathered(
            Rel.Filter.where(
                left.isShardedTable()
                    ? left.reading(null, Partitioning.any(Phrase.PLACEMENT_UNKNOWN.of()))
                    : left,
                filters));
    boolean repeats =
        leftRows > 2 * cardinality.keptValues(side.logical(), pair.left())
            && side.tools().limits().allow(Limits.Of.DISTINCT, leftRows);
    Rel keys =
        planned(
            bothSides
                ? computedOnce(rows, left, pair.left())
                : Rel.Project.passing(
                    repeats ? new Rel.Distinct(rows, List.of(pair.left())) : rows,
                    List.of(pair.left())),
            left,
            Subplan.Runner.INITIATOR);
    Block plan =
        side.with(
            Wrappers.filtered(side.table(), List.of(in(List.of(pair.right()), keys, side, true))));
    return Optional.of(
        bothSides
            ? plan.withWhere(Lists.plus(plan.where(), onFirstTable(side, pair.left(), keys)))
            : plan);
  }

  /** The server computes equal scalar subqueries once, however often they stand in a statement. */
  private static Rel.Project computedOnce(Rel rows, Rel.Scan left, ColumnId key) {
    Rel.Item set = Rel.Item.computing(Expression.aggregate("groupUniqArray", key));
    Rel array =
        planned(
            Rel.Project.passing(
                new Rel.Aggregate(rows, List.of(), List.of(set), null), List.of(set.column())),
            left,
            Subplan.Runner.INITIATOR);
    return new Rel.Project(
        new Rel.OneRow(),
        List.of(
            Rel.Item.computing(
                Expression.arrayJoin(Expression.Subquery.scalar(array, left.site())))));
  }

  /** Drops the left rows that came after the set was made. A NULL key was never in it. */
  private static Expression onFirstTable(JoinSide side, ColumnId key, Rel keys) {
    boolean onShards = side.access() == Block.Access.BROADCAST;
    Expression.Subquery test = in(List.of(key), keys, side, onShards);
    test = onShards ? test : test.with(test.choice().with(Option.PINNED));
    return key.type().isNullable()
        ? Expression.call("or", test, Expression.call("isNull", key))
        : test;
  }

  private static Rel planned(Rel.Project select, Rel.Scan table, Subplan.Runner runner) {
    Rel.Derived derived = Rel.Derived.over(select, table.ref());
    return derived.with(
        derived
            .subplan()
            .with(
                derived.subplan().blocks(),
                Subplan.Form.UNPARSED,
                runner,
                Partitioning.of(select)));
  }

  private static Expression.Subquery in(
      List<ColumnId> tested, Rel keys, JoinSide side, boolean global) {
    return Expression.Subquery.in(
            tested,
            global ? new Rel.Exchange(Rel.Exchange.Movement.BROADCAST, keys) : keys,
            side.site())
        .with(Choice.of(global, List.of()).with(Option.REDUCTION));
  }

  private static boolean whereMayReduceFirstTable(JoinSide side, ColumnId key) {
    Block block = side.logical();
    return side.tools().form(side.plan()).mayFilterBy(key)
        && key.is(Column.Kind.ORDINARY)
        && !(side.tools().context().writes() && Guards.mayBeNeeded(block))
        && block.joinKeys().filtersCommuteFrom(0)
        && block.source(0).reads().reachedReads() <= 1;
  }

  /**
   * After a RIGHT or FULL join, the first table's key may be a default value that it does not hold.
   */
  private static boolean dropsUnmatchedRightRows(JoinSide side) {
    return side.logical().joins().subList(0, side.position()).stream()
        .noneMatch(join -> join.type().padsLeft());
  }

  private static boolean returnsUnmatchedLeftRows(JoinSide side) {
    JoinType own = side.logical().joins().get(side.position() - 1).type();
    return own.isLeft() && !own.isSemi();
  }

  private static boolean isFinal(JoinSide side, Rel.Scan left) {
    return left.isFinal() || side.tools().context().settings().mayBeOn(Setting.FINAL);
  }

  private static boolean canBeReadAgain(JoinSide side, Rel.Source left) {
    Context context = side.tools().context();
    Table table =
        left instanceof Rel.Scan scan && scan.ref().isNamed() ? scan.relation().table() : null;
    boolean reachable =
        left.isShardedTable()
            || (left.relation() instanceof Relation.Plain
                && side.access() == Block.Access.IN_PLACE);
    return side.plan().access(0) != Block.Access.LOCAL
        && side.plan().access(0) != Block.Access.SHUFFLE
        && side.access() != Block.Access.SHUFFLE
        && table != null
        && reachable
        && (!(context.stored(table).engine() instanceof Engine.Plain plain) || plain.storesRows())
        && side.logical().prewhereAt() < 0
        && !context.server().turnsInsIntoJoins()
        && context.server().parallelReplicas() == null;
  }

  private static boolean fitsLimits(JoinSide side, int left) {
    Limits limits = side.tools().limits();
    double keys = side.tools().sizes().rows(side.logical().source(left));
    double read = 2 * keys + side.tools().sizes().rows(side.source());
    return limits.allow(Limits.Of.SET, keys)
        && limits.allow(Limits.Of.TRANSFER, keys)
        && limits.allow(Limits.Of.READ, read)
        && limits.allow(Limits.Of.LEAF_READ, read);
  }
}
