package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.layout.Doubts;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges the query of a mutation or a materialized view, which each node runs as it is written,
 * over its own rows. That is a colocated SELECT with no other plan.
 */
public final class StoredQuery {
  /**
   * What is wrong with it.
   *
   * @param assumed the tables whose placement the rest of it is right by
   */
  public record Judgement(List<Finding> problems, Set<TableName> assumed) {}

  private final Planning planning;
  private final Context context;
  private final Set<Subplan> seen = new HashSet<>();
  private final Judgement judgement = new Judgement(new ArrayList<>(), new HashSet<>());

  StoredQuery(Planning planning) {
    this.planning = planning;
    this.context = planning.context();
  }

  Judgement judge(Subplan query) {
    if (query.first().isOwnText() && seen.add(query)) {
      query.blocks().stream().filter(block -> !block.tables().isEmpty()).forEach(this::judge);
    }
    return judgement;
  }

  private void judge(Block block) {
    Rel.Source first = block.source(0);
    if (first instanceof Rel.Derived derived) {
      judge(derived.subplan());
    }
    Shards shards = shardsOf(block);
    if (shards.tables().isEmpty()) {
      return;
    }
    OnShards run = new OnShards(planning, shards, block, new Hazards(context, block), true);
    Partitioning rows =
        first.reads().readsShards()
            ? Partitioning.any(Phrase.FIRED_BEFORE_SHARDING.of())
            : run.localReading().of(block, 0).fold(Partitioning::of, Partitioning::any);
    for (int index = 0; index < block.joins().size(); index++) {
      Rel.Join join = block.joins().get(index);
      Relation partial = partial(shards, join.site(), block.source(index + 1));
      if (partial != null) {
        join = new JoinStrategies(run, index, rows).asStored(partial);
        note(join.choice(), Rel.sourceOf(join.right()));
      }
      rows = rows.after(join);
    }
    for (Expression.Subquery subquery : block.subqueries()) {
      boolean own = subquery.ref().isWrittenIn(block);
      Site site =
          !subquery.ref().isScalar()
              ? subquery.site()
              : (own ? ((Rel.Derived) subquery.source()).subplan().first() : block)
                  .site()
                  .about("subquery");
      Relation partial =
          own || subquery.ref().isScalar() ? partial(shards, site, subquery.source()) : null;
      if (partial != null && subquery.ref().isScalar()) {
        judgement
            .problems()
            .add(
                Doubts.partial(
                    site,
                    shards,
                    partial,
                    Phrase.EACH_NODE_SEES_OWN_ROWS.of(partial.label()),
                    null));
      } else if (partial != null) {
        Expression.Subquery in = new InStrategies(run, subquery, rows).asStored(partial);
        note(in.choice(), in.source());
      }
    }
  }

  /** Those that its rows are spread over; or, for an unsharded table, those of what it meets. */
  private Shards shardsOf(Block block) {
    Set<Relation.Sharded> tables = new LinkedHashSet<>();
    block.allSources().stream()
        .flatMap(source -> source.reads().onOwnNode().stream())
        .flatMap(
            read ->
                read instanceof Relation.Plain plain
                    ? plain.distributed().stream()
                    : Stream.empty())
        .max(
            Comparator.comparing(
                table -> ((Engine.Distributed) table.engine()).shardingKey() != null))
        .ifPresent(table -> tables.add(Relation.Sharded.of(table)));
    return new Shards(context, tables);
  }

  /**
   * The table of a right side that each node has only a part of, or null. A Distributed one is
   * reported elsewhere, and one that some nodes lack here.
   */
  private @Nullable Relation partial(Shards shards, Site site, Rel.Source right) {
    Shards.Visibility visibility = shards.visibility(right);
    for (Relation read : right.reads().onOwnNode()) {
      Table table = read.table();
      if (table != null
          && visibility.absent() != null
          && shards.presences().asked(table) == Presence.SOME_NODES) {
        judgement
            .problems()
            .add(
                Finding.doubt(
                        site,
                        Rule.INITIATOR_ONLY_TABLE,
                        Phrase.OTHER_NODES_LACK_ROWS.of(read.label()))
                    .wrongAsWritten(context.statement().onCluster()));
      }
    }
    return right.reads().readsShards() || visibility.unknown() != null
        ? null
        : visibility.partial();
  }

  private void note(Choice choice, Rel.Source right) {
    List<Block> inside = Subplan.blocksIn(right);
    Stream.concat(
            choice.findings().stream(), inside.stream().flatMap(block -> block.findings().stream()))
        .filter(Finding::doubtsRows)
        .forEach(judgement.problems()::add);
    Stream.concat(Stream.of(choice), inside.stream().flatMap(block -> block.choices().stream()))
        .map(Choice::colocation)
        .filter(Objects::nonNull)
        .flatMap(one -> one.assumes().stream())
        .filter(claim -> !planning.colocator().isTrusted(claim))
        .forEach(claim -> judgement.assumed().add(claim.table().name()));
  }
}
