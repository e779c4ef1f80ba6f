package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.JoinStep.Equality;
import dev.shardwise.rewriter.bind.Output;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Query;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.SetOperation;
import dev.shardwise.rewriter.text.Span;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How many rows each part of a statement gives, whatever its plan. Values are taken to be even and
 * independent.
 */
public final class Estimates {
  private static final double UNKNOWN_ROWS = 1_000;
  private static final double UNKNOWN_BYTES = 8;
  private static final double UNKNOWN_TEXT_BYTES = 24;

  private final Sizes sizes;
  private final TableStatistics statistics;
  private final Selectivity selectivity = new Selectivity(this::distinct, this::rows);
  private final Map<BoundSelect, Double> results = new HashMap<>();
  private final Map<Input, Double> kept = new HashMap<>();
  private final Map<ColumnId, Double> distinct = new HashMap<>();

  public Estimates(Context context) {
    this.sizes = new Sizes(context);
    this.statistics = new TableStatistics(context);
  }

  public double rows(Relation relation) {
    BoundQuery query = relation.query();
    double rows = query == null ? sizes.rows(relation) : rows(query);
    return Double.isNaN(rows) ? UNKNOWN_ROWS : Math.max(1, rows);
  }

  /** Nothing is known of how many rows an INTERSECT or EXCEPT takes away. */
  double rows(BoundQuery query) {
    Set<Span> adding = addingRows(query.written()).collect(Collectors.toSet());
    return query.branches().stream()
        .filter(branch -> adding.contains(branch.written().span()))
        .mapToDouble(this::rows)
        .sum();
  }

  private static Stream<Span> addingRows(Query query) {
    return query instanceof SetOperation operation
        ? operation.branchesThatAddRows().stream().flatMap(Estimates::addingRows)
        : Stream.of(query.span());
  }

  double rows(BoundSelect select) {
    Double rows = results.get(select);
    if (rows == null) {
      rows = select.inputs().isEmpty() ? 1 : limited(select, groups(select, joined(select)));
      results.put(select, rows);
    }
    return rows;
  }

  /** The rows of a table that pass the conditions on it alone. */
  public double kept(BoundSelect select, Input input) {
    Double rows = kept.get(input);
    if (rows == null) {
      Stream<Scalar> conditions =
          Stream.concat(
              select.pads(input) ? Stream.empty() : select.filters().stream(),
              select.joins().stream()
                  .filter(
                      step ->
                          step.isPlainInner() || (step.right().equals(input) && !step.padsLeft()))
                  .flatMap(step -> step.conditions().stream()));
      rows =
          Math.max(
              1,
              rows(input.relation())
                  * share(select, input, conditions.filter(one -> one.readsOnly(input)).toList()));
      kept.put(input, rows);
    }
    return rows;
  }

  /** The share of its rows that pass those conditions on it. */
  public double share(BoundSelect select, Input input, List<Scalar> filters) {
    TableStatistics.Range range =
        statistics.range(
            select, input, filters.stream().filter(filter -> filter.readsOnly(input)).toList());
    return range.share()
        * selectivity.of(
            filters.stream().filter(filter -> !range.conditions().contains(filter)).toList());
  }

  /** The different values of a column among the rows that are {@link #kept}. */
  public double keptValues(BoundSelect select, ColumnId column) {
    return Math.min(values(column), kept(select, column.input()));
  }

  /**
   * The share of the right table's rows whose key the left table keeps. An unknown column may have
   * few values.
   */
  double matchedShare(BoundSelect select, Equality keys) {
    double share = keptValues(select, keys.left()) / values(keys.right());
    return Double.isNaN(distinct(keys.right())) ? Math.max(share, Selectivity.EQUALITY) : share;
  }

  /**
   * The different values of a column before any filter. A column of which nothing is known is taken
   * to be unique.
   */
  public double values(ColumnId column) {
    double known = distinct(column);
    return Double.isNaN(known) ? rows(column.input().relation()) : known;
  }

  /** How many rows of that table each row finds that is joined to it by these keys. */
  public double matches(BoundSelect select, Input right, List<Equality> keys) {
    double rows = kept(select, right);
    Map<Input, List<Equality>> byTable =
        keys.stream()
            .collect(
                Collectors.groupingBy(
                    pair -> pair.left().input(), LinkedHashMap::new, Collectors.toList()));
    return byTable.values().stream()
        .mapToDouble(pairs -> 1 / keyValues(right, rows, pairs))
        .reduce(rows, (one, other) -> one * other);
  }

  /** The different values of a key between two tables, of which the right has so many rows left. */
  private double keyValues(Input right, double rows, List<Equality> keys) {
    double left = 1;
    double own = 1;
    for (Equality key :
        keys.stream()
            .map(pair -> new Equality(pair.left(), pair.right(), null))
            .distinct()
            .toList()) {
      left *= values(key.left());
      own *= values(key.right());
    }
    left = Math.min(left, rows(keys.get(0).left().input().relation()));
    own = Math.min(own, rows(right.relation()));
    // A filter may pick the very keys that the left side has, as a year does among dates.
    return Math.max(left, Math.min(own, rows));
  }

  /** The rows after one more join. */
  public double afterJoin(Chain chain, int index, double left) {
    JoinStep step = chain.steps().get(index);
    double matches = matches(chain.select(), step.right(), chain.equalities(index));
    double rows =
        left * (step.strictness() == Join.Strictness.ALL ? matches : Math.min(1, matches));
    rows = step.padsRight() ? Math.max(rows, left) : rows;
    return step.padsLeft() ? Math.max(rows, kept(chain.select(), step.right())) : rows;
  }

  /**
   * The rows after the last join. It follows from the text, so that every order of the tables
   * agrees on it.
   */
  double joined(BoundSelect select) {
    Chain written = Chain.of(select);
    double rows = kept(select, written.first());
    for (int index = 0; index < written.steps().size(); index++) {
      rows = afterJoin(written, index, rows);
    }
    return Math.max(1, rows);
  }

  /** What GROUP BY or DISTINCT leaves of so many rows. */
  double groups(BoundSelect select, double rows) {
    if (!select.aggregates() && !select.has(Feature.DISTINCT)) {
      return rows;
    }
    List<Scalar> keys =
        select.aggregates() && !select.has(Feature.GROUP_BY_ALL)
            ? select.keys().of(Place.GROUP_BY)
            : select.items();
    Map<Input, Double> byTable = new HashMap<>();
    double groups = 1;
    for (Scalar key : keys) {
      Scalar.Subquery list = valueList(key);
      if (list != null) {
        groups *= rows(list.query().first().inputs().get(0).relation());
      } else if (!key.has(
          part -> part instanceof Scalar.Call call && call.nature() == Scalar.Nature.AGGREGATE)) {
        key.references().stream()
            .map(Scalar::column)
            .filter(Objects::nonNull)
            .distinct()
            .forEach(
                column ->
                    byTable.merge(column.input(), values(column), (one, other) -> one * other));
      }
    }
    for (Map.Entry<Input, Double> table : byTable.entrySet()) {
      groups *= Math.min(table.getValue(), kept(select, table.getKey()));
    }
    return Math.min(rows, groups);
  }

  /**
   * {@code transform(x, from, (SELECT groupArray(y) FROM t), other)} has no more values than t has
   * rows.
   */
  private static Scalar.@Nullable Subquery valueList(Scalar key) {
    List<Scalar> operands = key.expanded().operands();
    return key.is("transform")
            && operands.size() == 4
            && operands.get(2) instanceof Scalar.Subquery list
            && !list.query().first().inputs().isEmpty()
        ? list
        : null;
  }

  /** A LIMIT is not read, and is taken to be a page. */
  double limited(BoundSelect select, double rows) {
    return select.has(Feature.LIMIT) ? Math.min(rows, UNKNOWN_ROWS) : rows;
  }

  /** Of the columns of that table that the SELECT reads. */
  public double rowBytes(BoundSelect select, Input input) {
    return Math.max(1, select.columnsRead(input).stream().mapToDouble(this::bytes).sum());
  }

  double resultBytes(BoundSelect select) {
    List<Output> outputs = select.outputs();
    return outputs == null
        ? UNKNOWN_TEXT_BYTES
        : outputs.stream()
            .map(Output::column)
            .mapToDouble(column -> column == null ? UNKNOWN_BYTES : bytes(column))
            .sum();
  }

  double bytes(ColumnId column) {
    ColumnSample sample = statistics.sample(column);
    return sample != null
        ? sample.bytes()
        : column.type().isText() ? UNKNOWN_TEXT_BYTES : UNKNOWN_BYTES;
  }

  /** NaN where it is not known. */
  private double distinct(ColumnId column) {
    Double known = distinct.get(column);
    if (known == null) {
      BoundQuery query = column.input().relation().query();
      ColumnSample sample = statistics.sample(column);
      known =
          sample != null
              ? sample.distinct()
              : query == null ? Double.NaN : distinctIn(query, column);
      distinct.put(column, known);
    }
    return known;
  }

  private double distinctIn(BoundQuery query, ColumnId column) {
    BoundSelect select = query.first();
    return Objects.requireNonNullElse(select.outputs(), List.<Output>of()).stream()
        .filter(output -> output.label().equals(column.name()))
        .map(Output::column)
        .filter(Objects::nonNull)
        .mapToDouble(
            inner ->
                Math.min(
                    distinct(inner),
                    Math.min(kept(select, inner.input()), rows(column.input().relation()))))
        .findFirst()
        .orElse(Double.NaN);
  }
}
