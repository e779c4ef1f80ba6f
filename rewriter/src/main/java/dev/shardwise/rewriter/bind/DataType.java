package dev.shardwise.rewriter.bind;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column's type, spelled as the server spells it. */
public record DataType(String name) {
  public static final DataType UNKNOWN = new DataType("");

  private static final Pattern INTEGER = Pattern.compile("(U?)Int(8|16|32|64)");
  private static final Pattern SMALL_INTEGER = Pattern.compile("U?Int(8|16|32)");
  private static final Pattern WHOLE_NUMBER_OR_TIME =
      Pattern.compile("(U?Int\\d+|Bool|Date|DateTime)\\b.*");
  private static final Pattern TYPED_BY_ROW = Pattern.compile("Dynamic|Variant|JSON|Object");
  private static final Pattern PLAIN_KEY =
      Pattern.compile("(U?Int\\d|Bool|Date|Decimal|Enum|UUID|IPv|(Fixed)?String).*");
  private static final Pattern HAS_MEMBERS = Pattern.compile("Tuple|Nested|Map");

  public boolean isKnown() {
    return !name.isEmpty();
  }

  /** Of at most 64 bits, Nullable or not. */
  public boolean holdsIntegers() {
    return bare().isInteger();
  }

  /** Whether a value is one number, text or time, and equal values are one and the same. */
  public boolean isPlainKey() {
    return PLAIN_KEY.matcher(bare().name).matches();
  }

  /** Whether the two differ at most in Nullable and LowCardinality. */
  public boolean hasValuesOf(DataType other) {
    return isPlainKey() && bare().equals(other.bare());
  }

  /**
   * Whether IN compares the two as {@code =} does. It refuses a negative value for an unsigned set.
   */
  public boolean isMemberLike(DataType other) {
    return hasValuesOf(other)
        || (holdsIntegers()
            && other.holdsIntegers()
            && bare().name.charAt(0) == other.bare().name.charAt(0));
  }

  boolean isInteger() {
    return INTEGER.matcher(name).matches();
  }

  public boolean isNullable() {
    return name.contains("Nullable");
  }

  public boolean isLowCardinality() {
    return name.startsWith("LowCardinality(");
  }

  public boolean holdsFloats() {
    return name.contains("Float");
  }

  public boolean holdsDecimals() {
    return name.contains("Decimal");
  }

  /** Whether it is a decimal whose integer holds more digits than are declared. */
  public boolean hasSpareDigit() {
    return bare().name.matches("Decimal\\((?!(9|18|38|76),)\\d+, \\d+\\)");
  }

  public boolean isText() {
    return bare().name.startsWith("String") || bare().name.startsWith("FixedString");
  }

  public boolean isWholeNumberOrTime() {
    return WHOLE_NUMBER_OR_TIME.matcher(bare().name).matches();
  }

  /** Whether each row may hold a value of another type. */
  public boolean isTypedByRow() {
    return TYPED_BY_ROW.matcher(name).find();
  }

  boolean hasMember(String member) {
    return HAS_MEMBERS.matcher(name).find()
        || isTypedByRow()
        || (member.equals("null") && isNullable())
        || member.matches("size\\d*");
  }

  /** That of a literal, if it is a whole number without a sign. */
  static DataType ofLiteral(String text) {
    if (!text.matches("\\d{1,18}")) {
      return UNKNOWN;
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(Long.parseLong(text));
    return new DataType("UInt" + (bits <= 8 ? 8 : bits <= 16 ? 16 : bits <= 32 ? 32 : 64));
  }

  /** That of a sum, product or difference of two whole numbers: one size up from the larger. */
  DataType combinedWith(DataType other, boolean subtracts) {
    Matcher one = INTEGER.matcher(name);
    Matcher two = INTEGER.matcher(other.name);
    if (!one.matches() || !two.matches()) {
      return UNKNOWN;
    }
    int bits = Math.max(Integer.parseInt(one.group(2)), Integer.parseInt(two.group(2)));
    boolean signed = subtracts || one.group(1).isEmpty() || two.group(1).isEmpty();
    return new DataType((signed ? "Int" : "UInt") + Math.min(64, bits * 2));
  }

  /** LowCardinality is a way to store values: a function gets the plain ones. */
  public DataType plain() {
    return without("LowCardinality(");
  }

  /** Whether a hash table matches values of the two types exactly where {@code =} does. */
  public boolean hashesLike(DataType other) {
    DataType one = bare();
    DataType two = other.bare();
    return one.equals(two) ? isKnown() && !holdsFloats() : one.widensTo(two) || two.widensTo(one);
  }

  private boolean widensTo(DataType large) {
    return SMALL_INTEGER.matcher(name).matches()
        && (SMALL_INTEGER.matcher(large.name).matches()
            || large.name.equals("Int64")
            || (large.name.equals("UInt64") && name.startsWith("U")));
  }

  /** Without Nullable and LowCardinality. */
  public DataType bare() {
    return plain().without("Nullable(");
  }

  private DataType without(String wrapper) {
    return name.startsWith(wrapper) && name.endsWith(")")
        ? new DataType(name.substring(wrapper.length(), name.length() - 1))
        : this;
  }

  @Override
  public String toString() {
    return name;
  }
}
