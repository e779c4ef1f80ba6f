package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.dialect.Functions;
import org.jspecify.annotations.Nullable;

/**
 * The order of an operator's rows. The server keeps a subquery's sort for the SELECT above it, and
 * users rely on that: in LIMIT, LIMIT BY, DISTINCT ON, {@code groupArray}, and as rows stream.
 */
public final class Ordering {
  private Ordering() {}

  /** The sort whose order its rows have, or null if they have none. */
  public static Rel.@Nullable Sort of(Rel rel) {
    Rel at = rel;
    for (; at instanceof Rel.Stage stage && !(at instanceof Rel.Aggregate); at = stage.input()) {
      if (stage instanceof Rel.Sort sort) {
        return sort;
      }
    }
    return at instanceof Rel.Derived derived ? derived.subplan().ordering() : null;
  }

  /** Whether the SELECT requires the order of its first table, which a rule must then keep. */
  public static boolean isRequiredBy(Block block) {
    return of(block.from()) != null && !ignoresOrder(block);
  }

  private static boolean ignoresOrder(Block block) {
    return (block.aggregates() || (block.has(Rel.Sort.class) && !block.has(Rel.Distinct.class)))
        && block.joins().stream()
            .allMatch(join -> join.type().treatsLeftRowsAlone() || join.type().joinsEveryMatch())
        && !block.computes(Ordering::seesOrder);
  }

  private static boolean seesOrder(Expression part) {
    return part instanceof Expression.Call call
        && switch (call.nature()) {
          case AGGREGATE -> !Functions.ignoresOrder(call.function());
          case WINDOW, UNKNOWN -> true;
          case DETERMINISTIC, ROW_BY_ROW, RANDOM -> false;
        };
  }
}
