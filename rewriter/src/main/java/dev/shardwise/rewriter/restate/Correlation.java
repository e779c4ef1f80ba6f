package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Reach;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Totality;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a subquery depends on the SELECT around it, where that is only by conditions of its WHERE
 * that compare a column of each.
 *
 * @param keys the equalities
 * @param others the other comparisons
 */
record Correlation(BoundSelect inner, List<Link> keys, List<Link> others) {
  private static final Map<String, String> FLIPPED =
      Map.of(
          "equals",
          "equals",
          "notequals",
          "notequals",
          "less",
          "greater",
          "greater",
          "less",
          "lessorequals",
          "greaterorequals",
          "greaterorequals",
          "lessorequals");

  /** The condition {@code function(own, outer)}. */
  record Link(Scalar condition, String function, Scalar.Reference own, Scalar.Reference outer) {}

  static Optional<Correlation> of(BoundSelect outer, BoundQuery query) {
    BoundSelect inner = query.first();
    if (query.branches().size() > 1
        || !inner.isCorrelated()
        || !inner.text().own()
        || !isPlain(inner)) {
      return Optional.empty();
    }
    List<Link> links =
        inner.filters().stream().flatMap(filter -> link(outer, inner, filter).stream()).toList();
    long outerNames =
        inner.scalars().stream()
            .filter(part -> part instanceof Scalar.Reference name && !name.select().equals(inner))
            .count();
    List<Link> keys = links.stream().filter(link -> link.function().equals("equals")).toList();
    // The other conditions now see the rows of every key.
    boolean total = inner.filters().stream().allMatch(Totality::holdsFor);
    return outerNames == links.size() && !keys.isEmpty() && total
        ? Optional.of(
            new Correlation(
                inner, keys, links.stream().filter(link -> !keys.contains(link)).toList()))
        : Optional.empty();
  }

  /** Its whole select list. */
  Span items() {
    return new Span(
        inner.written().clauses().selectKeyword() + 1,
        Objects.requireNonNull(inner.written().clauses().fromSpan()).from() - 1);
  }

  private static boolean isPlain(BoundSelect inner) {
    return Forms.isOrdinary(inner)
        && Forms.takesAllRows(inner)
        && inner.in(Place.GROUP_BY).isEmpty()
        && inner.in(Place.HAVING).isEmpty()
        && Stream.of(Feature.GROUP_BY_ALL, Feature.DISTINCT, Feature.ORDER_BY).noneMatch(inner::has)
        && inner.joins().stream().allMatch(JoinStep::treatsLeftRowsAlone)
        && Context.relationsOf(inner).noneMatch(read -> read.reach().has(Reach.Fact.VARIES))
        && !inner.holdsCorrelation();
  }

  private static Optional<Link> link(BoundSelect outer, BoundSelect inner, Scalar filter) {
    if (!(filter instanceof Scalar.Call call)
        || !FLIPPED.containsKey(call.function())
        || call.operands().size() != 2
        || !(call.operands().get(0) instanceof Scalar.Reference left)
        || !(call.operands().get(1) instanceof Scalar.Reference right)) {
      return Optional.empty();
    }
    Link link =
        left.select().equals(inner)
            ? new Link(filter, call.function(), left, right)
            : new Link(filter, Objects.requireNonNull(FLIPPED.get(call.function())), right, left);
    return link.own().select().equals(inner)
            && link.outer().select().equals(outer)
            && link.own().isSelfContained()
            && link.outer().isSelfContained()
            && Forms.column(link.own()).type().isMemberLike(Forms.column(link.outer()).type())
        ? Optional.of(link)
        : Optional.empty();
  }
}
