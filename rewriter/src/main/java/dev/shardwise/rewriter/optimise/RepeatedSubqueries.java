package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.ReadSet;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Finds IN subqueries over unsharded tables that the server would run several times. On a sharded
 * statement the other rules decide, and pushdown is what keeps rows on the shards.
 */
final class RepeatedSubqueries implements UnaryOperator<Block> {
  /** GLOBAL gives up PREWHERE, which a subquery this much smaller than the scan does not repay. */
  private static final int MUCH_CHEAPER = 10;

  private final Context context;
  private final Sizes sizes;
  private boolean pushdownReported;

  RepeatedSubqueries(Tools tools) {
    this.context = tools.context();
    this.sizes = tools.sizes();
  }

  @Override
  public Block apply(Block plan) {
    return !context.sharded().isEmpty()
            || !plan.isOwnText()
            || !context.allows(Rule.REPEATED_SUBQUERY)
        ? plan
        : plan.withSubqueries(Lists.map(plan.ins(), in -> improve(plan, in)));
  }

  private Expression.Subquery improve(Block block, Expression.Subquery in) {
    Options.Toggle toggle = context.options().globalInForPrimaryKey();
    boolean repeats =
        toggle == Options.Toggle.ON
            || (toggle == Options.Toggle.AUTO && context.server().repeatsPrimaryKeySubqueries());
    if (repeats && isOnPrimaryKey(block, in) && (isNested(block, in) || isDear(block, in))) {
      return in.with(
          Choice.of(true, in.choice().findings())
              .instead(
                  Finding.edit(
                      in.site(),
                      Strategy.BROADCAST,
                      Rule.REPEATED_SUBQUERY,
                      Phrase.KEY_SUBQUERY_REPEATED.of())));
    }
    // The old analyzer copies an IN, with its subquery, into each view or subquery below it.
    if (!pushdownReported
        && context.server().pushesPredicatesAsText()
        && isCopiedDown(block, in)
        && branches(in).stream()
            .anyMatch(inner -> Lists.any(inner.ins(), next -> isCopiedDown(inner, next)))) {
      pushdownReported = true;
      return in.with(in.choice().instead(stopPushdown(in.site())));
    }
    return in;
  }

  private static boolean isOnPrimaryKey(Block block, Expression.Subquery in) {
    ReadSet reads = in.source().reads();
    return isFilter(in)
        && !in.isGlobal()
        && in.ref().isOnlyInWhere()
        && !reads.isCorrelated()
        && !reads.has(Fact.RECURSION)
        && !block.tables().isEmpty()
        && block.source(0).relation() instanceof Relation.Plain plain
        && plain.table().engine() instanceof Engine.Plain engine
        && engine.isMergeTree()
        && in.left().stream()
            .map(Expression::column)
            .anyMatch(
                column ->
                    column != null
                        && block.joinKeys().position(column) == 0
                        && engine.primaryKey().contains(column.name()));
  }

  private static boolean isNested(Block block, Expression.Subquery in) {
    return block.role() == Role.IN_OPERAND
        || branches(in).stream()
            .anyMatch(inner -> Lists.any(inner.ins(), RepeatedSubqueries::isFilter));
  }

  private boolean isDear(Block block, Expression.Subquery in) {
    return sizes.isLarge(in.source())
        && sizes.rows(in.source()) * MUCH_CHEAPER > sizes.rows(block.source(0));
  }

  private static boolean isCopiedDown(Block block, Expression.Subquery in) {
    return isFilter(in)
        && Lists.any(
            block.sources(),
            source -> source instanceof Rel.Derived derived && !derived.subplan().first().limits());
  }

  private Finding stopPushdown(Site site) {
    Setting pushdown = Setting.ENABLE_OPTIMIZE_PREDICATE_EXPRESSION;
    Reason problem = Phrase.NESTED_SUBQUERIES_REPEATED.of();
    return context.settings().isWritten(pushdown) || !context.settings().mayChange(pushdown)
        ? Finding.note(
            site, Rule.REPEATED_SUBQUERY, Phrase.SWITCH_PUSHDOWN_OFF.of(problem, pushdown))
        : Finding.setting(
            site,
            Rule.REPEATED_SUBQUERY,
            Phrase.PUSHDOWN_SWITCHED_OFF.of(problem),
            Map.of(pushdown, "0"));
  }

  private static boolean isFilter(Expression.Subquery in) {
    return !in.ref().isExists()
        && in.source() instanceof Rel.Derived derived
        && derived.form() == Rel.Derived.Form.IN_BRACKETS
        && in.ref().filters();
  }

  private static List<Block> branches(Expression.Subquery in) {
    return in.source() instanceof Rel.Derived derived ? derived.subplan().blocks() : List.of();
  }
}
