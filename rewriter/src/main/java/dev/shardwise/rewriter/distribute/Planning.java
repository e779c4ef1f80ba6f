package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.spelling.EditForm;
import java.util.ArrayList;
import java.util.List;

/** What the parts of the planner share while they plan one statement. */
record Planning(
    Context context,
    Colocator colocator,
    Finals finals,
    Limits limits,
    FanOuts fanOuts,
    Subplans subplans) {
  Server server() {
    return context.server();
  }

  /** That table, with its PREWHERE, for the initiator to read. */
  Rel once(Rel table) {
    return Rel.withSource(table, subplans.once(Rel.sourceOf(table)));
  }

  /**
   * The SELECT with these plans for its tables and INs. The initiator runs its scalar subqueries.
   */
  Result<Block, Reason> assemble(
      Block block, Rel first, List<Rel.Join> joins, List<Expression.Subquery> ins, Choice choice) {
    List<Expression.Subquery> subqueries = new ArrayList<>(block.subqueries().size());
    for (int at = 0; at < ins.size(); at++) {
      Choice planned = ins.get(at).choice();
      // The user has not written a rule's own IN, and needs to hear of it only if it is in doubt.
      subqueries.add(
          !block.ins().get(at).choice().has(Option.REDUCTION)
              ? ins.get(at)
              : ins.get(at)
                  .with(
                      planned
                          .saying(planned.findings().stream().filter(one -> !one.isSafe()).toList())
                          .with(Option.REDUCTION)));
    }
    for (Expression.Subquery subquery : block.subqueries()) {
      if (subquery.ref().isScalar()) {
        subqueries.add(subquery.with(once(subquery.rows()), Choice.NONE));
      }
    }
    Rel.Project root = block.withJoins(first, joins).withSubqueries(subqueries).root();
    return new EditForm(
            context,
            new Block(
                root.with(root.origin().planning(block))
                    .with(choice.noting(block.choice().findings()))))
        .complete();
  }
}
