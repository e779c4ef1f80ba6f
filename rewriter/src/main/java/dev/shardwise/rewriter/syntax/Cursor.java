package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A position in the tokens, shared by the readers of one statement. */
final class Cursor {
  /** How deep brackets, subqueries and prefix operators may nest. */
  static final int MAX_DEPTH = 256;

  final Tokens tokens;
  int at;
  boolean sawTernary;

  /** Whether {@code IN PARTITION} ends the expression that is being read. */
  boolean endsAtPartition;

  final List<Clauses.Setting> settings = new ArrayList<>();
  @Nullable Target target;
  private int depth;

  Cursor(Tokens tokens) {
    this.tokens = tokens;
  }

  String symbol() {
    return tokens.symbol(at);
  }

  String symbol(int ahead) {
    return tokens.symbol(at + ahead);
  }

  TokenKind kind() {
    return tokens.kind(at);
  }

  TokenKind kind(int ahead) {
    return tokens.kind(at + ahead);
  }

  boolean sees(String symbol) {
    return symbol().equals(symbol);
  }

  boolean sees(String first, String second) {
    return sees(first) && symbol(1).equals(second);
  }

  boolean takes(String symbol) {
    boolean seen = sees(symbol);
    at += seen ? 1 : 0;
    return seen;
  }

  boolean takes(String first, String second) {
    boolean seen = sees(first, second);
    at += seen ? 2 : 0;
    return seen;
  }

  void expect(String symbol) {
    if (!takes(symbol)) {
      throw unexpected(symbol);
    }
  }

  String name() {
    if (!kind().isName() && kind() != TokenKind.SERVER_PARAMETER) {
      throw unexpected("a name");
    }
    return tokens.value(at++);
  }

  Span since(int from) {
    return new Span(from, at);
  }

  /** Passes a token, or a pair of brackets, that must not hide a query. */
  void skip() {
    if (sees(")") || sees("]") || sees("}")) {
      throw unexpected("more");
    }
    for (int last = tokens.closer(at); at <= last; at++) {
      if (sees("SELECT") || sees("JOIN") || kind() == TokenKind.END) {
        throw unexpected("no query");
      }
    }
  }

  int depth() {
    return depth;
  }

  void descend() {
    if (++depth > MAX_DEPTH) {
      throw tooDeep();
    }
  }

  void ascend(int levels) {
    depth -= levels;
  }

  Unreadable tooDeep() {
    return new Unreadable(at, "it nests deeper than " + MAX_DEPTH + " levels");
  }

  Unreadable unexpected(String expected) {
    String found =
        kind() == TokenKind.END
            ? "the end"
            : kind().isLiteral() ? "a literal" : symbol().isEmpty() ? "something else" : symbol();
    return new Unreadable(at, "expected " + expected + " but found " + found);
  }

  /** Whether a query, or a subquery with its brackets, starts at this token. */
  boolean isQuery(int token) {
    return startsQuery(token) || (tokens.symbol(token).equals("(") && startsQuery(token + 1));
  }

  /** Whether a query starts at this token. Its first branch may be in brackets. */
  boolean startsQuery(int token) {
    String next = tokens.symbol(token + 1);
    return switch (tokens.symbol(token)) {
      case "SELECT", "WITH" -> !Keywords.followsName(next) || tokens.symbol(token + 2).equals("(");
      case "FROM" ->
          tokens.kind(token + 1).isName() ? !Keywords.followsName(next) : next.equals("(");
      case "(" -> {
        String after = tokens.symbol(tokens.closer(token) + 1);
        yield (Keywords.isSetOperator(after) || after.equals(")")) && startsQuery(token + 1);
      }
      default -> false;
    };
  }
}
