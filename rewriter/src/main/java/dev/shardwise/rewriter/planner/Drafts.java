package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Estimate;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.BoundStatement;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.cost.Cost;
import dev.shardwise.rewriter.cost.Prices;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.layout.ShardSkipping;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.recast.Mends;
import dev.shardwise.rewriter.recast.RecastRule;
import dev.shardwise.rewriter.recast.Recaster;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The plans for one query, from the best to the plainest. The first whose text the server takes is
 * sent.
 */
final class Drafts {
  private final BoundStatement bound;
  private final Options options;
  private final TextLimits limits;
  private final Draft written;

  Drafts(BoundStatement bound, Options options) {
    this.bound = bound;
    this.options = options;
    // Read first, so that the plan notes the literals that the limits come from.
    this.limits = TextLimits.of(bound.server().settings());
    this.written = mended(bound.context(options));
  }

  /** The plan for what the statement means on one node. */
  private static Draft mended(Context start) {
    Subplan tree = new Mends(start).spreadFinal();
    if (start.options().output() == Options.Output.UNPARSED) {
      tree = tree.everywhere(subplan -> start.bound().normaliser().of(subplan).orElse(subplan));
    }
    Context context = tree.equals(start.tree()) ? start : start.over(tree);
    Draft draft = Draft.of(context);
    Subplan whole = draft.isWrong() ? new Mends(context).wholeTables() : tree;
    return whole.equals(tree)
        ? draft
        : draft.then(Rule.LOCAL_JOIN_NOT_COLOCATED, context.over(whole));
  }

  Plan plan() {
    return plan(best());
  }

  Estimate estimate() {
    Draft best = best();
    Cost cost = best.cost();
    return new Estimate(
        plan(best), best.costs().prices().of(cost), cost.amount(Cost.Of.BYTES_SENT));
  }

  private Plan plan(Draft best) {
    ChosenPlan recast = best.emit();
    if (best.context().tree().equals(written.context().tree())) {
      return fitted(recast, best);
    }
    return recast.placesEveryParameter()
        ? FittedPlan.of(recast, () -> fitted(written.emit(), written), limits)
        : fitted(written.emit(), written);
  }

  private Plan fitted(Plan plan, Draft draft) {
    return plan.optimised() || draft.root().all(false).stream().anyMatch(Subplan::isUnparsed)
        ? FittedPlan.of(plan, () -> plain().emit(), limits)
        : plan;
  }

  private Draft plain() {
    return mended(bound.context(options.withoutOptimisations()));
  }

  /** The tree of {@link #plan}. */
  List<String> tree() {
    Draft best = best();
    String sql = plan(best).sql();
    Draft sent =
        Stream.of(best, written)
            .filter(draft -> draft.emit().sql().equals(sql))
            .findFirst()
            .orElseGet(this::plain);
    return Lists.plus(
        TreePrinter.lines(sent.root(), sent.costs().cardinality()), sent.cost().toString());
  }

  /** Tries each recasting rule in turn, and goes on with its tree if that has a cheaper plan. */
  private Draft best() {
    Context context = written.context();
    Draft best = written;
    for (RecastRule rule :
        Recaster.mayTry(context) && written.isRight()
            ? Recaster.rules(context)
            : List.<RecastRule>of()) {
      best = context.mayRecast(rule.id()) ? cheaper(best, rule) : best;
    }
    return unlessGlobalIsAsGood(best);
  }

  /**
   * GLOBAL alone, with each side filtered, is what the server's own setting would do. It needs no
   * validation of placement, and no estimate.
   */
  private Draft unlessGlobalIsAsGood(Draft best) {
    Context context = written.context();
    Sizes sizes = new Sizes(context);
    if (sizes.forced()
        || context.hint() != Hint.NONE
        || !context.hasInOrJoin()
        || !context.server().isOptimisedFor()
        || context.sharded().stream().noneMatch(sizes::isLarge)
        || !best.isRight()
        || !best.root().summary().rewrites()) {
      return best;
    }
    Map<TableName, Reason> unproven = new HashMap<>();
    context.sharded().stream()
        .flatMap(table -> Stream.ofNullable(table.distributed()))
        .forEach(table -> unproven.put(table.name(), Phrase.VALIDATION_COSTS_MORE.of()));
    Draft global =
        Draft.of(new Context(bound, context.parts(), options.withOnlyFilters()), unproven);
    Prices prices = best.costs().prices();
    return written.asWritten() != null
            || !global.isRight()
            || prices.beats(best.cost(), global.cost())
            || prices.dominates(best.cost(), global.cost())
        ? best
        : global.noting(
            Phrase.ESTIMATES_OF_GLOBAL.of(
                prices.describe(global.cost()), prices.describe(best.cost())));
  }

  private static Draft cheaper(Draft draft, RecastRule rule) {
    Subplan tree = new Recaster(draft.context(), draft.costs().cardinality()).apply(rule);
    Context after = tree.equals(draft.context().tree()) ? null : draft.context().over(tree);
    // A filter that has moved could skip shards, and so misplaced rows, that the written one does
    // not.
    Draft next =
        after == null || new ShardSkipping(after, new Colocator(after, Map.of())).maySkip()
            ? null
            : draft.then(rule.id(), after);
    if (next == null || !next.isRight()) {
      return draft;
    }
    if (new Sizes(draft.context()).forced()) {
      return next;
    }
    Prices prices = draft.costs().prices();
    String with = prices.describe(next.cost());
    String without = prices.describe(draft.cost());
    return prices.beats(next.cost(), draft.cost())
        ? next.noting(Phrase.ESTIMATES_WITH_RULE.of(rule.id().id(), with, without))
        : draft.noting(Phrase.ESTIMATES_WITHOUT_RULE.of(without, rule.id().id(), with));
  }
}
