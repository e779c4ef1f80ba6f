package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.optimise.EarlyFilters;
import dev.shardwise.rewriter.relation.Assumed;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Proof;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Sharding;
import dev.shardwise.rewriter.relation.Side;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The colocated INs and JOINs of one SELECT that the initiator sends to the shards, with those of
 * the subqueries that each shard runs for it.
 *
 * @param pipelines that SELECT first
 */
record Colocations(List<Pipeline> pipelines, List<Step> steps) {

  /**
   * One IN or JOIN.
   *
   * @param ours false where the author wrote the local table, so that there is no other plan
   * @param mayBroadcast whether the kind of join allows that
   */
  record Step(Proof proof, Relation right, boolean ours, boolean mayBroadcast) {}

  static Colocations of(Pipeline sent) {
    Colocations all = new Colocations(new ArrayList<>(1), new ArrayList<>(1));
    all.collect(sent, new HashSet<>());
    return all;
  }

  private void collect(Pipeline plan, Set<QueryPlan> seen) {
    pipelines.add(plan);
    Side first = plan.first();
    Proof placed = first == null ? null : first.envelopeOrPlain().placed();
    if (first != null && placed != null) {
      steps.add(new Step(placed, first.input().relation(), true, false));
    }
    for (Operator.Join join : plan.joins()) {
      JoinStep step = join.step();
      add(join.proof(), step.right().relation(), join.findings(), step.treatsLeftRowsAlone());
    }
    plan.semiJoins().forEach(in -> add(in.proof(), in.in().right(), in.findings(), true));
    for (Node read : plan.reads()) {
      Node rows = read instanceof Node.ViewScan view && view.opened() ? view.definition() : read;
      if (rows instanceof QueryPlan inner
          && inner.runner() == QueryPlan.Runner.EACH_SHARD
          && seen.add(inner)) {
        inner.branches().forEach(branch -> collect(branch, seen));
      }
    }
  }

  private void add(
      @Nullable Proof proof, Relation right, List<Finding> findings, boolean mayBroadcast) {
    if (proof != null) {
      boolean ours =
          findings.stream()
              .anyMatch(
                  finding ->
                      finding.strategy() == Strategy.COLOCATE
                          && finding.effect() == Finding.Effect.EDIT
                          && (!finding.rule().optional()
                              || finding.rule() == Rule.GLOBAL_COULD_COLOCATE
                              || finding.rule() == Rule.COLOCATE_SUBQUERY));
      steps.add(new Step(proof, right, ours, mayBroadcast));
    }
  }

  /** The placements that the steps assume: ours, or those of the author. */
  List<Sharding> assumed(boolean ours) {
    return steps.stream()
        .filter(step -> step.ours() == ours)
        .flatMap(step -> step.proof().assumes().stream())
        .distinct()
        .toList();
  }

  /**
   * For each read of that table on the shards, its conditions on those columns. Empty unless every
   * read has some.
   */
  List<Assumed.Filters> filters(Context context, Sharding claim, List<String> columns) {
    List<Assumed.Filters> all = new ArrayList<>();
    for (Pipeline plan : pipelines) {
      if (plan.reads().stream().anyMatch(Node.ViewScan.class::isInstance)
          || plan.semiJoins().stream().anyMatch(in -> !in.isGlobal() && scans(in.right(), claim))) {
        return List.of();
      }
      List<Side> sides = plan.sides();
      for (int position = 0; position < sides.size(); position++) {
        Side side = sides.get(position);
        if (side.exchange() != Exchange.BROADCAST && scans(side.rows(), claim)) {
          List<Scalar> conditions =
              EarlyFilters.withClock(context, Objects.requireNonNull(plan.chain()), position)
                  .stream()
                  .filter(filter -> readsOnly(filter, columns))
                  .toList();
          if (conditions.isEmpty() || !plan.select().text().own()) {
            return List.of();
          }
          all.add(new Assumed.Filters(claim.table().name(), plan, side.input(), conditions));
        }
      }
    }
    return all;
  }

  private static boolean scans(Node node, Sharding claim) {
    return node instanceof Node.Scan scan
        && (scan.table() instanceof Relation.Sharded sharded
            ? claim.table().equals(sharded.distributed())
            : scan.table() instanceof Relation.Plain plain
                && plain.distributed().contains(claim.table()));
  }

  private static boolean readsOnly(Scalar filter, List<String> columns) {
    return filter.references().stream()
        .allMatch(
            name ->
                name.referent() instanceof ColumnId column
                    && !column.is(Column.Kind.ALIAS)
                    && columns.contains(column.name()));
  }
}
