package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.RowOrder;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.cost.Effort;
import dev.shardwise.rewriter.distribute.Colocation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.ShardSkipping;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.edit.Trace;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.restate.Restater;
import dev.shardwise.rewriter.restate.Restaters;
import dev.shardwise.rewriter.restate.SameNames;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.syntax.Unreadable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tries each restating rule on a planned statement. It plans the new text, and goes on with that if
 * it is cheaper.
 */
record Restating(Catalog catalog, Session session, TextLimits limits) {
  Plan best(Draft written) {
    Context context = written.context();
    List<Restater> rules =
        Restaters.inOrder(context.server()).stream()
            .filter(rule -> !context.sharded().isEmpty() && context.mayRecast(rule.rule()))
            .toList();
    boolean mayTry =
        !rules.isEmpty() && meetsRows(context) && Restaters.mayTry(context) && written.isRight();
    return mayTry ? best(written, rules) : written.emit();
  }

  private static boolean meetsRows(Context context) {
    return context.selects().stream()
        .anyMatch(
            select ->
                select.hasInOrJoin() || select.isCorrelated() || select.query().comparesBranches());
  }

  private Plan best(Draft draft, List<Restater> rules) {
    if (rules.isEmpty()) {
      return draft.emit();
    }
    Context context = draft.context();
    Tokens tokens = context.text().tokens();
    Sizes sizes = new Sizes(context);
    Rule rule = rules.get(0).rule();
    List<Restater> later = rules.subList(1, rules.size());
    List<Emitter.Share> shares =
        context
            .ownSelects()
            .filter(select -> !RowOrder.isReliedOnBy(select))
            // WITH FILL also fills a column that the server finds to be the same as its key.
            .filter(select -> !select.has(Feature.FILL))
            .flatMap(select -> rules.get(0).apply(select, sizes, draft.estimates()).stream())
            .map(
                one ->
                    new Emitter.Share(
                        Finding.edit(one.site(), Strategy.KEEP, rule, one.why()), one.changes()))
            .toList();
    Draft next = shares.isEmpty() ? null : planned(draft, shares);
    if (next == null) {
      return best(draft, later);
    }
    if (!sizes.forced()) {
      Effort with = next.effort();
      Effort without = draft.effort();
      if (!with.beats(without)) {
        return best(
            draft.noting(estimate(Phrase.ESTIMATES_WITHOUT_RULE.of(without, rule.id(), with))),
            later);
      }
      next = next.noting(estimate(Phrase.ESTIMATES_WITH_RULE.of(rule.id(), with, without)));
    }
    // Written only now, so that it holds for none but the literals that the prices were made from.
    return new RestatedPlan(
        tokens.sql(), ChosenPlan.of(tokens, shares), best(next, later), List.of());
  }

  private static Finding estimate(Reason reason) {
    return Finding.note(Site.STATEMENT, Rule.ESTIMATE, reason);
  }

  /** Null unless the new text means the same, and has a right plan. */
  private @Nullable Draft planned(Draft draft, List<Emitter.Share> shares) {
    Context before = draft.context();
    Tokens tokens = before.text().tokens();
    try {
      Plan restating = ChosenPlan.of(tokens, shares);
      if (!limits.admit(restating.sql())) {
        return null;
      }
      BoundStatement bound =
          new BoundStatement(Tokens.of(restating.sql()).notingLiterals(), catalog, session);
      Context after = bound.context(before.options());
      boolean same =
          after.hint() == before.hint()
              && SameNames.hold(before, after, new Trace(restating.edits(), tokens.sql().length()));
      // A filter that has moved could skip shards, and so misplaced rows, that the written one does
      // not.
      Draft next =
          same && !new ShardSkipping(after, new Colocation(after, Map.of())).maySkip()
              ? bound.plan(after)
              : null;
      return next != null && next.isRight() ? next : null;
    } catch (Unreadable tooLarge) {
      return null;
    }
  }
}
