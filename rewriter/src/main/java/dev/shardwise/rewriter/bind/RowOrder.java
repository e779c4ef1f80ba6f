package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.dialect.Functions;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Join;

/**
 * The server keeps a subquery's sort for the SELECT above it, and users rely on that: in LIMIT,
 * LIMIT BY, DISTINCT ON, {@code groupArray}, and in the rows as they stream.
 */
public final class RowOrder {
  private RowOrder() {}

  /** Whether its result may depend on the order in which its first table gives its rows. */
  public static boolean isReliedOnBy(BoundSelect select) {
    return readsSortedRows(select) && !ignoresOrder(select);
  }

  /** Whether its result has an order that a reader could rely on. */
  static boolean isGivenBy(BoundSelect select) {
    return select.has(Feature.ORDER_BY) || (readsSortedRows(select) && !select.aggregates());
  }

  private static boolean readsSortedRows(BoundSelect select) {
    BoundQuery first = select.inputs().isEmpty() ? null : select.inputs().get(0).relation().query();
    return first != null && first.sorted;
  }

  private static boolean ignoresOrder(BoundSelect select) {
    return (select.aggregates() || (select.has(Feature.ORDER_BY) && !select.has(Feature.DISTINCT)))
        && select.joins().stream()
            .allMatch(
                step -> step.treatsLeftRowsAlone() || step.strictness() == Join.Strictness.ALL)
        && select.scalars().stream().noneMatch(RowOrder::seesOrder);
  }

  private static boolean seesOrder(Scalar part) {
    return part instanceof Scalar.Call call
        && switch (call.nature()) {
          case AGGREGATE -> !Functions.ignoresOrder(call.function());
          case WINDOW, UNKNOWN -> true;
          case DETERMINISTIC, ROW_BY_ROW, RANDOM -> false;
        };
  }
}
