package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * Finds the SELECTs whose every shard has answered before the statement gives its first row. Only
 * there does a guard help: a row that belongs on shard 1 and lies on shard 2 makes shard 1 give
 * wrong rows, and shard 2 throw. The client may have those rows by then, and a LIMIT may end the
 * statement before shard 2 is heard at all.
 */
final class FirstRow {

  /** What the statement's first row needs of a node. */
  private enum Need {
    NOTHING,
    ITS_FIRST_ROW,
    ALL_ITS_ROWS
  }

  private record Visit(QueryPlan plan, Need need) {}

  private final Context context;
  private final Set<Visit> seen = new HashSet<>();
  private final Set<Pipeline> unawaited = Collections.newSetFromMap(new IdentityHashMap<>());

  FirstRow(Context context, QueryPlan root) {
    this.context = context;
    // A subquery's own limit setting ends it early, as LIMIT does.
    visit(root, context.settings().isWritten(Setting.LIMIT) ? Need.NOTHING : Need.ITS_FIRST_ROW);
  }

  boolean awaitsEveryShardOf(Pipeline plan) {
    return !unawaited.contains(plan);
  }

  private void visit(Node node, Need need) {
    if (node instanceof Node.ViewScan view && view.opened()) {
      visit(view.definition(), need);
    } else if (node instanceof QueryPlan plan && seen.add(new Visit(plan, need))) {
      boolean anotherMayGoFirst = plan.branches().size() > 1 && need == Need.ITS_FIRST_ROW;
      plan.branches().forEach(branch -> visit(branch, anotherMayGoFirst ? Need.NOTHING : need));
    }
  }

  private void visit(Pipeline plan, Need need) {
    Need ofTables =
        need == Need.NOTHING
            ? need
            : readsAllFirst(plan)
                ? Need.ALL_ITS_ROWS
                : plan.select().has(Feature.LIMIT) ? Need.ITS_FIRST_ROW : need;
    if (ofTables != Need.ALL_ITS_ROWS) {
      unawaited.add(plan);
    }
    Need ofSets = need == Need.NOTHING ? need : Need.ALL_ITS_ROWS;
    for (Side side : plan.sides()) {
      visit(side.rows(), side.exchange() == Exchange.BROADCAST ? ofSets : ofTables);
    }
    for (Operator.SemiJoin in : plan.semiJoins()) {
      boolean mayStop = in.in().isExists() || context.server().turnsInsIntoJoins();
      visit(in.right(), mayStop && need != Need.NOTHING ? Need.ITS_FIRST_ROW : ofSets);
    }
    plan.subqueries().values().forEach(subquery -> visit(subquery, ofSets));
  }

  private boolean readsAllFirst(Pipeline plan) {
    BoundSelect select = plan.select();
    // The server drops an ORDER BY of constants, and one whose order nothing needs.
    boolean sorts =
        (select.isOutermost() || select.has(Feature.LIMIT))
            && select.keys().of(Place.ORDER_BY).stream()
                .anyMatch(key -> key.has(part -> part.column() != null));
    return !context.server().leavesShardsUnmerged() && (select.aggregates() || sorts);
  }
}
