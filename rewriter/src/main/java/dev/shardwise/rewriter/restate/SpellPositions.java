package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes out what {@code GROUP BY 1} stands for in a subquery, which the shards may then run. They
 * would take the position for a number.
 */
final class SpellPositions implements Restater {
  @Override
  public Rule rule() {
    return Rule.COLOCATE_SUBQUERY;
  }

  @Override
  public List<Restatement> apply(BoundSelect select, Sizes sizes, Estimates estimates) {
    if ((select.isOutermost() && !select.query().comparesBranches())
        || select.has(Feature.SUBTOTALS)
        || select.has(Feature.FILL)
        || !Forms.isOrdinary(select)) {
      return List.of();
    }
    List<Change> changes = new ArrayList<>();
    for (Scalar position : select.keys().numbers()) {
      Scalar item = select.keys().itemAt(position);
      Scalar value = item instanceof Scalar.Alias alias && alias.defines() ? alias.value() : item;
      if (value.references().isEmpty() || value.has(part -> !mayBeWrittenTwice(part))) {
        return List.of();
      }
      changes.add(Change.replace(position.written().span(), Copies.of(value)));
    }
    return changes.isEmpty()
        ? List.of()
        : List.of(
            new Restatement(Site.of(select, "SELECT"), Phrase.POSITIONS_SPELLED.of(), changes));
  }

  private static boolean mayBeWrittenTwice(Scalar part) {
    return part instanceof Scalar.Reference
        || part instanceof Scalar.Literal
        || (part instanceof Scalar.Call call
            && !call.is("tuple")
            && (call.nature() == Nature.DETERMINISTIC || call.nature() == Nature.AGGREGATE));
  }
}
