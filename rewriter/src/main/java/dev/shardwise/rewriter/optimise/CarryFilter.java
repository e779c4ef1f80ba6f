package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.KeyFilters;
import dev.shardwise.rewriter.rel.Wrappers;
import java.util.List;
import java.util.Optional;

/**
 * Asks of a right side's key what WHERE asks of the left key that it is joined to. A right row that
 * fails matches only left rows that fail too. WHERE drops those, matched or not.
 *
 * <pre>Filter[l.k = 7](Join[l.k = r.k](l, r))  becomes  Filter(Join(l, Filter[r.k = 7](r)))</pre>
 */
public final class CarryFilter implements SideRule {
  @Override
  public Rule id() {
    return Rule.CARRY_FILTER;
  }

  @Override
  public Optional<Narrowed> apply(JoinSide side) {
    Tools tools = side.tools();
    // A copy on the sharding key could skip shards that the original does not.
    List<Expression> carried =
        side.access() == Block.Access.LOCAL
                || !tools.context().mayRecast(id())
                || tools.skipping().isOn()
            ? List.of()
            : KeyFilters.to(side.logical(), side.position()).stream()
                .filter(
                    filter ->
                        tools.form(side.plan()).mayName(filter.columns().get(0))
                            && tools.context().mayCopy(filter))
                .toList();
    return carried.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Narrowed(
                side.with(Wrappers.filtered(side.table(), carried)),
                Phrase.FILTER_CARRIED.of(side.source().label())));
  }
}
