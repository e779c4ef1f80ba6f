package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.dialect.Functions;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Whether an expression gives the same, and does no harm, where it sees other rows or another node.
 */
public final class Movability {
  private static final Set<String> ARITHMETIC = words("plus minus multiply negate");
  private static final Set<String> DIVISIONS = words("divide modulo intdiv");

  /** No value of a type that they accept makes them throw. */
  private static final Set<String> TOTAL =
      words(
          "equals notequals less greater lessorequals greaterorequals distinct notdistinct between"
              + " notbetween conditional in notin lambda and or not xor if multiif isnull isnotnull"
              + " ifnull coalesce nullif tuple empty notempty length lower upper startswith endswith"
              + " concat substring substr position trim tostring has hasany hasall mapcontains"
              + " cityhash64 siphash64 xxhash64 inthash32 inthash64 bitand bitor bitxor least greatest");

  /** These parse text, and refuse a NaN or a decimal that is out of range. */
  private static final Pattern CONVERSIONS =
      Pattern.compile(
          "to(u?int\\d+|float\\d+|date|datetime|year|quarter|month|dayof\\w+|hour|minute|monday"
              + "|yyyymm(dd)?|startof(year|quarter|month|week|day|hour|minute))|abs");

  private static final Pattern POSITIVE = Pattern.compile("[1-9]\\d*");

  /** A sum of so many has at most one digit more than they. */
  private static final int MOST_TERMS = 10;

  private Movability() {}

  /** Whether it may be computed anywhere, and for any row. */
  public static boolean isFree(Expression value) {
    return isDeterministic(value) && !mayThrow(value);
  }

  /** Whether it follows from the row's stored columns and from constants alone. */
  public static boolean isDeterministic(Expression value) {
    return !value.has(part -> !isDeterministicItself(part));
  }

  /** The same, or from the time at which the statement began too. */
  public static boolean isStable(Expression value) {
    return !value.has(
        part -> !isDeterministicItself(part) && !Functions.readsClock(part.functionName()));
  }

  private static boolean isDeterministicItself(Expression part) {
    return part instanceof Expression.Call call
        ? call.nature() == Nature.DETERMINISTIC && !call.is("lambda")
        : part instanceof ColumnId column
            ? !column.isVirtual()
            : part instanceof Expression.Literal
                || part instanceof Expression.Constant
                || part instanceof Expression.Named;
  }

  /** Whether this very part may differ by the node that computes it, as {@code hostName()} does. */
  static boolean readsNodeState(Expression part) {
    return part instanceof Expression.Call call
        ? call.nature() == Nature.UNKNOWN
            || (call.nature() == Nature.ROW_BY_ROW && Functions.looksUp(call.function()))
        : part instanceof ColumnId column && column.isVirtual();
  }

  /** One that may throw is often guarded, by another condition or by the join itself. */
  public static boolean mayThrow(Expression value) {
    return value.has(Movability::throwsItself);
  }

  private static boolean throwsItself(Expression part) {
    if (part instanceof ColumnId column) {
      return column.type().isTypedByRow();
    }
    // What reads no column throws for every row or for none.
    return part instanceof Expression.Call call
        && !TOTAL.contains(call.functionName())
        && !call.operands().isEmpty()
        && !call.isConstant()
        && !isTotal(call);
  }

  private static boolean isTotal(Expression.Call call) {
    List<Expression> operands = call.operands();
    String name = call.functionName();
    if (decimalTerms(call) <= MOST_TERMS) {
      return true;
    }
    if (ARITHMETIC.contains(name)) {
      return !reads(call, type -> !type.isKnown() || type.holdsDecimals());
    }
    if (DIVISIONS.contains(name)) {
      return !reads(call, type -> !type.isWholeNumberOrTime())
          && operands.stream().skip(1).allMatch(Movability::isPositive);
    }
    if (name.matches("(not)?i?like")) {
      return operands.stream().skip(1).allMatch(Expression::isConstant);
    }
    return CONVERSIONS.matcher(name).matches()
        && operands.size() == 1
        && operands.get(0).column() != null
        && !reads(call, type -> !type.isWholeNumberOrTime());
  }

  /**
   * How many columns of one decimal type it adds up, if that type has a digit to spare; else more
   * than {@link #MOST_TERMS}. Dividing them does no harm.
   */
  private static int decimalTerms(Expression value) {
    List<ColumnId> columns = value.columns();
    boolean oneType =
        !columns.isEmpty()
            && columns.get(0).type().hasSpareDigit()
            && columns.stream()
                .allMatch(column -> column.type().hasValuesOf(columns.get(0).type()));
    return oneType && onlyAdds(value) ? columns.size() : Integer.MAX_VALUE;
  }

  private static boolean onlyAdds(Expression value) {
    List<Expression> operands = value.arguments();
    return value.column() != null
        || (value.is("divide")
            ? onlyAdds(operands.get(0))
                && operands.stream().skip(1).allMatch(Movability::isPositive)
            : (value.is("plus") || value.is("minus") || value.is("negate"))
                && operands.stream().allMatch(Movability::onlyAdds));
  }

  private static boolean isPositive(Expression divisor) {
    return divisor instanceof Expression.Literal literal
        && POSITIVE.matcher(Objects.requireNonNullElse(literal.read(), "")).matches();
  }

  /** Whether it reads a value of such a type. */
  public static boolean reads(Expression value, Predicate<DataType> test) {
    return value.has(
        part ->
            part instanceof ColumnId column
                ? test.test(column.type())
                : (part instanceof Expression.Opaque
                        || part instanceof Expression.Outer
                        || part.is(Expression.Call.PARAMETER))
                    && test.test(DataType.UNKNOWN));
  }

  private static Set<String> words(String list) {
    return Set.of(list.split(" ", -1));
  }
}
