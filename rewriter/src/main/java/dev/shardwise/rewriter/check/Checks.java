package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.context.ViewJoins;
import dev.shardwise.rewriter.distribute.Finals;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.layout.Lookups;
import dev.shardwise.rewriter.layout.ShardSkipping;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.StatementPlan;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Completes the plan of a query with what the whole statement needs. */
public final class Checks {
  private Checks() {}

  public static StatementPlan of(
      Context context, Colocator colocator, Limits limits, Subplan root) {
    List<Finding> findings = new ArrayList<>();
    boolean planned =
        (context.hasInOrJoin() || root.summary().edits()) && !context.sharded().isEmpty();
    if (planned) {
      findings.addAll(new StatementSettings(context).check(root));
      findings.addAll(limits.silentCuts());
      findings.addAll(MergedBlocks.check(context));
      findings.addAll(new ViewJoins(context).check(root));
      findings.addAll(new SkippedShards(context, new ShardSkipping(context, colocator)).check());
      findings.addAll(CompleteWrites.check(context));
      findings.addAll(LocalByMode.check(root));
    }
    if (!context.sharded().isEmpty()) {
      findings.addAll(new StatementSettings(context).forCorrelation());
      findings.addAll(new FinalAcrossShards(context, new Finals(context, colocator)).check());
    }
    findings.addAll(UnknownTables.check(context));
    return new StatementPlan(
        root,
        planned || WithItems.hideASubquery(context) ? WithItems.dissolved(context) : Map.of(),
        planned ? SentAsText.qualified(context, root) : Map.of(),
        planned ? KeyedClusters.keyless(context) : Map.of(),
        qualifiedLookups(context),
        findings,
        StatementPlan.Assumed.NOTHING);
  }

  /** The shards have another current database. */
  private static Map<LookupCall, Finding> qualifiedLookups(Context context) {
    Map<LookupCall, Finding> all = new LinkedHashMap<>(0);
    Lookups lookups = new Shards(context, context.sharded()).lookups();
    context
        .ownSelects()
        .flatMap(select -> select.lookups().stream())
        .filter(lookups::mayQualify)
        .forEach(
            call -> {
              TableName table = Objects.requireNonNull(call.table());
              all.put(
                  call,
                  Finding.edit(
                      new Site(call.name(), table.toString()),
                      Strategy.KEEP,
                      Rule.SERVER_HAZARD,
                      Phrase.LOOKUP_QUALIFIED.of(table)));
            });
    return all;
  }
}
