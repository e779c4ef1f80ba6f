package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the parser saw in a statement, in a form that can be held against the server's parser. */
public final class Outline {
  private final List<String> tables = new ArrayList<>();
  private final List<String> tableFunctions = new ArrayList<>();
  private int joins;
  private int selects;
  private int subqueryIns;

  private Outline() {}

  /** Empty when the statement cannot be read. */
  public static Optional<Outline> of(String sql) {
    try {
      Outline outline = new Outline();
      Statement.parse(Tokens.of(sql)).parts().forEach(outline::add);
      return Optional.of(outline);
    } catch (Unreadable e) {
      return Optional.empty();
    }
  }

  /** The names in FROM and JOIN, as {@code table} or {@code database.table}. */
  public List<String> tables() {
    return tables;
  }

  public List<String> tableFunctions() {
    return tableFunctions;
  }

  /** Commas count; ARRAY JOIN does not. */
  public int joins() {
    return joins;
  }

  public int selects() {
    return selects;
  }

  /** The INs, in any spelling, whose right side is a subquery. */
  public int subqueryIns() {
    return subqueryIns;
  }

  private void add(Expr root) {
    root.walk(
        expr -> {
          if (expr instanceof Expr.Subquery subquery) {
            add(subquery.query());
          } else if (expr instanceof Expr.In in
              && in.right().withoutAlias() instanceof Expr.Subquery) {
            subqueryIns++;
          }
        });
  }

  private void add(Query query) {
    for (Select select : query.selects()) {
      selects++;
      joins += select.joins().size();
      select.clauses().ctes().forEach(cte -> add(cte.query()));
      select.forEachExpr((place, expr) -> add(expr));
      for (Source source : select.sources()) {
        if (source.target() instanceof Expr.Name name) {
          tables.add(String.join(".", name.parts()));
        } else if (source.target() instanceof Expr.Call call) {
          tableFunctions.add(call.name());
        }
        add(source.target());
      }
    }
  }
}
