package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement, as the queries in it.
 *
 * @param parts one subquery; for a mutation one for each command, and for {@link Kind#OTHER} any
 * @param settings those of every SETTINGS clause, wherever it stands
 * @param hasTernary whether some {@code ?} is an operator, which a JDBC driver may take for a
 *     parameter
 * @param target null unless it stores the rows of a query
 * @param onCluster whether it is DDL or a mutation for every node of a cluster
 */
public record Statement(
    Kind kind,
    List<Expr.Subquery> parts,
    List<Clauses.Setting> settings,
    boolean hasTernary,
    @Nullable Target target,
    boolean onCluster) {
  /** Only a query is rewritten; the others outlive the plan. */
  public enum Kind {
    /** SELECT, or INSERT, CREATE TABLE, EXPLAIN or DESCRIBE around one. */
    QUERY,
    VIEW,
    MATERIALIZED_VIEW,
    /** A materialized view that runs its whole query on a schedule. */
    REFRESHABLE_VIEW,
    /** Each command is read as the SELECT of its new values, from the rows that it changes. */
    MUTATION,
    OTHER;

    /** Whether each node runs its query as it is written, over its own rows. */
    public boolean runsOnEachNode() {
      return this == MATERIALIZED_VIEW || this == MUTATION;
    }
  }

  /** Reads a lone expression, such as a sharding key. Throws {@link Unreadable}. */
  public static Expr parseExpression(Tokens tokens) {
    Cursor in = new Cursor(tokens);
    Expr expr = new ExpressionReader(in).expression();
    if (in.kind() != TokenKind.END) {
      throw in.unexpected("the end of the expression");
    }
    TreeHeight.check(expr, tokens);
    return expr;
  }

  /** Throws {@link Unreadable} rather than guess. */
  public static Statement parse(Tokens tokens) {
    return new StatementReader(new Cursor(tokens)).statement();
  }
}
