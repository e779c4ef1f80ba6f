package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.distribute.Finals;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reports each FINAL whose versions may lie on several shards, and that no plan merges. */
final class FinalAcrossShards {
  private final Context context;
  private final Finals finals;
  private final Set<Subplan> seen = new HashSet<>();
  private final List<Finding> problems = new ArrayList<>(0);

  FinalAcrossShards(Context context, Finals finals) {
    this.context = context;
    this.finals = finals;
  }

  List<Finding> check() {
    context.blocks().stream()
        .filter(Block::isOwnText)
        .forEach(block -> block.sources().forEach(source -> check(block, source, source, false)));
    return problems;
  }

  /** What is wrong inside a view is reported where the statement uses it. */
  private void check(Block block, Rel.Source source, Rel.Source used, boolean inView) {
    if (source instanceof Rel.Derived derived
        && (inView || derived.isView())
        && seen.add(derived.subplan())) {
      derived
          .subplan()
          .blocks()
          .forEach(branch -> branch.sources().forEach(inner -> check(branch, inner, used, true)));
    }
    finals.problem(block, source, used).ifPresent(problems::add);
  }
}
