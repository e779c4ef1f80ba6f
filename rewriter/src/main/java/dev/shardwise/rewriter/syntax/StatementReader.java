package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.syntax.Statement.Kind;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;

/** Finds the queries in a statement, and what the statement does with them. */
final class StatementReader {
  private final Cursor in;
  private final Tokens tokens;
  private final ExpressionReader expressions;
  private final List<Expr.Subquery> parts = new ArrayList<>();

  StatementReader(Cursor in) {
    this.in = in;
    this.tokens = in.tokens;
    this.expressions = new ExpressionReader(in);
  }

  Statement statement() {
    if (tokens.kind(tokens.size() - 1) == TokenKind.UNCLOSED) {
      throw new Unreadable(tokens.size() - 1, "a quote or comment is not closed");
    }
    if (tokens.unbalanced() >= 0) {
      throw new Unreadable(tokens.unbalanced(), "a bracket has no partner");
    }
    if (tokens.depth() > Cursor.MAX_DEPTH) {
      throw in.tooDeep();
    }
    Kind kind = body();
    while (in.sees(";")) {
      in.at++;
    }
    if (in.kind() != TokenKind.END) {
      throw in.unexpected("the end of the statement");
    }
    parts.forEach(part -> TreeHeight.check(part, tokens));
    return new Statement(
        kind, parts, in.settings, in.sawTernary, in.target, kind != Kind.QUERY && onCluster());
  }

  private boolean onCluster() {
    // The FROM of a DELETE starts no query.
    int from = tokens.is(0, "DELETE") ? 2 : 0;
    for (int at = from; at < tokens.size() && !in.isQuery(at); at = tokens.closer(at) + 1) {
      if (tokens.is(at, "ON") && tokens.is(at + 1, "CLUSTER")) {
        return true;
      }
    }
    return false;
  }

  /** The query of {@code EXPLAIN ... query}. */
  Expr explained() {
    skipExplain();
    return query();
  }

  private Kind body() {
    if (in.sees("EXPLAIN")) {
      skipExplain();
    }
    switch (in.symbol()) {
      case "SELECT", "WITH", "FROM", "(" -> {}
      case "INSERT" -> insertTarget();
      case "DESC", "DESCRIBE" -> {
        in.at += in.symbol(1).equals("TABLE") ? 2 : 1;
        if (!seesQuery()) {
          return rest(Kind.OTHER);
        }
      }
      case "CREATE", "ATTACH", "REPLACE" -> {
        return create();
      }
      case "ALTER", "DELETE", "UPDATE" -> {
        return alter();
      }
      default -> {
        return unknown();
      }
    }
    return in.sees("VALUES") || in.sees("FORMAT") ? rest(Kind.OTHER) : lastQuery(Kind.QUERY);
  }

  /** A statement of another kind is fine, but a mistyped query must not pass for one. */
  private Kind unknown() {
    for (int at = in.at; at < tokens.size(); at++) {
      if (tokens.symbol(at).equals("JOIN")
          || tokens.symbol(at).equals("FROM")
          || tokens.symbol(at).equals("SELECT")) {
        throw in.unexpected("a statement");
      }
    }
    return rest(Kind.OTHER);
  }

  private void skipExplain() {
    in.at++;
    while (in.kind() != TokenKind.END
        && !seesQuery()
        && !in.sees("INSERT")
        && !in.sees("CREATE")
        && !in.sees("ALTER")) {
      in.skip();
    }
  }

  /** Passes {@code INSERT INTO t (columns) SETTINGS ...}. */
  void insertTarget() {
    in.at++;
    in.expect("INTO");
    boolean introduced =
        in.kind(1).isName()
            && (in.sees("TABLE") || in.sees("FUNCTION"))
            && !in.startsQuery(in.at + 1);
    boolean function = introduced && in.sees("FUNCTION");
    in.at += introduced ? 1 : 0;
    String first = tokens.value(in.at++);
    in.target = function ? new Target.Function(first) : namedTarget(first);
    while (in.kind() != TokenKind.END && !seesQuery() && !in.sees("VALUES") && !in.sees("FORMAT")) {
      if (in.takes("SETTINGS")) {
        settings();
      } else {
        in.skip();
      }
    }
  }

  private Target namedTarget(String first) {
    boolean qualified = in.takes(".");
    String table = qualified ? in.name() : first;
    List<Span> listed = in.sees("(") && !seesQuery() ? tokens.arguments(in.at) : List.of();
    boolean plain =
        listed.stream().allMatch(name -> name.length() == 1 && tokens.kind(name.from()).isName());
    return new Target.Named(
        qualified ? first : null,
        table,
        plain ? listed.stream().map(name -> tokens.value(name.from())).toList() : null);
  }

  private Kind create() {
    Kind kind = Kind.OTHER;
    for (int at = in.at; at < in.at + 5 && kind == Kind.OTHER; at++) {
      if (tokens.symbol(at).equals("TABLE")) {
        kind = Kind.QUERY;
      } else if (tokens.symbol(at).equals("VIEW")) {
        kind = tokens.symbol(at - 1).equals("MATERIALIZED") ? Kind.MATERIALIZED_VIEW : Kind.VIEW;
      }
    }
    for (int at = in.at; kind != Kind.OTHER && at < tokens.size(); at = tokens.closer(at) + 1) {
      if (kind == Kind.QUERY && tokens.is(at, "ENGINE")) {
        in.target = new Target.Created(tokens.value(tokens.is(at + 1, "=") ? at + 2 : at + 1));
      }
      if (kind == Kind.MATERIALIZED_VIEW
          && tokens.is(at, "REFRESH")
          && (tokens.is(at + 1, "EVERY") || tokens.is(at + 1, "AFTER"))) {
        kind = Kind.REFRESHABLE_VIEW;
      }
      if (tokens.symbol(at).equals("AS") && in.isQuery(at + 1)) {
        in.at = at + 1;
        return lastQuery(kind);
      }
    }
    return rest(Kind.OTHER);
  }

  private Kind alter() {
    boolean mutation = false;
    for (int at = in.at; at < tokens.size(); at = tokens.closer(at) + 1) {
      if (tokens.symbol(at).equals("MODIFY") && tokens.is(at + 1, "QUERY")) {
        in.at = at + 2;
        return lastQuery(Kind.MATERIALIZED_VIEW);
      }
      int first = tokens.symbol(at).equals("(") ? at + 1 : at;
      mutation |= tokens.symbol(first).equals("DELETE") || tokens.symbol(first).equals("UPDATE");
    }
    int from = in.at;
    if (mutation) {
      parts.addAll(new MutationReader(in, expressions).commands());
    }
    in.at = parts.isEmpty() ? from : in.at;
    return rest(parts.isEmpty() ? Kind.OTHER : Kind.MUTATION);
  }

  /** Picks the subqueries out of the rest of the statement. */
  private Kind rest(Kind kind) {
    while (in.kind() != TokenKind.END && !in.sees(";")) {
      if (in.sees("(") && in.startsQuery(in.at + 1)) {
        parts.add(expressions.operands().subquery());
      } else {
        in.at++;
      }
    }
    return kind;
  }

  private Kind lastQuery(Kind kind) {
    parts.add(query());
    while (true) {
      if (in.takes("SETTINGS")) {
        settings();
      } else if (in.sees("FORMAT")
          && tokens.symbol(0).equals("INSERT")
          && !in.symbol(2).equals("SETTINGS")) {
        // What follows is the data for input().
        in.at = tokens.size();
      } else if (in.takes("FORMAT") || in.takes("COMMENT")) {
        in.skip();
      } else if (in.takes("INTO")) {
        while (in.kind() != TokenKind.END
            && !in.sees("FORMAT")
            && !in.sees("SETTINGS")
            && !in.sees(";")) {
          in.skip();
        }
      } else {
        return kind;
      }
    }
  }

  private Expr.Subquery query() {
    int from = in.at;
    Query query = QueryMasker.query(in, expressions);
    return new Expr.Subquery(in.since(from), query);
  }

  void settings() {
    int clause = in.at;
    do {
      StringBuilder name = new StringBuilder(in.name());
      while (in.takes(".")) {
        name.append('.').append(in.name());
      }
      boolean valued = in.takes("=");
      int from = in.at;
      if (valued) {
        if (!in.takes("-")) {
          in.takes("+");
        }
        in.skip();
      }
      in.settings.add(new Clauses.Setting(name.toString(), in.since(from), clause, in.depth()));
    } while (in.takes(","));
  }

  private boolean seesQuery() {
    return in.isQuery(in.at);
  }
}
