package dev.shardwise.rewriter.syntax;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SetOperationList;
import org.jspecify.annotations.Nullable;

/** Has JSqlParser parse a skeleton, and builds the query from its tree and the side tables. */
final class SkeletonParser {
  private final Skeleton skeleton;
  private final Iterator<Clauses> clauses;
  private final Iterator<Join.Head> heads;
  private final List<Select> selects = new ArrayList<>();

  private SkeletonParser(Skeleton skeleton) {
    this.skeleton = skeleton;
    this.clauses = skeleton.clauses.iterator();
    this.heads = skeleton.joins.iterator();
  }

  static Query parse(Skeleton skeleton, int firstToken) {
    // CCJSqlParserUtil.parse would start a thread.
    CCJSqlParser parser = CCJSqlParserUtil.newParser(skeleton.text.toString());
    SkeletonParser reader = new SkeletonParser(skeleton);
    try {
      reader.add(parser.Statement());
    } catch (ParseException e) {
      throw new Unreadable(firstToken, "the clauses of a SELECT do not fit together");
    }
    boolean unread = parser.getNextToken().kind != CCJSqlParserConstants.EOF;
    if (unread || reader.clauses.hasNext() || reader.heads.hasNext()) {
      throw new Unreadable(firstToken, "a SELECT or JOIN is not accounted for");
    }
    List<Select> selects = reader.selects;
    for (Select later : selects.subList(1, selects.size())) {
      later.clauses().inherited.add(0, selects.get(0).clauses());
    }
    return new Query(selects);
  }

  private void add(net.sf.jsqlparser.statement.Statement parsed) {
    if (parsed instanceof SetOperationList operation) {
      operation.getSelects().forEach(this::add);
    } else if (parsed instanceof PlainSelect select) {
      Expression first = select.getSelectItem(0).getExpression();
      String name = ((Column) first).getColumnName();
      if (name.startsWith("q")) {
        selects.addAll(skeleton.bracketedQueries.get(index(name)).selects());
      } else {
        selects.add(select(select, list(first)));
      }
    }
  }

  private Select select(PlainSelect parsed, List<Expr> items) {
    GroupByElement groupBy = parsed.getGroupBy();
    return new Select(
        items,
        parsed.getFromItem() == null ? null : source(parsed.getFromItem()),
        parsed.getJoins() == null ? List.of() : parsed.getJoins().stream().map(this::join).toList(),
        single(parsed.getWhere()),
        groupBy == null ? List.of() : list((Expression) groupBy.getGroupByExpressionList().get(0)),
        single(parsed.getHaving()),
        clauses.next());
  }

  private Join join(net.sf.jsqlparser.statement.select.Join parsed) {
    return new Join(
        kind(parsed),
        heads.next(),
        source(parsed.getFromItem()),
        single(parsed.getOnExpressions().stream().findFirst().orElse(null)),
        parsed.getUsingColumns().isEmpty() ? List.of() : list(parsed.getUsingColumns().get(0)));
  }

  private static Join.Kind kind(net.sf.jsqlparser.statement.select.Join parsed) {
    if (parsed.isSimple() || parsed.isCross()) {
      return Join.Kind.CROSS;
    }
    if (parsed.isFull()) {
      return Join.Kind.FULL;
    }
    return parsed.isLeft() ? Join.Kind.LEFT : parsed.isRight() ? Join.Kind.RIGHT : Join.Kind.INNER;
  }

  private Source source(FromItem item) {
    return skeleton.sources.get(index(((Table) item).getName()));
  }

  private @Nullable Expr single(@Nullable Expression placeholder) {
    return placeholder == null ? null : list(placeholder).get(0);
  }

  private List<Expr> list(Expression placeholder) {
    return skeleton.expressions.get(index(((Column) placeholder).getColumnName()));
  }

  private static int index(String placeholder) {
    return Integer.parseInt(placeholder, 1, placeholder.length(), 10);
  }
}
