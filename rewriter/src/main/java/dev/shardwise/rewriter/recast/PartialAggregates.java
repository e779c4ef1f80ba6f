package dev.shardwise.rewriter.recast;

import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.Rel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates of a SELECT in two steps: over the groups of one table, and then over the joined
 * groups. A joined group stands for as many rows as it has, and a padded one for one row of default
 * values.
 */
final class PartialAggregates {
  /** A row that comes twice changes nothing. */
  private static final Pattern OF_VALUES = Pattern.compile("(min|max|uniq|uniqexact)(if)?");

  private final Block block;
  private final int position;
  private final boolean padded;
  private final List<Rel.Item> calls = new ArrayList<>();
  private final Expression rows = partial(Expression.aggregate("count"));
  private final Map<String, Expression> labelled = new HashMap<>();

  PartialAggregates(Block block, int position) {
    this.block = block;
    this.position = position;
    this.padded = block.pads(position);
  }

  /** Those of the first step. */
  List<Rel.Item> calls() {
    return calls;
  }

  /**
   * The aggregate of the second step. Empty for one that cannot be split, or whose label cannot be
   * kept.
   */
  Optional<Rel.Item> split(Rel.Item item) {
    if (!(item.value() instanceof Expression.Call call) || call.hasSuffix()) {
      return Optional.empty();
    }
    String label = call.showsInLabel() ? call.label() : "";
    boolean own =
        block.joinKeys().readsOnly(call, position)
            && call.operands().stream().allMatch(Movability::isFree);
    Expression instead =
        call.hasDistinct() || label == null ? null : own ? merged(call) : weighted(call);
    if (instead == null || label == null) {
      return ignoresRepeats(call) ? Optional.of(item) : Optional.empty();
    }
    // One label can stand for one expression only.
    return Optional.of(
        new Rel.Item(
            item.column(),
            label.isEmpty()
                ? instead
                : labelled.computeIfAbsent(
                    label, unused -> new Expression.Named(instead, label, true))));
  }

  private static boolean ignoresRepeats(Expression.Call call) {
    return OF_VALUES.matcher(call.functionName()).matches()
        || (call.hasDistinct() && call.functionName().matches("count|sum|avg"));
  }

  /** For an aggregate over the table's own columns. */
  private @Nullable Expression merged(Expression.Call call) {
    Expression value = call.operands().get(0);
    if (call.operands().size() > 1) {
      return call.is("sumIf") && !padded ? sumOf(partial(call)) : null;
    }
    return switch (call.functionName()) {
      case "count" -> count(value);
      case "countif" ->
          total(
              call,
              () ->
                  Expression.call(
                      "notEquals", orZero(ofDefaults(value)), Expression.Constant.ZERO));
      // An Enum can be summed too, and its default is not 0.
      case "sum" ->
          Movability.reads(value, type -> type.name().contains("Enum")) ? null : sum(value);
      case "avg" ->
          holdsIntegers(value) ? Expression.call("divide", sum(value), count(value)) : null;
      case "min", "max" ->
          value.column() != null || (!padded && !computesWithConstant(value))
              ? Expression.aggregate(call.functionName(), partial(call))
              : null;
      default -> null;
    };
  }

  /** The server makes {@code max(x) + 1} of {@code max(x + 1)}, which is 1 for no rows. */
  private static boolean computesWithConstant(Expression value) {
    return Stream.of("plus", "minus", "multiply", "divide").anyMatch(value::is)
        && value.arguments().stream().anyMatch(Expression::isConstant);
  }

  private Expression count(Expression value) {
    return total(
        Expression.aggregate("count", value),
        () -> Expression.call("isNotNull", ofDefaults(value)));
  }

  /** The default of a bare column is that of its sum. */
  private Expression sum(Expression value) {
    Expression part = partial(sumOf(value));
    return sumOf(
        !padded || value.column() != null
            ? part
            : Expression.call("if", isMatched(), part, ofDefaults(value)));
  }

  /** A count is never NULL, even under {@code join_use_nulls}. */
  private Expression total(Expression count, Supplier<Expression> countsPaddedRow) {
    Expression part = partial(count);
    return sumOf(
        padded
            ? Expression.call(
                "if",
                isMatched(),
                Expression.call("assumeNotNull", part),
                Expression.call("toUInt64", countsPaddedRow.get()))
            : part);
  }

  /** For an aggregate over anything else. */
  private @Nullable Expression weighted(Expression.Call call) {
    Expression weight =
        padded ? Expression.call("greatest", orZero(rows), Expression.Constant.ONE) : rows;
    List<Expression> operands = call.operands();
    if (operands.isEmpty()
        || (operands.size() == 1
            && operands.get(0) instanceof Expression.Literal literal
            && "1".equals(literal.read()))) {
      return call.is("count") ? sumOf(weight) : null;
    }
    Expression value = operands.get(0);
    return operands.size() > 1
        ? null
        : switch (call.functionName()) {
          case "count" ->
              sumOf(
                  Expression.call(
                      "if", Expression.call("isNull", value), Expression.Constant.ZERO, weight));
          case "countif" ->
              sumOf(Expression.call("if", orZero(value), weight, Expression.Constant.ZERO));
          case "sum" ->
              holdsIntegers(value) ? sumOf(Expression.call("multiply", value, weight)) : null;
          default -> null;
        };
  }

  private static boolean holdsIntegers(Expression value) {
    return value.bare() instanceof ColumnId column && column.type().holdsIntegers();
  }

  private static Expression sumOf(Expression value) {
    return Expression.aggregate("sum", value);
  }

  private static Expression orZero(Expression value) {
    return Expression.call("ifNull", value, Expression.Constant.ZERO);
  }

  private Expression isMatched() {
    return Expression.call("greater", orZero(rows), Expression.Constant.ZERO);
  }

  /**
   * In a padded row, a column of the groups has the very default that the table's column would have
   * had.
   */
  private Expression ofDefaults(Expression value) {
    return value.transform(
        part -> part instanceof ColumnId ? partial(Expression.aggregate("any", part)) : part);
  }

  private Expression partial(Expression aggregate) {
    calls.add(Rel.Item.computing(aggregate));
    return calls.get(calls.size() - 1).column();
  }
}
