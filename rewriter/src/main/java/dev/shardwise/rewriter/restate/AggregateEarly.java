package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.JoinStep.Equality;
import dev.shardwise.rewriter.bind.Referent;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups the largest table of a join by the columns that the SELECT reads outside its aggregates,
 * and joins the groups. Rows that agree in those are matched, filtered and grouped alike, so it is
 * enough to know how many they are, and their partial aggregates.
 *
 * <p>In a FULL JOIN, all rows that the other table has no key for are alike too, and so are grouped
 * under a NULL key. Both tables go by one list of those keys, which the server computes once, so a
 * row that arrives meanwhile is left out as a whole.
 */
final class AggregateEarly implements Restater {
  /** A table must shrink this much to be worth a price. */
  private static final int LEAST_ROWS_A_GROUP = 8;

  /** The list of keys is an array in every node's memory. */
  private static final int MOST_KEYS = 1_000_000;

  private static final String KEY = OwnNames.PREFIX + "key";

  @Override
  public Rule rule() {
    return Rule.AGGREGATE_EARLY;
  }

  @Override
  public List<Restatement> apply(BoundSelect select, Sizes sizes, Estimates estimates) {
    if (select.joins().isEmpty()
        || !select.calls(Nature.AGGREGATE)
        || !Forms.mayThinRows(select)
        || !select.stars().isEmpty()
        || !select.joins().stream().allMatch(AggregateEarly::joinsEveryMatch)
        || select.query().reach().isCorrelated()
        || select.references().stream()
            .anyMatch(
                name ->
                    !(name.referent() instanceof ColumnId
                        || name.referent() instanceof Referent.UsingKey))) {
      return List.of();
    }
    return select.inputs().stream()
        .filter(input -> Forms.isLargeTable(input, sizes))
        .max(Comparator.comparingDouble(input -> estimates.kept(select, input)))
        .flatMap(table -> grouped(select, table, sizes, estimates))
        .stream()
        .toList();
  }

  private static boolean joinsEveryMatch(JoinStep step) {
    return step.strictness() == Join.Strictness.ALL;
  }

  private static Optional<Restatement> grouped(
      BoundSelect select, Input table, Sizes sizes, Estimates estimates) {
    PartialAggregates aggregates = new PartialAggregates(select, table);
    for (Scalar part : select.scalars()) {
      if (part instanceof Scalar.Call call
          && call.nature() == Nature.AGGREGATE
          && !aggregates.add(call)) {
        return Optional.empty();
      }
    }
    List<Scalar> filters = ownFilters(select, table);
    List<Scalar.Reference> outside =
        select.references().stream()
            .filter(
                name -> name.referent() instanceof ColumnId column && column.input().equals(table))
            .filter(
                name ->
                    !aggregates.consumes(name)
                        && filters.stream()
                            .noneMatch(
                                filter -> filter.written().span().contains(name.written().span())))
            .toList();
    List<ColumnId> keys =
        Stream.concat(
                outside.stream().map(Forms::column),
                select.usingNames().stream().map(table::column).filter(Objects::nonNull))
            .distinct()
            .toList();
    Equality full = fullJoinKey(select, table, outside, sizes);
    double groups =
        keys.stream()
            .mapToDouble(
                key ->
                    full != null && key.equals(full.left())
                        ? estimates.rows(full.right().input().relation())
                        : estimates.values(key))
            .reduce(1, (one, other) -> one * other);
    if (keys.isEmpty()
        || !keys.stream().allMatch(key -> key.type().isPlainKey())
        || (!sizes.forced() && groups * LEAST_ROWS_A_GROUP > estimates.kept(select, table))) {
      return Optional.empty();
    }

    List<Change> changes = new ArrayList<>(aggregates.changes());
    filters.forEach(filter -> changes.add(Copies.dropped(filter)));
    List<Sql> items = new ArrayList<>();
    List<Sql> by = new ArrayList<>();
    for (ColumnId key : keys) {
      boolean listed = full != null && key.equals(full.left());
      by.add(new Sql().name(listed ? KEY : key.name()));
      items.add(
          full != null && listed
              ? Copies.as(ifListed(key, full.right()), KEY)
              : new Sql().name(key.name()));
    }
    items.addAll(aggregates.partials());
    changes.add(
        Copies.inPlaceOf(
            table,
            Copies.select(items, table, filters.stream().map(Copies::of).toList())
                .add(" GROUP BY ")
                .joined(", ", by)));
    if (full != null) {
      changes.addAll(joiningByList(select, full));
    }
    return Optional.of(
        new Restatement(
            Site.of(table), Phrase.AGGREGATED_EARLY.of(table.relation().label()), changes));
  }

  /** They move into the first step, so that their columns need not be grouped by. */
  private static List<Scalar> ownFilters(BoundSelect select, Input table) {
    Stream<Scalar> ofJoin =
        select.joins().stream()
            .filter(step -> step.right().equals(table) && !step.padsLeft())
            .flatMap(step -> step.conditions().stream());
    return Stream.concat(select.pads(table) ? Stream.empty() : select.filters().stream(), ofJoin)
        .filter(filter -> Forms.mayMoveInto(table, filter))
        .toList();
  }

  /**
   * The table's key and that of a small table, if the one join is FULL and nothing else reads the
   * first.
   */
  private static @Nullable Equality fullJoinKey(
      BoundSelect select, Input table, List<Scalar.Reference> outside, Sizes sizes) {
    JoinStep step = select.joins().get(0);
    List<Equality> pairs =
        step.conditions().size() == 1 ? Equality.of(step.conditions().get(0)) : List.of();
    if (select.joins().size() > 1
        || step.kind() != Join.Kind.FULL
        || pairs.size() != 1
        || pairs.get(0).written() == null) {
      return null;
    }
    Equality keys =
        pairs.get(0).left().input().equals(table) ? pairs.get(0) : pairs.get(0).flipped();
    Input other = keys.right().input();
    DataType type = keys.left().type();
    return keys.left().input().equals(table)
            && !other.equals(table)
            && other.relation() instanceof Relation.Sharded
            && other.source().target() instanceof Expr.Name
            && !other.source().isFinal()
            && sizes.rows(other.relation()) <= MOST_KEYS
            && type.equals(keys.right().type())
            && type.name().matches("U?Int(8|16|32|64)|String")
            && step.conditions().get(0).isSelfContained()
            && outside.stream().filter(name -> Forms.column(name).equals(keys.left())).count() == 1
        ? keys
        : null;
  }

  private static List<Change> joiningByList(BoundSelect select, Equality keys) {
    Input other = keys.right().input();
    List<Sql> columns =
        select.columnsRead(other).stream().map(column -> new Sql().name(column.name())).toList();
    Scalar.Reference own =
        Objects.requireNonNull(keys.written()).references().stream()
            .filter(name -> Forms.column(name).equals(keys.left()))
            .findFirst()
            .orElseThrow();
    return List.of(
        Change.replace(own.written().span(), Copies.column(keys.left().input(), KEY)),
        Copies.inPlaceOf(
            other,
            Copies.select(
                columns,
                other,
                List.of(Copies.call("isNotNull", ifListed(keys.right(), keys.right()))))));
  }

  /**
   * The key if the other table has it, and otherwise NULL. The server would not know an IN again
   * among the groups.
   */
  private static Sql ifListed(ColumnId key, ColumnId of) {
    Sql list =
        Copies.bracketed(
            Copies.select(
                List.of(Copies.call("groupUniqArray", new Sql().name(of.name()))),
                of.input(),
                List.of()));
    return Copies.call(
        "transform",
        new Sql().name(key.name()),
        list,
        list,
        Sql.of("CAST(NULL, " + Quoting.string("Nullable(" + key.type() + ")") + ")"));
  }
}
