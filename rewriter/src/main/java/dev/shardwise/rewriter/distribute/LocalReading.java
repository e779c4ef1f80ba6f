package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Reach.Fact;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Distribution;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Slot;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tries a right side as each shard would read it from its own local tables. */
record LocalReading(Planning planning, Shards shards) {
  static final List<String> VIRTUAL_COLUMNS = List.of("_shard_num", "_table", "_database");

  Verdict<Side, Reason> of(BoundSelect select, Input input) {
    Relation relation = input.relation();
    Verdict<Node, Reason> rows;
    if (relation.query() != null) {
      rows = query(relation);
    } else if (relation instanceof Relation.Sharded
        && !Collections.disjoint(select.mentioned(), VIRTUAL_COLUMNS)) {
      rows = Verdict.no(Phrase.VIRTUAL_COLUMN_DIFFERS.of());
    } else {
      Predicate<Column> read =
          column -> !select.stars().isEmpty() || select.mentioned().contains(column.name());
      rows =
          table(
              relation, sharded -> LocalTables.of(planning.context(), sharded, read), keys -> keys);
    }
    return rows.map(node -> new Side(input, node, Exchange.LOCAL));
  }

  Verdict<Node, Reason> of(Membership in) {
    Relation relation = in.right();
    if (relation.query() != null) {
      return query(relation);
    }
    List<String> names = LocalTables.starColumns(planning.context(), relation.table());
    return table(
        relation,
        sharded -> LocalTables.whole(planning.context(), sharded),
        keys ->
            keys.map(
                slot ->
                    slot instanceof Slot.Named named && names.contains(named.column())
                        ? new Slot.Position(names.indexOf(named.column()))
                        : null,
                () -> Phrase.KEY_NOT_AMONG_COLUMNS.of(relation.label())));
  }

  private Verdict<Node, Reason> table(
      Relation relation,
      Function<Relation.Sharded, Verdict<Table, Reason>> localTable,
      UnaryOperator<Distribution> asRead) {
    ShardingKeys keys = planning.colocation().keys();
    if (relation instanceof Relation.Sharded sharded && sharded.distributed() != null) {
      Distribution claimed = asRead.apply(keys.of(sharded.distributed()));
      return localTable.apply(sharded).map(local -> new Node.Scan(relation, local, false, claimed));
    }
    if (!(relation instanceof Relation.Plain plain) || shards.sight(relation).partial() == null) {
      return Verdict.no(Phrase.NOT_DISTRIBUTED.of(relation.label()));
    }
    Distribution claimed = Distribution.UNKNOWN;
    for (Table distributed : plain.distributed()) {
      if (distributed.engine() instanceof Engine.Distributed engine
          && engine.local().equals(plain.table().name())) {
        claimed = claimed.and(keys.of(distributed));
      }
    }
    claimed = claimed.and(Distribution.none(Phrase.NO_TABLE_PLACES_IT.of(relation.label())));
    return Verdict.yes(new Node.Scan(relation, null, false, asRead.apply(claimed)));
  }

  private Verdict<Node, Reason> query(Relation relation) {
    boolean opens = relation instanceof Relation.View && shards.sight(relation).needsInitiator();
    Reason closed = opens ? againstOpening((Relation.View) relation) : null;
    if (closed != null) {
      return Verdict.no(closed);
    }
    BoundQuery query = Objects.requireNonNull(relation.query());
    if (relation instanceof Relation.Cte cte && !mayBeCopied(cte)) {
      return Verdict.no(Phrase.CTE_IS_SHARED.of(relation.label()));
    }
    return planning
        .subplans()
        .onEachShard(query, shards)
        .then(
            plan ->
                !(relation instanceof Relation.View view)
                    ? Verdict.yes(plan)
                    : plan.summary().safe()
                        ? Verdict.yes(new Node.ViewScan(view, plan, opens, false, List.of()))
                        : Verdict.no(Phrase.VIEW_JOIN_NOT_COLOCATED.of(view.label())));
  }

  /**
   * A broadcast is right whatever a view holds. So it is opened for speed only where that counts,
   * and where plans are validated.
   */
  private @Nullable Reason againstOpening(Relation.View view) {
    Context context = planning.context();
    if (!context.catalog().provesPlacement()
        || !context.mayRecast(Rule.COLOCATE_SUBQUERY)
        || !view.reach().readsShards()
        || !new Sizes(context).isLarge(view)) {
      return Phrase.VIEW_STAYS_CLOSED.of(view.label());
    }
    return Views.againstOpening(context, view);
  }

  /** A CTE that is also read whole gets a copy, which reads the local tables. */
  private boolean mayBeCopied(Relation.Cte cte) {
    WithItem item = cte.definition();
    return !item.isUsedUnseen()
        && (!item.isShared()
            || (item.isPlain()
                && (!item.text().own() || planning.context().mayCopy(item.span()))
                && !(planning.server().sendsSubqueriesAsText()
                    && cte.query().reach().has(Fact.READS_CTE))));
  }
}
