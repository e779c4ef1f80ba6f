package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Envelope;
import java.util.List;
import java.util.Optional;

/**
 * Copies a filter on one table to where that table is read. The original stays, so this is right
 * whenever a row that the copy drops could only have led to rows that the original drops, and the
 * copy, which sees more rows, cannot throw.
 */
final class FilterEarly implements SideRule {
  @Override
  public Rule rule() {
    return Rule.FILTER_EARLY;
  }

  @Override
  public Optional<Narrowed> apply(Candidate side, Envelope envelope) {
    List<Scalar> filters =
        side.travels()
            ? EarlyFilters.copyable(side.tools(), side.chain(), side.position())
            : List.of();
    Reason why = Phrase.FILTERED_EARLY.of(side.input().relation().label());
    return filters.isEmpty()
        ? Optional.empty()
        : Optional.of(new Narrowed(envelope.filteredBy(filters), why));
  }
}
