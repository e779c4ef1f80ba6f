package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.AliasColumn;
import dev.shardwise.rewriter.bind.AliasColumnUse;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scope;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import java.util.List;
import java.util.Objects;

/** Writes the expression of an ALIAS column in place of its name, as the old analyzer does. */
record AliasColumnWriter(Block plan, AliasColumn alias) {
  void write(Scalar.Reference name, List<Change> changes) {
    AliasColumnUse use = new AliasColumnUse(Objects.requireNonNull(plan.written()), name);
    Scope.Meaning meaning = Objects.requireNonNull(name.meaning());
    AliasColumnUse.Need need = use.need();
    Sql instead =
        switch (need) {
          case LABEL -> operand().add(" AS ").name(meaning.label());
          case NAME_AS_WINDOW_KEY -> named();
          case NAME_INSIDE_WINDOW_KEY -> new Sql().bracketed(named());
          case NO_BRACKETS -> value();
          case NOTHING, LABEL_OF_AGGREGATE, IMPOSSIBLE -> operand();
        };
    changes.add(Change.replace(name.written().span(), instead));
    if (need == AliasColumnUse.Need.LABEL_OF_AGGREGATE) {
      Scalar.Call call = Objects.requireNonNull(use.aggregate());
      String label = call.function() + "(" + meaning.labelInside() + ")";
      changes.add(
          Change.after(call.written().span(), Layer.EXPRESSION, Sql.of(" AS ").name(label)));
    }
  }

  private Sql named() {
    return value().add(" AS ").name(alias.column().name());
  }

  private Sql operand() {
    return needsCast() ? value() : new Sql().bracketed(value());
  }

  private boolean needsCast() {
    return !alias.type().equals(alias.column().type());
  }

  private Sql value() {
    InputColumn column = alias.column();
    String qualifier =
        Objects.requireNonNull(plan.root().origin().naming().qualifier(column.input()));
    List<Change> qualified =
        alias.names().stream()
            .map(
                name ->
                    Change.before(name.span(), Layer.QUALIFIER, new Sql().name(qualifier).add(".")))
            .toList();
    Sql value = new Sql().copy(alias.tokens(), new Span(0, alias.tokens().size()), qualified);
    return needsCast()
        ? Sql.of("_CAST(").add(value).add(", " + Quoting.string(column.type().name()) + ")")
        : value;
  }
}
