package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.dialect.Functions;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Operator;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The expression of an ALIAS column, where it reads only ordinary columns.
 *
 * @param names those of the columns in it
 * @param type what the expression itself gives, where that is known
 */
public record AliasColumn(InputColumn column, Tokens tokens, List<Expr.Name> names, DataType type) {
  /** Null if the catalog lacks it, or it reads anything else. */
  public static @Nullable AliasColumn of(InputColumn column) {
    Catalog catalog = column.input().catalog();
    Table table = column.input().relation().table();
    Tokens tokens =
        table == null
            ? null
            : catalog.aliasExpression(table, column.name()).map(Tokens::of).orElse(null);
    if (tokens == null) {
      return null;
    }
    try {
      Expr value = Statement.parseExpression(tokens);
      List<Expr.Name> names = new ArrayList<>();
      value.walk(
          part ->
              Optional.of(part)
                  .filter(Expr.Name.class::isInstance)
                  .map(Expr.Name.class::cast)
                  .ifPresent(names::add));
      boolean plain =
          !value.has(part -> part instanceof Expr.Lambda || part instanceof Expr.Aliased)
              && names.stream()
                  .allMatch(
                      name ->
                          name.simple()
                              && new InputColumn(column.input(), name.last())
                                  .is(Column.Kind.ORDINARY));
      return plain
          ? new AliasColumn(column, tokens, names, typeOf(value, tokens, column.input()))
          : null;
    } catch (Unreadable e) {
      return null;
    }
  }

  /** The columns behind an ALIAS column: all of its table's, unless its expression is plain. */
  public static List<String> mayRead(InputColumn column) {
    AliasColumn alias = of(column);
    if (alias != null) {
      return alias.names.stream().map(Expr.Name::last).toList();
    }
    Columns columns = column.input().columns();
    return columns == null ? List.of() : columns.all().stream().map(Column::name).toList();
  }

  /** Whether the first is an ALIAS column whose expression names the second. */
  static boolean reads(InputColumn alias, InputColumn other) {
    Table table = alias.input().relation().table();
    return table != null
        && alias.is(Column.Kind.ALIAS)
        && alias.input().equals(other.input())
        && alias.input().catalog().aliasExpression(table, alias.name()).map(Tokens::of).stream()
            .anyMatch(
                tokens ->
                    IntStream.range(0, tokens.size())
                        .anyMatch(
                            at ->
                                tokens.kind(at).isName() && tokens.value(at).equals(other.name())));
  }

  /** Whether the server works it out once, before it reads a row. */
  public boolean isConstant() {
    return names.isEmpty()
        && !Statement.parseExpression(tokens)
            .has(part -> part instanceof Expr.Call call && !Functions.keepsConstant(call.name()));
  }

  /** Whether it gives its own default in a row that a join pads, as {@code price * count} does. */
  public boolean isZeroWhenPadded() {
    return type.isInteger()
        && column.type().isInteger()
        && isZero(Statement.parseExpression(tokens));
  }

  private static boolean isZero(Expr expr) {
    if (!(expr instanceof Expr.Operation operation)) {
      return expr instanceof Expr.Name;
    }
    return operation.operator() == Operator.MULTIPLY
        ? operation.children().stream().anyMatch(AliasColumn::isZero)
        : operation.children().stream().allMatch(AliasColumn::isZero);
  }

  /** Whether it reads one of these columns. */
  public boolean readsAny(Collection<String> columns) {
    return names.stream().anyMatch(name -> columns.contains(name.last()));
  }

  /** How the old analyzer writes it out in a label, or null if that is not known. */
  @Nullable String label() {
    if (!type.isKnown()) {
      return null;
    }
    String value = label(Statement.parseExpression(tokens));
    return type.equals(column.type())
        ? value
        : "_CAST(" + value + ", " + Quoting.string(column.type().name()) + ")";
  }

  private String label(Expr expr) {
    if (!(expr instanceof Expr.Operation operation)) {
      return expr instanceof Expr.Name name ? name.last() : tokens.text(expr.span());
    }
    return operation.children().stream()
        .map(this::label)
        .reduce((left, right) -> Operators.function(operation) + "(" + left + ", " + right + ")")
        .orElseThrow();
  }

  /** Only whole-number arithmetic is worked out. */
  private static DataType typeOf(Expr expr, Tokens tokens, Input table) {
    if (expr instanceof Expr.Name name) {
      return new InputColumn(table, name.last()).type();
    }
    if (expr instanceof Expr.Value) {
      return DataType.ofLiteral(tokens.text(expr.span()));
    }
    if (!(expr instanceof Expr.Operation operation)
        || !Set.of(Operator.PLUS, Operator.MINUS, Operator.MULTIPLY)
            .contains(operation.operator())) {
      return DataType.UNKNOWN;
    }
    return operation.children().stream()
        .map(operand -> typeOf(operand, tokens, table))
        .reduce((left, right) -> left.combinedWith(right, operation.operator() == Operator.MINUS))
        .orElse(DataType.UNKNOWN);
  }
}
