package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Wrappers;
import java.util.List;
import java.util.Optional;

/**
 * Copies a filter on one table to where that table is read. The original stays, so this is right
 * whenever a row that the copy drops could only have led to rows that the original drops, and the
 * copy, which sees more rows, cannot throw.
 *
 * <pre>Filter(Join(l, Exchange(r)))  becomes  Filter(Join(l, Exchange(Filter(r))))</pre>
 */
final class FilterEarly implements SideRule {
  @Override
  public Rule id() {
    return Rule.FILTER_EARLY;
  }

  @Override
  public Optional<Narrowed> apply(JoinSide side) {
    List<Expression> filters =
        side.travels()
            ? EarlyFilters.copyable(
                side.tools().context(), side.tools().skipping(), side.logical(), side.position())
            : List.of();
    return filters.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Narrowed(
                side.with(Wrappers.filtered(side.table(), filters)),
                Phrase.FILTERED_EARLY.of(side.source().label())));
  }
}
