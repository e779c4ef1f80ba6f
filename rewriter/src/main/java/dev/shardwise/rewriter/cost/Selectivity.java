package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The share of rows that a condition keeps. It reads no literal, so the answer serves every
 * statement of a shape.
 */
record Selectivity(ToDoubleFunction<ColumnId> distinct, ToDoubleFunction<Rel.Source> rows) {
  static final double EQUALITY = 0.1;
  private static final double BETWEEN = 0.25;
  private static final double OTHER = 0.5;
  private static final int VALUES_IN_A_LIST = 4;

  double of(List<Expression> conditions) {
    // Two tests of one column for its value are not independent.
    IdentityHashMap<Object, Double> shares = new IdentityHashMap<>();
    for (Expression condition : conditions) {
      boolean picks =
          (condition.is("equals") || condition.is("in")) && condition.columns().size() == 1;
      shares.merge(picks ? condition.columns().get(0) : condition, of(condition), Math::min);
    }
    return shares.values().stream().sorted().reduce(1.0, (one, other) -> one * other);
  }

  private double of(Expression condition) {
    List<Expression> operands = condition.arguments();
    if (condition.bare() instanceof Expression.Subquery in) {
      double share =
          in.left().size() == 1
              ? rows.applyAsDouble(in.source()) / values(in.left().get(0))
              : OTHER;
      return in.ref().isNegated() || !(share < OTHER) ? OTHER : share;
    }
    return switch (condition.functionName()) {
      case "and" -> of(operands);
      case "or" -> Math.min(1, operands.stream().mapToDouble(this::of).sum());
      case "equals" -> matching(operands, 1);
      case "in" -> matching(operands, VALUES_IN_A_LIST);
      case "between", "like" -> BETWEEN;
      case "isnotnull" -> 1;
      case "isnull" ->
          Movability.reads(condition, type -> type.isNullable() || !type.isKnown()) ? EQUALITY : 0;
      default -> condition.bare() instanceof Expression.Literal ? 1 : OTHER;
    };
  }

  private double matching(List<Expression> sides, int wanted) {
    double values =
        sides.stream()
            .mapToDouble(this::values)
            .filter(count -> count > 0)
            .max()
            .orElse(Double.NaN);
    return Double.isNaN(values) ? EQUALITY : Math.min(OTHER, wanted / values);
  }

  private double values(Expression side) {
    ColumnId column = side.column();
    return column == null ? Double.NaN : distinct.applyAsDouble(column);
  }
}
