package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a shuffle must know of a key's type. The server hashes equal values of two types
 * differently, so each key is first converted to the one type of its kind.
 *
 * @param name the same for two keys that the conversion makes comparable
 * @param conversions the functions to apply, from the innermost out
 * @param type that of the values, or unknown for an expression
 */
record KeyKind(String name, List<String> conversions, DataType type) {
  private static final String NUMBER = "number";
  private static final List<String> WIDEN = List.of("toUInt64");
  private static final KeyKind INTEGER = new KeyKind(NUMBER, WIDEN, DataType.UNKNOWN);
  private static final KeyKind TEXT = new KeyKind("text", List.of(), DataType.UNKNOWN);

  /** Whole numbers in, a whole number out. */
  private static final Pattern ARITHMETIC =
      Pattern.compile(
          "plus|minus|multiply|negate|modulo|intdiv|abs|bit(and|or|xor|shiftleft|shiftright)");

  private static final Pattern GIVES_INTEGER =
      Pattern.compile(
          "tou?int(8|16|32|64)(or(zero|null))?|(city|sip|xx|int|metro|farm)hash(32|64)|xxh3|crc32|length|to(yyyymm(dd)?|year|month|unixtimestamp)");
  private static final Pattern GIVES_UNSIGNED =
      Pattern.compile("touint\\d+|(city|sip|xx|int)hash(32|64)|length");
  private static final Pattern KEEPS_UNSIGNED = Pattern.compile("plus|multiply|modulo|intdiv");
  private static final Pattern KEEPS_TEXT =
      Pattern.compile(
          "(lower|upper|substring|left|right)(utf8)?|substr|concat|trim(both|left|right)");

  /** Null for one that is not known, or whose equal values can differ, as floats do. */
  static @Nullable KeyKind of(Expression key) {
    if (key.bare() instanceof ColumnId column) {
      return of(column.type());
    }
    String function = key.functionName();
    List<Expression> operands = key.arguments();
    if (operands.isEmpty()) {
      return null;
    }
    if (ARITHMETIC.matcher(function).matches()) {
      return allAre(INTEGER, operands) ? INTEGER : null;
    }
    if (function.equals("ifnull") || function.equals("coalesce")) {
      return allAre(INTEGER, operands) ? INTEGER : allAre(TEXT, operands) ? TEXT : null;
    }
    if (GIVES_INTEGER.matcher(function).matches()) {
      return INTEGER;
    }
    if (function.equals("todate")) {
      return of(new DataType("Date"));
    }
    return function.equals("tostring")
            || (KEEPS_TEXT.matcher(function).matches() && allAre(TEXT, operands.subList(0, 1)))
        ? TEXT
        : null;
  }

  static @Nullable KeyKind of(DataType type) {
    String name = type.bare().name();
    if (name.matches("U?Int\\d+")) {
      return new KeyKind(NUMBER, WIDEN, type);
    }
    if (name.startsWith("Decimal")) {
      // Equal numbers have one whole part, whatever their scales.
      return new KeyKind(NUMBER, List.of("toInt256", "toUInt64"), type);
    }
    if (name.matches("Date(32)?")) {
      return new KeyKind("day", List.of("toInt32"), type);
    }
    if (name.matches("DateTime(\\(.*)?")) {
      return new KeyKind("second", List.of("toUInt32"), type);
    }
    return type.isPlainKey()
        ? new KeyKind(name.equals("String") ? TEXT.name : name, List.of(), type)
        : null;
  }

  private static boolean allAre(KeyKind kind, List<Expression> operands) {
    return operands.stream()
        .allMatch(
            operand ->
                operand.bare() instanceof Expression.Literal literal
                    ? (kind.isInteger() ? literal.number() != null : literal.isString())
                    : kind.isJustLike(of(operand)));
  }

  boolean isInteger() {
    return conversions.equals(WIDEN);
  }

  /**
   * An IN casts its left side to the type of the set, which can make two days or decimals equal.
   */
  boolean isJustLike(@Nullable KeyKind other) {
    return other != null
        && name.equals(other.name)
        && (isInteger()
            ? other.isInteger()
            : name.equals(TEXT.name) || type.hasValuesOf(other.type));
  }

  Expression converted(Expression key) {
    Expression value = key;
    for (String function : conversions) {
      value = Expression.call(function, value);
    }
    return value;
  }

  /** Whether it is known to be a whole number of an unsigned type. */
  static boolean isUnsigned(Expression key) {
    if (key.bare() instanceof ColumnId column) {
      return column.type().bare().name().startsWith("UInt");
    }
    return key.bare() instanceof Expression.Literal literal
        ? literal.number() != null
        : GIVES_UNSIGNED.matcher(key.functionName()).matches()
            || (KEEPS_UNSIGNED.matcher(key.functionName()).matches()
                && key.arguments().stream().allMatch(KeyKind::isUnsigned));
  }
}
