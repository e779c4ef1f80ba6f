package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.distribute.Colocation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Finals;
import dev.shardwise.rewriter.distribute.Limits;
import dev.shardwise.rewriter.distribute.ShardSkipping;
import dev.shardwise.rewriter.relation.Assumed;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.StatementPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Completes the plan of a query with what the whole statement needs. */
public final class Checks {
  private Checks() {}

  public static StatementPlan of(
      Context context, Colocation colocation, Limits limits, QueryPlan root) {
    List<Finding> findings = new ArrayList<>();
    boolean planned =
        (context.hasInOrJoin() || root.summary().edits()) && !context.sharded().isEmpty();
    if (planned) {
      findings.addAll(new StatementSettings(context).check(root));
      findings.addAll(limits.silentCuts());
      findings.addAll(MergedBlocks.check(context));
      findings.addAll(new SkippedShards(context, new ShardSkipping(context, colocation)).check());
      findings.addAll(CompleteWrites.check(context));
    }
    if (!context.sharded().isEmpty()) {
      findings.addAll(new StatementSettings(context).forCorrelation());
      findings.addAll(new FinalAcrossShards(context, new Finals(context, colocation)).check());
    }
    findings.addAll(UnknownTables.check(context));
    return new StatementPlan(
        root,
        planned ? WithItems.dissolved(context) : Map.of(),
        planned ? SentAsText.qualified(context, root) : Map.of(),
        planned ? KeyedClusters.keyless(context) : Map.of(),
        findings,
        Assumed.NOTHING);
  }
}
