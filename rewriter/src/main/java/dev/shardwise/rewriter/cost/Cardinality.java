package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Equality;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.UniqueKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many rows each operator gives, whatever its plan. Values are taken to be even and
 * independent.
 */
public final class Cardinality {
  private static final double UNKNOWN_ROWS = 1_000;
  private static final double UNKNOWN_BYTES = 8;
  private static final double UNKNOWN_TEXT_BYTES = 24;

  private record Read(Block block, int position) {}

  private final Sizes sizes;
  private final TableStatistics statistics;
  private final Map<Block, Double> results = new HashMap<>();
  private final IdentityHashMap<Rel.Project, Block> blocks = new IdentityHashMap<>();
  private final Map<Read, Double> kept = new HashMap<>();

  /** {@code sql} gives a condition as the catalog takes it. */
  public Cardinality(Context context, Function<Expression, String> sql) {
    this.sizes = new Sizes(context);
    this.statistics = new TableStatistics(context, sql);
  }

  public double rows(Rel.Source source) {
    Block select = onlySelect(source);
    return atLeastOne(
        select != null
            ? rows(select.logical())
            : source instanceof Rel.Derived derived
                ? rowsOf(derived.subplan().root())
                : sizes.rows(source));
  }

  private static double atLeastOne(double rows) {
    return Double.isNaN(rows) ? UNKNOWN_ROWS : Math.max(1, rows);
  }

  /** Null for a table or a set operation. */
  static @Nullable Block onlySelect(Rel.Source source) {
    return source instanceof Rel.Derived derived && derived.subplan().blocks().size() == 1
        ? derived.subplan().first()
        : null;
  }

  /** Nothing is known of how many rows an INTERSECT or EXCEPT takes away. */
  private double rowsOf(Rel query) {
    return query instanceof Rel.SetOp operation
        ? IntStream.range(0, operation.branches().size())
            .filter(operation::addsRows)
            .mapToDouble(at -> rowsOf(operation.branches().get(at)))
            .sum()
        : rows(blocks.computeIfAbsent((Rel.Project) query, Block::new).logical());
  }

  public double rows(Block block) {
    Double rows = results.get(block);
    if (rows == null) {
      rows =
          block.tables().isEmpty() ? elements(block) : limited(block, groups(block, joined(block)));
      results.put(block, rows);
    }
    return rows;
  }

  /**
   * A plan reads a set that is computed once as {@code SELECT arrayJoin((SELECT groupArray(...)))}.
   */
  private double elements(Block block) {
    if (!block.computes(part -> part.is("arrayJoin"))
        || block.subqueries().isEmpty()
        || !(block.subqueries().get(0).source() instanceof Rel.Derived array)) {
      return 1;
    }
    Block collecting = array.subplan().first().logical();
    return collecting.tables().isEmpty()
        ? 1
        : distinctAmong(collecting, collecting.afterWhere().get(0).columns(), joined(collecting));
  }

  /** The different rows of the right side of an IN. */
  public double keys(Rel.Source set) {
    Block select = onlySelect(set);
    return select == null ? rows(set) : keys(select.logical());
  }

  double keys(Block select) {
    List<ColumnId> columns =
        select.items().stream().flatMap(item -> item.value().columns().stream()).toList();
    double rows = atLeastOne(rows(select));
    return select.hasGroups() || columns.isEmpty() ? rows : distinctAmong(select, columns, rows);
  }

  private double distinctAmong(Block block, List<ColumnId> columns, double rows) {
    double values =
        columns.stream()
            .distinct()
            .mapToDouble(
                column -> block.joinKeys().position(column) < 0 ? rows : keptValues(block, column))
            .reduce(1, (one, other) -> one * other);
    return values
            >= columns.stream()
                .mapToInt(block.joinKeys()::position)
                .filter(at -> at >= 0)
                .mapToDouble(at -> rows(block.source(at)))
                .max()
                .orElse(0)
        ? Math.min(values, rows)
        : seen(values, rows);
  }

  /** How many of so many equally frequent values are among those rows. */
  static double seen(double values, double rows) {
    return Math.max(1, -values * Math.expm1(-rows / values));
  }

  /** The rows of the table at that position that its index leaves to be read. */
  double read(Block block, int position) {
    Rel.Source source = block.source(position);
    String first = statistics.sortedBy(source);
    List<Expression> indexed =
        ownConditions(block, position).stream()
            .filter(
                one ->
                    Lists.any(one.columns(), column -> column.name().equals(first))
                        && one.columns().size() == 1
                        && !(one instanceof Expression.Subquery))
            .toList();
    return rows(source) * share(block, position, indexed);
  }

  /** The rows of the table at that position that pass the conditions on it alone. */
  public double kept(Block block, int position) {
    Double rows = kept.get(new Read(block, position));
    if (rows == null) {
      rows =
          Math.max(
              1,
              rows(block.source(position))
                  * share(block, position, ownConditions(block, position)));
      kept.put(new Read(block, position), rows);
    }
    return rows;
  }

  private static List<Expression> ownConditions(Block block, int position) {
    List<Expression> conditions = new ArrayList<>(block.pads(position) ? List.of() : block.where());
    for (int index = 0; index < block.joins().size(); index++) {
      JoinType type = block.joins().get(index).type();
      if (type.isPlainInner() || (index + 1 == position && !type.padsLeft())) {
        // A rule leaves in WHERE what it copies to ON.
        block.joins().get(index).expressions().stream()
            .filter(on -> Lists.indexOf(conditions, on) < 0)
            .forEach(conditions::add);
      }
    }
    conditions.removeIf(one -> !block.joinKeys().readsOnly(one, position));
    return conditions;
  }

  /** The share of its rows that pass those conditions on it. */
  double share(Block block, int position, List<Expression> filters) {
    TableStatistics.Range range = statistics.range(block, position, filters);
    return range.share()
        * new Selectivity(column -> distinct(block, column), this::keys)
            .of(
                filters.stream()
                    .filter(filter -> Lists.indexOf(range.conditions(), filter) < 0)
                    .toList());
  }

  /** The different values of a column among the rows that are {@link #kept}. */
  public double keptValues(Block block, ColumnId column) {
    return Math.max(
        1,
        Math.min(
            values(block, column) * keptShare(block, column),
            kept(block, block.joinKeys().position(column))));
  }

  /** The share of a table's rows that pass the SELECT's conditions on that column alone. */
  double keptShare(Block block, ColumnId column) {
    int position = block.joinKeys().position(column);
    return share(
        block,
        position,
        ownConditions(block, position).stream()
            .filter(one -> one.columns().stream().allMatch(column::equals))
            .toList());
  }

  /**
   * The share of a table's rows whose key is in that set. An unknown column may have few values.
   */
  public double matchedShare(Block block, ColumnId key, Rel.Source set) {
    double share = Math.min(1, keys(set) / values(block, key));
    return Double.isNaN(distinct(block, key)) ? Math.max(share, Selectivity.EQUALITY) : share;
  }

  /**
   * The different values of a table's column before any filter. One of which nothing is known is
   * taken to be unique.
   */
  public double values(Block block, ColumnId column) {
    double known = distinct(block, column);
    return Double.isNaN(known) ? rows(block.source(block.joinKeys().position(column))) : known;
  }

  /**
   * How many rows of the table at that position each row finds that is joined to it by these keys.
   */
  public double matches(Block block, int right, List<Equality> keys) {
    double rows = kept(block, right);
    Map<Integer, List<Equality>> byTable =
        keys.stream()
            .collect(
                Collectors.groupingBy(
                    pair -> block.joinKeys().position(pair.left()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    double matches =
        byTable.entrySet().stream()
            .mapToDouble(left -> 1 / keyValues(block, left.getKey(), right, left.getValue()))
            .reduce(rows, (one, other) -> one * other);
    return UniqueKeys.areAmong(block.source(right), Lists.map(keys, Equality::right))
        ? Math.min(1, matches)
        : matches;
  }

  /** The different values of a key between two tables. */
  private double keyValues(Block block, int leftTable, int rightTable, List<Equality> keys) {
    double left = 1;
    double own = 1;
    for (Equality key :
        keys.stream()
            .map(pair -> new Equality(pair.left(), pair.right(), null))
            .distinct()
            .toList()) {
      left *= values(block, key.left());
      own *= values(block, key.right());
    }
    // A filter may pick the very keys that the left side has, as a year does among dates.
    return Math.max(
        Math.min(left, rows(block.source(leftTable))), Math.min(own, kept(block, rightTable)));
  }

  /** The rows after one more join. */
  public double afterJoin(Block block, int index, double left) {
    JoinType type = block.joins().get(index).type();
    // An expression is taken to have as many values as its first column.
    List<Equality> keys =
        Lists.map(
            block.joinKeys().matches(index),
            key -> new Equality(key.left().columns().get(0), key.right().columns().get(0), null));
    double matches = matches(block, index + 1, keys);
    double rows = left * (type.joinsEveryMatch() ? matches : Math.min(1, matches));
    rows = type.padsRight() ? Math.max(rows, left) : rows;
    return type.padsLeft() ? Math.max(rows, kept(block, index + 1)) : rows;
  }

  /**
   * The rows after the last join. It follows from the written order, so that every order of the
   * tables agrees on it.
   */
  double joined(Block block) {
    Block written = block.unordered();
    double rows = kept(written, 0);
    for (int index = 0; index < written.joins().size(); index++) {
      rows = afterJoin(written, index, rows);
    }
    return Math.max(1, rows);
  }

  /** What GROUP BY or DISTINCT leaves of so many rows. */
  double groups(Block block, double rows) {
    Rel.Distinct distinct = block.find(Rel.Distinct.class);
    if (!block.aggregates() && distinct == null) {
      return rows;
    }
    Map<Integer, Double> byTable = new HashMap<>();
    double groups = 1;
    for (Expression key :
        distinct == null || block.aggregates() ? block.groupKeys() : distinct.expressions()) {
      Rel.Source list = valueList(key);
      groups *= list == null ? 1 : rows(list);
      for (ColumnId column :
          list == null ? new LinkedHashSet<>(key.columns()) : Set.<ColumnId>of()) {
        int position = block.joinKeys().position(column);
        if (position >= 0) {
          byTable.merge(position, keptValues(block, column), (one, other) -> one * other);
        }
      }
    }
    for (Map.Entry<Integer, Double> table : byTable.entrySet()) {
      groups *= Math.min(table.getValue(), kept(block, table.getKey()));
    }
    return Math.min(rows, groups);
  }

  /**
   * {@code transform(x, from, (SELECT groupArray(y) FROM t), other)} has no more values than t has
   * rows.
   */
  private static Rel.@Nullable Source valueList(Expression key) {
    return key.is("transform")
            && key.arguments().size() == 4
            && key.arguments().get(2) instanceof Expression.Subquery list
            && list.source() instanceof Rel.Derived rows
            && !rows.subplan().first().tables().isEmpty()
        ? rows.subplan().first().source(0)
        : null;
  }

  /** A LIMIT is not read, and is taken to be a page. */
  double limited(Block block, double rows) {
    return block.limits() ? Math.min(rows, UNKNOWN_ROWS) : rows;
  }

  /** Of the columns of that table that the SELECT reads. */
  double rowBytes(Block block, int position) {
    return Math.max(
        1,
        block.source(position).outputs().stream()
            .mapToDouble(column -> bytes(block, column))
            .sum());
  }

  /** Of what it groups by. */
  double keyBytes(Block block) {
    Rel.Distinct distinct = block.find(Rel.Distinct.class);
    return (distinct == null || block.aggregates() ? block.groupKeys() : distinct.expressions())
        .stream()
            .flatMap(key -> key.columns().stream())
            .distinct()
            .mapToDouble(column -> bytes(block, column))
            .sum();
  }

  double resultBytes(Block block) {
    return block.hasUnknownColumns()
        ? UNKNOWN_TEXT_BYTES
        : block.items().stream()
            .map(item -> item.value().column())
            .mapToDouble(column -> column == null ? UNKNOWN_BYTES : bytes(block, column))
            .sum();
  }

  double bytes(Block block, ColumnId column) {
    int position = block.joinKeys().position(column);
    if (position >= 0
        && block.source(position) instanceof Rel.Derived derived
        && derived.positionOf(column) >= 0) {
      Block inner = derived.subplan().first().logical();
      ColumnId passed = inner.items().get(derived.positionOf(column)).value().column();
      if (passed != null) {
        return bytes(inner, passed);
      }
    }
    ColumnSample sample = position < 0 ? null : statistics.sample(block.source(position), column);
    return sample != null
        ? sample.bytes()
        : column.type().isText() ? UNKNOWN_TEXT_BYTES : UNKNOWN_BYTES;
  }

  /** NaN where it is not known. */
  private double distinct(Block block, ColumnId column) {
    int position = block.joinKeys().position(column);
    if (position < 0) {
      return Double.NaN;
    }
    if (!(block.source(position) instanceof Rel.Derived derived)) {
      ColumnSample sample = statistics.sample(block.source(position), column);
      return sample == null ? Double.NaN : sample.distinct();
    }
    Block inner = derived.subplan().first().logical();
    int item = derived.positionOf(column);
    ColumnId passed = item < 0 ? null : inner.items().get(item).value().column();
    double values = passed == null ? Double.NaN : distinct(inner, passed);
    return passed == null || Double.isNaN(values)
        ? Double.NaN
        : Math.min(keptValues(inner, passed), rows(derived));
  }
}
