package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.context.Sizes;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.UniqueKeys;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Sends each key of a broadcast IN once. IN asks only whether a key is there, not how often.
 *
 * <pre>SemiJoin(l, Broadcast(r))  becomes  SemiJoin(l, Broadcast(Distinct(r)))</pre>
 */
record DistinctIn(Tools tools) implements UnaryOperator<Block> {
  @Override
  public Block apply(Block plan) {
    return plan.withSubqueries(
        plan.ins().stream()
            .filter(in -> isSent(plan, in))
            .flatMap(in -> improve(in).stream())
            .toList());
  }

  private static boolean isSent(Block plan, Expression.Subquery in) {
    return in.isGlobal()
        && !in.choice().has(Option.REDUCTION)
        && (!in.ref().isGlobalAsWritten()
            || (plan.runsOnShards() && in.source().reads().readsShards()));
  }

  private Optional<Expression.Subquery> improve(Expression.Subquery in) {
    Sizes sizes = tools.sizes();
    if (!(in.source() instanceof Rel.Derived right)) {
      return checked(in);
    }
    Block select = right.subplan().first();
    if (right.form() != Rel.Derived.Form.IN_BRACKETS
        || right.isView()
        || right.subplan().blocks().size() > 1
        || !in.ref().comparesRowByRow()
        || !isPlain(select)) {
      return Optional.empty();
    }
    if (tools.context().allows(Rule.DISTINCT_IN)
        && tools.context().server().isOptimisedFor()
        && select.isOwnText()
        && sizes.isLarge(right)
        && (sizes.forced() || !looksUnique(right, select))
        && tools.limits().allow(Limits.Of.DISTINCT, sizes.rows(right))) {
      Block distinct =
          select
              .inserting(select.root(), rows -> new Rel.Distinct(rows, select.root().expressions()))
              .noting(
                  List.of(
                      Finding.edit(
                          in.site(),
                          Strategy.BROADCAST,
                          Rule.DISTINCT_IN,
                          Phrase.KEYS_SENT_ONCE.of())));
      return Optional.of(
          in.with(
              Rel.withSource(in.rows(), right.with(right.subplan().with(List.of(distinct)))),
              in.choice()));
    }
    return select.tables().size() == 1 && select.where().isEmpty() ? checked(in) : Optional.empty();
  }

  private Optional<Expression.Subquery> checked(Expression.Subquery in) {
    List<Finding> large =
        tools.checkSize(in.site(), tools.sizes().rows(in.source()), Block.Access.BROADCAST);
    return large.isEmpty() ? Optional.empty() : Optional.of(in.with(in.choice().noting(large)));
  }

  private boolean isPlain(Block select) {
    return !keepsSomeRows(select)
        && !select.has(Rel.Distinct.class)
        && !select.aggregates()
        && !select.has(Rel.Window.class)
        && !select.calls(Nature.UNKNOWN)
        && !select.tables().isEmpty()
        && tools.form(select).mayAddDistinct();
  }

  /** DISTINCT comes before LIMIT, and so would change which rows a LIMIT keeps. */
  private static boolean keepsSomeRows(Block select) {
    return select.has(Rel.Limit.class) || !select.settingNames().isEmpty() || select.fills();
  }

  /** DISTINCT is not free. A whole primary key is not unique, but seldom repeats. */
  private boolean looksUnique(Rel.Derived right, Block select) {
    Table table =
        select.tables().size() == 1 && select.source(0) instanceof Rel.Scan scan
            ? scan.relation().table()
            : null;
    return UniqueKeys.areAmong(right, right.outputs())
        || (table != null
            && tools.context().stored(table).engine() instanceof Engine.Plain plain
            && !plain.primaryKey().isEmpty()
            && select.items().stream()
                .map(item -> item.value().column())
                .filter(Objects::nonNull)
                .map(ColumnId::name)
                .toList()
                .containsAll(plain.primaryKey()));
  }
}
