package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.cost.CostModel;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.optimise.EarlyFilters;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Colocation;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.StatementPlan;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lists what a plan assumes of the rows of its tables. A table whose placement cannot be validated,
 * or only at a higher price than a broadcast, must be planned again without colocation.
 */
public final class DataAssumptions {
  private final Context context;
  private final Colocator colocator;
  private final CostModel costs;
  private final Set<TableName> placed = new HashSet<>();
  private final List<StatementPlan.Partitions> partitions = new ArrayList<>(0);
  private final Map<TableName, Reason> refused = new LinkedHashMap<>();

  public DataAssumptions(Context context, Colocator colocator, CostModel costs) {
    this.context = context;
    this.colocator = colocator;
    this.costs = costs;
  }

  /** The assumptions, or the tables that cannot be among them, and why. */
  public Result<StatementPlan.Assumed, Map<TableName, Reason>> of(Subplan root) {
    if (context.catalog().provesPlacement()) {
      for (Table table : LocalByMode.tables(root)) {
        // Their columns are validated even where their placement is trusted. The setting would also
        // reach a join that is left in doubt.
        Reason against =
            root.summary().safe()
                ? Colocator.problem(table, context.catalog().proof(table).placement())
                : Phrase.MODE_REACHES_DOUBT.of();
        if (against == null) {
          placed.add(table.name());
        } else {
          refused.put(table.name(), against);
        }
      }
      colocator.assumedElsewhere().forEach(claim -> placed.add(name(claim)));
      for (Subplan subplan : root.all(false)) {
        for (Block sent :
            subplan.runner() == Subplan.Runner.INITIATOR ? subplan.blocks() : List.<Block>of()) {
          if (sent.runsOnShards()) {
            add(sent.withThoseOnEachShard());
          }
        }
      }
    }
    // A Distributed table avoids a replica that lags, but only for the first table.
    double maxLag = context.settings().limit(Setting.MAX_REPLICA_DELAY_FOR_DISTRIBUTED_QUERIES);
    boolean keepsAnswer = context.settings().mayBeOn(Setting.USE_QUERY_CACHE);
    return !refused.isEmpty()
        ? Result.no(refused)
        : Result.yes(
            new StatementPlan.Assumed(
                new Assumptions(
                    placed,
                    List.of(),
                    CopiesRead.onShards(context, root),
                    shuffled(root),
                    maxLag,
                    keepsAnswer),
                partitions));
  }

  /**
   * The blocks are a SELECT that the initiator sends to the shards, and the subqueries that each
   * runs for it.
   */
  private void add(List<Block> blocks) {
    Set<Sharding> ours = new LinkedHashSet<>();
    for (Block block : blocks) {
      for (Choice choice : block.choices()) {
        // The author's own local join has no other plan, so it is right only if the whole table is.
        untrusted(choice).forEach(isOurs(choice) ? ours::add : this::assumeWhole);
      }
    }
    for (Sharding claim : ours) {
      List<StatementPlan.Partitions> filters =
          proof(claim).isWhole() || context.writes() || context.server().mayPassOverRows()
              ? List.of()
              : filters(blocks, claim);
      partitions.addAll(filters);
      if (filters.isEmpty()) {
        assumeWhole(claim);
      }
    }
    for (Block block : blocks) {
      block.joins().stream()
          .filter(join -> join.type().treatsLeftRowsAlone())
          .forEach(join -> preferCheaperBroadcast(join.choice(), Rel.sourceOf(join.right())));
      block.ins().forEach(in -> preferCheaperBroadcast(in.choice(), in.source()));
    }
  }

  /**
   * False where the author wrote the local table. The SELECT around a subquery that each shard runs
   * has no finding.
   */
  private static boolean isOurs(Choice choice) {
    return choice.findings().isEmpty()
        || choice.findings().stream()
            .anyMatch(
                finding ->
                    (finding.strategy() == Strategy.COLOCATE
                            || finding.strategy() == Strategy.SHUFFLE)
                        && finding.effect() == Finding.Effect.EDIT);
  }

  private void assumeWhole(Sharding claim) {
    Reason problem = Colocator.problem(claim.table(), proof(claim).placement());
    if (problem == null) {
      placed.add(name(claim));
    } else {
      refused.putIfAbsent(name(claim), problem);
    }
  }

  /** A validation reads the rows that have arrived since the last one. */
  private void preferCheaperBroadcast(Choice choice, Rel.Source right) {
    Colocation colocation = choice.colocation();
    List<Sharding> claims = untrusted(choice);
    if (colocation != null
        && isOurs(choice)
        && claims.contains(colocation.right())
        && costs.prefersBroadcast(
            claims.stream().mapToLong(claim -> proof(claim).arrivals()).sum(), right)) {
      refused.putIfAbsent(name(colocation.right()), Phrase.PROOF_COSTS_MORE.of());
    }
  }

  /**
   * For each read of that table on the shards, its conditions on the partition key. Empty unless
   * every read has some.
   */
  private List<StatementPlan.Partitions> filters(List<Block> blocks, Sharding claim) {
    List<String> key = proof(claim).partitionColumns();
    List<StatementPlan.Partitions> all = new ArrayList<>();
    for (Block plan : blocks) {
      if (Lists.any(plan.tablesAndSets(), source -> source.relation() instanceof Relation.View)
          || Lists.any(plan.ins(), in -> !in.isGlobal() && scans(in.source(), claim))) {
        return List.of();
      }
      for (int position = 0; position < plan.tables().size(); position++) {
        if (plan.access(position) != Block.Access.BROADCAST
            && scans(plan.source(position), claim)) {
          List<Expression> conditions =
              EarlyFilters.of(context, plan.logical(), position).stream()
                  .filter(
                      filter ->
                          filter.columns().stream()
                              .allMatch(
                                  column ->
                                      !column.is(Column.Kind.ALIAS) && key.contains(column.name())))
                  .toList();
          if (conditions.isEmpty() || !plan.isOwnText()) {
            return List.of();
          }
          all.add(
              new StatementPlan.Partitions(
                  name(claim), plan.source(position).subject(), conditions));
        }
      }
    }
    return all;
  }

  private static Set<TableName> shuffled(Subplan root) {
    return root.allBlocks().stream()
        .flatMap(block -> block.sources().stream())
        .flatMap(
            source ->
                source instanceof Rel.Scan scan && scan.isShuffled()
                    ? Stream.ofNullable(((Relation.Sharded) scan.relation()).distributed())
                    : Stream.empty())
        .map(Table::name)
        .collect(Collectors.toSet());
  }

  private static boolean scans(Rel.Source source, Sharding claim) {
    return source.relation() instanceof Relation.Sharded sharded
        ? claim.table().equals(sharded.distributed())
        : source.relation() instanceof Relation.Plain plain
            && plain.distributed().contains(claim.table());
  }

  private List<Sharding> untrusted(Choice choice) {
    Colocation colocation = choice.colocation();
    return colocation == null
        ? List.of()
        : colocation.assumes().stream().filter(claim -> !colocator.isTrusted(claim)).toList();
  }

  private PlacementProof proof(Sharding claim) {
    return context.catalog().proof(claim.table());
  }

  private static TableName name(Sharding claim) {
    return claim.table().name();
  }
}
