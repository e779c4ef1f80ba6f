package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes one side of a join smaller before it travels, by each rule that applies. */
final class Narrowing {
  /** One way to make a side smaller. */
  interface Way {
    Rule rule();

    /** Adds to the subquery, and returns why that is right; or changes nothing and is empty. */
    Optional<String> apply(Narrowing side, Subselect subquery);
  }

  /** The changes that wrap a table, and the choices of the rules that share the wrapping. */
  record Wrapped(List<Change> changes, Outcome optimisations) {}

  private static final List<Way> WAYS =
      List.of(new FilterEarly(), new CutToLeftKeys(), new PruneColumns());

  final QueryPlanner planner;
  final Context context;
  final Sizes sizes;
  final Chain chain;
  final int position;
  final Input input;
  final Strategy strategy;

  /** Whether the first table is read as a local table, inside a colocated subquery. */
  final boolean nested;

  final Outcome outcome = new Outcome();
  private double estimate;

  Narrowing(QueryPlanner planner, Chain chain, int position, Strategy strategy) {
    this(planner, chain, position, strategy, false);
  }

  Narrowing(ShardRun run, int position, Strategy strategy) {
    this(run.planner, run.chain, position, strategy, run.nested);
  }

  private Narrowing(
      QueryPlanner planner, Chain chain, int position, Strategy strategy, boolean nested) {
    this.nested = nested;
    this.planner = planner;
    this.context = planner.context;
    this.sizes = new Sizes(context);
    this.chain = chain;
    this.position = position;
    this.input = chain.input(position);
    this.strategy = strategy;
    this.estimate = input.relation().query() == null ? sizes.rows(input.relation()) : Sizes.UNKNOWN;
  }

  /** Wraps the table only if some rule gains by it. */
  Outcome optional() {
    Subselect subquery = new Subselect(context, chain.block(), input);
    double whole = estimate;
    boolean swapsColumns =
        strategy == Strategy.BROADCAST
            && new ShardFaults(context, chain.block()).swapsColumnsOfGlobalSubquery();
    Map<Rule, String> applied =
        context.labelsCountSubqueries
                || Prewhere.reads(chain.block(), input)
                || swapsColumns
                || losesGuards(context.writes())
            ? Map.of()
            : apply(subquery);
    try {
      new Namesakes(context, chain.block()).requireNone(input);
      return applied.isEmpty() ? new Outcome() : choices(applied, subquery.changes(false));
    } catch (Refusal refusal) {
      estimate = whole;
      return new Outcome();
    }
  }

  /** Wraps the table in any case. */
  Wrapped required(boolean asView) throws Refusal {
    if (strategy != Strategy.GATHER) {
      new Namesakes(context, chain.block()).requireNone(input);
    }
    Subselect subquery = new Subselect(context, chain.block(), input);
    Map<Rule, String> applied = asView ? Map.of() : apply(subquery);
    List<Change> changes = subquery.changes(asView);
    if (losesGuards(false)) {
      outcome.add(StatementSettings.keepGuards(context, Site.of(input)));
    }
    return new Wrapped(changes, choices(applied, changes));
  }

  /** The old analyzer copies the conditions of WHERE into a subquery in reverse. */
  private boolean losesGuards(boolean anyDoubt) {
    return context.server.pushesPredicatesAsText()
        && new Totality(chain.block()).hasGuardedCondition(anyDoubt);
  }

  /** About how many rows are left, or {@link Sizes#UNKNOWN}. */
  double estimate() {
    return estimate;
  }

  void expectShare(double share) {
    estimate *= share;
  }

  private Map<Rule, String> apply(Subselect subquery) {
    Map<Rule, String> applied = new EnumMap<>(Rule.class);
    if (context.mayOptimise(chain.block()) && sizes.isLarge(input.relation()) && mayWrap()) {
      for (Way way : WAYS) {
        if (context.allows(way.rule())) {
          way.apply(this, subquery).ifPresent(reason -> applied.put(way.rule(), reason));
        }
      }
    }
    return applied;
  }

  private boolean mayWrap() {
    boolean natural = chain.steps().stream().anyMatch(step -> step.written().head().natural());
    boolean sampled = chain.block().inputs().stream().anyMatch(table -> table.source().sampled());
    // In a subquery, the sharding key of cluster() is taken for a column of the SELECT around.
    boolean keyed =
        input.source().target() instanceof Expr.Call call
            && call.children().stream()
                .skip(2)
                .anyMatch(part -> part.has(Expr.Name.class::isInstance));
    boolean unnamed =
        input.qualifier() == null
            && !(input.source().target() instanceof Expr.Call && position == 0);
    return !natural
        && !sampled
        && !unnamed
        && !keyed
        && input.columns() != null
        && !(input.relation() instanceof Relation.Lookup);
  }

  private Outcome choices(Map<Rule, String> applied, List<Change> changes) {
    Site site = position == 0 ? Site.of(input) : chain.steps().get(position - 1).site();
    applied.forEach(
        (rule, reason) -> outcome.add(Choice.of(site, strategy, rule, reason, changes)));
    return outcome;
  }
}
