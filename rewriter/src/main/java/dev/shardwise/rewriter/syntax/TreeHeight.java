package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.text.Tokens;

/**
 * Refuses a tree that is too tall to walk by recursion. A chain such as {@code a + b - c + d ...}
 * grows one without any brackets.
 */
final class TreeHeight {
  /** The default of the server's {@code max_ast_depth}, by which its own trees are taller. */
  static final int LIMIT = 1_000;

  private TreeHeight() {}

  static void check(Expr root, Tokens tokens) {
    if (tokens.size() > LIMIT) {
      check(root, 1);
    }
  }

  private static void check(Expr expr, int level) {
    if (level > LIMIT) {
      throw new Unreadable(
          expr.span().from(), "its operators nest deeper than " + LIMIT + " levels");
    }
    for (Expr child : expr.children()) {
      check(child, level + 1);
    }
    if (expr instanceof Expr.Subquery subquery) {
      check(subquery.query(), level + 1);
    }
  }

  private static void check(Query query, int level) {
    for (Select select : query.selects()) {
      select.clauses().ctes().forEach(cte -> check(cte.query(), level + 1));
      select.sources().forEach(source -> check(source.target(), level));
      select.forEachExpr((place, expr) -> check(expr, level));
    }
  }
}
