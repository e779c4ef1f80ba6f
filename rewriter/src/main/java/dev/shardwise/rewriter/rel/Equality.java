package dev.shardwise.rewriter.rel;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two columns that are equal.
 *
 * @param condition the one that says just that, or null
 */
public record Equality(ColumnId left, ColumnId right, @Nullable Expression condition) {
  /** Those that a condition implies. */
  public static List<Equality> of(Expression condition) {
    List<Expression> sides = condition.arguments();
    if (!condition.is("equals") || sides.size() != 2) {
      return List.of();
    }
    List<Expression> lefts = sides.get(0).members();
    List<Expression> rights = sides.get(1).members();
    List<Equality> all = new ArrayList<>(1);
    for (int i = 0; i < lefts.size() && lefts.size() == rights.size(); i++) {
      ColumnId one = lefts.get(i).column();
      ColumnId other = rights.get(i).column();
      if (one != null && other != null) {
        boolean alone = condition.operands().stream().allMatch(ColumnId.class::isInstance);
        all.add(new Equality(one, other, alone ? condition : null));
      }
    }
    return all;
  }

  public Equality flipped() {
    return new Equality(/* left= */ right, /* right= */ left, condition);
  }

  /** Whether ON would match exactly the rows that it lets through in WHERE. */
  public boolean mayMoveToOn() {
    return condition != null && left.type().hashesLike(right.type());
  }
}
