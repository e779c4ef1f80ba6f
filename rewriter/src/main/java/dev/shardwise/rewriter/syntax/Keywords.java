package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Set;
import java.util.regex.Pattern;

/** ClickHouse reserves no word, so what a word means depends on where it stands. */
final class Keywords {
  private static final Set<String> NOT_AN_ALIAS =
      Set.of(
          "ALL",
          "AND",
          "ANTI",
          "ANY",
          "ARRAY",
          "ASOF",
          "BETWEEN",
          "COMMENT",
          "CROSS",
          "EXCEPT",
          "FETCH",
          "FINAL",
          "FORMAT",
          "FROM",
          "FULL",
          "GLOBAL",
          "GROUP",
          "HAVING",
          "ILIKE",
          "IN",
          "INNER",
          "INTERSECT",
          "INTO",
          "JOIN",
          "LEFT",
          "LIKE",
          "LIMIT",
          "LOCAL",
          "NATURAL",
          "NOT",
          "OFFSET",
          "ON",
          "ONLY",
          "OR",
          "ORDER",
          "PARALLEL",
          "PASTE",
          "PREWHERE",
          "QUALIFY",
          "RIGHT",
          "SAMPLE",
          "SELECT",
          "SEMI",
          "SETTINGS",
          "UNION",
          "USING",
          "WHERE",
          "WINDOW",
          "WITH");

  private static final Set<String> AFTER_NAME =
      Set.of(
          ",", ")", "]", ".", "=", "==", "!=", "<>", "<", ">", "<=", ">=", "/", "%", "||", "::",
          "->", "AS", "IN", "AND", "OR", "IS", "FROM");

  private static final Pattern UNIT =
      Pattern.compile(
          "(sql_tsi_)?((nano|micro|milli)?second|minute|hour|day|week|month|quarter|year)s?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern SHORT_UNIT =
      Pattern.compile("ns|mcs|ms|ss?|mi|n|hh?|dd?|wk|ww|mm?|qq?|yy|yyyy", Pattern.CASE_INSENSITIVE);

  private Keywords() {}

  /** Whether the NOT here is the operator. In {@code NOT in(a, b)}, a function follows it. */
  static boolean seesNot(Cursor in) {
    return in.sees("NOT") && (!followsName(in.symbol(1)) || in.symbol(1).equals("IN"));
  }

  static boolean seesExists(Cursor in) {
    return in.sees("EXISTS", "(") && in.startsQuery(in.at + 2);
  }

  /** Whether the token is a unit of time, such as DAY. */
  static boolean isUnit(Tokens tokens, int token) {
    return tokens.kind(token) == TokenKind.WORD && UNIT.matcher(tokens.value(token)).matches();
  }

  /** Whether the token is short for a unit of time, such as DD. */
  static boolean isShortUnit(Tokens tokens, int token) {
    return tokens.kind(token) == TokenKind.WORD
        && SHORT_UNIT.matcher(tokens.value(token)).matches();
  }

  /** Whether the word here is an alias written without AS. */
  static boolean seesBareAlias(Cursor in) {
    if (!in.kind().isName()) {
      return false;
    }
    // These three are aliases unless the rest of their clause follows.
    return switch (in.symbol()) {
      case "COMMENT" -> in.kind(1) != TokenKind.STRING;
      case "PARALLEL" -> !in.symbol(1).equals("WITH");
      case "FETCH" -> !in.symbol(1).equals("FIRST") && !in.tokens.is(in.at + 1, "NEXT");
      default -> !NOT_AN_ALIAS.contains(in.symbol());
    };
  }

  /** Whether this symbol shows that the keyword before it is only a name. */
  static boolean followsName(String symbol) {
    return AFTER_NAME.contains(symbol);
  }

  static boolean isSetOperator(String symbol) {
    return symbol.equals("UNION") || symbol.equals("INTERSECT") || symbol.equals("EXCEPT");
  }
}
