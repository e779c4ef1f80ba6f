package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.layout.LocalTables;
import dev.shardwise.rewriter.layout.ShardingKeys;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.Wrappers;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tries a table as each shard would read it from its own local tables. */
record LocalReading(Planning planning, Shards shards) {
  static final List<String> VIRTUAL_COLUMNS = List.of("_shard_num", "_table", "_database");

  /** The table at that position, with its PREWHERE. */
  Result<Rel, Reason> of(Block block, int position) {
    Rel.Source source = block.source(position);
    BoundSelect select = block.origin();
    Result<Rel.Source, Reason> rows;
    if (!(source instanceof Rel.Scan scan)) {
      rows = query((Rel.Derived) source);
    } else if (scan.isShardedTable()
        && select != null
        && !Collections.disjoint(select.mentioned(), VIRTUAL_COLUMNS)) {
      rows = Result.no(Phrase.VIRTUAL_COLUMN_DIFFERS.of());
    } else if (scan.shuffle() != null) {
      return table(scan, sharded -> LocalTables.whole(planning.context(), sharded))
          .map(local -> Wrappers.shuffled((Rel.Scan) local));
    } else {
      Predicate<Column> read =
          column ->
              new EditForm(planning.context(), block).hasStar()
                  || scan.outputs().contains(scan.ref().column(column.name()));
      // Not every version keeps FINAL or SAMPLE on a table that it replaces.
      boolean plain =
          scan.ref().isNamed() && !scan.isFinal() && !EditForm.input(scan).source().sampled();
      rows =
          table(
              scan,
              sharded ->
                  plain
                          && !planning
                              .colocator()
                              .isUnproven(Objects.requireNonNull(sharded.distributed()))
                      ? LocalTables.orItself(planning.context(), sharded, read)
                      : LocalTables.of(planning.context(), sharded, read));
    }
    return rows.map(local -> Rel.withSource(block.tables().get(position), local));
  }

  Result<Rel.Source, Reason> of(Expression.Subquery in) {
    return !(in.source() instanceof Rel.Scan scan)
        ? query((Rel.Derived) in.source())
        : table(scan, sharded -> LocalTables.whole(planning.context(), sharded))
            .map(
                rows -> {
                  Rel.Scan local = (Rel.Scan) rows;
                  return local.reading(
                      local.local(),
                      local
                          .partitioning()
                          .map(
                              key -> scan.outputs().contains(key) ? key : null,
                              () -> Phrase.KEY_NOT_AMONG_COLUMNS.of(scan.label())));
                });
  }

  private Result<Rel.Source, Reason> table(
      Rel.Scan scan, Function<Relation.Sharded, Result<Table, Reason>> localTable) {
    ShardingKeys keys = planning.colocator().keys();
    if (scan.relation() instanceof Relation.Sharded sharded && sharded.distributed() != null) {
      Partitioning claimed = keys.of(sharded.distributed(), scan.ref());
      return localTable.apply(sharded).map(local -> scan.reading(local, claimed));
    }
    if (!(scan.relation() instanceof Relation.Plain plain)
        || shards.visibility(scan).partial() == null) {
      return Result.no(Phrase.NOT_DISTRIBUTED.of(scan.label()));
    }
    Partitioning claimed = Partitioning.UNKNOWN;
    for (Table distributed : plain.distributed()) {
      if (distributed.engine() instanceof Engine.Distributed engine
          && engine.local().equals(plain.table().name())) {
        claimed = claimed.and(keys.of(distributed, scan.ref()));
      }
    }
    return Result.yes(
        scan.reading(
            null, claimed.and(Partitioning.any(Phrase.NO_TABLE_PLACES_IT.of(scan.label())))));
  }

  private Result<Rel.Source, Reason> query(Rel.Derived derived) {
    boolean opens = derived.isView() && shards.visibility(derived).needsInitiator();
    Reason closed = opens ? againstOpening(derived) : null;
    if (closed != null) {
      return Result.no(closed);
    }
    if (derived.form() == Rel.Derived.Form.BY_NAME
        && derived.relation() instanceof Relation.Cte cte
        && !mayBeCopied(cte.definition(), derived.subplan())) {
      return Result.no(Phrase.CTE_IS_SHARED.of(derived.label()));
    }
    return planning
        .subplans()
        .onEachShard(derived.subplan(), shards)
        .then(
            plan ->
                derived.isView() && !plan.summary().safe()
                    ? Result.no(Phrase.VIEW_JOIN_NOT_COLOCATED.of(derived.label()))
                    : Result.yes(
                        opens
                            ? derived.with(plan).as(Rel.Derived.Form.IN_BRACKETS)
                            : derived.with(plan)));
  }

  /**
   * A broadcast is right whatever a view holds. So it is opened for speed only where that counts,
   * and where plans are validated.
   */
  private @Nullable Reason againstOpening(Rel.Derived view) {
    Context context = planning.context();
    if (!context.catalog().provesPlacement()
        || !context.mayRecast(Rule.COLOCATE_SUBQUERY)
        || !view.reads().readsShards()
        || !new Sizes(context).isLarge(view)) {
      return Phrase.VIEW_STAYS_CLOSED.of(view.label());
    }
    return Views.againstOpening(context, view);
  }

  /** A CTE that is also read whole gets a copy, which reads the local tables. */
  private boolean mayBeCopied(WithItem cte, Subplan query) {
    return !cte.isUsedUnseen()
        && (!cte.isShared()
            || (cte.isPlain()
                && (!cte.text().own() || planning.context().mayCopy(cte.span()))
                && !(planning.server().sendsSubqueriesAsText()
                    && query.reads().has(Fact.READS_CTE))));
  }
}
