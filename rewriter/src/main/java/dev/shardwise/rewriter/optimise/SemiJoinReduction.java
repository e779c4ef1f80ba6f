package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.context.Context;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps of a large side only the keys that another table has. A row with another key matches
 * nothing, and the join does not return it: neither side of an inner join, nor the right side of a
 * LEFT one.
 *
 * <pre>Join(l, r)  becomes  Join(l, SemiJoin(r, Project[key](l)))</pre>
 *
 * <p>That table is read twice, and rows may arrive in between. One with a new key finds no match.
 * An inner join drops it, as if it had come a moment later. A join that would return it as
 * unmatched needs both reads to share a snapshot, or else the first table reduced by the very same
 * set.
 */
final class SemiJoinReduction implements SideRule {
  /** On one shard nothing is sent, and only a much smaller hash table repays the second read. */
  private static final double LOCAL_SHARE = 0.05;

  /** One that keeps more of the rows gains less than an estimate can be off by. */
  private static final double LARGEST_SHARE = 0.4;

  /** One set for both sides is an array in the initiator's memory. */
  private static final int MOST_ROWS_FOR_AN_ARRAY = 1_000_000;

  /** {@code keys} has the other table's column on the left, and {@code set} its values. */
  private record Reduced(Block plan, Equality keys, Rel.Source set) {}

  private final Tools tools;
  private final KeyQueries queries;

  /** Each order of a SELECT's tables asks for the same. */
  private final Map<List<Object>, List<Rel.Derived>> sets = new HashMap<>();

  SemiJoinReduction(Tools tools) {
    this.tools = tools;
    this.queries = new KeyQueries(tools.context(), tools.cardinality(), tools.skipping());
  }

  @Override
  public Rule id() {
    return Rule.CUT_TO_LEFT_KEYS;
  }

  @Override
  public Optional<Narrowed> apply(JoinSide side) {
    Block block = side.logical();
    Block.Access first = side.plan().access(0);
    // Each shard would compute a set of its own for a bucket, or for a subquery that it runs.
    if (tools.context().labelsCountSubqueries()
        || side.source().reads().reachedReads() > 1
        || side.access() == Block.Access.SHUFFLE
        || first == Block.Access.LOCAL
        || first == Block.Access.SHUFFLE) {
      return Optional.empty();
    }
    List<Equality> pairs = pairs(side);
    return pairs.stream()
        .map(pair -> block.joinKeys().position(pair.left()))
        .distinct()
        .flatMap(
            other ->
                by(
                    side,
                    other,
                    pairs.stream()
                        .filter(pair -> block.joinKeys().position(pair.left()) == other)
                        .toList()))
        .filter(reduced -> pays(side, reduced))
        .min(
            Comparator.comparingDouble(
                reduced ->
                    tools.sizes().forced()
                        ? 0
                        : tools.costs().prices().of(tools.costs().of(reduced.plan()))))
        .map(
            reduced ->
                new Narrowed(
                    reduced.plan(),
                    Phrase.CUT_TO_KEYS.of(
                        side.source().label(),
                        block.source(block.joinKeys().position(reduced.keys().left())).label())));
  }

  /** Those of its own join, and of the inner joins that follow. */
  private List<Equality> pairs(JoinSide side) {
    JoinKeys keys = side.logical().joinKeys();
    EditForm form = tools.form(side.plan());
    List<Equality> own =
        side.position() > 0 && dropsUnmatchedRightRows(side)
            ? keys.of(side.position() - 1)
            : List.of();
    List<Equality> later =
        Lists.map(keys.innerKeys(side.position()), Equality::flipped).stream()
            .filter(pair -> keys.position(pair.left()) > side.position())
            .toList();
    return Lists.concat(own, later).stream()
        .filter(
            pair ->
                (pair.left().type().equals(pair.right().type())
                        || (pair.left().type().hasValuesOf(pair.right().type())
                            && !returnsUnmatchedLeftRows(side)))
                    && pair.left().type().hashesLike(pair.right().type())
                    && form.mayName(pair.left())
                    && form.mayName(pair.right()))
        .toList();
  }

  private Stream<Reduced> by(JoinSide side, int other, List<Equality> pairs) {
    Block block = side.logical();
    boolean reachable = block.source(other).isShardedTable() || side.access() != Block.Access.LOCAL;
    if (!reachable
        || !queries.mayRepeat(block, other)
        || !queries.fitsLimits(block.source(other), side.source())
        || (other > 0 && !mayReduceByLaterTable(side, other))) {
      return Stream.empty();
    }
    // One column keeps a set that travels small.
    return side.access() == Block.Access.LOCAL
        ? onEachShard(side, pairs).stream()
        : queries.mayReadAgain(block, other)
            ? byAllShards(side, other, pairs.get(0))
            : Stream.empty();
  }

  /** A key of a padded row is a default value that the table does not hold. */
  private boolean mayReduceByLaterTable(JoinSide side, int other) {
    return side.access() != Block.Access.LOCAL
        && tools.context().mayRecast(Rule.CUT_TO_LEFT_KEYS)
        && side.logical().joins().get(other - 1).type().isPlainInner()
        && !returnsUnmatchedLeftRows(side);
  }

  private boolean pays(JoinSide side, Reduced reduced) {
    return tools.sizes().forced()
        || (tools.cardinality().matchedShare(side.logical(), reduced.keys().right(), reduced.set())
                <= (side.access() == Block.Access.LOCAL ? LOCAL_SHARE : LARGEST_SHARE)
            && tools.costs().beats(reduced.plan(), side.plan()));
  }

  /** A colocated right row meets only its own shard's left rows, so no key needs to travel. */
  private Optional<Reduced> onEachShard(JoinSide side, List<Equality> pairs) {
    Context context = tools.context();
    Rel.Scan left = (Rel.Scan) side.logical().source(0);
    return LocalTables.of(
            context,
            (Relation.Sharded) left.relation(),
            column -> left.outputs().contains(left.ref().column(column.name())))
        .value()
        .filter(
            local ->
                (context.server().readsOneSnapshot()
                        && ((Engine.Plain) local.engine()).isMergeTree())
                    || (!returnsUnmatchedLeftRows(side) && !queries.isFinal(left)))
        .map(
            local -> {
              Rel.Scan own =
                  new Rel.Scan(left.ref(), left.relation(), left.isFinal())
                      .reading(local, Partitioning.any(Phrase.PLACEMENT_UNKNOWN.of()));
              Rel.Project select =
                  Rel.Project.passing(
                      Rel.Filter.where(own, queries.filters(side.logical(), 0)),
                      Lists.map(pairs, Equality::left));
              Rel.Derived rows =
                  Rel.Derived.over(select.with(Choice.NONE.with(Option.ON_SHARDS)), left.ref());
              Rel.Derived keys =
                  rows.with(
                      rows.subplan()
                          .with(
                              rows.subplan().blocks(),
                              Subplan.Form.UNPARSED,
                              Subplan.Runner.EACH_SHARD,
                              Partitioning.of(select)));
              return new Reduced(
                  side.with(
                      Wrappers.filtered(
                          side.table(),
                          List.of(
                              KeyQueries.in(
                                  Lists.map(pairs, Equality::right), keys, side.site(), false)))),
                  pairs.get(0),
                  keys);
            });
  }

  private Stream<Reduced> byAllShards(JoinSide side, int other, Equality pair) {
    Context context = tools.context();
    Block block = side.logical();
    boolean bothSides = returnsUnmatchedLeftRows(side);
    // The server takes two copies of an IN that holds such an array for different groups.
    boolean fitsArray = !context.groupsByIn() && !context.server().cachesOnlyDeterministicQueries();
    if (bothSides && !(fitsArray && whereMayReduceFirstTable(side, pair.left()))) {
      return Stream.empty();
    }
    return sets
        .computeIfAbsent(
            List.of(block.unordered(), pair.left(), pair.right(), bothSides),
            unused ->
                queries.rows(block, other, side.position()).stream()
                    .map(
                        rows ->
                            bothSides
                                ? computedOnce(rows, pair.left())
                                : queries.select(rows, pair.left()))
                    .filter(
                        set ->
                            !bothSides || tools.cardinality().rows(set) <= MOST_ROWS_FOR_AN_ARRAY)
                    .map(set -> set.with(tools.planner().apply(set.subplan())))
                    .filter(set -> set.subplan().summary().safe())
                    .toList())
        .stream()
        .map(
            keys -> {
              Block plan =
                  side.with(
                      Wrappers.filtered(
                          side.table(),
                          List.of(KeyQueries.in(List.of(pair.right()), keys, side.site(), true))));
              return new Reduced(
                  bothSides
                      ? plan.withWhere(
                          Lists.plus(plan.where(), onFirstTable(side, pair.left(), keys)))
                      : plan,
                  pair,
                  keys);
            });
  }

  /** The server computes equal scalar subqueries once, however often they stand in a statement. */
  private static Rel.Derived computedOnce(Rel rows, ColumnId key) {
    Rel.Source table = Rel.sourceOf(rows);
    Rel.Item set = Rel.Item.computing(Expression.aggregate("groupUniqArray", key));
    Rel array =
        Rel.Derived.over(new Rel.Aggregate(rows, List.of(), List.of(set), null), table.subject());
    return Rel.Derived.over(
        new Rel.Project(
            new Rel.OneRow(),
            List.of(
                Rel.Item.computing(
                    Expression.arrayJoin(Expression.Subquery.scalar(array, table.site()))))),
        table.subject());
  }

  /** Drops the left rows that came after the set was made. A NULL key was never in it. */
  private static Expression onFirstTable(JoinSide side, ColumnId key, Rel keys) {
    boolean onShards = side.access() == Block.Access.BROADCAST;
    Expression.Subquery test = KeyQueries.in(List.of(key), keys, side.site(), onShards);
    test = onShards ? test : test.with(test.choice().with(Option.PINNED));
    return key.type().isNullable()
        ? Expression.call("or", test, Expression.call("isNull", key))
        : test;
  }

  private boolean whereMayReduceFirstTable(JoinSide side, ColumnId key) {
    Block block = side.logical();
    return tools.form(side.plan()).mayFilterBy(key)
        && key.is(Column.Kind.ORDINARY)
        && !(tools.context().writes() && Guards.mayBeNeeded(block))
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
    JoinType own =
        side.position() == 0
            ? JoinType.INNER
            : side.logical().joins().get(side.position() - 1).type();
    return own.isLeft() && !own.isSemi();
  }
}
