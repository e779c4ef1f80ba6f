package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.check.Checks;
import dev.shardwise.rewriter.check.DataAssumptions;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.cost.Cost;
import dev.shardwise.rewriter.cost.CostModel;
import dev.shardwise.rewriter.distribute.ExchangePlanner;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.optimise.Rules;
import dev.shardwise.rewriter.optimise.Tools;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.StatementPlan;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plan of one form of a statement, before it is written.
 *
 * @param asWritten the plan of the user's own form, if this is another
 * @param cause the rule that gave it this form
 */
record Draft(
    Context context, CostModel costs, StatementPlan plan, @Nullable Draft asWritten, Rule cause) {
  static Draft of(Context context) {
    return of(context, Map.of());
  }

  /** With no colocation of these tables, for the reasons given. */
  static Draft of(Context context, Map<TableName, Reason> unproven) {
    CostModel costs =
        new CostModel(
            context, new Cardinality(context, condition -> Emitter.text(context, condition)));
    StatementPlan plan = plan(context, costs, new HashMap<>(unproven));
    return new Draft(
        context,
        costs,
        context.hint() == Hint.MISTYPED
            ? plan.noting(Finding.note(Site.STATEMENT, Rule.BAD_HINT, Phrase.HINT_USAGE.of()))
            : plan,
        null,
        Rule.RIGHT_AS_WRITTEN);
  }

  /** Each round takes at least one table out of colocation. */
  private static StatementPlan plan(
      Context context, CostModel costs, Map<TableName, Reason> unproven) {
    Colocator colocator = new Colocator(context, unproven);
    Limits limits = new Limits(context);
    Subplan root =
        new ExchangePlanner(
                context,
                colocator,
                limits,
                planner -> new Rules(new Tools(context, costs, colocator, limits, planner)))
            .plan(context.tree());
    StatementPlan checked = Checks.of(context, colocator, limits, root);
    return new DataAssumptions(context, colocator, costs)
        .of(root)
        .fold(
            checked::with,
            refused -> {
              unproven.putAll(refused);
              return plan(context, costs, unproven);
            });
  }

  /** The plan of the form that this rule has made of it. */
  Draft then(Rule rule, Context other) {
    Draft next = of(other);
    return new Draft(
        other, next.costs, next.plan, Objects.requireNonNullElse(asWritten, this), rule);
  }

  Subplan root() {
    return Objects.requireNonNull(plan.root());
  }

  ChosenPlan emit() {
    Emitter.Emitted emitted = Emitter.emit(context, plan);
    return ChosenPlan.of(
        context.text().tokens(),
        asWritten == null ? emitted : blaming(emitted, asWritten),
        plan.assumed().whole(),
        List.of());
  }

  /**
   * A decision names the rule that the user's IN or JOIN breaks, and what that would cost, whatever
   * form it has now.
   */
  private Emitter.Emitted blaming(Emitter.Emitted emitted, Draft original) {
    Map<Site, Finding> written = new HashMap<>();
    original.root().findings().stream()
        .filter(Finding::isPriced)
        .forEach(finding -> written.putIfAbsent(finding.site(), finding));
    Map<Site, Rule> causes = new HashMap<>();
    emitted.attributions().stream()
        .map(Emitter.Attribution::finding)
        .filter(one -> one.rule() == Rule.DECORRELATE)
        .forEach(one -> causes.put(one.site(), one.rule()));
    return new Emitter.Emitted(
        emitted.changes(),
        Lists.map(
            emitted.attributions(),
            one -> {
              Finding now = one.finding();
              Finding was = written.get(now.site());
              if (!now.isPriced() || !now.isSafe()) {
                return one;
              }
              if (was == null) {
                return new Emitter.Attribution(
                    now.by(causes.getOrDefault(now.site(), now.rule())), one.changes());
              }
              boolean wasRight = was.rule() == Rule.RIGHT_AS_WRITTEN;
              Finding blamed =
                  now.by(
                          wasRight && now.effect() == Finding.Effect.EDIT
                              ? causes.getOrDefault(now.site(), cause)
                              : was.rule())
                      .priced(
                          new Finding.Price(
                              was.price().before(), now.price().after(), now.price().shards()));
              return wasRight || now.effect() == Finding.Effect.EDIT
                  ? new Emitter.Attribution(blamed, one.changes())
                  : new Emitter.Attribution(
                      blamed.under(
                          now.reason().says(Phrase.INITIATOR_JOINS)
                              ? Strategy.GATHER
                              : now.strategy()),
                      emitted.changes());
            }),
        emitted.filters());
  }

  Draft noting(Reason estimates) {
    return new Draft(
        context,
        costs,
        plan.noting(Finding.note(Site.STATEMENT, Rule.ESTIMATE, estimates)),
        asWritten,
        cause);
  }

  Cost cost() {
    return costs.of(root());
  }

  /** Whether its rows are not in doubt. */
  boolean isRight() {
    return doubts().noneMatch(Finding::doubtsRows);
  }

  boolean isWrong() {
    return doubts().anyMatch(Finding::isWrong);
  }

  private Stream<Finding> doubts() {
    return Stream.concat(
        plan.findings().stream(),
        root().summary().safe() ? Stream.empty() : root().findings().stream());
  }
}
