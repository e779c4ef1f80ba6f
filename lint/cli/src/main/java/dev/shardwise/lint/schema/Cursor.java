package dev.shardwise.lint.schema;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Walks over some of a DDL statement's tokens. */
final class Cursor {
  private static final List<String> BEFORE_OPERAND =
      List.of("AND OR NOT IN LIKE ILIKE BETWEEN CASE WHEN THEN ELSE INTERVAL DIV MOD".split(" "));

  private final Tokens tokens;
  private final int end;
  private int at;

  Cursor(Tokens tokens, Span span) {
    this.tokens = tokens;
    this.at = span.from();
    this.end = span.to();
  }

  boolean atEnd() {
    return at >= end;
  }

  /** Whether these words come next. */
  boolean sees(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (at + i >= end || !tokens.is(at + i, words[i])) {
        return false;
      }
    }
    return true;
  }

  /** Passes these words, if they come next. */
  boolean accept(String... words) {
    boolean seen = sees(words);
    at += seen ? words.length : 0;
    return seen;
  }

  void expect(String word) {
    if (!accept(word)) {
      throw unexpected(word);
    }
  }

  String name() {
    if (atEnd() || !(tokens.kind(at).isName() || tokens.kind(at) == TokenKind.STRING)) {
      throw unexpected("a name");
    }
    return tokens.value(at++);
  }

  /** A column's name, which has dots if it is part of a Nested one. */
  String dottedName() {
    StringJoiner name = new StringJoiner(".").add(name());
    while (accept(".")) {
      name.add(name());
    }
    return name.toString();
  }

  TableName tableName(String database) {
    String first = name();
    return accept(".") ? new TableName(first, name()) : new TableName(database, first);
  }

  /** Passes {@code ON CLUSTER name}, where the name may be a bare macro or hold hyphens. */
  boolean acceptOnCluster() {
    if (!accept("ON", "CLUSTER")) {
      return false;
    }
    do {
      at = tokens.closer(at) + 1;
    } while (!atEnd() && tokens.start(at) == tokens.end(at - 1) && !sees("(") && !sees(","));
    return true;
  }

  /** The tokens up to the first of these words that is outside brackets, or to the end. */
  Cursor takeUntil(String... words) {
    int from = at;
    while (!atEnd() && Arrays.stream(words).noneMatch(this::sees)) {
      at = Math.min(end, tokens.closer(at) + 1);
    }
    return new Cursor(tokens, new Span(from, at));
  }

  /** The same for an expression, in which such a word may also be the name of a column. */
  Cursor takeExpression(String... words) {
    int from = at;
    takeUntil(words);
    while (!atEnd() && (at == from || expectsOperand(at - 1))) {
      at++;
      takeUntil(words);
    }
    return new Cursor(tokens, new Span(from, at));
  }

  private boolean expectsOperand(int token) {
    return switch (tokens.kind(token)) {
      case SYMBOL -> !tokens.is(token, ")") && !tokens.is(token, "]");
      case WORD -> BEFORE_OPERAND.stream().anyMatch(word -> tokens.is(token, word));
      default -> tokens.is(token, "?");
    };
  }

  /** The rest, which is a view's query, without its COMMENT and any brackets around all of it. */
  String query() {
    boolean commented = tokens.is(end - 2, "COMMENT") && tokens.kind(end - 1) == TokenKind.STRING;
    int to = commented ? end - 2 : end;
    boolean bracketed = sees("(") && tokens.closer(at) == to - 1;
    return tokens.text(bracketed ? new Span(at + 1, to - 1) : new Span(at, to));
  }

  /** What is in the brackets that come next. */
  Cursor takeBrackets() {
    int close = tokens.closer(at);
    if (close >= end) {
      throw new InputException("a bracket is never closed");
    }
    Cursor inside = new Cursor(tokens, new Span(at + 1, close));
    at = close + 1;
    return inside;
  }

  /** The rest, cut at each comma that is outside brackets. */
  List<Cursor> split() {
    List<Cursor> parts = new ArrayList<>();
    while (!atEnd()) {
      parts.add(takeUntil(","));
      accept(",");
    }
    return parts;
  }

  /** The rest, as written. */
  String text() {
    return tokens.text(new Span(at, end));
  }

  private InputException unexpected(String wanted) {
    return new InputException(
        "expected " + wanted + " at " + (atEnd() ? "the end" : "'" + tokens.value(at) + "'"));
  }
}
