package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.BoundQuery;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.scope.Relation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Plans the queries that the initiator starts. The first table of a SELECT decides where its INs
 * and JOINs run: on the shards if that table is sharded, and otherwise on the initiator.
 */
final class QueryPlanner {
  final Context context;
  final Colocation colocation;
  private final Map<BoundQuery, Outcome> planned = new HashMap<>();
  private final Set<Block> inViewFunction = new HashSet<>();
  private final Map<Shards, LocalReading> readings = new HashMap<>();

  /** Whether any subquery of the statement reads a column of a SELECT around it. */
  final boolean correlated;

  QueryPlanner(Context context) {
    this.context = context;
    this.colocation = new Colocation(context);
    this.correlated =
        context.server.hasCorrelatedSubqueries()
            && context.blocks.stream().anyMatch(block -> !block.names().correlations().isEmpty());
  }

  Outcome statement(Relation query) {
    return once(query, new Site(context.statement.parts().get(0).span(), "statement"), true);
  }

  /** Plans a table of FROM that is read from the initiator. */
  Outcome once(Input input) {
    return once(input.relation(), Site.of(input), true);
  }

  Outcome once(Membership membership) {
    return once(membership.right(), Site.of(membership), false);
  }

  Outcome scalars(Block block) {
    Outcome outcome = new Outcome();
    block.scalars().forEach(scalar -> outcome.add(once(scalar, false)));
    return outcome;
  }

  LocalReading localReading(Shards shards) {
    return readings.computeIfAbsent(shards, unused -> new LocalReading(this, shards));
  }

  private Outcome once(Relation relation, Site site, boolean labelsShow) {
    if (relation instanceof Relation.View view) {
      return view(view, site);
    }
    if (relation instanceof Relation.Derived derived) {
      if (derived.isViewFunction()) {
        inViewFunction.addAll(derived.query().blocks());
      }
      return once(derived.query(), labelsShow || derived.named());
    }
    return relation instanceof Relation.Sharded ? new Outcome().fanOut() : new Outcome();
  }

  private Outcome once(BoundQuery query, boolean labelsShow) {
    Outcome outcome = planned.get(query);
    if (outcome == null) {
      outcome =
          new Outcome().addAll(labelsShow ? KnownFaults.ofSetOperation(context, query) : List.of());
      for (Block block : query.blocks()) {
        outcome
            .add(block(block, labelsShow && context.guards(Safeguard.LABELS_KEPT)))
            .add(scalars(block));
      }
      planned.put(query, outcome);
    }
    return outcome;
  }

  /** A view's definition cannot be edited, so what is wrong in it is reported where it is used. */
  private Outcome view(Relation.View view, Site site) {
    Outcome inside = once(view.query(), false);
    Outcome outcome = inside.withoutChoices();
    for (Choice choice : inside.choices()) {
      Rule rule = choice.rule();
      if (!rule.optional() && rule.severity().compareTo(Severity.WARNING) >= 0) {
        String reason =
            "The definition of "
                + view.label()
                + " needs a change that only its owner can make: "
                + choice.site().subject()
                + " breaks rule "
                + rule.id()
                + ".";
        boolean onlySlow = rule == Rule.HIDDEN_FAN_OUT;
        outcome.add(
            onlySlow
                ? Choice.note(site, rule, reason)
                : Choice.doubt(
                    site, rule.severity() == Severity.ERROR ? Rule.NO_SAFE_PLAN : rule, reason));
      }
    }
    return outcome;
  }

  private boolean isHiddenAlready(Block block) {
    return inViewFunction.contains(block)
        && context.blocks.stream()
            .noneMatch(inner -> inner.names().correlations().contains(block.names()));
  }

  private Outcome block(Block block, boolean labelsShow) {
    InitiatorRun initiator = new InitiatorRun(this, block, labelsShow);
    if (block.inputs().isEmpty()) {
      return initiator.memberships();
    }
    Chain written = Chain.of(block, context.server);
    if (correlated && context.isEditable(block) && !isHiddenAlready(block)) {
      return new Gather(this, written, initiator).forCorrelation();
    }
    Optional<JoinOrder.Reordered> better = new JoinOrder(this, written).better();
    if (better.isPresent()) {
      try {
        return ShardRun.start(this, better.get().chain(), labelsShow).reorderedBy(better.get());
      } catch (Obstacle obstacle) {
        // The written order may do without gathering, and is no worse if it cannot.
      }
    }
    if (!(written.first().relation() instanceof Relation.Sharded)) {
      return initiator.asWritten(written);
    }
    try {
      return ShardRun.start(this, written, labelsShow).outcome();
    } catch (Obstacle obstacle) {
      return new Gather(this, written, initiator).around(obstacle);
    }
  }
}
