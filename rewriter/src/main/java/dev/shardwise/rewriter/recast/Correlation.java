package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How a subquery depends on the SELECT around it, where that is only by conditions of its WHERE
 * that compare a column of each.
 *
 * @param keys the equalities
 * @param others the other comparisons
 * @param rest the conditions of its own
 */
record Correlation(Block inner, List<Link> keys, List<Link> others, List<Expression> rest) {
  private static final List<String> COMPARISONS =
      List.of("less", "lessOrEquals", "equals", "notEquals", "greaterOrEquals", "greater");
  private static final List<String> FLIPPED =
      List.of("greater", "greaterOrEquals", "equals", "notEquals", "lessOrEquals", "less");

  /** The condition {@code function(own, outer)}. */
  record Link(String function, ColumnId own, ColumnId outer) {}

  static Optional<Correlation> of(Block outer, Expression.Subquery subquery) {
    if (!(subquery.source() instanceof Rel.Derived rows)
        || !rows.subplan().isUnparsed()
        || rows.subplan().blocks().size() > 1
        || !isPlain(rows.subplan().first())) {
      return Optional.empty();
    }
    Block inner = rows.subplan().first();
    List<Link> links = new ArrayList<>();
    List<Expression> rest = new ArrayList<>();
    inner
        .where()
        .forEach(filter -> link(outer, filter).ifPresentOrElse(links::add, () -> rest.add(filter)));
    List<Link> keys = links.stream().filter(link -> link.function().equals("equals")).toList();
    // The other conditions now see the rows of every key.
    return !keys.isEmpty()
            && inner.parts().stream().filter(Expression.Outer.class::isInstance).count()
                == links.size()
            && rest.stream().noneMatch(Movability::mayThrow)
        ? Optional.of(
            new Correlation(
                inner, keys, links.stream().filter(link -> !keys.contains(link)).toList(), rest))
        : Optional.empty();
  }

  static boolean compares(Expression call) {
    return COMPARISONS.stream().anyMatch(call::is);
  }

  /** Its rows for all keys. */
  Rel rows(List<Expression> more) {
    return Rel.Filter.where(inner.from(), Lists.concat(more, rest));
  }

  private static boolean isPlain(Block inner) {
    return Forms.isOrdinary(inner)
        && inner.takesAllRows()
        && inner.groupKeys().isEmpty()
        && !inner.has(Rel.Filter.Clause.HAVING)
        && !inner.has(Rel.Distinct.class)
        && !inner.has(Rel.Sort.class)
        && inner.joins().stream().allMatch(join -> join.type().treatsLeftRowsAlone())
        && !inner.reads().has(Fact.VARIES)
        && !inner.holdsCorrelation();
  }

  private static Optional<Link> link(Block outer, Expression filter) {
    int comparison = Lists.map(COMPARISONS, filter::is).indexOf(true);
    for (int side = 0; comparison >= 0 && filter.arguments().size() == 2 && side < 2; side++) {
      if (filter.arguments().get(side) instanceof ColumnId own
          && filter.arguments().get(1 - side) instanceof Expression.Outer taken
          && taken.value() instanceof ColumnId column
          && outer.joinKeys().position(column) >= 0
          && own.type().isMemberLike(column.type())) {
        return Optional.of(
            new Link((side == 0 ? COMPARISONS : FLIPPED).get(comparison), own, column));
      }
    }
    return Optional.empty();
  }
}
