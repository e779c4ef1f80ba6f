package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.JoinType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which table of a SELECT has each column, and which columns each of its joins matches. */
public final class JoinKeys {
  private final Block block;
  private final Map<Object, Integer> positions = new HashMap<>();
  private int lastUnsplittable = -1;
  private @Nullable Map<Integer, List<Equality>> ofWhere;

  JoinKeys(Block block) {
    this.block = block;
    for (int at = 0; at < block.tables().size(); at++) {
      Rel.Source source = block.source(at);
      for (Object key : source.ref() != null ? List.of(source.ref()) : source.outputs()) {
        positions.put(key, at);
      }
      lastUnsplittable =
          at > 0 && !block.joins().get(at - 1).type().treatsLeftRowsAlone()
              ? at - 1
              : lastUnsplittable;
    }
  }

  /** That of the column's table, or -1 if the SELECT computes it. */
  public int position(ColumnId column) {
    Integer own = positions.get(column);
    return own != null ? own : positions.getOrDefault(column.table(), -1);
  }

  /** Whether it reads columns of that table, and nothing else of the row. */
  public boolean readsOnly(Expression value, int position) {
    return !value.isConstant()
        && !value.has(
            part ->
                part instanceof ColumnId column
                    ? position(column) != position
                    : part instanceof Expression.Opaque || part instanceof Expression.Outer);
  }

  /** Whether WHERE would drop the same rows if it came before that join. */
  public boolean filtersCommuteFrom(int join) {
    return lastUnsplittable < join;
  }

  /** The columns that a join matches, left to right: by ON, by USING, or if inner by WHERE. */
  public List<Equality> of(int join) {
    List<Equality> all = new ArrayList<>();
    for (Expression condition : block.joins().get(join).expressions()) {
      for (Equality pair : Equality.of(condition)) {
        if (joinedAt(pair) == join) {
          all.add(leftToRight(pair));
        }
      }
    }
    if (isMatchedByWhere(join)) {
      if (ofWhere == null) {
        ofWhere =
            block.where().stream()
                .flatMap(filter -> Equality.of(filter).stream())
                .map(this::leftToRight)
                .collect(Collectors.groupingBy(this::joinedAt));
      }
      all.addAll(ofWhere.getOrDefault(join, List.of()));
    }
    return all;
  }

  /** Two values that are equal, or both NULL, in each pair of rows that a join matches. */
  public record Match(Expression left, Expression right) {}

  /** The same as {@link #of}, with the keys that are expressions over one table each. */
  public List<Match> matches(int join) {
    List<Match> all = new ArrayList<>();
    for (Expression condition :
        Lists.concat(
            block.joins().get(join).expressions(),
            isMatchedByWhere(join) ? block.where() : List.of())) {
      List<Expression> sides =
          condition.is("equals") || condition.is("notDistinct") ? condition.arguments() : List.of();
      for (int right = 0; right < 2 && sides.size() == 2; right++) {
        List<Expression> lefts = sides.get(1 - right).members();
        List<Expression> rights = sides.get(right).members();
        for (int at = 0; at < lefts.size() && lefts.size() == rights.size(); at++) {
          int left = tableOf(lefts.get(at));
          if (left >= 0 && left <= join && tableOf(rights.get(at)) == join + 1) {
            all.add(new Match(lefts.get(at).bare(), rights.get(at).bare()));
          }
        }
      }
    }
    return all;
  }

  /**
   * The equalities by which inner joins tie that table to others, with its own column on the left.
   * A row of either table counts only with a match in the other.
   */
  public List<Equality> innerKeys(int position) {
    List<Equality> all = new ArrayList<>();
    for (int index = Math.max(0, position - 1);
        isInner(position) && index < block.joins().size();
        index++) {
      for (Equality pair : isInner(index + 1) ? of(index) : List.<Equality>of()) {
        Equality own =
            index + 1 == position
                ? new Equality(pair.right(), pair.left(), null)
                : new Equality(pair.left(), pair.right(), null);
        if (position(own.left()) == position
            && isInner(position(own.right()))
            && !all.contains(own)) {
          all.add(own);
        }
      }
    }
    return all;
  }

  /** Whether each row of the result has a row of that table, whatever becomes of the other rows. */
  public boolean isInner(int position) {
    return filtersCommuteFrom(0)
        && (position == 0 || block.joins().get(position - 1).type().isPlainInner());
  }

  /** The position of the one table that it reads, or -1. */
  public int tableOf(Expression value) {
    List<ColumnId> columns = value.columns();
    int position = columns.isEmpty() ? -1 : position(columns.get(0));
    return position >= 0 && readsOnly(value, position) ? position : -1;
  }

  /** The equalities of WHERE that can be the ON of that join, which is a comma or a CROSS JOIN. */
  public List<Expression> conditionsForOn(int join) {
    return of(join).stream()
        .filter(Equality::mayMoveToOn)
        .map(pair -> Objects.requireNonNull(pair.condition()))
        .toList();
  }

  /** What holds of each left row whose matches count. */
  public Pins leftPins(int join) {
    return pins(join, filtersCommuteFrom(join));
  }

  /** What holds of each right row that a left row matches. */
  public Pins rightPins(int join) {
    return pins(join, isMatchedByWhere(join));
  }

  /** Whether ON reads columns, and only those of the tables before. */
  public boolean readsOnlyItsLeft(int join) {
    return onReadsOnly(join, position -> position >= 0 && position <= join);
  }

  /** Whether ON reads nothing but a side whose rows all come out, and so has no key. */
  public boolean readsOnlyAKeptSide(int join) {
    JoinType type = block.joins().get(join).type();
    return (type.padsRight() && readsOnlyItsLeft(join))
        || (type.padsLeft() && onReadsOnly(join, position -> position == join + 1));
  }

  private boolean onReadsOnly(int join, IntPredicate table) {
    List<Expression> on = block.joins().get(join).expressions();
    return !on.stream().allMatch(Expression::isConstant)
        && on.stream()
            .noneMatch(
                condition ->
                    condition.has(
                        part ->
                            part instanceof ColumnId column
                                ? !table.test(position(column))
                                : part instanceof Expression.Outer
                                    || (part instanceof Expression.Opaque
                                        && part.operands().isEmpty())));
  }

  /** Whether a column of such a type may be a join's key. WHERE can give keys too. */
  public boolean mayBeOfType(Predicate<DataType> type) {
    return !block.joins().isEmpty()
        && Stream.concat(
                block.joins().stream().flatMap(join -> join.expressions().stream()),
                block.where().stream()
                    .filter(filter -> filter.has(part -> !Equality.of(part).isEmpty())))
            .anyMatch(
                condition ->
                    condition.has(
                        part -> part instanceof ColumnId column && type.test(column.type())));
  }

  private Pins pins(int join, boolean whereToo) {
    List<Expression> on = block.joins().get(join).expressions();
    return new Pins(whereToo ? Lists.concat(on, block.where()) : on);
  }

  private boolean isMatchedByWhere(int join) {
    return block.joins().get(join).type().isPlainInner() && filtersCommuteFrom(join + 1);
  }

  private Equality leftToRight(Equality pair) {
    return position(pair.left()) > position(pair.right()) ? pair.flipped() : pair;
  }

  private int joinedAt(Equality pair) {
    int one = position(pair.left());
    int other = position(pair.right());
    return one == other || Math.min(one, other) < 0 ? -1 : Math.max(one, other) - 1;
  }
}
