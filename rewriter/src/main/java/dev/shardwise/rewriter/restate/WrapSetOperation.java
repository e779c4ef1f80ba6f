package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.text.Span;
import java.util.List;

/**
 * Reads a statement that is an INTERSECT, EXCEPT or UNION DISTINCT as a subquery, which the shards
 * may then run whole.
 */
final class WrapSetOperation implements Restater {
  @Override
  public Rule rule() {
    return Rule.COLOCATE_SUBQUERY;
  }

  @Override
  public List<Restatement> apply(BoundSelect select, Sizes sizes, Estimates estimates) {
    BoundQuery query = select.query();
    if (!select.isOutermost()
        || !query.first().equals(select)
        || !query.comparesBranches()
        || query.columns() == null
        || !query.branches().stream()
            .allMatch(branch -> Forms.takesAllRows(branch) && !branch.has(Feature.ORDER_BY))) {
      return List.of();
    }
    Span whole = query.written().span();
    return List.of(
        new Restatement(
            Site.of(select, "SELECT"),
            Phrase.SET_OPERATION_WRAPPED.of(),
            List.of(
                Change.before(whole, Change.Layer.SETTING, Sql.of("SELECT * FROM (")),
                Change.after(whole, Change.Layer.SETTING, Sql.of(")")))));
  }
}
