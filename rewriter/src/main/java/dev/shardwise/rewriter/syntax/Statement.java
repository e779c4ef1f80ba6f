package dev.shardwise.rewriter.syntax;

import java.util.List;

/**
 * A statement, as the queries in it.
 *
 * @param parts one subquery for a {@link Kind#QUERY}; otherwise whatever expressions may hold one
 * @param settings those outside any SELECT, as on an INSERT or after FORMAT
 */
public record Statement(Kind kind, List<Expr> parts, List<Clauses.Setting> settings) {
  /** Only a query is rewritten; the others outlive the plan. */
  public enum Kind {
    /** SELECT, or INSERT, CREATE TABLE, EXPLAIN or DESCRIBE around one. */
    QUERY,
    VIEW,
    MATERIALIZED_VIEW,
    MUTATION,
    OTHER
  }

  /** Throws {@link Unreadable} rather than guess. */
  public static Statement parse(Tokens tokens) {
    return new StatementReader(new Cursor(tokens)).statement();
  }
}
