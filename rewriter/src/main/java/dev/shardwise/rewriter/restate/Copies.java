package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.text.Span;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Copies of the statement's own text. */
final class Copies {
  private Copies() {}

  static Sql of(Span span) {
    return new Sql().copy(null, span, List.of());
  }

  static Sql of(Scalar scalar) {
    return of(scalar.written().span());
  }

  /** With something else in the place of each name. */
  static Sql of(Scalar scalar, Function<Scalar.Reference, Sql> instead) {
    return new Sql()
        .copy(
            null,
            scalar.written().span(),
            scalar.references().stream()
                .map(name -> Change.replace(name.written().span(), instead.apply(name)))
                .toList());
  }

  static Sql bracketed(Sql sql) {
    return Sql.of("(").add(sql).add(")");
  }

  static Sql call(String function, Sql... arguments) {
    return Sql.of(function + "(").joined(", ", List.of(arguments)).add(")");
  }

  static Sql as(Sql value, String name) {
    return new Sql().add(value).add(" AS ").name(name);
  }

  static Sql column(Input table, String name) {
    return new Sql().path(List.of(Objects.requireNonNull(table.qualifier()), name));
  }

  /** {@code SELECT items FROM table WHERE conditions}, without brackets. */
  static Sql select(List<Sql> items, Input table, List<Sql> conditions) {
    return Sql.of("SELECT ")
        .joined(", ", items)
        .add(" FROM ")
        .add(of(table.source().span()))
        .conditions("WHERE", conditions.stream().map(Copies::bracketed).toList());
  }

  /** Puts a subquery in the place of a table, under the same name. */
  static Change inPlaceOf(Input table, Sql query) {
    return new Change(
        table.source().span(),
        Change.Side.INSTEAD,
        Change.Layer.TABLE,
        as(bracketed(query), Objects.requireNonNull(table.qualifier())));
  }

  /** A condition that has moved leaves a true one behind. */
  static Change dropped(Scalar condition) {
    return Change.replace(condition.written().span(), Sql.of("1"));
  }
}
