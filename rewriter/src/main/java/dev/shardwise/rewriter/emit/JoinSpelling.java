package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.spelling.EditForm;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.unparse.SqlWords;
import java.util.List;
import java.util.Objects;

/** Writes the keywords of joins, and a FROM clause whose tables are in another order. */
record JoinSpelling(Block plan, BoundSelect select, ScalarWriter scalars) {
  /** With {@code inView}, a comma becomes a JOIN too. */
  List<Change> keywords(int index, boolean inView) {
    Rel.Join join = plan.joins().get(index);
    JoinStep written = Objects.requireNonNull(join.written());
    Join.Head head = written.written().head();
    boolean global = join.choice().global();
    if (written.type().isCross() && (!join.type().isCross() || inView)) {
      List<Sql> on =
          Lists.map(
              join.type().isCross() ? plan.joinKeys().conditionsForOn(index) : join.expressions(),
              this::condition);
      return List.of(
          Change.replace(head.span(), Sql.of(words(join))),
          Change.after(
              written.right().source().span(),
              Layer.CONDITION,
              new Sql().conditions("ON", on.isEmpty() ? List.of(Sql.of("1 = 1")) : on)));
    }
    return global == head.global()
        ? List.of()
        : List.of(
            head.locality() < 0
                ? Change.before(head.span(), Layer.WORD, Sql.of("GLOBAL "))
                : Change.replace(Span.of(head.locality()), global ? Sql.of("GLOBAL") : new Sql()));
  }

  /** {@code tables} has the changes of each table, in the new order. */
  Change reordered(List<List<Change>> tables) {
    Sql from = table(0, tables);
    for (int position = 1; position < tables.size(); position++) {
      Rel.Join join = plan.joins().get(position - 1);
      List<Expr> using = Objects.requireNonNull(join.written()).written().using();
      from.add(" " + words(join) + " ")
          .add(table(position, tables))
          .add(
              using.isEmpty()
                  ? new Sql().conditions("ON", Lists.map(join.expressions(), this::condition))
                  : Sql.of(" USING (")
                      .joined(
                          ", ",
                          Lists.map(
                              using, key -> Emitter.copy(select.text(), key.span(), List.of())))
                      .add(")"));
    }
    return new Change(
        Objects.requireNonNull(select.written().clauses().fromSpan()),
        Change.Side.INSTEAD,
        Layer.CLAUSE,
        from);
  }

  private Sql table(int position, List<List<Change>> tables) {
    return Emitter.copy(
        select.text(), EditForm.input(plan.source(position)).source().span(), tables.get(position));
  }

  private String words(Rel.Join join) {
    return (join.choice().global() ? "GLOBAL " : "")
        + SqlWords.of(join.type(), select.joinsAnyByDefault());
  }

  private Sql condition(Expression condition) {
    Scalar written = Objects.requireNonNull(EditForm.scalarOf(condition));
    return written.written() instanceof Expr.Equality
        ? scalars.copy(written)
        : new Sql().bracketed(scalars.copy(written));
  }
}
