package dev.shardwise.rewriter.rel;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that conditions leave only one value, as {@code course = 3} does. */
public record Pins(List<Expression> conditions) {
  /** The literal that it is or equals, or null. That is not read. */
  Expression.@Nullable Literal valueOf(Expression slot) {
    for (Expression condition : slot instanceof ColumnId ? conditions : List.<Expression>of()) {
      List<Expression> sides = condition.is("equals") ? condition.arguments() : List.of();
      for (int side = 0; side < 2 && sides.size() == 2; side++) {
        if (slot.equals(sides.get(side).column())
            && sides.get(1 - side).bare() instanceof Expression.Literal literal) {
          return literal;
        }
      }
    }
    return slot instanceof Expression.Literal literal ? literal : null;
  }

  /** Whether the two certainly have one value. Only then does a plan depend on a literal. */
  public boolean agree(Expression left, Pins rightPins, Expression right) {
    Expression.Literal one = valueOf(left);
    Expression.Literal other = rightPins.valueOf(right);
    String value = one == null || other == null ? null : one.read();
    return value != null && other != null && value.equals(other.read());
  }
}
