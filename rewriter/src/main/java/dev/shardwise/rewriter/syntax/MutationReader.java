package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads DELETE and UPDATE, alone or as commands of ALTER TABLE. Each becomes {@code SELECT values
 * FROM table WHERE condition}, over the statement's own tokens, so that it is judged as one.
 */
final class MutationReader {
  private final Cursor in;
  private final ExpressionReader expressions;

  MutationReader(Cursor in, ExpressionReader expressions) {
    this.in = in;
    this.expressions = expressions;
  }

  /** Empty for an ALTER of another kind. */
  List<Expr.Subquery> commands() {
    int keyword = in.at;
    if (in.takes("DELETE", "FROM") || in.takes("UPDATE")) {
      Source table = table();
      return List.of(command(keyword, table));
    }
    in.at++;
    if (!in.takes("TABLE")) {
      return List.of();
    }
    Source table = table();
    List<Expr.Subquery> commands = new ArrayList<>(1);
    do {
      boolean bracketed = in.sees("(", "DELETE") || in.sees("(", "UPDATE");
      in.at += bracketed ? 1 : 0;
      if (in.sees("DELETE") || in.sees("UPDATE")) {
        commands.add(command(in.at++, table));
        in.at += bracketed ? 1 : 0;
      }
      skipTo(",", "SETTINGS");
    } while (in.takes(","));
    return commands;
  }

  /** Passes any ON CLUSTER too. */
  private Source table() {
    int from = in.at;
    List<String> parts = new ArrayList<>(List.of(in.name()));
    if (in.takes(".")) {
      parts.add(in.name());
    }
    Span span = in.since(from);
    if (in.sees("ON") && in.tokens.is(in.at + 1, "CLUSTER")) {
      in.at = in.tokens.closer(in.at + 2) + 1;
      while (in.takes("-")) {
        in.at++;
      }
    }
    return new Source(span, new Expr.Name(span, parts), null, false, false, false);
  }

  private Expr.Subquery command(int keyword, Source table) {
    List<Expr> values = new ArrayList<>();
    if (in.tokens.is(keyword, "UPDATE")) {
      do {
        skipTo("=", "WHERE");
        in.expect("=");
        values.add(value());
      } while (in.takes(","));
    }
    skipTo("WHERE", "SETTINGS");
    Clauses clauses = new Clauses();
    clauses.selectKeyword = keyword;
    clauses.wherePosition = in.at;
    Expr where = in.takes("WHERE") ? expressions.aliased(false) : null;
    clauses.span = in.since(keyword);
    clauses.fromSpan = table.span();
    return new Expr.Subquery(
        clauses.span, new Select(values, table, List.of(), where, List.of(), null, clauses));
  }

  /** The last one may be followed by IN PARTITION, which is no IN. */
  private Expr value() {
    in.endsAtPartition = true;
    Expr value = expressions.aliased(false);
    in.endsAtPartition = false;
    return value;
  }

  private void skipTo(String one, String other) {
    while (in.kind() != TokenKind.END && !in.sees(";") && !in.sees(one) && !in.sees(other)) {
      in.at = in.tokens.closer(in.at) + 1;
    }
  }
}
