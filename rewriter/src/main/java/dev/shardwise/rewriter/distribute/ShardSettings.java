package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Plans;
import dev.shardwise.rewriter.relation.Sharding;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Switches off the settings that would make the shards get one SELECT wrong. */
final class ShardSettings {
  private final OnShards run;
  private final Context context;
  private final Pipeline plan;
  private final BoundSelect select;
  private final ShardSkipping skipping;
  private final Map<Setting, Reason> harms = new LinkedHashMap<>();

  ShardSettings(OnShards run, Pipeline plan) {
    this.run = run;
    this.context = run.context();
    this.plan = plan;
    this.select = plan.select();
    this.skipping = new ShardSkipping(context, run.planning().colocation());
  }

  /** For a user who may not change one of them, the SELECT is gathered. */
  Verdict<Pipeline, Obstacle> cure() {
    if (skipping.isOn()) {
      noteKeyNamesakes();
    }
    Setting replicas = context.server().parallelReplicas();
    Reason split =
        replicas != null && select.hasInOrJoin() ? replicaHarm(context, readsOwnTables()) : null;
    if (replicas != null && split != null) {
      harms.put(replicas, split);
    }
    Site site = Site.of(run.chain().first());
    List<Finding> cures = new ArrayList<>(0);
    for (Map.Entry<Setting, Reason> harm : harms.entrySet()) {
      Setting setting = harm.getKey();
      if (!context.settings().mayChange(setting)) {
        return Verdict.no(new Obstacle(site, Rule.UNSAFE_SETTING, harm.getValue(), true));
      }
      cures.add(
          Finding.cure(
                  site,
                  setting,
                  setting == Setting.MAX_PARALLEL_REPLICAS ? "1" : "0",
                  harm.getValue())
              .wrongAsWritten(true));
    }
    return Verdict.yes(cures.isEmpty() ? plan : plan.noting(cures));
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
    return plan.joins().stream()
            .anyMatch(
                join ->
                    join.proof() != null
                        || (join.right().exchange() == Exchange.NONE
                            && isOnOwnNode(join.step().right().relation())))
        || plan.semiJoins().stream()
            .anyMatch(in -> in.proof() != null || (!in.isGlobal() && isOnOwnNode(in.in().right())));
  }

  private static boolean isOnOwnNode(Relation relation) {
    return !relation.reach().onOwnNode().isEmpty();
  }

  /** The server takes any column with the name of the first table's sharding key for that key. */
  private void noteKeyNamesakes() {
    Sharding sharding =
        run.planning()
            .colocation()
            .keys()
            .shardingOf((Relation.Sharded) run.chain().first().relation());
    List<String> key = sharding == null ? List.of() : sharding.columns();
    boolean padded = run.chain().steps().stream().anyMatch(JoinStep::padsLeft);
    Setting unmerged = Setting.OPTIMIZE_DISTRIBUTED_GROUP_BY_SHARDING_KEY;
    if (context.settings().mayBeOn(unmerged)
        && (hasKeyFurtherOn()
            || (!key.isEmpty()
                && new UnmergedGroups(plan, run.chain().first(), key, skipping).mayBeWrong()))) {
      harms.put(unmerged, Phrase.GROUPS_LEFT_UNMERGED.of(ShardSkipping.SKIP));
    }
    Setting lists = Setting.OPTIMIZE_SKIP_UNUSED_SHARDS_REWRITE_IN;
    boolean pins = ShardSkipping.pins(select, key);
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
    Predicate<Scalar> isListOnKey =
        part ->
            ShardSkipping.isList(part) && ShardSkipping.pinnedNames(part).anyMatch(key::contains);
    Span where =
        select.filters().isEmpty()
            ? new Span(0, 0)
            : select.in(Place.WHERE).get(0).written().span();
    Predicate<Scalar> filtersFirstTable =
        list -> {
          ColumnId column = list.operands().get(0).column();
          return !padded
              && where.contains(list.written().span())
              && column != null
              && column.input().equals(run.chain().first());
        };
    return select.scalars().stream().filter(isListOnKey).anyMatch(filtersFirstTable.negate())
        || Stream.concat(
                plan.sides().stream().map(Side::rows),
                plan.semiJoins().stream().map(Operator.SemiJoin::right))
            .flatMap(node -> Plans.pipelines(node).stream())
            .anyMatch(inner -> inner.select().scalars().stream().anyMatch(isListOnKey));
  }
}
