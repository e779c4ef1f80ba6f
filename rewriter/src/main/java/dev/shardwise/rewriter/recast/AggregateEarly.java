package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups the largest table of a join by the columns that the SELECT reads outside its aggregates,
 * and joins the groups. Rows that agree in those are matched, filtered and grouped alike, so it is
 * enough to know how many they are, and their partial aggregates.
 *
 * <pre>Aggregate(Join(l, r))  becomes  Aggregate(Join(Aggregate(l), r))</pre>
 *
 * <p>{@code withNeighbours}, that table is first joined with those that need not travel, and with
 * those that only filter it.
 *
 * <p>In a FULL JOIN, all rows that the other table has no key for are alike too, and so are grouped
 * under a NULL key. Both tables go by one list of those keys, which the server computes once, so a
 * row that arrives meanwhile is left out as a whole.
 */
record AggregateEarly(Context context, boolean withNeighbours) implements RecastRule.OfSelect {
  /** A table must shrink this much to be worth a price. */
  private static final int LEAST_ROWS_A_GROUP = 8;

  /** Joined rows have more values than their sample shows. */
  private static final int LEAST_JOINED_ROWS_A_GROUP = 2;

  /** The list of keys is an array in every node's memory. */
  private static final int MOST_KEYS = 1_000_000;

  @Override
  public Rule id() {
    return Rule.AGGREGATE_EARLY;
  }

  @Override
  public Block apply(Block block, Sizes sizes, Cardinality cardinality) {
    Rel.Aggregate aggregate = block.find(Rel.Aggregate.class);
    if (aggregate == null
        || aggregate.calls().isEmpty()
        || block.joins().isEmpty()
        || !Forms.mayThinRows(block)
        || !block.joins().stream().allMatch(join -> join.type().joinsEveryMatch())) {
      return block;
    }
    return IntStream.range(0, block.tables().size())
        .filter(at -> Forms.isLargeTable(block.source(at), sizes))
        .boxed()
        .max(Comparator.comparingDouble(at -> cardinality.kept(block, at)))
        .flatMap(
            position ->
                withNeighbours
                    ? afterNeighbours(block, position, sizes, cardinality)
                    : grouped(block, aggregate, position, sizes, cardinality))
        .orElse(block);
  }

  private Optional<Block> afterNeighbours(
      Block block, int largest, Sizes sizes, Cardinality cardinality) {
    JoinGroups groups = new JoinGroups(context, block);
    if (!groups.mayRegroup() || !block.joinKeys().isInner(largest)) {
      return Optional.empty();
    }
    Set<Integer> shown =
        block.afterWhere().stream()
            .flatMap(value -> value.columns().stream())
            .map(block.joinKeys()::position)
            .collect(Collectors.toSet());
    List<Integer> members =
        groups.reached(
            largest,
            (from, next) ->
                !block.source(next).reads().readsShards()
                    || groups.areColocated(from, next)
                    || Collections.disjoint(
                        shown, groups.reached(next, (one, other) -> other != from.intValue())));
    if (members.size() < 2 || members.size() == block.tables().size()) {
      return Optional.empty();
    }
    Block changed = groups.grouped(members);
    return grouped(
        changed,
        Objects.requireNonNull(changed.find(Rel.Aggregate.class)),
        Collections.min(members),
        sizes,
        cardinality);
  }

  private Optional<Block> grouped(
      Block block, Rel.Aggregate aggregate, int position, Sizes sizes, Cardinality cardinality) {
    Rel.Source table = block.source(position);
    PartialAggregates partials = new PartialAggregates(block, position);
    List<Rel.Item> merged =
        aggregate.calls().stream().flatMap(call -> partials.split(call).stream()).toList();
    if (merged.size() < aggregate.calls().size()) {
      return Optional.empty();
    }
    List<Expression> filters = new ArrayList<>();
    Block rest =
        withoutOwnFilters(
            block.replacing(
                aggregate,
                new Rel.Aggregate(
                    aggregate.input(), aggregate.keys(), merged, aggregate.subtotals())),
            position,
            filters);
    List<ColumnId> outside =
        rest.parts().stream()
            .flatMap(
                part ->
                    part instanceof ColumnId column && block.joinKeys().position(column) == position
                        ? Stream.of(column)
                        : Stream.empty())
            .toList();
    List<ColumnId> keys = outside.stream().distinct().toList();
    Equality full = fullJoinKey(rest, position, outside, sizes);
    double groups =
        keys.stream()
            .mapToDouble(
                key ->
                    full != null && key.equals(full.left())
                        ? cardinality.rows(block.source(1 - position))
                        : cardinality.values(block, key))
            .reduce(1, (one, other) -> one * other);
    if (keys.isEmpty()
        || !keys.stream().allMatch(key -> key.type().isPlainKey())
        || (!sizes.forced()
            && groups * (withNeighbours ? LEAST_JOINED_ROWS_A_GROUP : LEAST_ROWS_A_GROUP)
                > cardinality.kept(block, position))) {
      return Optional.empty();
    }
    List<Rel.Item> by = Lists.map(keys, Rel.Item::passing);
    if (full != null) {
      Rel.Source other = block.source(1 - position);
      Expression list = keysOf(other, full.right());
      Rel.Item listed = Rel.Item.computing(ifListed(full.left(), list));
      by.set(keys.indexOf(full.left()), listed);
      rest =
          rest.withTable(
                  1 - position,
                  Rel.Derived.over(
                      Rel.Filter.where(
                          other,
                          List.of(Expression.call("isNotNull", ifListed(full.right(), list)))),
                      other.subject()))
              .map(
                  UnaryOperator.identity(),
                  value -> value.replacing(Map.of(full.left(), listed.column())));
    }
    Rel groupsOfTable =
        new Rel.Project(
            new Rel.Aggregate(
                filtered(table, filters), Lists.map(by, Rel.Item::value), partials.calls(), null),
            Lists.concat(by, Lists.map(partials.calls(), call -> Rel.Item.passing(call.column()))));
    return Optional.of(
        saying(
            rest.withTable(position, Rel.Derived.over(groupsOfTable, table.subject())),
            table.site(),
            Phrase.AGGREGATED_EARLY.of(table.label())));
  }

  /** A group of tables is grouped in its own SELECT, which the shards run. */
  private Rel filtered(Rel.Source table, List<Expression> filters) {
    if (!withNeighbours) {
      return Rel.Filter.where(table, filters);
    }
    Block group = ((Rel.Derived) table).subplan().first();
    return Rel.Filter.where(group.from(), Lists.concat(group.where(), filters));
  }

  /** They move into the first step, so that their columns need not be grouped by. */
  private static Block withoutOwnFilters(Block block, int position, List<Expression> moved) {
    UnaryOperator<List<Expression>> others =
        conditions -> {
          Map<Boolean, List<Expression>> parts =
              conditions.stream()
                  .collect(
                      Collectors.partitioningBy(one -> Forms.mayMoveInto(block, position, one)));
          moved.addAll(parts.getOrDefault(true, List.of()));
          return parts.getOrDefault(false, List.of());
        };
    Block rest = block.pads(position) ? block : block.withWhere(others.apply(block.where()));
    Rel.Join own = position == 0 ? null : block.joins().get(position - 1);
    return own == null || own.type().padsLeft()
        ? rest
        : rest.withJoin(position - 1, own.on(own.type(), others.apply(own.expressions())));
  }

  /**
   * The table's key and that of a small table, if the one join is FULL and nothing else reads the
   * first.
   */
  private static @Nullable Equality fullJoinKey(
      Block block, int position, List<ColumnId> outside, Sizes sizes) {
    Rel.Join join = block.joins().get(0);
    List<Equality> pairs = block.joinKeys().of(0);
    if (block.joins().size() > 1
        || !join.type().padsLeft()
        || !join.type().padsRight()
        || join.expressions().size() != 1
        || pairs.size() != 1
        || pairs.get(0).condition() == null) {
      return null;
    }
    Equality keys = position == 0 ? pairs.get(0) : pairs.get(0).flipped();
    DataType type = keys.left().type();
    return block.source(1 - position) instanceof Rel.Scan other
            && other.isShardedTable()
            && other.ref().isNamed()
            && !other.isFinal()
            && sizes.rows(other) <= MOST_KEYS
            && type.equals(keys.right().type())
            && type.name().matches("U?Int(8|16|32|64)|String")
            && Collections.frequency(outside, keys.left()) == 1
        ? keys
        : null;
  }

  private static Expression keysOf(Rel.Source table, ColumnId key) {
    Rel.Item list = Rel.Item.computing(Expression.aggregate("groupUniqArray", key));
    return Expression.Subquery.scalar(
        Rel.Derived.over(new Rel.Aggregate(table, List.of(), List.of(list), null), table.subject()),
        table.site());
  }

  /**
   * The key if the list has it, and otherwise NULL. The server would not know an IN again among the
   * groups.
   */
  private static Expression ifListed(ColumnId key, Expression list) {
    return Expression.call(
        "transform",
        key,
        list,
        list,
        Expression.cast(
            new Expression.Constant(null), new DataType("Nullable(" + key.type() + ")")));
  }
}
