package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Cost;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.scope.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Wraps the first table in a subquery, so that the SELECT runs once, on the initiator. */
final class Gather {
  private final QueryPlanner planner;
  private final Context context;
  private final Chain chain;
  private final Block block;
  private final InitiatorRun initiator;

  Gather(QueryPlanner planner, Chain chain, InitiatorRun initiator) {
    this.planner = planner;
    this.context = planner.context;
    this.chain = chain;
    this.block = chain.block();
    this.initiator = initiator;
  }

  Outcome around(Obstacle obstacle) {
    try {
      requireWholeTables();
      Outcome outcome = new Outcome();
      List<Change> changes = new ArrayList<>();
      // They would answer to the alias that the first table gets.
      List<Input> namesakes = new Namesakes(context, block).of(chain.first());
      for (int position = 0; position <= chain.steps().size(); position++) {
        Input input = chain.input(position);
        Narrowing narrowing = new Narrowing(planner, chain, position, Strategy.GATHER);
        if (position == 0 || namesakes.contains(input) || needsSubquery(input)) {
          Narrowing.Wrapped wrapped = narrowing.required(false);
          changes.addAll(wrapped.changes());
          outcome.add(wrapped.optimisations());
        } else if (input.relation() instanceof Relation.Sharded) {
          outcome.add(narrowing.optional());
        }
        outcome.add(planner.once(input));
      }
      chain.steps().forEach(step -> changes.addAll(JoinSpelling.withoutGlobal(step)));
      outcome.add(initiator.memberships());
      addJoins(obstacle, changes, outcome);
      if (obstacle.site.equals(Site.of(chain.first()))) {
        String reason = "The initiator reads this table through a subquery, because ";
        outcome.add(
            Choice.of(
                obstacle.site,
                Strategy.GATHER,
                obstacle.rule,
                reason + obstacle.because() + ".",
                changes));
      }
      for (Membership in : block.memberships()) {
        if (Site.of(in).equals(obstacle.site)) {
          outcome.replace(
              gathered(obstacle, changes)
                  .priced(
                      context.costs.onShards(
                          in.right(), in.global(), planner.once(in), initiator.below().count())));
        }
      }
      return outcome;
    } catch (Refusal refusal) {
      String reason =
          "It cannot run on the shards, because "
              + obstacle.because()
              + ". It cannot be gathered, because "
              + refusal.because()
              + ".";
      return new Outcome().fanOut().add(Choice.doubt(obstacle.site, Rule.NO_SAFE_PLAN, reason));
    }
  }

  private boolean needsSubquery(Input right) {
    return Prewhere.reads(block, right)
        || (!context.server.newAnalyzer()
            && right.relation() instanceof Relation.Sharded
            && new ShardFaults(context, block).readsComputedColumn(right));
  }

  private void addJoins(Obstacle obstacle, List<Change> changes, Outcome outcome) {
    for (Step step : chain.steps()) {
      Relation right = step.right().relation();
      Choice.Price price =
          context.costs.onShards(
              right,
              step.written().head().global(),
              planner.once(step.right()),
              initiator.below().count());
      String reason =
          "The initiator runs this join, as it must run " + obstacle.site.subject() + ".";
      Rule rule =
          context.readsShards(right) && !step.written().head().global()
              ? Rule.DOUBLE_DISTRIBUTED
              : Rule.RIGHT_AS_WRITTEN;
      Choice choice =
          step.site().equals(obstacle.site)
              ? gathered(obstacle, changes)
              : Choice.of(
                  step.site(),
                  Strategy.GATHER,
                  rule,
                  reason,
                  rule == Rule.RIGHT_AS_WRITTEN ? List.of() : changes);
      outcome.add(choice.priced(price));
    }
  }

  private static Choice gathered(Obstacle obstacle, List<Change> changes) {
    return Choice.of(
        obstacle.site,
        Strategy.GATHER,
        obstacle.rule,
        "The initiator reads both sides and runs it once, because " + obstacle.because() + ".",
        changes);
  }

  /** On the initiator, a table that the author meant each shard to read would lose rows. */
  private void requireWholeTables() throws Refusal {
    if (context.server.leavesShardsUnmerged()) {
      throw new Refusal("distributed_group_by_no_merge asks for a result from each shard");
    }
    // GLOBAL says that the initiator's rows are the ones that count.
    Map<Relation, Boolean> needsWhole = new LinkedHashMap<>();
    for (Step step : chain.steps()) {
      needsWhole.merge(
          step.right().relation(), !step.written().head().global(), Boolean::logicalOr);
    }
    block
        .memberships()
        .forEach(in -> needsWhole.merge(in.right(), !in.global(), Boolean::logicalOr));
    for (Map.Entry<Relation, Boolean> right : needsWhole.entrySet()) {
      Shards.Sight sight = initiator.below().sight(right.getKey());
      Relation doubtful = sight.doubtful();
      if (doubtful != null && (right.getValue() || !doubtful.equals(sight.unseen()))) {
        throw new Refusal(
            "the initiator "
                + (sight.partial() != null ? "has" : "may have")
                + " only its own rows of "
                + doubtful.label());
      }
    }
  }

  /**
   * The server refuses a correlated subquery anywhere in a statement that names a Distributed
   * table, but does not look inside {@code view()}.
   */
  Outcome forCorrelation() {
    Outcome outcome = new Outcome();
    for (int position = 0; position <= chain.steps().size(); position++) {
      Input input = chain.input(position);
      outcome.add(planner.once(input));
      if (input.relation() instanceof Relation.Sharded) {
        outcome.add(hide(position));
      }
    }
    for (Membership in : block.memberships()) {
      if (in.right() instanceof Relation.Sharded) {
        outcome.add(
            Choice.doubt(
                Site.of(in),
                Rule.NO_SAFE_PLAN,
                "The server refuses a correlated subquery beside a bare Distributed table. Write IN (SELECT * FROM ...)."));
      }
    }
    return outcome.add(initiator.memberships());
  }

  private Outcome hide(int position) {
    Site site = Site.of(chain.input(position));
    String problem =
        "The server refuses a correlated subquery in a statement with a Distributed table";
    try {
      requireWholeTables();
      Narrowing.Wrapped wrapped =
          new Narrowing(planner, chain, position, Strategy.GATHER).required(true);
      Choice choice =
          Choice.of(
              site,
              Strategy.GATHER,
              Rule.CORRELATED_SUBQUERY,
              problem + ", so the initiator reads this one through view().",
              wrapped.changes());
      return wrapped
          .optimisations()
          .addAll(StatementSettings.allowDecorrelation(context, Site.STATEMENT))
          .add(choice.priced(new Choice.Price(Cost.N, Cost.N, initiator.below().count())));
    } catch (Refusal refusal) {
      return new Outcome()
          .add(
              Choice.doubt(
                  site,
                  Rule.NO_SAFE_PLAN,
                  problem + ". It cannot be gathered, because " + refusal.because() + "."));
    }
  }
}
