package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.text.Span;
import java.util.List;
import java.util.Objects;

/** Writes the keywords of joins, and a FROM clause whose tables are in another order. */
final class JoinSpelling {
  private JoinSpelling() {}

  /** With {@code inView}, a comma becomes a JOIN too. */
  static List<Change> keywords(
      Pipeline plan, Operator.Join join, ScalarWriter scalars, boolean inView) {
    Join.Head head = join.step().written().head();
    boolean global = join.global() == Operator.Global.WITH;
    if ((global || inView) && join.step().kind() == Join.Kind.CROSS) {
      List<Scalar> keys =
          global
              ? join.on()
              : Objects.requireNonNull(plan.chain())
                  .conditionsForOn(join.step().right().index() - 1);
      List<Sql> on =
          keys.isEmpty() ? List.of(Sql.of("1 = 1")) : keys.stream().map(scalars::copy).toList();
      return List.of(
          Change.replace(head.span(), Sql.of((global ? "GLOBAL " : "") + innerJoin(plan))),
          Change.after(
              join.step().right().source().span(),
              Layer.CONDITION,
              new Sql().conditions("ON", on)));
    }
    if (join.global() == Operator.Global.WITH && !head.global()) {
      return List.of(
          head.locality() >= 0
              ? Change.replace(Span.of(head.locality()), Sql.of("GLOBAL"))
              : Change.before(head.span(), Layer.WORD, Sql.of("GLOBAL ")));
    }
    return join.global() == Operator.Global.WITHOUT && head.global()
        ? List.of(Change.replace(Span.of(head.locality()), new Sql()))
        : List.of();
  }

  /** {@code tables} has the changes of each table, in the new order. */
  static Change reordered(Pipeline plan, List<List<Change>> tables, ScalarWriter scalars) {
    BoundSelect select = plan.select();
    List<Side> sides = plan.sides();
    Sql from = Emitter.copy(select.text(), sides.get(0).input().source().span(), tables.get(0));
    for (int position = 1; position < sides.size(); position++) {
      Operator.Join join = plan.joins().get(position - 1);
      from.add(join.global() == Operator.Global.WITH ? " GLOBAL " : " ")
          .add(
              (join.step().kind() == Join.Kind.LEFT ? leftJoin(plan, join.step()) : innerJoin(plan))
                  + " ")
          .add(
              Emitter.copy(
                  select.text(),
                  sides.get(position).input().source().span(),
                  tables.get(position)));
      if (join.step().conditions().isEmpty()) {
        List<Sql> keys =
            join.step().written().using().stream()
                .map(key -> Emitter.copy(select.text(), key.span(), List.of()))
                .toList();
        from.add(" USING (").joined(", ", keys).add(")");
      }
      from.conditions(
          "ON",
          join.step().conditions().stream()
              .map(
                  one ->
                      one.written() instanceof Expr.Equality
                          ? scalars.copy(one)
                          : Emitter.bracketed(scalars.copy(one)))
              .toList());
    }
    Span span = Objects.requireNonNull(select.written().clauses().fromSpan());
    return new Change(span, Change.Side.INSTEAD, Layer.CLAUSE, from);
  }

  private static String leftJoin(Pipeline plan, JoinStep step) {
    return (step.strictness() == Join.Strictness.ALL && plan.select().joinsAnyByDefault()
            ? "ALL "
            : "")
        + step.words()
        + " JOIN";
  }

  private static String innerJoin(Pipeline plan) {
    return plan.select().joinsAnyByDefault() ? "ALL INNER JOIN" : "JOIN";
  }
}
