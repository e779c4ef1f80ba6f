package dev.shardwise.driver.schema;

import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.function.UnaryOperator;

/** Reads a view's engine from its CREATE statement, since a view has no engine clause. */
final class ViewDefinition {
  private ViewDefinition() {}

  static Engine view(String create) {
    Tokens tokens = Tokens.of(create);
    int as = selectKeyword(tokens);
    if (as == tokens.size()) {
      return new Engine.Opaque("View");
    }
    int end = tokens.size();
    if (tokens.is(end - 2, "COMMENT") && tokens.kind(end - 1) == TokenKind.STRING) {
      end -= 2;
    }
    boolean bracketed = tokens.is(as + 1, "(") && tokens.closer(as + 1) == end - 1;
    return new Engine.View(
        tokens.text(bracketed ? new Span(as + 2, end - 1) : new Span(as + 1, end)));
  }

  /** Whether the view says SQL SECURITY, and anything but INVOKER. */
  static boolean hasOtherRights(String create) {
    Tokens tokens = Tokens.of(create);
    int as = selectKeyword(tokens);
    for (int at = 0; at < as; at = tokens.closer(at) + 1) {
      if (isKeyword(tokens, at, "SQL") && tokens.is(at + 1, "SECURITY")) {
        return !tokens.is(at + 2, "INVOKER");
      }
    }
    return false;
  }

  /** A materialized view is read as its TO table, or as its inner table. */
  static Engine materializedView(String create, String database, UnaryOperator<String> macros) {
    Tokens tokens = Tokens.of(create);
    int as = selectKeyword(tokens);
    for (int at = 0; at < as; at = tokens.closer(at) + 1) {
      if (isKeyword(tokens, at, "ENGINE") && tokens.is(at + 1, "=")) {
        return Engine.ofMaterializedView(
            Engine.parse(tokens.text(new Span(at + 2, as)), database, macros));
      }
      if (isKeyword(tokens, at, "TO") && tokens.is(at + 2, ".")) {
        return new Engine.Proxy(
            "MaterializedView", new TableName(tokens.value(at + 1), tokens.value(at + 3)));
      }
    }
    return new Engine.Opaque("MaterializedView");
  }

  private static int selectKeyword(Tokens tokens) {
    int at = 0;
    while (at < tokens.size() && !isKeyword(tokens, at, "AS")) {
      at = tokens.closer(at) + 1;
    }
    return Math.min(at, tokens.size());
  }

  private static boolean isKeyword(Tokens tokens, int at, String word) {
    return tokens.is(at, word) && !tokens.is(at - 1, ".") && !tokens.is(at + 1, ".");
  }
}
