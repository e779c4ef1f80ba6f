package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.distribute.Totality;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Has a correlated subquery computed once for all keys. EXISTS by equalities is an IN. An aggregate
 * is a join to one group for each key, and so is an EXISTS with one more comparison, which the
 * group's least or greatest value decides.
 */
record Decorrelate(boolean aggregatesNothingToNull) implements Restater {
  private static final Set<String> COMPARISONS =
      Set.of("equals", "notequals", "less", "lessorequals", "greater", "greaterorequals");
  private static final Set<String> ARITHMETIC = Set.of("plus", "minus", "multiply");
  private static final Pattern AGGREGATES =
      Pattern.compile("(count|sum|avg|min|max|uniqexact)(if)?");

  @Override
  public Rule rule() {
    return Rule.DECORRELATE;
  }

  @Override
  public List<Restatement> apply(BoundSelect select, Sizes sizes, Estimates estimates) {
    List<Restatement> all = new ArrayList<>(0);
    if (!Forms.isOrdinary(select)) {
      return all;
    }
    for (Membership in : select.memberships()) {
      if (in.isExists()
          && in.right() instanceof Relation.Subquery subquery
          && standsBeforeGrouping(select, in)) {
        Correlation.of(select, subquery.query())
            .flatMap(link -> exists(select, in, link))
            .ifPresent(all::add);
      }
    }
    for (Scalar.Subquery scalar :
        aggregatesNothingToNull ? select.subqueries() : List.<Scalar.Subquery>of()) {
      if (standsBeforeGrouping(select, scalar) && mayJoin(select)) {
        Correlation.of(select, scalar.query())
            .flatMap(link -> aggregate(select, scalar, link))
            .ifPresent(all::add);
      }
    }
    return all;
  }

  private static boolean standsBeforeGrouping(BoundSelect select, Scalar part) {
    Predicate<Place> holds =
        place -> select.in(place).stream().anyMatch(root -> root.has(part::equals));
    return !select.showsInLabel(part)
        && Arrays.stream(Place.values())
            .filter(holds)
            .allMatch(
                place ->
                    place == Place.WHERE
                        || (place == Place.ITEM
                            && (!select.merges() || isOnlyInAggregates(select, part))));
  }

  private static boolean isOnlyInAggregates(BoundSelect select, Scalar part) {
    return select.scalars().stream()
        .anyMatch(
            call ->
                call instanceof Scalar.Call one
                    && one.nature() == Nature.AGGREGATE
                    && one.written().span().contains(part.written().span()));
  }

  private static boolean mayJoin(BoundSelect select) {
    return select.stars().isEmpty()
        && select.usingNames().isEmpty()
        && select.inputs().stream().allMatch(input -> input.qualifier() != null);
  }

  private static Optional<Restatement> exists(BoundSelect select, Membership in, Correlation link) {
    if (link.inner().aggregates()
        || !link.inner().items().stream()
            .allMatch(item -> item instanceof Scalar.Star || item.isSelfContained())) {
      return Optional.empty();
    }
    if (link.others().isEmpty()) {
      return Optional.of(
          new Restatement(Site.of(in), Phrase.DECORRELATED_TO_IN.of(), asIn(select, in, link)));
    }
    Correlation.Link other = link.others().get(0);
    if (link.others().size() > 1
        || !mayJoin(select)
        || !isOrdered(Forms.column(other.own()).type())) {
      return Optional.empty();
    }
    KeyedGroups groups = new KeyedGroups(select, link, in.written().span());
    Sql outer = Copies.of(other.outer());
    Sql least =
        Copies.call(
            comparison(other), groups.value(Copies.call("min", Copies.of(other.own()))), outer);
    Sql greatest =
        Copies.call(
            comparison(other), groups.value(Copies.call("max", Copies.of(other.own()))), outer);
    Sql test = Copies.call("ifNull", Copies.call("or", least, greatest), Sql.of("0"));
    return Optional.of(
        new Restatement(
            Site.of(in),
            Phrase.DECORRELATED_TO_JOIN.of(),
            groups.replacing(test, select.filters().contains(in))));
  }

  private static boolean isOrdered(DataType type) {
    return type.isWholeNumberOrTime() || type.isText();
  }

  private static String comparison(Correlation.Link link) {
    return link.function().replace("orequals", "OrEquals").replace("notequals", "notEquals");
  }

  /** EXISTS is never NULL, and finds no NULL key, whatever {@code transform_null_in} says. */
  private static List<Change> asIn(BoundSelect select, Membership in, Correlation link) {
    List<Change> changes = new ArrayList<>();
    for (Correlation.Link key : link.keys()) {
      changes.add(
          mayBeNull(link.inner(), key.own())
              ? Change.replace(
                  key.condition().written().span(), Copies.call("isNotNull", Copies.of(key.own())))
              : Copies.dropped(key.condition()));
    }
    changes.add(
        Change.replace(
            link.items(),
            new Sql()
                .joined(", ", link.keys().stream().map(key -> Copies.of(key.own())).toList())));
    Sql tested =
        new Sql().joined(", ", link.keys().stream().map(key -> Copies.of(key.outer())).toList());
    boolean bare =
        select.filters().contains(in)
            || link.keys().stream().noneMatch(key -> nullShows(select, key.outer()));
    Span span = in.written().span();
    changes.add(
        Change.replace(
            Span.of(span.from()),
            Sql.of(bare ? "(" : "CAST(ifNull(")
                .add(link.keys().size() == 1 ? tested : Copies.bracketed(tested))
                .add(" IN")));
    changes.add(Change.after(span, Layer.EXPRESSION, Sql.of(bare ? ")" : ", 0), 'UInt8')")));
    return changes;
  }

  private static boolean nullShows(BoundSelect select, Scalar.Reference name) {
    return mayBeNull(select, name) || Forms.column(name).type().isLowCardinality();
  }

  private static boolean mayBeNull(BoundSelect select, Scalar.Reference name) {
    ColumnId column = Forms.column(name);
    // A subquery's column may come from the optional side of a join.
    return column.type().isNullable()
        || select.pads(column.input())
        || column.input().relation().query() != null;
  }

  private static Optional<Restatement> aggregate(
      BoundSelect select, Scalar.Subquery scalar, Correlation link) {
    List<Scalar> items = link.inner().items();
    if (!link.others().isEmpty()
        || items.size() != 1
        || !link.inner().aggregates()
        || !isSimpleAggregate(items.get(0))) {
      return Optional.empty();
    }
    KeyedGroups groups = new KeyedGroups(select, link, scalar.written().span());
    Sql value = groups.value(Copies.of(items.get(0)));
    boolean dropsNull = select.filters().stream().anyMatch(filter -> isNullWith(filter, scalar));
    return Optional.of(
        new Restatement(
            new Site(Span.of(scalar.written().span().from()), "(subquery)"),
            Phrase.DECORRELATED_TO_JOIN.of(),
            groups.replacing(value, dropsNull)));
  }

  /** Its type can be Nullable, and it cannot throw for a key that no row asks for. */
  private static boolean isSimpleAggregate(Scalar item) {
    if (item instanceof Scalar.Alias alias) {
      return alias.defines() && isSimpleAggregate(alias.value());
    }
    if (!(item instanceof Scalar.Call call)) {
      return item instanceof Scalar.Literal;
    }
    if (call.nature() != Nature.AGGREGATE) {
      return ARITHMETIC.contains(call.function())
          && call.operands().stream().allMatch(Decorrelate::isSimpleAggregate);
    }
    boolean keepsType = call.function().matches("m(in|ax).*");
    return AGGREGATES.matcher(call.function()).matches()
        && call.operands().stream()
            .allMatch(operand -> operand.isSelfContained() && Totality.holdsFor(operand))
        && (!keepsType
            || call.references().stream()
                .map(name -> Forms.column(name).type())
                .allMatch(
                    type -> type.isPlainKey() || type.name().matches("(Nullable\\()?Float.*")));
  }

  private static boolean isNullWith(Scalar expression, Scalar part) {
    return expression.equals(part)
        || (expression instanceof Scalar.Call call
            && (COMPARISONS.contains(call.function()) || ARITHMETIC.contains(call.function()))
            && call.operands().stream().anyMatch(operand -> isNullWith(operand, part)));
  }
}
