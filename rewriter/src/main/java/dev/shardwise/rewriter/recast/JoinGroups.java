package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.distribute.Shuffles;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes one derived table of some tables of a SELECT. Each condition goes to the first place that
 * has its tables.
 *
 * <pre>Join(Join(a, b), c)  becomes  Join(a, Join(b, c))</pre>
 */
record JoinGroups(Context context, Block block) {
  private static final int MOST_TABLES = 32;

  /**
   * Whether its inner joins may be made in any order. A condition that moves must not throw for a
   * row that it never saw.
   */
  boolean mayRegroup() {
    return block.joins().size() > 1
        && block.tables().size() <= MOST_TABLES
        && Forms.mayThinRows(block)
        && block.joins().stream()
            .allMatch(
                join ->
                    !join.choice().global()
                        && (join.type().isLeft()
                            || (join.type().isPlainInner()
                                && join.expressions().stream().allMatch(Movability::isFree))));
  }

  /** The positions that inner joins tie to that one. */
  Set<Integer> neighbours(int position) {
    return block.joinKeys().innerKeys(position).stream()
        .filter(pair -> pair.left().type().hashesLike(pair.right().type()))
        .map(pair -> block.joinKeys().position(pair.right()))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * Whether the two are joined by sharding keys that place them alike, as far as their definitions
   * show.
   */
  boolean areColocated(int one, int other) {
    Colocator colocator = new Colocator(context, Map.of());
    Shuffles shuffles = new Shuffles(context, colocator);
    List<Equality> keys = block.joinKeys().innerKeys(one);
    return Lists.any(
        shuffles.claimed(block.source(one)).keys(),
        left ->
            Lists.any(
                shuffles.claimed(block.source(other)).keys(),
                right ->
                    left.slots().size() == right.slots().size()
                        && colocator.differenceInMatches(left.sharding(), right.sharding()) == null
                        && IntStream.range(0, left.slots().size())
                            .allMatch(
                                at ->
                                    keys.contains(
                                        new Equality(
                                            (ColumnId) left.slots().get(at),
                                            (ColumnId) right.slots().get(at),
                                            null)))));
  }

  /**
   * That position and all that a chain of links reaches from it, each after one that it is joined
   * to.
   */
  List<Integer> reached(int start, BiPredicate<Integer, Integer> link) {
    List<Integer> all = new ArrayList<>(List.of(start));
    for (int at = 0; at < all.size(); at++) {
      int from = all.get(at);
      neighbours(from).stream()
          .filter(next -> !all.contains(next) && link.test(from, next))
          .toList()
          .forEach(all::add);
    }
    return all;
  }

  /**
   * With the group in the place of its first member. {@code members} are inner, and in the order in
   * which to join them.
   */
  Block grouped(List<Integer> members) {
    List<Expression> on = new ArrayList<>();
    for (int index = 0; index < block.joins().size(); index++) {
      if (block.joins().get(index).type().isPlainInner()) {
        Lists.concat(
                block.joins().get(index).expressions(), block.joinKeys().conditionsForOn(index))
            .stream()
            .filter(one -> Lists.indexOf(on, one) < 0)
            .forEach(on::add);
      }
    }
    List<Expression> where =
        new ArrayList<>(block.where().stream().filter(one -> Lists.indexOf(on, one) < 0).toList());
    // A filter is the more use in WHERE, where the rules look for it.
    where.addAll(0, take(on, one -> tablesOf(one).size() < 2));
    Rel inner = block.tables().get(members.get(0));
    for (int count = 2; count <= members.size(); count++) {
      inner =
          joined(
              inner,
              members.get(count - 1),
              block.tables().get(members.get(count - 1)),
              members.subList(0, count),
              on);
    }
    inner =
        Rel.Filter.where(
            inner,
            take(
                where,
                one ->
                    !one.isConstant()
                        && Movability.isFree(one)
                        && members.containsAll(tablesOf(one))));
    List<Expression> outside =
        Stream.of(
                on,
                where,
                block.afterWhere(),
                block.joins().stream()
                    .filter(join -> join.type().isLeft())
                    .flatMap(join -> join.expressions().stream())
                    .toList())
            .flatMap(List::stream)
            .toList();
    List<ColumnId> read =
        outside.stream()
            .flatMap(value -> value.columns().stream())
            .filter(column -> members.contains(block.joinKeys().position(column)))
            .distinct()
            .toList();
    Rel group =
        Rel.Derived.over(Rel.Project.passing(inner, read), block.source(members.get(0)).subject());

    int place = Collections.min(members);
    List<Integer> present = new ArrayList<>();
    Rel from = new Rel.OneRow();
    for (int position = 0; position < block.tables().size(); position++) {
      if (position == place || !members.contains(position)) {
        present.addAll(position == place ? members : List.of(position));
        Rel table = position == place ? group : block.tables().get(position);
        from =
            position == 0
                ? table
                : block.joins().get(position - 1).type().isLeft()
                    ? block.joins().get(position - 1).over(from)
                    : joined(from, position, table, present, on);
      }
    }
    return block.withWhere(Lists.concat(on, where)).withFrom(from);
  }

  private Rel joined(
      Rel left, int position, Rel right, List<Integer> present, List<Expression> open) {
    List<Expression> on = take(open, one -> present.containsAll(tablesOf(one)));
    Site site = block.joins().get(Math.max(0, position - 1)).site();
    return new Rel.Join(
        left, right, on.isEmpty() ? JoinType.CROSS : JoinType.INNER, on, site, null, Choice.NONE);
  }

  private static List<Expression> take(List<Expression> from, Predicate<Expression> test) {
    List<Expression> taken = from.stream().filter(test).toList();
    from.removeIf(test);
    return taken;
  }

  private Set<Integer> tablesOf(Expression condition) {
    return new HashSet<>(Lists.map(condition.columns(), block.joinKeys()::position));
  }
}
