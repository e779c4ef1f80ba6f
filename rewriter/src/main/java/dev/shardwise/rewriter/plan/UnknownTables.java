package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.Relation;

/** Reports each table that nothing is known of. An IN or JOIN that reads one is left as it is. */
final class UnknownTables {
  private UnknownTables() {}

  static void report(Context context, Outcome outcome) {
    boolean planned = context.hasInOrJoin;
    for (Block block : context.blocks) {
      block
          .inputs()
          .forEach(input -> report(context, input.relation(), Site.of(input), planned, outcome));
      block
          .memberships()
          .forEach(
              in ->
                  report(
                      context,
                      in.right(),
                      new Site(in.operand().span(), in.right().label()),
                      planned,
                      outcome));
    }
  }

  private static void report(
      Context context, Relation relation, Site site, boolean planned, Outcome outcome) {
    if (relation instanceof Relation.Unknown || (planned && relation instanceof Relation.View)) {
      for (Relation.Unknown unknown : context.reach(relation).unknown()) {
        String reason = "Table " + unknown.label() + " " + unknown.problem() + ".";
        outcome.add(
            planned
                ? Choice.doubt(
                    site,
                    Rule.UNKNOWN_TABLE,
                    reason + " An IN or JOIN that reads it is left as it is.")
                : Choice.note(site, Rule.UNKNOWN_TABLE, reason));
      }
    }
  }
}
