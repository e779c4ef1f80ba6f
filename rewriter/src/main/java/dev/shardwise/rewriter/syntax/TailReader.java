package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.syntax.Clauses.Feature;

/**
 * Reads the clauses of a SELECT that follow HAVING. They are masked whole: most of their forms are
 * ClickHouse's own, and after a UNION they belong to its last branch, not to its result.
 */
final class TailReader {
  private final Cursor in;
  private final ExpressionReader expressions;
  private final Clauses clauses;

  TailReader(Cursor in, ExpressionReader expressions, Clauses clauses) {
    this.in = in;
    this.expressions = expressions;
    this.clauses = clauses;
  }

  void read() {
    if (in.takes("WINDOW")) {
      do {
        String name = in.name();
        in.expect("AS");
        clauses.windows.put(name, new WindowReader(in, expressions, clauses.windowParts).read());
      } while (in.takes(","));
    }
    if (in.takes("QUALIFY")) {
      clauses.features.add(Feature.QUALIFY);
      clauses.qualify = expressions.aliased(true);
    }
    clauses.orderByPosition = in.at;
    if (in.takes("ORDER", "BY")) {
      clauses.features.add(Feature.ORDER_BY);
      do {
        clauses.orderBy.add(expressions.aliased(false));
        sortOptions();
      } while (in.takes(","));
    }
    while (in.takes("LIMIT") || takesLoneOffset() || takesFetch()) {
      limit();
    }
    if (in.takes("SETTINGS")) {
      clauses.features.add(Feature.SETTINGS);
      new StatementReader(in).settings();
    }
  }

  private boolean takesLoneOffset() {
    boolean taken = in.takes("OFFSET");
    if (taken) {
      clauses.features.add(Feature.LONE_OFFSET);
    }
    return taken;
  }

  private void sortOptions() {
    while (true) {
      switch (in.symbol()) {
        case "ASC", "ASCENDING", "DESC", "DESCENDING" -> in.at++;
        case "NULLS", "COLLATE" -> in.at += 2;
        case "FROM", "TO", "STEP", "STALENESS" -> {
          in.at++;
          clauses.orderBy.add(expressions.aliased(false));
        }
        case "INTERPOLATE" -> {
          in.at++;
          if (in.sees("(")) {
            in.skip();
          }
        }
        default -> {
          if (!in.takes("WITH", "FILL")) {
            return;
          }
          clauses.features.add(Feature.FILL);
        }
      }
    }
  }

  private boolean takesFetch() {
    boolean fetch = in.sees("FETCH");
    in.at += fetch ? 2 : 0;
    return fetch;
  }

  private void limit() {
    clauses.limits.addAll(expressions.list(false));
    if (in.takes("OFFSET")) {
      clauses.limits.add(expressions.aliased(false));
    }
    if (in.takes("BY")) {
      clauses.limitBy.addAll(expressions.list(false));
      return;
    }
    clauses.features.add(Feature.LIMIT);
    if (!in.takes("ROWS")) {
      in.takes("ROW");
    }
    if (!in.takes("ONLY")) {
      in.takes("WITH", "TIES");
    }
  }
}
