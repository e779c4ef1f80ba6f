package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Finals;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reports each FINAL whose versions may lie on several shards, and that no plan merges. */
final class FinalAcrossShards {
  private final Context context;
  private final Finals finals;
  private final Set<BoundQuery> seen = new HashSet<>();
  private final List<Finding> problems = new ArrayList<>(0);

  FinalAcrossShards(Context context, Finals finals) {
    this.context = context;
    this.finals = finals;
  }

  List<Finding> check() {
    context
        .ownSelects()
        .forEach(select -> select.inputs().forEach(input -> check(select, input, input, false)));
    return problems;
  }

  /** What is wrong inside a view is reported where the statement uses it. */
  private void check(BoundSelect select, Input input, Input used, boolean inView) {
    Relation relation = input.relation();
    BoundQuery query = relation.query();
    if (query != null && (inView || relation instanceof Relation.View) && seen.add(query)) {
      query
          .branches()
          .forEach(branch -> branch.inputs().forEach(inner -> check(branch, inner, used, true)));
    }
    finals.problem(select, input, Site.of(used)).ifPresent(problems::add);
  }
}
