package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes one level of a query in standard SQL, keyword by keyword, and notes what ClickHouse adds.
 * JSqlParser decides how the keywords fit together.
 */
final class QueryMasker {
  private final Cursor in;
  private final ExpressionReader expressions;
  private final MaskedQuery out = new MaskedQuery();

  private QueryMasker(Cursor in, ExpressionReader expressions) {
    this.in = in;
    this.expressions = expressions;
  }

  /** Reads the query at the cursor. */
  static Query query(Cursor in, ExpressionReader expressions) {
    int from = in.at;
    in.descend();
    QueryMasker masker = new QueryMasker(in, expressions);
    masker.branch();
    while (Keywords.isSetOperator(in.symbol())) {
      masker.out.pass(in);
      if (in.sees("ALL") || in.sees("DISTINCT")) {
        masker.out.pass(in);
      }
      masker.branch();
    }
    in.ascend(1);
    return QueryBuilder.build(masker.out, in.tokens, in.since(from));
  }

  /** In ClickHouse each branch has a WITH of its own, which JSqlParser allows only in brackets. */
  private void branch() {
    if (in.sees("(")) {
      out.write(expressions.operands().subquery().query());
      return;
    }
    int from = in.at;
    Clauses clauses = new Clauses();
    out.write("(");
    if (in.takes("WITH")) {
      with(clauses);
    }
    if (in.sees("INSERT")) {
      new StatementReader(in).insertTarget();
    }
    selectFirst(clauses);
    boolean more = true;
    while (more) {
      more = clause(clauses);
    }
    out.write(")");
    new TailReader(in, expressions, clauses).read();
    clauses.span = in.since(from);
  }

  /** ClickHouse lets FROM stand before SELECT. */
  private void selectFirst(Clauses clauses) {
    int start = out.length();
    if (in.sees("FROM")) {
      new FromMasker(in, expressions, out).mask();
    }
    int select = out.length();
    selectList(clauses);
    if (select > start) {
      out.swap(start, select);
    }
  }

  /** Masks the clause at the cursor, and says whether another may follow. */
  private boolean clause(Clauses clauses) {
    int from = in.at;
    switch (in.symbol()) {
      case "FROM" -> new FromMasker(in, expressions, out).mask();
      case "PREWHERE", "WHERE", "HAVING" -> {
        out.pass(in);
        List<Expr> condition = List.of(expressions.aliased(true));
        out.write(new MaskedQuery.Clause(in.since(from), condition));
      }
      case "GROUP" -> {
        out.pass(in);
        in.expect("BY");
        out.write("BY");
        List<Expr> keys = groupingKeys(clauses);
        clauses.extend(Select.Place.GROUP_BY, in.since(from));
        out.write(new MaskedQuery.Clause(in.since(from), keys));
      }
      default -> {
        while (in.takes("WITH", "ROLLUP")
            || in.takes("WITH", "CUBE")
            || in.takes("WITH", "TOTALS")) {
          clauses.features.add(Feature.SUBTOTALS);
          clauses.extend(Select.Place.GROUP_BY, in.since(from));
        }
        return in.sees("HAVING");
      }
    }
    return true;
  }

  /** Standard SQL has no {@code WITH expression AS alias}, so only the CTEs are written. */
  private void with(Clauses clauses) {
    if (!Keywords.followsName(in.symbol(1)) && in.takes("RECURSIVE")) {
      clauses.features.add(Feature.RECURSIVE);
    }
    String before = "WITH";
    do {
      if (seesCte()) {
        out.write(before);
        cte();
        before = ",";
      } else {
        clauses.withAliases.add(expressions.aliased(true));
      }
    } while (in.takes(",") && !(in.sees("SELECT") && in.startsQuery(in.at)));
  }

  private boolean seesCte() {
    return in.kind().isName()
        && in.tokens.symbol(afterColumns()).equals("AS")
        && in.tokens.symbol(cteBody()).equals("(");
  }

  private int afterColumns() {
    return in.symbol(1).equals("(") ? in.tokens.closer(in.at + 1) + 1 : in.at + 1;
  }

  private int cteBody() {
    int next = afterColumns() + 1;
    return in.tokens.symbol(next).equals("MATERIALIZED") ? next + 1 : next;
  }

  private void cte() {
    Span span = new Span(in.at, in.tokens.closer(cteBody()) + 1);
    out.write(new MaskedQuery.CteName(span, in.name()));
    if (in.sees("(")) {
      in.at = in.tokens.closer(in.at) + 1;
      out.write("(x)");
    }
    while (!in.sees("(")) {
      out.pass(in);
    }
    out.write(expressions.operands().subquery().query());
  }

  private void selectList(Clauses clauses) {
    int from = in.at;
    if (!in.sees("SELECT")) {
      throw in.unexpected("SELECT");
    }
    out.pass(in);
    selectModifiers(clauses);
    List<Expr> items = new ArrayList<>();
    do {
      items.add(expressions.aliased(true));
    } while (in.takes(",") && !endsAfterComma());
    out.write(new MaskedQuery.Items(in.since(from), items, clauses));
  }

  private void selectModifiers(Clauses clauses) {
    boolean modifier = !Keywords.followsName(in.symbol(1));
    if (in.takes("DISTINCT", "ON")) {
      clauses.distinctOn.addAll(expressions.operands().bracketed());
    } else if (modifier && in.takes("DISTINCT")) {
      clauses.features.add(Feature.DISTINCT);
    } else if (modifier) {
      in.takes("ALL");
    }
    if (in.sees("TOP") && (in.kind(1) == TokenKind.NUMBER || in.symbol(1).equals("("))) {
      clauses.features.add(Feature.LIMIT);
      in.at++;
      in.skip();
      in.takes("WITH", "TIES");
    }
  }

  private boolean endsAfterComma() {
    return in.sees("FROM")
        ? in.startsQuery(in.at)
        : in.kind() == TokenKind.END || in.sees(")") || in.sees(";");
  }

  private List<Expr> groupingKeys(Clauses clauses) {
    boolean keyword = !Keywords.followsName(in.symbol(1)) || in.symbol(1).equals(")");
    if (keyword && in.takes("ALL")) {
      clauses.features.add(Feature.GROUP_BY_ALL);
      return List.of();
    }
    boolean rollsUp = in.sees("ROLLUP", "(") || in.sees("CUBE", "(");
    if (rollsUp || in.sees("GROUPING", "SETS")) {
      in.at += rollsUp ? 1 : 2;
      clauses.features.add(Feature.SUBTOTALS);
    }
    return expressions.list(true);
  }
}
