package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.distribute.Envelopes;
import dev.shardwise.rewriter.distribute.Hazards;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.List;

/** Applies each {@link SideRule} to each side of a join. */
record NarrowSides(Tools tools, List<SideRule> rules) implements PlanRule {
  /** Each side that is narrowed has the SELECT's names checked anew. */
  private static final int MAX_TABLES = 64;

  @Override
  public Pipeline apply(Pipeline plan) {
    Chain chain = plan.chain();
    Pipeline best = plan;
    for (int position = 0;
        chain != null && position < Math.min(chain.order().size(), MAX_TABLES);
        position++) {
      Side side = best.sides().get(position);
      if (isWorthATry(best, position, side)) {
        best = narrow(new Candidate(tools, best, chain, position, side));
      }
    }
    return best;
  }

  private boolean isWorthATry(Pipeline plan, int position, Side side) {
    boolean sharded = side.input().relation() instanceof Relation.Sharded;
    if (tools.context().isCorrelated(plan.select().text())
        || side.envelopeOrPlain().has(Envelope.Option.LIFTS_PREWHERE)) {
      return false;
    }
    return switch (side.exchange()) {
      case BROADCAST -> true;
      case GATHER -> sharded;
      case LOCAL ->
          position > 0
              && plan.joins().get(position - 1).proof() != null
              && side.rows().summary().edits();
      case NONE -> position > 0 && sharded && !plan.onShards();
    };
  }

  private Pipeline narrow(Candidate candidate) {
    Side side = candidate.side();
    Site site = candidate.site();
    for (SideRule rule : mayNarrow(candidate) ? rules : List.<SideRule>of()) {
      SideRule.Narrowed narrowed =
          tools.context().allows(rule.rule())
              ? rule.apply(candidate, side.envelopeOrPlain()).orElse(null)
              : null;
      if (narrowed != null) {
        side =
            side.in(narrowed.envelope())
                .noting(Finding.edit(site, strategy(side), rule.rule(), narrowed.why()));
      }
    }
    Pipeline plan = candidate.plan();
    Pipeline narrowed =
        side.findings().size() == candidate.side().findings().size()
            ? null
            : Envelopes.complete(tools.context(), plan.with(candidate.position(), side))
                .result()
                .filter(other -> plan.naming().heavy() || !other.naming().heavy())
                .orElse(null);
    return narrowed == null ? plan : narrowed;
  }

  private static Strategy strategy(Side side) {
    return switch (side.exchange()) {
      case NONE -> Strategy.KEEP;
      case LOCAL -> Strategy.COLOCATE;
      case BROADCAST -> Strategy.BROADCAST;
      case GATHER -> Strategy.GATHER;
    };
  }

  private boolean mayNarrow(Candidate candidate) {
    BoundSelect select = candidate.chain().select();
    Input input = candidate.input();
    boolean wrapped = candidate.side().envelope() != null;
    boolean authorsGlobal =
        candidate.exchange() == Exchange.BROADCAST
            && candidate.plan().joins().get(candidate.position() - 1).global()
                == Operator.Global.AS_WRITTEN;
    // In a subquery, the sharding key of cluster() is taken for a column of the SELECT around.
    boolean keyed =
        input.source().target() instanceof Expr.Call call
            && call.children().stream()
                .skip(2)
                .anyMatch(part -> part.has(Expr.Name.class::isInstance));
    // Where an index is demanded, even a small side needs the filters that one node gives it.
    return (tools.sizes().isLarge(input.relation()) || tools.context().server().demandsIndex())
        && tools.mayOptimise(select)
        && (wrapped || !tools.context().labelsCountSubqueries())
        && (!authorsGlobal || input.relation() instanceof Relation.Sharded)
        && (wrapped || !input.equals(select.prewhere().table()))
        && (input.qualifier() != null
            || (input.source().target() instanceof Expr.Call && candidate.position() == 0))
        && !keyed
        && candidate.side().envelopeOrPlain().computed().isEmpty()
        && select.hiddenByWith(input).isEmpty()
        && input.columns() != null
        && !(input.relation() instanceof Relation.Lookup)
        && select.joins().stream().noneMatch(step -> step.written().head().natural())
        && select.inputs().stream().noneMatch(table -> table.source().sampled())
        && Hazards.of(tools.context(), candidate.chain())
                .of(Step.NARROW, input, candidate.exchange())
            == null;
  }
}
