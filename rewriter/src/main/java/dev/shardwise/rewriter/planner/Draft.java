package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.cost.Effort;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.cost.Pricing;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Plans;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.StatementPlan;
import java.util.Objects;
import java.util.stream.Stream;

/** The plan of one text, before it is written. */
record Draft(Context context, Estimates estimates, StatementPlan plan) {
  Plan emit() {
    return ChosenPlan.of(
        context.text().tokens(), Emitter.emit(plan, context.settings()), plan.assumed().whole());
  }

  Draft noting(Finding finding) {
    return new Draft(context, estimates, plan.noting(finding));
  }

  Effort effort() {
    return new Pricing(context, estimates).of(Objects.requireNonNull(plan.root()));
  }

  /** Whether its rows are not in doubt. */
  boolean isRight() {
    return doubts().noneMatch(Finding::doubtsRows);
  }

  boolean isWrong() {
    return doubts().anyMatch(Finding::isWrong);
  }

  private Stream<Finding> doubts() {
    QueryPlan root = Objects.requireNonNull(plan.root());
    return Stream.concat(
        plan.findings().stream(),
        root.summary().safe() ? Stream.empty() : Plans.findings(root).stream());
  }
}
