package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.Colocation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Shards;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.distribute.Verdict;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Assumed;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Plans;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Sharding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lists what a plan assumes of the rows of its tables. A table whose placement cannot be validated,
 * or only at a higher price than a broadcast, must be planned again without colocation.
 */
public final class DataAssumptions {
  private final Context context;
  private final Colocation colocation;
  private final Set<TableName> placed = new HashSet<>();
  private final List<Assumed.Filters> partitions = new ArrayList<>(0);
  private final Map<TableName, Reason> refused = new LinkedHashMap<>();

  private DataAssumptions(Context context, Colocation colocation) {
    this.context = context;
    this.colocation = colocation;
  }

  /** The assumptions, or the tables that cannot be among them, and why. */
  public static Verdict<Assumed, Map<TableName, Reason>> of(
      Context context, Colocation colocation, QueryPlan root) {
    DataAssumptions all = new DataAssumptions(context, colocation);
    if (context.catalog().provesPlacement()) {
      colocation.assumedElsewhere().forEach(claim -> all.placed.add(name(claim)));
      Plans.queries(root).stream()
          .filter(plan -> plan.runner() == QueryPlan.Runner.INITIATOR)
          .flatMap(plan -> plan.branches().stream())
          .filter(Pipeline::onShards)
          .forEach(sent -> all.add(Colocations.of(sent)));
    }
    // A Distributed table avoids a replica that lags, but only for the first table.
    double maxLag = context.settings().limit(Setting.MAX_REPLICA_DELAY_FOR_DISTRIBUTED_QUERIES);
    boolean keepsAnswer = context.settings().mayBeOn(Setting.USE_QUERY_CACHE);
    return all.refused.isEmpty()
        ? Verdict.yes(
            new Assumed(
                new Assumptions(
                    all.placed, List.of(), CopiesRead.onShards(context, root), maxLag, keepsAnswer),
                all.partitions))
        : Verdict.no(all.refused);
  }

  private void add(Colocations select) {
    // The author's own local join has no other plan, so it is right only if the whole table is.
    untrusted(select.assumed(false)).forEach(this::assumeWhole);
    for (Sharding claim : untrusted(select.assumed(true))) {
      List<Assumed.Filters> filters =
          proof(claim).isWhole() || context.writes() || context.server().mayPassOverRows()
              ? List.of()
              : select.filters(context, claim, proof(claim).partitionColumns());
      partitions.addAll(filters);
      if (filters.isEmpty()) {
        assumeWhole(claim);
      }
    }
    select.steps().forEach(this::preferCheaperBroadcast);
  }

  private void assumeWhole(Sharding claim) {
    Reason problem = Colocation.problem(claim.table(), proof(claim).placement());
    if (problem == null) {
      placed.add(name(claim));
    } else {
      refused.putIfAbsent(name(claim), problem);
    }
  }

  /** A validation reads the rows that have arrived since the last one. */
  private void preferCheaperBroadcast(Colocations.Step step) {
    List<Sharding> claims = untrusted(step.proof().assumes());
    if (step.ours() && step.mayBroadcast() && claims.contains(step.proof().right())) {
      long arrivals = claims.stream().mapToLong(claim -> proof(claim).arrivals()).sum();
      if (arrivals > context.options().smallTableRows() && arrivals > rowsSent(step)) {
        refused.putIfAbsent(name(step.proof().right()), Phrase.PROOF_COSTS_MORE.of());
      }
    }
  }

  private double rowsSent(Colocations.Step step) {
    return new Sizes(context).rows(step.right())
        * Math.max(1, Shards.of(context, Stream.of(step.right())).count());
  }

  private List<Sharding> untrusted(List<Sharding> claims) {
    return claims.stream().filter(claim -> !colocation.isTrusted(claim)).toList();
  }

  private PlacementProof proof(Sharding claim) {
    return context.catalog().proof(claim.table());
  }

  private static TableName name(Sharding claim) {
    return claim.table().name();
  }
}
