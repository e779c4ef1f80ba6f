package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.Span;
import java.util.List;

/** Adds conditions to a SELECT, which may have no WHERE yet. */
final class WhereWriter {
  private WhereWriter() {}

  static List<Change> adding(BoundSelect select, Sql condition) {
    int keyword = select.written().clauses().wherePosition();
    Expr where = select.written().where();
    return where == null
        ? List.of(Change.conjunct(keyword - 1, " WHERE ", condition))
        : List.of(
            Change.conjunct(keyword, " ", condition),
            Change.after(Span.of(keyword), Layer.WHERE, Sql.of(" AND")),
            Change.before(where.span(), Layer.WHERE, Sql.of("(")),
            Change.after(where.span(), Layer.WHERE, Sql.of(")")));
  }
}
