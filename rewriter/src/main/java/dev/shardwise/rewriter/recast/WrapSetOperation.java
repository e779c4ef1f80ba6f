package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.HashSet;
import java.util.List;

/**
 * Reads a statement that is an INTERSECT, EXCEPT or UNION DISTINCT as a subquery, which the shards
 * may then run whole.
 *
 * <pre>SetOp(a, b)  becomes  Project(SetOp(a, b))</pre>
 */
final class WrapSetOperation implements RecastRule {
  @Override
  public Rule id() {
    return Rule.COLOCATE_SUBQUERY;
  }

  @Override
  public Subplan apply(Subplan query, Sizes sizes, Cardinality cardinality) {
    List<String> labels = Lists.map(query.outputs(), ColumnId::name);
    if (!query.first().isOutermost()
        || !query.comparesBranches()
        || labels.contains("")
        || new HashSet<>(labels).size() < labels.size()
        || !query.blocks().stream()
            .allMatch(
                branch ->
                    branch.takesAllRows()
                        && !branch.has(Rel.Sort.class)
                        && !branch.tables().isEmpty())) {
      return query;
    }
    Rel.Derived rows =
        new Rel.Derived(
            null,
            query.map(branch -> branch.with(branch.root().origin().unparsedAs(Role.TABLE))),
            Rel.Derived.Form.IN_BRACKETS,
            List.of());
    Rel.Project all = Rel.Project.passing(rows, query.outputs());
    Block select =
        saying(
            new Block(all.with(all.origin().unparsedAs(Role.RESULT))),
            query.first().site(),
            Phrase.SET_OPERATION_WRAPPED.of());
    return Subplan.of(select.root(), query.query(), Subplan.Form.UNPARSED);
  }
}
