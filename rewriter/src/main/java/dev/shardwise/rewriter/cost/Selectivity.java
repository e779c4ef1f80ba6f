package dev.shardwise.rewriter.cost;

import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The share of rows that a condition keeps. It reads no literal, so the answer serves every
 * statement of a shape.
 */
record Selectivity(ToDoubleFunction<ColumnId> distinct, ToDoubleFunction<Relation> rows) {
  static final double EQUALITY = 0.1;
  private static final double BETWEEN = 0.25;
  private static final double OTHER = 0.5;
  private static final int VALUES_IN_A_LIST = 4;

  double of(List<Scalar> conditions) {
    return conditions.stream().mapToDouble(this::of).reduce(1, (one, other) -> one * other);
  }

  double of(Scalar condition) {
    // An alias may stand for a very large tree.
    List<Scalar> operands = condition.operands();
    if (condition instanceof Membership in) {
      boolean negated = in.written() instanceof Expr.In written && written.negated();
      double share =
          in.left().size() == 1 ? rows.applyAsDouble(in.right()) / values(in.left().get(0)) : OTHER;
      return negated || !(share < OTHER) ? OTHER : share;
    }
    if (!(condition instanceof Scalar.Call call)) {
      return condition instanceof Scalar.Literal ? 1 : OTHER;
    }
    return switch (call.function()) {
      case "and" -> of(operands);
      case "or" -> Math.min(1, operands.stream().mapToDouble(this::of).sum());
      case "equals" -> matching(operands, 1);
      case "in" -> matching(operands, VALUES_IN_A_LIST);
      case "between", "like" -> BETWEEN;
      case "isnotnull" -> 1;
      default -> OTHER;
    };
  }

  private double matching(List<Scalar> sides, int wanted) {
    double values =
        sides.stream()
            .mapToDouble(this::values)
            .filter(count -> count > 0)
            .max()
            .orElse(Double.NaN);
    return Double.isNaN(values) ? EQUALITY : Math.min(OTHER, wanted / values);
  }

  private double values(Scalar side) {
    ColumnId column = side.column();
    return column == null ? Double.NaN : distinct.applyAsDouble(column);
  }
}
