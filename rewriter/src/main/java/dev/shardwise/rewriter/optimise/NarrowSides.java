package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Summary;
import java.util.List;
import java.util.function.UnaryOperator;

/** Applies each {@link SideRule} to each side of a join. */
final class NarrowSides implements UnaryOperator<Block> {
  /** Each side that is narrowed has the SELECT's names checked anew. */
  private static final int MAX_TABLES = 64;

  private static final List<SideRule> FILTERS = List.of(new FilterEarly(), new CarryFilter());

  private final Tools tools;
  private final List<SideRule> all;

  NarrowSides(Tools tools) {
    this.tools = tools;
    this.all = Lists.concat(FILTERS, List.of(new SemiJoinReduction(tools), new PruneColumns()));
  }

  @Override
  public Block apply(Block plan) {
    Block best = plan;
    for (int position = 0; position < Math.min(plan.tables().size(), MAX_TABLES); position++) {
      JoinSide side = new JoinSide(tools, best, position);
      List<SideRule> rules = isWorthATry(side) ? rulesFor(side) : List.of();
      best = rules.isEmpty() || !mayNarrow(side) ? best : narrow(side, rules);
    }
    return best;
  }

  private boolean isWorthATry(JoinSide side) {
    boolean sharded = side.source().isShardedTable();
    return !tools.context().isCorrelated(side.plan())
        && switch (side.access()) {
          case BROADCAST, SHUFFLE -> true;
          case GATHER -> sharded;
          case LOCAL ->
              side.position() > 0
                  && side.plan().joins().get(side.position() - 1).choice().isColocated()
                  && Summary.of(Rel.sourceOf(side.table())).edits();
          case IN_PLACE -> side.position() > 0 && sharded && !side.plan().runsOnShards();
        };
  }

  /** Where an index is demanded, even a small side needs the filters that one node gives it. */
  private List<SideRule> rulesFor(JoinSide side) {
    return tools.sizes().isLarge(side.source()) && tools.mayOptimise(side.plan())
        ? all
        : tools.context().server().demandsIndex() && tools.mayChange(side.plan())
            ? FILTERS
            : List.of();
  }

  private Block narrow(JoinSide whole, List<SideRule> rules) {
    JoinSide side = whole;
    Strategy strategy =
        switch (whole.access()) {
          case IN_PLACE -> Strategy.KEEP;
          case LOCAL -> Strategy.COLOCATE;
          case SHUFFLE -> Strategy.SHUFFLE;
          case BROADCAST -> Strategy.BROADCAST;
          case GATHER -> Strategy.GATHER;
        };
    for (SideRule rule : rules) {
      SideRule.Narrowed narrowed =
          tools.context().allows(rule.id()) ? rule.apply(side).orElse(null) : null;
      if (narrowed != null) {
        side = new JoinSide(tools, narrowed.plan(), side.position());
        side =
            new JoinSide(
                tools,
                side.with(
                    Rel.noting(
                        side.table(),
                        Finding.edit(side.site(), strategy, rule.id(), narrowed.why()))),
                side.position());
      }
    }
    return side.equals(whole)
        ? whole.plan()
        : tools
            .form(side.plan())
            .complete()
            .value()
            .filter(other -> tools.form(whole.plan()).isHeavy() || !tools.form(other).isHeavy())
            .orElse(whole.plan());
  }

  private boolean mayNarrow(JoinSide side) {
    List<Rel.Project> wrappers = Block.wrappers(side.table());
    boolean authorsGlobal =
        side.position() > 0 && side.plan().joins().get(side.position() - 1).isGlobalAsWritten();
    boolean liftsPrewhere =
        !wrappers.isEmpty()
            && wrappers.get(0).input() instanceof Rel.Filter filter
            && filter.clause() == Rel.Filter.Clause.PREWHERE
            && filter.input() instanceof Rel.Project;
    return (!wrappers.isEmpty()
            || (!tools.context().labelsCountSubqueries() && Block.prewhereOf(side.table()) == null))
        && !liftsPrewhere
        && (!authorsGlobal || side.source().isShardedTable())
        && !(side.source().relation() instanceof Relation.Lookup)
        && tools.form(side.plan()).mayNarrow(side.position())
        && new Hazards(tools.context(), side.logical())
                .of(Step.NARROW, side.position(), side.access())
            == null;
  }
}
