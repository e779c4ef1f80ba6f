package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Picks the first rows of the first table before LEFT JOINs, where they are filtered and sorted by
 * its columns alone. Each left row gives at least one row, so the first n rows of the result come
 * from the first n of the table.
 *
 * <p>Those rows are one scalar subquery. The server computes it once, however often it stands in a
 * statement, so the right sides are cut to the keys of the very rows that they are joined to.
 */
final class LimitEarly implements Restater {
  private static final long MOST_ROWS = 100_000;
  private static final String ROW = OwnNames.PREFIX + "row";

  @Override
  public Rule rule() {
    return Rule.LIMIT_EARLY;
  }

  @Override
  public List<Restatement> apply(BoundSelect select, Sizes sizes, Estimates estimates) {
    if (select.joins().isEmpty()
        || !Forms.mayThinRows(select)
        || !isSortedPage(select)
        || !select.joins().stream().allMatch(LimitEarly::keepsEveryLeftRow)) {
      return List.of();
    }
    Input first = select.inputs().get(0);
    List<ColumnId> columns = select.columnsRead(first);
    if (!Forms.isLargeTable(first, sizes)
        || !columns.stream().allMatch(LimitEarly::fitsArray)
        || !goesByFirstTable(select)) {
      return List.of();
    }
    long rows = rows(select);
    if (rows > MOST_ROWS) {
      return List.of();
    }
    Sql page = Copies.call("arrayJoin", page(select, columns, rows));
    List<Sql> items =
        columns.stream()
            .map(
                column ->
                    Copies.as(
                        Copies.call(
                            "CAST",
                            member(new Sql().name(ROW), columns, column),
                            Sql.of(Quoting.string(column.type().name()))),
                        column.name()))
            .toList();
    List<Change> changes =
        new ArrayList<>(
            List.of(
                Copies.inPlaceOf(
                    first,
                    Sql.of("SELECT ")
                        .joined(", ", items)
                        .add(" FROM ")
                        .add(Copies.bracketed(Sql.of("SELECT ").add(Copies.as(page, ROW)))))));
    Chain chain = Chain.of(select);
    for (int index = 0; index < chain.steps().size(); index++) {
      Input right = chain.steps().get(index).right();
      chain.equalities(index).stream()
          .filter(
              keys ->
                  Forms.isLargeTable(right, sizes)
                      && keys.left().input().equals(first)
                      && keys.left().type().hasValuesOf(keys.right().type()))
          .findFirst()
          .map(
              keys ->
                  new Sql()
                      .name(keys.right().name())
                      .add(" GLOBAL IN (SELECT ")
                      .add(member(page, columns, keys.left()))
                      .add(")"))
          .map(
              cut ->
                  Copies.select(
                      select.columnsRead(right).stream()
                          .map(column -> new Sql().name(column.name()))
                          .toList(),
                      right,
                      List.of(cut)))
          .ifPresent(rest -> changes.add(Copies.inPlaceOf(right, rest)));
    }
    return List.of(
        new Restatement(
            Site.of(first), Phrase.LIMITED_EARLY.of(first.relation().label()), changes));
  }

  private static boolean keepsEveryLeftRow(JoinStep step) {
    return step.kind() == Join.Kind.LEFT
        && step.strictness() != Join.Strictness.SEMI
        && step.strictness() != Join.Strictness.ANTI;
  }

  private static boolean isSortedPage(BoundSelect select) {
    Tokens tokens = select.text().tokens();
    return select.has(Feature.ORDER_BY)
        && select.has(Feature.LIMIT)
        && !select.in(Place.LIMIT).isEmpty()
        && tokens.is(limitKeyword(select), "LIMIT")
        && limitKeyword(select) > select.written().clauses().orderByPosition()
        && IntStream.range(limitKeyword(select), select.written().span().to())
            .noneMatch(at -> tokens.is(at, "TIES"))
        && !select.merges()
        && !select.has(Feature.DISTINCT)
        && !select.has(Feature.QUALIFY)
        && select.in(Place.LIMIT_BY).isEmpty()
        && select.in(Place.DISTINCT_ON).isEmpty();
  }

  private static int limitKeyword(BoundSelect select) {
    return select.in(Place.LIMIT).get(0).written().span().from() - 1;
  }

  private static boolean fitsArray(ColumnId column) {
    return !column.type().isTypedByRow()
        && !column.type().name().matches(".*(AggregateFunction|Nested).*")
        && !column.name().contains(".");
  }

  private static boolean goesByFirstTable(BoundSelect select) {
    List<Scalar> order = select.keys().of(Place.ORDER_BY);
    return order.size() == select.in(Place.ORDER_BY).size()
        && Stream.concat(order.stream(), select.in(Place.WHERE).stream())
            .allMatch(part -> readsFirstTableOnly(select, part));
  }

  private static boolean readsFirstTableOnly(BoundSelect select, Scalar root) {
    Input first = select.inputs().get(0);
    return !root.has(
        part ->
            part instanceof Scalar.Reference name
                ? name.fixed()
                    || name.column() == null
                    || !Objects.requireNonNull(name.column()).input().equals(first)
                : !(part instanceof Scalar.Literal)
                    && !(part instanceof Scalar.Alias)
                    && !(part instanceof Scalar.Call call
                        && call.nature() == Scalar.Nature.DETERMINISTIC
                        && !call.is("lambda")));
  }

  /** The limit and the offset together. A {@code ?} may be any number. */
  private static long rows(BoundSelect select) {
    return select.in(Place.LIMIT).stream()
        .map(
            count ->
                count instanceof Scalar.Literal literal
                    ? Objects.requireNonNullElse(literal.read(), "")
                    : "")
        .mapToLong(count -> count.matches("\\d{1,9}") ? Long.parseLong(count) : MOST_ROWS + 1)
        .sum();
  }

  private static Sql page(BoundSelect select, List<ColumnId> columns, long rows) {
    List<Sql> names = columns.stream().map(column -> new Sql().name(column.name())).toList();
    List<Change> keys = new ArrayList<>();
    for (int at = 0; at < select.in(Place.ORDER_BY).size(); at++) {
      keys.add(
          Change.replace(
              select.in(Place.ORDER_BY).get(at).written().span(),
              Copies.bracketed(writtenOut(select.keys().of(Place.ORDER_BY).get(at)))));
    }
    Sql sorted =
        Copies.select(
                names,
                select.inputs().get(0),
                select.in(Place.WHERE).stream().map(LimitEarly::writtenOut).toList())
            .add(" ")
            .copy(
                null,
                new Span(select.written().clauses().orderByPosition(), limitKeyword(select)),
                keys)
            .add(" LIMIT " + rows);
    return Sql.of("(SELECT groupArray(tuple(")
        .joined(", ", names)
        .add(")) FROM ")
        .add(Copies.bracketed(sorted))
        .add(")");
  }

  /** Over the table's bare names, and without aliases. */
  private static Sql writtenOut(Scalar scalar) {
    Scalar value = scalar.expanded();
    if (value instanceof Scalar.Reference name) {
      return new Sql().name(Objects.requireNonNull(name.column()).name());
    }
    return new Sql()
        .copy(
            null,
            value.written().span(),
            value.operands().stream()
                .filter(
                    operand ->
                        !operand.references().isEmpty()
                            || operand.has(Scalar.Alias.class::isInstance))
                .map(
                    operand ->
                        Change.replace(
                            operand.written().span(), Copies.bracketed(writtenOut(operand))))
                .toList());
  }

  private static Sql member(Sql row, List<ColumnId> columns, ColumnId column) {
    return Copies.call("tupleElement", row, Sql.of(Integer.toString(columns.indexOf(column) + 1)));
  }
}
