package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.layout.ShardSkipping;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Switches off the settings that would make the shards get one SELECT wrong. */
final class ShardSettings {
  private final OnShards run;
  private final Context context;
  private final Block plan;
  private final ShardSkipping skipping;
  private final Map<Setting, Reason> harms = new LinkedHashMap<>();

  ShardSettings(OnShards run, Block plan) {
    this.run = run;
    this.context = run.context();
    this.plan = plan;

    this.skipping = new ShardSkipping(context, run.planning().colocator());
  }

  /** For a user who may not change one of them, the SELECT is gathered. */
  Result<Block, Obstacle> cure() {
    if (skipping.isOn()) {
      noteKeyNamesakes();
    }
    Setting replicas = context.server().parallelReplicas();
    Reason split =
        replicas != null && plan.hasInOrJoin() ? replicaHarm(context, readsOwnTables()) : null;
    if (replicas != null && split != null) {
      harms.put(replicas, split);
    }
    Site site = plan.source(0).site();
    List<Finding> cures = new ArrayList<>(0);
    for (Map.Entry<Setting, Reason> harm : harms.entrySet()) {
      Setting setting = harm.getKey();
      if (!context.settings().mayChange(setting)) {
        return Result.no(new Obstacle(site, Rule.UNSAFE_SETTING, harm.getValue(), true));
      }
      cures.add(
          Finding.cure(
                  site,
                  setting,
                  setting == Setting.MAX_PARALLEL_REPLICAS ? "1" : "0",
                  harm.getValue())
              .wrongAsWritten(true));
    }
    return Result.yes(cures.isEmpty() ? plan : plan.noting(cures));
  }

  /**
   * Parallel replicas split the read of the first table among a shard's replicas. The server splits
   * any other MergeTree table of the shard's query too, so a row and its match part ways.
   *
   * @param ownTables whether each shard reads the right side from its own tables
   */
  static @Nullable Reason replicaHarm(Context context, boolean ownTables) {
    if (context.server().parallelReplicas() == null) {
      return null;
    }
    if (ownTables) {
      return Phrase.REPLICAS_SPLIT_RIGHT_SIDE.of();
    }
    return context.settings().values(Setting.PARALLEL_REPLICAS_CUSTOM_KEY).equals(Set.of(""))
        ? null
        : Phrase.REPLICAS_FILTER_GLOBAL.of();
  }

  private boolean readsOwnTables() {
    return Lists.any(plan.choices(), choice -> choice.isColocated())
        || IntStream.range(1, plan.tables().size())
            .anyMatch(
                at -> plan.access(at) != Block.Access.BROADCAST && isOnOwnNode(plan.source(at)))
        || Lists.any(plan.ins(), in -> !in.isGlobal() && isOnOwnNode(in.source()));
  }

  private static boolean isOnOwnNode(Rel.Source source) {
    return !source.reads().onOwnNode().isEmpty();
  }

  /** The server takes any column with the name of the first table's sharding key for that key. */
  private void noteKeyNamesakes() {
    Sharding sharding =
        run.planning()
            .colocator()
            .keys()
            .shardingOf((Relation.Sharded) Objects.requireNonNull(plan.source(0).relation()));
    List<String> key = sharding == null ? List.of() : sharding.columns();
    boolean padded = plan.pads(0);
    Setting unmerged = Setting.OPTIMIZE_DISTRIBUTED_GROUP_BY_SHARDING_KEY;
    if (context.settings().mayBeOn(unmerged)
        && (hasKeyFurtherOn()
            || (!key.isEmpty() && new UnmergedGroups(plan, key, skipping).mayBeWrong()))) {
      harms.put(unmerged, Phrase.GROUPS_LEFT_UNMERGED.of(ShardSkipping.SKIP));
    }
    Setting lists = Setting.OPTIMIZE_SKIP_UNUSED_SHARDS_REWRITE_IN;
    boolean pins = ShardSkipping.pins(plan, key);
    if (context.settings().mayBeOn(lists)
        && ((pins && mayCutAnotherList(key, padded)) || hasKeyFurtherOn())) {
      harms.put(lists, Phrase.OTHER_LIST_CUT.of(ShardSkipping.SKIP));
    }
    Reason fault = run.hazards().of(Step.SKIP_SHARDS, Trait.PINS_KEY, pins);
    if (fault != null) {
      harms.put(ShardSkipping.SKIP, fault);
    }
  }

  /**
   * A shard that passes the query on goes by a key of its own, which any column may be named like.
   */
  private boolean hasKeyFurtherOn() {
    Shards shards = run.shards();
    return context.hasInOrJoin()
        && (shards.presences().haveTwoLevels() || (shards.count() == 1 && !shards.areOneNode()));
  }

  /** The server leaves in a list only what belongs on the shard, wherever the list stands. */
  private boolean mayCutAnotherList(List<String> key, boolean padded) {
    Predicate<Expression> isListOnKey =
        part ->
            ShardSkipping.isList(part) && ShardSkipping.pinnedNames(part).anyMatch(key::contains);
    List<Expression> filters = new ArrayList<>();
    plan.where()
        .forEach(
            condition ->
                condition.visit(
                    part -> {
                      ColumnId column =
                          isListOnKey.test(part) ? part.operands().get(0).column() : null;
                      if (!padded && column != null && plan.joinKeys().position(column) == 0) {
                        filters.add(part);
                      }
                    }));
    return plan.parts().stream().filter(isListOnKey).count() > filters.size()
        || plan.tablesAndSets().stream()
            .flatMap(source -> Subplan.blocksIn(source).stream())
            .anyMatch(inner -> inner.computes(isListOnKey));
  }
}
