package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Distribution;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Plans;
import dev.shardwise.rewriter.relation.Proof;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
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
  private final Set<BoundQuery> seen = new HashSet<>();
  private final Judgement judgement = new Judgement(new ArrayList<>(), new HashSet<>());

  StoredQuery(Planning planning) {
    this.planning = planning;
    this.context = planning.context();
  }

  Judgement judge(BoundQuery query) {
    if (query.text().own() && seen.add(query)) {
      query.branches().stream().filter(select -> !select.inputs().isEmpty()).forEach(this::judge);
    }
    return judgement;
  }

  private void judge(BoundSelect select) {
    Chain chain = Chain.of(select);
    Relation first = chain.first().relation();
    Optional.ofNullable(first.query()).ifPresent(this::judge);
    Shards shards = shardsOf(select);
    if (shards.tables().isEmpty()) {
      return;
    }
    OnShards run = new OnShards(planning, shards, chain, Hazards.of(context, chain), true);
    Distribution rows =
        first.reach().readsShards()
            ? Distribution.none(Phrase.FIRED_BEFORE_SHARDING.of())
            : run.localReading()
                .of(select, chain.first())
                .fold(Side::distribution, Distribution::none);
    for (int index = 0; index < chain.steps().size(); index++) {
      JoinStep step = chain.steps().get(index);
      Relation partial = partial(shards, Site.of(step), step.right().relation());
      if (partial != null) {
        Operator.Join join = new JoinStrategies(run, index, rows).asStored(partial);
        note(join.findings(), join.proof(), join.right().rows());
        rows = join.apply(rows);
      } else if (step.padsLeft()) {
        rows = Distribution.none(Phrase.KEY_ON_OPTIONAL_SIDE.of());
      }
    }
    for (Membership in : select.memberships()) {
      Relation partial = in.text().own() ? partial(shards, Site.of(in), in.right()) : null;
      if (partial != null) {
        Operator.SemiJoin semiJoin = new InStrategies(run, in, rows).asStored(partial);
        note(semiJoin.findings(), semiJoin.proof(), semiJoin.right());
      }
    }
    for (Scalar.Subquery scalar : select.subqueries()) {
      Site site =
          Site.of(scalar.query().text().own() ? scalar.query().first() : select, "subquery");
      Relation partial = partial(shards, site, new Relation.Subquery(scalar.query(), false));
      if (partial != null) {
        judgement
            .problems()
            .add(
                Doubts.partial(
                    site,
                    shards,
                    partial,
                    Phrase.EACH_NODE_SEES_OWN_ROWS.of(partial.label()),
                    null));
      }
    }
  }

  /** Those that its rows are spread over; or, for an unsharded table, those of what it meets. */
  private Shards shardsOf(BoundSelect select) {
    Set<Relation.Sharded> tables = new LinkedHashSet<>();
    Stream.concat(
            Context.relationsOf(select),
            select.subqueries().stream().map(one -> new Relation.Subquery(one.query(), false)))
        .flatMap(relation -> relation.reach().onOwnNode().stream())
        .flatMap(
            read ->
                read instanceof Relation.Plain plain
                    ? plain.distributed().stream()
                    : Stream.empty())
        .max(
            Comparator.comparing(
                table -> ((Engine.Distributed) table.engine()).shardingKey() != null))
        .ifPresent(
            table ->
                tables.add(
                    new Relation.Sharded(
                        table.name().toString(),
                        table,
                        ((Engine.Distributed) table.engine()).cluster(),
                        table)));
    return new Shards(context, tables);
  }

  /**
   * The table of a right side that each node has only a part of, or null. A Distributed one is
   * reported elsewhere, and one that some nodes lack here.
   */
  private @Nullable Relation partial(Shards shards, Site site, Relation right) {
    Shards.Sight sight = shards.sight(right);
    for (Relation read : right.reach().onOwnNode()) {
      Table table = read.table();
      if (table != null
          && sight.absent() != null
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
    return right.reach().readsShards() || sight.unknown() != null ? null : sight.partial();
  }

  private void note(List<Finding> findings, @Nullable Proof proof, Node right) {
    Stream.concat(findings.stream(), Plans.findings(right).stream())
        .filter(Finding::doubtsRows)
        .forEach(judgement.problems()::add);
    Stream.concat(
            Stream.ofNullable(proof),
            Plans.pipelines(right).stream().flatMap(inner -> inner.proofs().stream()))
        .flatMap(one -> one.assumes().stream())
        .filter(claim -> !planning.colocation().isTrusted(claim))
        .forEach(claim -> judgement.assumed().add(claim.table().name()));
  }
}
