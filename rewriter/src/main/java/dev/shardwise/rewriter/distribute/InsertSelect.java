package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.dialect.Functions;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Distribution;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Sharding;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.relation.Slot;
import dev.shardwise.rewriter.relation.Summary;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Target;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The server runs an INSERT ... SELECT from one Distributed table into another on each shard alone:
 * from local table to local table, whatever the SELECT does and whatever the target's key says.
 */
final class InsertSelect {
  private static final Setting PER_SHARD = Setting.PARALLEL_DISTRIBUTED_INSERT_SELECT;

  private final Context context;
  private final Colocation colocation;
  private final Pipeline plan;
  private final BoundSelect select;
  private final Input first;
  private final Shards shards;

  InsertSelect(OnShards run, Pipeline plan) {
    this.context = run.context();
    this.colocation = run.planning().colocation();
    this.plan = plan;
    this.select = plan.select();
    this.first = run.chain().first();
    this.shards = run.shards();
  }

  Verdict<Pipeline, Obstacle> check() {
    Target target = context.statement().target();
    if (target == null || !mayRunPerShard()) {
      return Verdict.yes(plan);
    }
    Reason keyUnknown = Phrase.TARGET_KEY_UNKNOWN.of();
    if (!(target instanceof Target.Named named)) {
      return target.isSharded()
          ? throughInitiator(site("the target"), keyUnknown)
          : Verdict.yes(plan);
    }
    TableName name = context.nameOf(named);
    Table table = context.catalog().table(name).orElse(null);
    Site site = site(name.toString());
    if (table == null || !(table.engine() instanceof Engine.Distributed engine)) {
      return table != null && table.engine() instanceof Engine.Opaque
          ? throughInitiator(site, keyUnknown)
          : Verdict.yes(plan);
    }
    return prove(table, engine, named)
        .fold(
            proof -> noting(Finding.keep(site, Phrase.EACH_SHARD_STORES.of(proof))),
            why ->
                engine.shardingKey() != null || hasOneShard(engine)
                    ? throughInitiator(site, why)
                    : noting(
                        Finding.doubt(site, Rule.PER_SHARD_INSERT, Phrase.TARGET_HAS_NO_KEY.of(why))
                            .wrongAsWritten(cutsGroups())));
  }

  /** Whether rows that the SELECT must see together are known to lie on several shards. */
  private boolean cutsGroups() {
    List<Scalar> groups = select.keys().of(Place.GROUP_BY);
    return select.has(Feature.LIMIT)
        || (select.aggregates() && groups.isEmpty() && !select.has(Feature.GROUP_BY_ALL))
        || new LostMatches(shards).spreads(first, groups);
  }

  private boolean mayRunPerShard() {
    return plan.joins().isEmpty()
        && select.isWholeStatement()
        && context.settings().mayBeOn(PER_SHARD);
  }

  private boolean hasOneShard(Engine.Distributed engine) {
    return context
        .catalog()
        .cluster(engine.cluster())
        .filter(one -> one.shards().size() == 1)
        .isPresent();
  }

  private Verdict<Pipeline, Obstacle> noting(Finding finding) {
    return Verdict.yes(plan.noting(List.of(finding)));
  }

  private Site site(String target) {
    return Site.of(select, "INSERT INTO " + target);
  }

  /** Why the shards would store what the initiator would, or why they might not. */
  private Verdict<Reason, Reason> prove(
      Table target, Engine.Distributed engine, Target.Named written) {
    Relation.Sharded source = (Relation.Sharded) first.relation();
    Table from = source.distributed();
    if (from == null || !from.equals(source.table())) {
      return Verdict.no(Phrase.SOURCE_NOT_DISTRIBUTED.of(source.label()));
    }
    Optional<Reason> against =
        Optional.ofNullable(colocation.againstLocalTables())
            .or(() -> Optional.ofNullable(colocation.differenceInShards(from, target)))
            .or(() -> differenceOnLocalTables(source, target, engine))
            .or(this::needOfInitiator);
    if (against.isPresent()) {
      return Verdict.no(against.get());
    }
    Distribution wanted = colocation.keys().of(target);
    boolean anywhere =
        !wanted.isKnown() && (engine.shardingKey() == null || ShardingKeys.isRandom(engine));
    if (anywhere && plan.treatsRowsAlone()) {
      return Verdict.yes(Phrase.ROWS_GO_ANYWHERE.of(target.name()));
    }
    Distribution rows = plan.distribution();
    if (!rows.isKnown() || (!anywhere && !wanted.isKnown())) {
      return Verdict.no(rows.isKnown() ? wanted.lost() : rows.lost());
    }
    Distribution.Key key = rows.keys().get(0);
    Reason other = anywhere ? null : differenceInKey(key, wanted.keys().get(0).sharding(), written);
    other = other != null ? other : colocation.misplacement(key.claims());
    return other != null
        ? Verdict.no(other)
        : Verdict.yes(Phrase.ROWS_LIE_BY_KEY.of(key.sharding(), target.name()));
  }

  private @Nullable Reason differenceInKey(
      Distribution.Key key, Sharding target, Target.Named written) {
    List<String> columns = written.columns();
    if (columns != null && columns.isEmpty()) {
      columns =
          target.table().columns().stream()
              .filter(column -> column.kind() == Column.Kind.ORDINARY)
              .map(Column::name)
              .toList();
    }
    boolean filled =
        columns != null
            && target.columns().stream()
                .map(columns::indexOf)
                .<Slot>map(Slot.Position::new)
                .toList()
                .equals(key.slots());
    return filled
        ? colocation.difference(key.sharding(), target)
        : Phrase.KEY_NOT_FILLED.of(target, key.sharding());
  }

  private Optional<Reason> differenceOnLocalTables(
      Relation.Sharded source, Table target, Engine.Distributed engine) {
    Relation.Sharded sink =
        new Relation.Sharded(target.name().toString(), target, engine.cluster(), target);
    return LocalTables.whole(context, source)
        .then(unused -> LocalTables.whole(context, sink))
        .fold(
            local -> Optional.ofNullable(differenceOnShards(target, engine, local)), Optional::of);
  }

  private @Nullable Reason differenceOnShards(
      Table target, Engine.Distributed engine, Table local) {
    if (!target.columns().equals(local.columns())) {
      return Phrase.LOCAL_COLUMNS_DIFFER.of(target.name(), local.name());
    }
    if (!((Engine.Plain) local.engine()).replicated()
        && context.catalog().cluster(engine.cluster()).map(Cluster::hasReplicas).orElse(true)) {
      return Phrase.ONE_REPLICA_GETS_ROWS.of(target.name());
    }
    if (context.settings().mayBeOn(Setting.LIMIT) || context.settings().mayBeOn(Setting.OFFSET)) {
      return Phrase.LIMIT_SETTING_PER_SHARD.of();
    }
    return context.server().parallelReplicas() != null || context.server().makesEverythingGlobal()
        ? Phrase.SETTING_CHANGES_READS.of()
        : null;
  }

  /** The shards get the statement's text, with only the first table and the target replaced. */
  private Optional<Reason> needOfInitiator() {
    Summary summary = plan.summary();
    if (summary.fanOuts() != 1
        || !summary.safe()
        || summary.needsInitiator()
        || !context.ownSelects().allMatch(this::standsAlone)) {
      return Optional.of(Phrase.SUBQUERY_NEEDS_INITIATOR.of());
    }
    if (context.ownSelects().anyMatch(any -> any.keys().usePositions())) {
      return Optional.of(Phrase.POSITIONS_UNRESOLVED.of());
    }
    String table = first.tableName();
    boolean namesTable =
        select.references().stream()
                .anyMatch(
                    name -> !name.written().simple() && name.written().parts().contains(table))
            || select.stars().stream().anyMatch(star -> star.written().qualifier().contains(table));
    return namesTable || !Collections.disjoint(select.mentioned(), LocalReading.VIRTUAL_COLUMNS)
        ? Optional.of(Phrase.NAME_OF_DISTRIBUTED_TABLE.of())
        : Optional.empty();
  }

  private boolean standsAlone(BoundSelect any) {
    return any.subqueries().isEmpty()
        && any.with().stream().noneMatch(WithItem::holdsSubquery)
        && any.scalars().stream()
            .noneMatch(
                part ->
                    part.written() instanceof Expr.Call call
                        && !Functions.isSameOnAnyNode(call.name()))
        && any.inputs().stream()
            .allMatch(
                input -> input.equals(first) || isFound(input.source().target(), input.relation()))
        && any.memberships().stream()
            .allMatch(in -> !in.isExists() && !in.isGlobal() && isFound(in.operand(), in.right()));
  }

  /** A Distributed table has been replaced by its local one, which is named with its database. */
  private static boolean isFound(Expr written, Relation relation) {
    return relation instanceof Relation.Sharded
        || !(written instanceof Expr.Name name)
        || !name.simple();
  }

  /**
   * For a user who may not change the setting, a subquery around the source has the same effect.
   */
  private Verdict<Pipeline, Obstacle> throughInitiator(Site site, Reason because) {
    Settings settings = context.settings();
    if (!settings.mayChange(PER_SHARD)) {
      return Verdict.no(
          new Obstacle(
              Site.of(first),
              Rule.PER_SHARD_INSERT,
              Phrase.WOULD_INSERT_PER_SHARD.of(because),
              true));
    }
    Reason reason = Phrase.INITIATOR_PLACES_ROWS.of(because);
    return noting(Finding.setting(site, Rule.PER_SHARD_INSERT, reason, Map.of(PER_SHARD, "0")));
  }
}
