package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Functions;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.layout.LocalTables;
import dev.shardwise.rewriter.layout.LostMatches;
import dev.shardwise.rewriter.layout.ShardingKeys;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Requirement;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.Summary;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Target;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The server runs an INSERT ... SELECT from one Distributed table into another on each shard alone:
 * from local table to local table, whatever the SELECT does and whatever the target's key says.
 */
final class InsertSelect {
  private static final Setting PER_SHARD = Setting.PARALLEL_DISTRIBUTED_INSERT_SELECT;

  private final Context context;
  private final Colocator colocator;
  private final Block plan;
  private final Rel.Source first;
  private final Shards shards;

  InsertSelect(OnShards run, Block plan) {
    this.context = run.context();
    this.colocator = run.planning().colocator();
    this.plan = plan;

    this.first = run.block().source(0);
    this.shards = run.shards();
  }

  Result<Block, Obstacle> check() {
    Target target = context.statement().target();
    if (target == null || !mayRunPerShard()) {
      return Result.yes(plan);
    }
    Reason keyUnknown = Phrase.TARGET_KEY_UNKNOWN.of();
    if (!(target instanceof Target.Named named)) {
      return target.isSharded()
          ? throughInitiator(site("the target"), keyUnknown)
          : Result.yes(plan);
    }
    TableName name = context.nameOf(named);
    Table table = context.catalog().table(name).orElse(null);
    Site site = site(name.toString());
    if (table == null || !(table.engine() instanceof Engine.Distributed engine)) {
      return table != null && table.engine() instanceof Engine.Opaque
          ? throughInitiator(site, keyUnknown)
          : Result.yes(plan);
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
    return plan.limits()
        || (plan.aggregates() && plan.groupKeys().isEmpty())
        || new LostMatches(shards).spreads(plan, plan.groupKeys());
  }

  private boolean mayRunPerShard() {
    return plan.joins().isEmpty()
        && plan.isWholeStatement()
        && context.settings().mayBeOn(PER_SHARD);
  }

  private boolean hasOneShard(Engine.Distributed engine) {
    return context
        .catalog()
        .cluster(engine.cluster())
        .filter(one -> one.shards().size() == 1)
        .isPresent();
  }

  private Result<Block, Obstacle> noting(Finding finding) {
    return Result.yes(plan.noting(List.of(finding)));
  }

  private Site site(String target) {
    return plan.site().about("INSERT INTO " + target);
  }

  /** Why the shards would store what the initiator would, or why they might not. */
  private Result<Reason, Reason> prove(
      Table target, Engine.Distributed engine, Target.Named written) {
    Table from =
        first.relation() instanceof Relation.Sharded sharded
                && Objects.equals(sharded.distributed(), sharded.table())
            ? sharded.distributed()
            : null;
    if (from == null) {
      return Result.no(Phrase.SOURCE_NOT_DISTRIBUTED.of(first.label()));
    }
    Relation.Sharded source = Relation.Sharded.of(from);
    Optional<Reason> against =
        Optional.ofNullable(colocator.againstLocalTables())
            .or(() -> Optional.ofNullable(colocator.differenceInShards(from, target)))
            .or(() -> differenceOnLocalTables(source, target, engine))
            .or(this::needOfInitiator);
    if (against.isPresent()) {
      return Result.no(against.get());
    }
    Result<Sharding, Reason> wanted = colocator.keys().of(target);
    boolean anywhere =
        wanted.value().isEmpty() && (engine.shardingKey() == null || ShardingKeys.isRandom(engine));
    if (anywhere && !plan.merges() && !Lists.any(plan.stages(), Requirement::isMadeBy)) {
      return Result.yes(Phrase.ROWS_GO_ANYWHERE.of(target.name()));
    }
    Partitioning rows = Partitioning.of(plan.root());
    if (!rows.hasKey()) {
      return Result.no(rows.lost());
    }
    Partitioning.Key key = rows.keys().get(0);
    Reason other =
        anywhere
            ? null
            : wanted
                .fold(
                    sharding -> Optional.ofNullable(differenceInKey(key, sharding, written)),
                    Optional::of)
                .orElse(null);
    other = other != null ? other : colocator.misplacement(key.claims());
    return other != null
        ? Result.no(other)
        : Result.yes(Phrase.ROWS_LIE_BY_KEY.of(key.sharding(), target.name()));
  }

  private @Nullable Reason differenceInKey(
      Partitioning.Key key, Sharding target, Target.Named written) {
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
            && !key.slots().stream().anyMatch(Expression.Literal.class::isInstance)
            && Lists.map(target.columns(), columns::indexOf)
                .equals(Lists.map(key.slots(), plan.root().outputs()::indexOf));
    return filled
        ? colocator.difference(key.sharding(), target)
        : Phrase.KEY_NOT_FILLED.of(target, key.sharding());
  }

  private Optional<Reason> differenceOnLocalTables(
      Relation.Sharded source, Table target, Engine.Distributed engine) {
    Relation.Sharded sink = Relation.Sharded.of(target);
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
    Summary summary = Summary.of(plan);
    BoundSelect select = plan.written();
    if (select == null
        || Lists.any(plan.tablesAndSets(), InsertSelect::isUnparsed)
        || summary.fanOuts() != 1
        || !summary.safe()
        || summary.needsInitiator()
        || !context.ownSelects().allMatch(this::standsAlone)) {
      return Optional.of(Phrase.SUBQUERY_NEEDS_INITIATOR.of());
    }
    if (context.ownSelects().anyMatch(any -> any.keys().usePositions())) {
      return Optional.of(Phrase.POSITIONS_UNRESOLVED.of());
    }
    String table = select.inputs().get(0).tableName();
    boolean namesTable =
        Lists.any(
                select.references(),
                name -> !name.written().simple() && name.written().parts().contains(table))
            || select.stars().stream().anyMatch(star -> star.written().qualifier().contains(table));
    return namesTable || !Collections.disjoint(select.mentioned(), LocalReading.VIRTUAL_COLUMNS)
        ? Optional.of(Phrase.NAME_OF_DISTRIBUTED_TABLE.of())
        : Optional.empty();
  }

  private static boolean isUnparsed(Rel.Source source) {
    return Subplan.blocksIn(source).stream().anyMatch(block -> block.written() == null);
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
                input ->
                    input.equals(first.subject().input())
                        || isFound(input.source().target(), input.relation()))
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
  private Result<Block, Obstacle> throughInitiator(Site site, Reason because) {
    Settings settings = context.settings();
    if (!settings.mayChange(PER_SHARD)) {
      return Result.no(
          new Obstacle(
              first.site(),
              Rule.PER_SHARD_INSERT,
              Phrase.WOULD_INSERT_PER_SHARD.of(because),
              true));
    }
    Reason reason = Phrase.INITIATOR_PLACES_ROWS.of(because);
    return noting(Finding.setting(site, Rule.PER_SHARD_INSERT, reason, Map.of(PER_SHARD, "0")));
  }
}
