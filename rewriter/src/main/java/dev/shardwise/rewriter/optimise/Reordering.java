package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the tables in another order. A condition of an inner join goes to the first inner join that
 * has its tables. A LEFT JOIN keeps its ON: what becomes of a left row there does not depend on
 * what else that row is joined with.
 *
 * <pre>Join(Join(a, b), c)  becomes  Join(Join(c, a), b)</pre>
 */
record Reordering(Tools tools, Block written) {
  /**
   * Takes at each step the table that leaves the fewest rows, among those that an equality ties to
   * the ones before. Empty if that is the order of the text, and each join has its ON already.
   */
  Optional<Block> startingAt(int first) {
    List<Expression> conditions = innerConditions();
    if (!IntStream.range(0, written.joins().size()).allMatch(this::mayBeWrittenAnew)
        || !conditions.stream().allMatch(this::mayMove)) {
      return Optional.empty();
    }
    List<Integer> joined = new ArrayList<>(List.of(first));
    Rel from = written.tables().get(first);
    while (joined.size() < written.tables().size()) {
      Integer next =
          IntStream.range(0, written.tables().size())
              .filter(at -> !joined.contains(at) && mayComeNext(at, joined, conditions))
              .boxed()
              .min(
                  Comparator.<Integer, Boolean>comparing(at -> awaitsItsKey(at, joined, conditions))
                      .thenComparingDouble(at -> growth(at, joined, conditions)))
              .orElse(null);
      if (next == null) {
        return Optional.empty();
      }
      joined.add(next);
      Rel.Join own = written.joins().get((next == 0 ? first : next) - 1);
      if (!own.type().isLeft()) {
        Predicate<Expression> isReady = condition -> joined.containsAll(tablesOf(condition));
        own =
            own.on(JoinType.INNER, conditions.stream().filter(isReady).toList())
                .withRight(written.tables().get(next));
        conditions.removeIf(isReady);
      }
      from = own.over(from);
    }
    boolean same =
        joined.equals(joined.stream().sorted().toList())
            && !Lists.any(written.joins(), join -> join.type().isCross());
    return conditions.isEmpty() && !same ? Optional.of(reordered(from)) : Optional.empty();
  }

  /** With the first join, which is a RIGHT JOIN, as a LEFT JOIN. */
  Optional<Block> mirrored() {
    Rel.Join join = written.joins().get(0);
    List<Rel.Join> later = written.joins().subList(1, written.joins().size());
    if (join.type().picksOneMatch()
        || tools.form(written).showsKeysOfUsing()
        || (!join.type().joinsEveryMatch() && showsFilling(join))
        || !IntStream.range(0, written.joins().size()).allMatch(this::mayBeWrittenAnew)
        || later.stream()
            .anyMatch(
                one ->
                    !(one.type().isLeft() || one.type().isPlainInner())
                        || one.expressions().isEmpty())) {
      return Optional.empty();
    }
    Rel from =
        join.on(join.type().mirrored(), join.expressions())
            .withRight(join.input())
            .over(join.right());
    for (Rel.Join one : later) {
      from = one.over(from);
    }
    return Optional.of(reordered(from));
  }

  /** A SEMI or ANTI join fills the other side's columns in a way of its own. */
  private boolean showsFilling(Rel.Join join) {
    Predicate<Expression> isOfLeft =
        part ->
            part instanceof Expression.Opaque
                || (part instanceof ColumnId column && written.joinKeys().position(column) == 0);
    return written.stages().stream()
        .filter(stage -> !Lists.same(stage, join))
        .flatMap(stage -> stage.expressions().stream())
        .anyMatch(value -> value.has(isOfLeft));
  }

  private Block reordered(Rel from) {
    return written.withFrom(from).with(written.root().origin().reordering(written));
  }

  private boolean mayBeWrittenAnew(int index) {
    Rel.Join join = written.joins().get(index);
    return join.expressions().stream().allMatch(this::mayMove)
        && (join.type().isPlainInner()
            || (!join.type().isAsof() && !written.joinKeys().of(index).isEmpty()));
  }

  private Rel.@Nullable Join leftJoinOf(int position) {
    return position > 0 && written.joins().get(position - 1).type().isLeft()
        ? written.joins().get(position - 1)
        : null;
  }

  private boolean mayComeNext(int position, List<Integer> joined, List<Expression> conditions) {
    Rel.Join left = leftJoinOf(position);
    return left != null
        ? left.expressions().stream()
            .flatMap(on -> tablesOf(on).stream())
            .allMatch(table -> table == position || joined.contains(table))
        : conditions.stream().anyMatch(condition -> ties(condition, position, joined));
  }

  /**
   * A table that could be colocated waits for the table that it is matched to by its sharding key.
   */
  private boolean awaitsItsKey(int position, List<Integer> joined, List<Expression> conditions) {
    List<Integer> partners =
        keys(position, conditions).stream()
            .filter(pair -> isShardedBy(pair.right()) && isShardedBy(pair.left()))
            .map(pair -> position(pair.left()))
            .toList();
    return !partners.isEmpty() && partners.stream().noneMatch(joined::contains);
  }

  private boolean isShardedBy(ColumnId column) {
    Sharding sharding =
        written.source(position(column)).relation() instanceof Relation.Sharded table
            ? tools.colocator().keys().shardingOf(table)
            : null;
    return sharding != null && sharding.columns().contains(column.name());
  }

  private double growth(int position, List<Integer> joined, List<Expression> conditions) {
    Rel.Join left = leftJoinOf(position);
    double matches =
        tools
            .cardinality()
            .matches(
                written,
                position,
                keys(position, left == null ? conditions : left.expressions()).stream()
                    .filter(pair -> joined.contains(position(pair.left())))
                    .toList());
    return left == null ? matches : Math.max(1, matches);
  }

  /** The equalities with that table on their right. */
  private List<Equality> keys(int position, List<Expression> conditions) {
    return conditions.stream()
        .flatMap(condition -> Equality.of(condition).stream())
        .map(pair -> position(pair.left()) == position ? pair.flipped() : pair)
        .filter(pair -> position(pair.right()) == position && position(pair.left()) != position)
        .toList();
  }

  /** Those of each inner join's ON, and the equalities of WHERE that could stand there. */
  private List<Expression> innerConditions() {
    List<Expression> all = new ArrayList<>();
    for (int index = 0; index < written.joins().size(); index++) {
      if (leftJoinOf(index + 1) == null) {
        all.addAll(written.joins().get(index).expressions());
        written.joinKeys().conditionsForOn(index).stream()
            .filter(
                one ->
                    Lists.indexOf(all, one) < 0
                        && !tools.form(written).keepsUsing()
                        && tools.form(written).mayMoveToOn(one))
            .forEach(all::add);
      }
    }
    return all;
  }

  /** Among several joins, it must not throw for a row that an earlier join drops. */
  private boolean mayMove(Expression condition) {
    EditForm form = tools.form(written);
    return Movability.isDeterministic(condition)
        && (written.joins().size() == 1 || !Movability.mayThrow(condition))
        && (form.keepsUsing() || form.mayMoveToOn(condition));
  }

  private boolean ties(Expression condition, int position, List<Integer> joined) {
    Set<Integer> tables = tablesOf(condition);
    return condition.is("equals")
        && tables.remove(position)
        && !tables.isEmpty()
        && joined.containsAll(tables);
  }

  private Set<Integer> tablesOf(Expression condition) {
    return new HashSet<>(Lists.map(condition.columns(), this::position));
  }

  private int position(ColumnId column) {
    return written.joinKeys().position(column);
  }
}
