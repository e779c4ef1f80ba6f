package dev.shardwise.rewriter.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

/**
 * One SELECT of a skeleton as JSqlParser reads it, with the number of each placeholder, or {@link
 * #ABSENT}.
 *
 * @param bracketed whether {@code items} is the number of a bracketed query that stands in its
 *     place
 */
record Frame(
    boolean bracketed, int items, int from, List<Link> joins, int where, int groupBy, int having) {
  static final int ABSENT = -1;

  private static final int MOST_KEPT = 1_000;
  private static final int LONGEST_KEPT = 500;

  /** A skeleton holds no name and no literal, so a few serve most statements. */
  private static final Map<String, List<Frame>> PARSED = new ConcurrentHashMap<>();

  /** One join. */
  record Link(Join.Kind kind, int source, int on, int using) {}

  /** The SELECTs of a skeleton, in order. */
  static List<Frame> of(String skeleton, int firstToken) {
    List<Frame> frames = PARSED.get(skeleton);
    if (frames == null) {
      frames = parse(skeleton, firstToken);
      if (skeleton.length() <= LONGEST_KEPT) {
        if (PARSED.size() >= MOST_KEPT) {
          PARSED.clear();
        }
        PARSED.put(skeleton, frames);
      }
    }
    return frames;
  }

  private static List<Frame> parse(String skeleton, int firstToken) {
    // CCJSqlParserUtil.parse would start a thread.
    CCJSqlParser parser = CCJSqlParserUtil.newParser(skeleton);
    List<Frame> frames = new ArrayList<>();
    try {
      add(parser.Statement(), frames);
    } catch (ParseException e) {
      throw new Unreadable(firstToken, "the clauses of a SELECT do not fit together");
    }
    if (parser.getNextToken().kind != CCJSqlParserConstants.EOF) {
      throw unaccounted(firstToken);
    }
    return List.copyOf(frames);
  }

  static Unreadable unaccounted(int firstToken) {
    return new Unreadable(firstToken, "a SELECT or JOIN is not accounted for");
  }

  private static void add(net.sf.jsqlparser.statement.Statement parsed, List<Frame> frames) {
    if (parsed instanceof SetOperationList operation) {
      operation.getSelects().forEach(select -> add(select, frames));
    } else if (parsed instanceof PlainSelect select) {
      Column first = (Column) select.getSelectItem(0).getExpression();
      GroupByElement groupBy = select.getGroupBy();
      frames.add(
          new Frame(
              first.getColumnName().startsWith("q"),
              number(first),
              tableNumber(select.getFromItem()),
              select.getJoins() == null
                  ? List.of()
                  : select.getJoins().stream().map(Frame::link).toList(),
              number(select.getWhere()),
              groupBy == null
                  ? ABSENT
                  : number((Expression) groupBy.getGroupByExpressionList().get(0)),
              number(select.getHaving())));
    }
  }

  private static Link link(net.sf.jsqlparser.statement.select.Join parsed) {
    return new Link(
        kind(parsed),
        tableNumber(parsed.getFromItem()),
        number(parsed.getOnExpressions().stream().findFirst().orElse(null)),
        parsed.getUsingColumns().isEmpty() ? ABSENT : number(parsed.getUsingColumns().get(0)));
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

  private static int tableNumber(@Nullable FromItem item) {
    return item == null ? ABSENT : digits(((Table) item).getName());
  }

  private static int number(@Nullable Expression placeholder) {
    return placeholder == null ? ABSENT : digits(((Column) placeholder).getColumnName());
  }

  private static int digits(String placeholder) {
    return Integer.parseInt(placeholder, 1, placeholder.length(), 10);
  }
}
