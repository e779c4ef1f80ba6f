package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.Columns;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.bind.ViewParameter;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a view's definition, as planned, in the place of the view. */
record ViewWriter(Emitter emitter, Rel.Derived read) {
  Sql write() {
    Text text = read.subject().text();
    Expr written = read.subject().written();
    Relation.View view = (Relation.View) read.subject().relation();
    BoundQuery query = view.query();
    Map<String, Sql> arguments = new HashMap<>();
    view.arguments()
        .forEach(
            (name, span) ->
                arguments.put(name, Emitter.copy(text, span, parameters(emitter, text, span))));
    Span site = written instanceof Expr.Name ? written.span() : Span.of(written.span().from());
    Span whole = query.written().span();
    Sql definition =
        emitter.inside(
            new Emitter.Opening(new Site(site, view.label()), view.label(), arguments),
            () -> {
              List<Change> changes =
                  new ArrayList<>(
                      read.subplan().isUnparsed()
                          ? List.of()
                          : parameters(emitter, query.text(), whole));
              emitter.write(read.subplan(), changes);
              return Emitter.copy(query.text(), whole, changes);
            });
    emitter.noteMovedSubquery();
    return Sql.of(read.form() == Rel.Derived.Form.VIEW_FUNCTION ? "view(" : "(")
        .add(asDeclared(view, definition))
        .add(")");
  }

  /** A view returns the columns that it was created with, in their types of then. */
  private Sql asDeclared(Relation.View view, Sql definition) {
    List<Column> declared = view.table().columns();
    BoundQuery query = view.query();
    Columns given = query.columns();
    // A setting decides whether the optional side of a join is Nullable.
    boolean pads =
        read.subplan().allBlocks().stream()
            .flatMap(block -> block.joins().stream())
            .anyMatch(join -> join.type().padsLeft() || join.type().padsRight());
    if (declared.isEmpty() || (!pads && given != null && given.all().equals(declared))) {
      return definition;
    }
    List<Sql> items = new ArrayList<>();
    for (Column column : declared) {
      Sql name = new Sql().name(column.name());
      items.add(
          !pads && given != null && column.equals(given.get(column.name()))
              ? name
              : Sql.of("CAST(")
                  .add(name)
                  .add(", " + Quoting.string(column.type()) + ") AS ")
                  .add(name));
    }
    return Sql.of("SELECT ").joined(", ", items).add(" FROM ").add(new Sql().bracketed(definition));
  }

  /** Puts the arguments of the view that is being written in these tokens, as the server does. */
  static List<Change> parameters(Emitter emitter, Text text, Span span) {
    if (text.own()) {
      return List.of();
    }
    List<Change> changes = new ArrayList<>(0);
    for (int at = span.from(); at < span.to(); at++) {
      if (text.tokens().kind(at) == TokenKind.SERVER_PARAMETER) {
        ViewParameter parameter = ViewParameter.at(text.tokens(), at);
        Sql value = emitter.argument(parameter.name());
        if (value != null) {
          changes.add(
              Change.replace(
                  Span.of(at),
                  Sql.of("_CAST(").add(value).add(", " + Quoting.string(parameter.type()) + ")")));
        }
      }
    }
    return changes;
  }
}
