package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.BoundQuery;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Clauses;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tries a right side as each shard would read it from its own local tables. */
final class LocalReading {
  /**
   * A right side made local.
   *
   * @param changes what puts local tables in place of Distributed ones; none if the author did
   * @param inside the choices for the INs and JOINs within it
   * @param keys where its rows lie; none unless the shards' rows add up to the whole
   */
  record Local<C>(List<Change> changes, Outcome inside, Keys<C> keys) {}

  static final List<String> VIRTUAL_COLUMNS = List.of("_shard_num", "_table", "_database");

  private final QueryPlanner planner;
  private final Context context;
  private final Shards shards;
  private final Map<BoundQuery, Local<Integer>> read = new HashMap<>();
  private final Map<BoundQuery, Refusal> refused = new HashMap<>();

  LocalReading(QueryPlanner planner, Shards shards) {
    this.planner = planner;
    this.context = planner.context;
    this.shards = shards;
  }

  Local<ColumnRef> of(Block block, Input input) throws Refusal {
    Relation relation = input.relation();
    BoundQuery query = relation.query();
    if (query != null) {
      Local<Integer> local = of(relation, query);
      return new Local<>(
          local.changes(),
          local.inside(),
          local
              .keys()
              .map(
                  position -> column(input, query, position),
                  "the sharding key is not a plain column of " + relation.label()));
    }
    Keys<ColumnRef> keys =
        keysOf(relation).map(input::ref, relation.label() + " lacks a column of its sharding key");
    if (!(relation instanceof Relation.Sharded sharded)) {
      return new Local<>(List.of(), new Outcome(), keys);
    }
    if (!Collections.disjoint(block.names().mentioned(), VIRTUAL_COLUMNS)) {
      throw new Refusal("a virtual column would differ on the local table");
    }
    String fault = new ShardFaults(context, block).ofLocalTable(input);
    if (fault != null) {
      throw new Refusal(fault);
    }
    Table local = localTable(context, sharded, !block.names().stars().isEmpty());
    return new Local<>(
        Naming.replaceTable(context, block, input, local.name()), new Outcome(), keys);
  }

  Local<Integer> of(Membership in) throws Refusal {
    Relation relation = in.right();
    BoundQuery query = relation.query();
    if (query != null) {
      return of(relation, query);
    }
    List<Column> columns = relation.columns();
    List<String> names =
        columns == null
            ? List.of()
            : columns.stream().filter(context.server::starIncludes).map(Column::name).toList();
    Keys<Integer> keys =
        keysOf(relation)
            .map(
                name -> names.contains(name) ? names.indexOf(name) : null,
                "the sharding key is not among the columns of " + relation.label());
    List<Change> changes =
        relation instanceof Relation.Sharded sharded
            ? List.of(
                Change.replace(
                    in.operand().span(), Sql.of(localTable(context, sharded, true).name().sql())))
            : List.of();
    return new Local<>(changes, new Outcome(), keys);
  }

  private Keys<String> keysOf(Relation relation) throws Refusal {
    if (relation instanceof Relation.Sharded sharded && sharded.distributed() != null) {
      return planner.colocation.keysOf(sharded.distributed());
    }
    if (!(relation instanceof Relation.Plain plain) || shards.sight(relation).partial() == null) {
      throw new Refusal(
          relation.label() + " is not a Distributed table with a local table on each shard");
    }
    Keys<String> keys = Keys.none("");
    for (Table distributed : plain.distributed()) {
      if (distributed.engine() instanceof Engine.Distributed engine
          && engine.local().equals(plain.table().name())) {
        keys = keys.and(planner.colocation.keysOf(distributed));
      }
    }
    return keys.and(Keys.none("no Distributed table says how " + relation.label() + " is placed"));
  }

  /** The initiator resolves the query before the shards do, so it needs the local table too. */
  static Table localTable(Context context, Relation.Sharded sharded, boolean orderMatters)
      throws Refusal {
    Table distributed = sharded.distributed();
    if (distributed == null || !(distributed.engine() instanceof Engine.Distributed engine)) {
      throw new Refusal(sharded.label() + " has no one local table");
    }
    Table local =
        context
            .catalog
            .table(engine.local())
            .orElseThrow(
                () ->
                    new Refusal(
                        "the initiator has no local table "
                            + engine.local()
                            + " that this user may read"));
    if (!(local.engine() instanceof Engine.Plain)) {
      throw new Refusal("the local table " + local.name() + " reads other tables");
    }
    List<Column> columns = sharded.columns();
    if (columns == null
        || !(columns.equals(local.columns())
            || (!orderMatters && Set.copyOf(columns).equals(Set.copyOf(local.columns()))))) {
      throw new Refusal(sharded.label() + " and its local table have different columns");
    }
    return local;
  }

  /** A view may give a column another type, and so another value. */
  private static @Nullable ColumnRef column(Input input, BoundQuery query, int position) {
    List<Column> columns = query.first().columns();
    ColumnRef column = columns == null ? null : input.ref(columns.get(position).name());
    return columns != null
            && column != null
            && column.column().type().equals(columns.get(position).type())
        ? column
        : null;
  }

  private Local<Integer> of(Relation relation, BoundQuery query) throws Refusal {
    if (relation instanceof Relation.View && shards.sight(relation).needsInitiator()) {
      throw new Refusal("the definition of " + relation.label() + " cannot be edited");
    }
    Local<Integer> local = of(query);
    if (relation instanceof Relation.View) {
      return new Local<>(
          List.of(),
          new Outcome(),
          local.inside().choices().stream().allMatch(Choice::safe)
              ? local.keys()
              : Keys.none(relation.label() + " has a join that is not colocated"));
    }
    if (query.shared() && (!local.changes().isEmpty() || local.inside().changesText())) {
      throw new Refusal("the CTE " + relation.label() + " is used in other places too");
    }
    return local;
  }

  /** Remembered, since a subquery nested n deep would otherwise be tried 2^n times. */
  private Local<Integer> of(BoundQuery query) throws Refusal {
    Refusal refusal = refused.get(query);
    if (refusal != null) {
      throw refusal;
    }
    Local<Integer> local = read.get(query);
    try {
      for (Block block : local == null ? query.blocks() : List.<Block>of()) {
        Local<Integer> branch = of(block);
        local = local == null ? branch : union(local, branch);
      }
    } catch (Refusal e) {
      refused.put(query, e);
      throw e;
    }
    read.put(query, Objects.requireNonNull(local));
    return local;
  }

  private Local<Integer> of(Block block) throws Refusal {
    if (block.inputs().isEmpty()) {
      throw new Refusal("a SELECT without FROM would give its row on every shard");
    }
    if (!context.server.newAnalyzer() && block.clauses().ctes().stream().anyMatch(this::isUnused)) {
      throw new Refusal(
          "the old analyzer refuses a Distributed table even in a CTE that is not used");
    }
    if (!context.server.newAnalyzer() && block.names().inheritsSubquery()) {
      throw new Refusal(
          "the old analyzer would copy a subquery of WITH into it, and then refuse that");
    }
    Chain chain = Chain.of(block, context.server);
    Local<ColumnRef> first = of(block, chain.first());
    if (first.keys().keys().isEmpty() && !first.changes().isEmpty()) {
      throw new Refusal(first.keys().lost());
    }
    for (BoundQuery scalar :
        context.server.newAnalyzer() ? List.<BoundQuery>of() : block.scalars()) {
      Shards.Sight sight = shards.sight(Relation.Derived.of(scalar));
      if (sight.needsInitiator() || sight.partial() != null) {
        throw new Refusal("the old analyzer would run its scalar subquery on every shard");
      }
    }
    try {
      ShardRun run = ShardRun.nested(planner, shards, chain, first.keys());
      Outcome inside =
          new Outcome().add(first.inside()).add(run.outcome()).add(planner.scalars(block));
      return new Local<>(
          first.changes(), inside, new Separability(context, block).resultKeys(run.keys()));
    } catch (Obstacle obstacle) {
      throw new Refusal(obstacle.site.subject() + " inside it cannot run on the shards");
    }
  }

  private boolean isUnused(Clauses.Cte cte) {
    Clauses first = cte.query().selects().get(0).clauses();
    return context.blocks.stream().noneMatch(block -> block.clauses().equals(first));
  }

  /**
   * Equal rows of two branches meet on one shard if both are placed alike by the same positions.
   */
  private Local<Integer> union(Local<Integer> one, Local<Integer> other) {
    List<Keys.Key<Integer>> keys = new ArrayList<>();
    for (Keys.Key<Integer> key : one.keys().keys()) {
      other.keys().keys().stream()
          .filter(
              twin ->
                  twin.columns().equals(key.columns())
                      && planner.colocation.areAlike(key.sharding(), twin.sharding()))
          .findFirst()
          .ifPresent(
              twin ->
                  keys.add(
                      new Keys.Key<>(
                          both(key.claims(), twin.claims()).stream().distinct().toList(),
                          key.columns())));
    }
    return new Local<>(
        both(one.changes(), other.changes()),
        new Outcome().add(one.inside()).add(other.inside()),
        new Keys<>(keys, "the branches of its set operation are not placed alike"));
  }

  private static <T> List<T> both(List<T> one, List<T> other) {
    List<T> all = new ArrayList<>(one);
    all.addAll(other);
    return all;
  }
}
