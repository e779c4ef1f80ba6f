package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.rel.Sharding;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Compares sharding keys that first bring their columns to one type. {@code
 * cityHash64(toUInt64(ifNull(rider, 0)))} of a Nullable(UInt32) places each value where {@code
 * cityHash64(id)} of a UInt64 does.
 */
final class ConvertedKeys {
  private static final Pattern SLOT =
      Pattern.compile(
          "(?:to(?<type>U?Int(?:8|16|32|64)) \\( )?"
              + "(?:ifNull \\( #(?<nullable>\\d+) , (?<filler>0|'') \\) |#(?<plain>\\d+) )(?<close>\\) )?");

  private ConvertedKeys() {}

  /** {@code ofPlainValues} accepts the functions that see a LowCardinality value as a plain one. */
  static boolean placeAlike(Sharding one, Sharding other, Pattern ofPlainValues) {
    String typed = typed(one);
    return one.isStored()
        && other.isStored()
        && typed != null
        && typed.equals(typed(other))
        && ofPlainValues.matcher(typed.replaceAll(":\\w+", "")).matches();
  }

  /** The function without its conversions, and with the type of each value that it is given. */
  private static @Nullable String typed(Sharding key) {
    StringBuilder text = new StringBuilder();
    Matcher slot = SLOT.matcher(key.function());
    while (slot.find()) {
      int at =
          Integer.parseInt(Objects.requireNonNullElse(slot.group("plain"), slot.group("nullable")));
      DataType column =
          new DataType(key.table().column(key.columns().get(at)).map(Column::type).orElse(""));
      String converted = slot.group("type");
      String close = Objects.requireNonNullElse(slot.group("close"), "");
      String type = given(column, slot.group("filler"), converted);
      if (type == null || (converted != null && close.isEmpty())) {
        return null;
      }
      slot.appendReplacement(text, "#" + at + ":" + type + " " + (converted == null ? close : ""));
    }
    return slot.appendTail(text).toString();
  }

  /** Null where equal values could come out differently, or the type is not certain. */
  private static @Nullable String given(
      DataType column, @Nullable String filler, @Nullable String converted) {
    String bare = column.bare().name();
    if (bare.equals("String")) {
      return converted == null && (filler == null ? !column.isNullable() : filler.equals("''"))
          ? bare
          : null;
    }
    if (!column.holdsIntegers() || (filler == null ? column.isNullable() : !filler.equals("0"))) {
      return null;
    }
    // The type that a signed column has in common with 0 depends on the server.
    return converted != null ? converted : filler == null || bare.startsWith("U") ? bare : null;
  }
}
