package dev.shardwise.rewriter.text;

import org.jspecify.annotations.Nullable;

/** One shared upper-case string for each keyword and symbol, found without copying the text. */
public final class Symbols {
  private static final String KNOWN =
      """
      ( ) [ ] { } , ; . : :: * + - / % = == != <> < > <= >= <=> -> || ? @ ^ |
      AFTER ALL ALTER AND ANTI ANY APPLY ARRAY AS ASC ASCENDING ASOF AT ATTACH BETWEEN BOTH BY CASE
      CAST COLLATE COLUMNS COMMENT CREATE CROSS CUBE CURRENT DATE DELETE DESC DESCENDING DESCRIBE
      DISTINCT DIV ELSE EMPTY END ESCAPE EXCEPT EXISTS EXPLAIN FALSE FETCH FILL FILTER FINAL FIRST FOR
      FORMAT FROM FULL FUNCTION GLOBAL GROUP GROUPING HAVING IGNORE ILIKE IN INNER INSERT INTERPOLATE
      INTERSECT INTERVAL INTO IS JOIN KEY LAST LEADING LEFT LIKE LIMIT LOCAL MATERIALIZED MOD MODIFY
      NATURAL NOT NULL NULLS OFFSET ON ONLY OR ORDER OUTER OVER PARALLEL PARTITION PASTE PREWHERE
      PRIMARY QUALIFY RECURSIVE REGEXP REPLACE RESPECT RIGHT ROLLUP ROW ROWS SAMPLE SELECT SEMI SETS
      SETTINGS SOME STALENESS STEP STRICT TABLE THEN TIES TIMESTAMP TO TOP TOTALS TRAILING TRUE TTL
      UNION UPDATE USING VALUES VIEW WHEN WHERE WINDOW WITH XOR
      """;
  private static final int MASK = 1023;
  private static final int LONGEST = 12;
  private static final @Nullable String[] TABLE = table();

  private Symbols() {}

  /** The keyword or symbol at that place, or the empty string. */
  public static String find(String sql, int start, int end) {
    int length = end - start;
    if (length > LONGEST) {
      return "";
    }
    for (int slot = hash(sql, start, end); ; slot = (slot + 1) & MASK) {
      String symbol = TABLE[slot];
      if (symbol == null) {
        return "";
      }
      if (symbol.length() == length && matches(symbol, sql, start)) {
        return symbol;
      }
    }
  }

  private static boolean matches(String symbol, String sql, int start) {
    for (int i = 0; i < symbol.length(); i++) {
      if (upper(sql.charAt(start + i)) != symbol.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable String[] table() {
    @Nullable String[] table = new String[MASK + 1];
    for (String symbol : KNOWN.strip().split("\\s+", -1)) {
      int slot = hash(symbol, 0, symbol.length());
      while (table[slot] != null) {
        slot = (slot + 1) & MASK;
      }
      table[slot] = symbol.intern();
    }
    return table;
  }

  private static int hash(String text, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = hash * 31 + upper(text.charAt(i));
    }
    return hash * 7 & MASK;
  }

  private static int upper(char c) {
    return c >= 'a' && c <= 'z' ? c - 32 : c;
  }
}
