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
    int from = in.at;
    if (in.takes("WINDOW")) {
      do {
        String name = in.name();
        in.expect("AS");
        clauses.windows.put(name, new WindowReader(in, expressions, clauses.windowParts).read());
      } while (in.takes(","));
      clauses.extend(Select.Place.WINDOW, in.since(from));
    }
    if (in.takes("QUALIFY")) {
      clauses.features.add(Feature.QUALIFY);
      clauses.qualify = expressions.aliased(true);
    }

    if (in.takes("ORDER", "BY")) {
      clauses.features.add(Feature.ORDER_BY);
      do {
        Expr key = expressions.aliased(false);
        int options = in.at;
        clauses.orderBy.add(key);
        sortOptions();
        clauses.sortKeys.add(new Clauses.SortKey(key, in.since(options)));
      } while (in.takes(","));
    }
    for (from = in.at; in.takes("LIMIT") || takesLoneOffset() || takesFetch(); from = in.at) {
      Select.Place clause = limit();
      clauses.extend(clause, in.since(from));
    }
    clauses.settingsPosition = in.at;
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
          clauses.features.add(Feature.INTERPOLATE);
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

  private Select.Place limit() {
    clauses.limits.addAll(expressions.list(false));
    if (in.takes("OFFSET")) {
      clauses.limits.add(expressions.aliased(false));
    }
    if (in.takes("BY")) {
      clauses.limitBy.addAll(expressions.list(false));
      return Select.Place.LIMIT_BY;
    }
    clauses.features.add(Feature.LIMIT);
    if (!in.takes("ROWS")) {
      in.takes("ROW");
    }
    if (!in.takes("ONLY") && in.takes("WITH", "TIES")) {
      clauses.features.add(Feature.WITH_TIES);
    }
    return Select.Place.LIMIT;
  }
}
