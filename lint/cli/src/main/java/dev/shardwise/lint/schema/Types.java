package dev.shardwise.lint.schema;

import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Spells a type as {@code system.columns} does, so that equal types compare as equal. */
final class Types {
  /** Each line is a type, then the other names that the server has for it. */
  private static final String NAMES =
      """
      Int8, TINYINT, INT1, BYTE, TINYINT SIGNED
      Int16, SMALLINT, SMALLINT SIGNED
      Int32, INT, INTEGER, MEDIUMINT, INT SIGNED, INTEGER SIGNED
      Int64, BIGINT, BIGINT SIGNED
      UInt8, TINYINT UNSIGNED
      UInt16, SMALLINT UNSIGNED
      UInt32, INT UNSIGNED, INTEGER UNSIGNED, MEDIUMINT UNSIGNED
      UInt64, BIGINT UNSIGNED
      Float32, FLOAT, REAL
      Float64, DOUBLE, DOUBLE PRECISION
      String, TEXT, VARCHAR, CHAR, BLOB, LONGTEXT, MEDIUMTEXT, NVARCHAR, CHARACTER VARYING
      Bool, BOOLEAN
      DateTime, TIMESTAMP
      Decimal, NUMERIC, DEC
      Date
      Date32
      DateTime64
      UUID
      FixedString
      Nullable
      LowCardinality
      Array
      """;

  private static final Map<String, String> SPELLINGS = spellings();

  private Types() {}

  static String canonical(String written) {
    Tokens tokens = Tokens.of(written);
    StringBuilder type = new StringBuilder();
    for (int at = 0; at < tokens.size(); at++) {
      String token = tokens.text(Span.of(at));
      String twoWords = SPELLINGS.get(upper(token + " " + tokens.value(at + 1)));
      boolean elementName = tokens.kind(at + 1).isName() && twoWords == null;
      String name = twoWords == null ? SPELLINGS.getOrDefault(upper(token), token) : twoWords;
      type.append(elementName && tokens.kind(at).isName() ? token + " " : name);
      at += twoWords == null ? 0 : 1;
      if (token.equals(",")) {
        type.append(' ');
      } else if (name.matches("String|U?Int\\d+") && tokens.is(at + 1, "(")) {
        at = tokens.closer(at + 1); // The server ignores a length here.
      }
    }
    return type.toString().replace("=", " = ");
  }

  private static Map<String, String> spellings() {
    Map<String, String> spellings = new HashMap<>();
    for (String line : NAMES.lines().toList()) {
      List<String> names = List.of(line.split(", "));
      names.forEach(name -> spellings.put(upper(name), names.get(0)));
    }
    return spellings;
  }

  private static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }
}
