package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.BoundQuery;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.List;

/** Finds IN subqueries over unsharded tables that the server would run several times. */
record RepeatedSubqueries(Context context) {
  /** GLOBAL gives up PREWHERE, which a subquery this much smaller than the scan does not repay. */
  private static final int MUCH_CHEAPER = 10;

  static void cure(Context context, Outcome outcome) {
    if (context.allows(Rule.REPEATED_SUBQUERY)
        && context.blocks.stream().anyMatch(block -> !block.memberships().isEmpty())) {
      RepeatedSubqueries finder = new RepeatedSubqueries(context);
      // On a sharded statement the other rules decide, and pushdown is what keeps rows on the
      // shards.
      if (context.blocks.stream()
          .flatMap(block -> block.inputs().stream())
          .noneMatch(input -> context.readsShards(input.relation()))) {
        finder.primaryKeys(outcome);
        finder.pushdown(outcome);
      }
    }
  }

  private void primaryKeys(Outcome outcome) {
    Options.Toggle toggle = context.options.globalInForPrimaryKey();
    if (toggle == Options.Toggle.OFF
        || (toggle == Options.Toggle.AUTO && !context.server.repeatsPrimaryKeySubqueries())) {
      return;
    }
    for (Block block : context.blocks) {
      for (Membership in : block.memberships()) {
        if (isOnPrimaryKey(block, in) && (isNested(block, in) || isDear(block, in))) {
          String reason =
              "This server is reported to run the subquery once for the primary key and again for the filter. With GLOBAL it runs once.";
          outcome.replace(
              Choice.of(
                  Site.of(in),
                  Strategy.BROADCAST,
                  Rule.REPEATED_SUBQUERY,
                  reason,
                  InSpelling.withGlobal(context, in)));
        }
      }
    }
  }

  private boolean isOnPrimaryKey(Block block, Membership in) {
    if (!isFilter(in)
        || in.global()
        || in.aliased()
        || in.place() == Place.HAVING
        || block.inputs().isEmpty()
        || context.reach(in.right()).correlated()
        || context.reach(in.right()).recursion()) {
      return false;
    }
    Input first = block.inputs().get(0);
    if (!(first.relation() instanceof Relation.Plain plain)
        || !(plain.table().engine() instanceof Engine.Plain engine)
        || !engine.name().endsWith("MergeTree")) {
      return false;
    }
    for (ColumnRef column : in.left()) {
      if (column != null
          && column.input().equals(first)
          && engine.primaryKey().contains(column.column().name())) {
        return true;
      }
    }
    return false;
  }

  private boolean isNested(Block block, Membership in) {
    boolean holdsOne =
        blocksOf(in).stream()
            .anyMatch(inner -> inner.memberships().stream().anyMatch(RepeatedSubqueries::isFilter));
    return holdsOne
        || context.blocks.stream()
            .flatMap(outer -> outer.memberships().stream())
            .anyMatch(outer -> blocksOf(outer).contains(block));
  }

  private boolean isDear(Block block, Membership in) {
    Sizes sizes = new Sizes(context);
    double subquery = sizes.rows(in.right());
    return sizes.isLarge(in.right())
        && subquery * MUCH_CHEAPER > sizes.rows(block.inputs().get(0).relation());
  }

  /** The old analyzer copies an IN, with its subquery, into each view or subquery below it. */
  private void pushdown(Outcome outcome) {
    if (!context.server.pushesPredicatesAsText()) {
      return;
    }
    for (Block block : context.blocks) {
      for (Membership in : block.memberships()) {
        if (isCopiedDown(block, in)
            && blocksOf(in).stream()
                .anyMatch(
                    inner ->
                        inner.memberships().stream().anyMatch(next -> isCopiedDown(inner, next)))) {
          outcome.replace(stopPushdown(Site.of(in)));
          return;
        }
      }
    }
  }

  private static boolean isCopiedDown(Block block, Membership in) {
    return isFilter(in)
        && block.inputs().stream()
            .map(input -> input.relation().query())
            .anyMatch(query -> query != null && !query.first().clauses().has(Feature.LIMIT));
  }

  private Choice stopPushdown(Site site) {
    String problem =
        "The old analyzer runs each of these nested subqueries again for every view or subquery in FROM";
    Settings settings = context.server.settings;
    Setting pushdown = Setting.ENABLE_OPTIMIZE_PREDICATE_EXPRESSION;
    if (settings.isWritten(pushdown) || !settings.mayChange(pushdown)) {
      return Choice.note(
          site,
          Rule.REPEATED_SUBQUERY,
          problem + ". Set " + pushdown + " = 0 for this user, or read the tables directly.");
    }
    return Choice.of(
        site,
        Strategy.KEEP,
        Rule.REPEATED_SUBQUERY,
        problem + ". Without predicate pushdown each runs once.",
        context.changeThroughout(pushdown, "0"));
  }

  private static boolean isFilter(Membership in) {
    return in.expr() instanceof Expr.In
        && in.operand() instanceof Expr.Subquery
        && (in.place() == Place.WHERE || in.place() == Place.HAVING);
  }

  private static List<Block> blocksOf(Membership in) {
    BoundQuery query = in.right().query();
    return query == null ? List.of() : query.blocks();
  }
}
