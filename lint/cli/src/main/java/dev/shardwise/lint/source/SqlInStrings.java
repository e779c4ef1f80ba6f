package dev.shardwise.lint.source;

import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells SQL from the other strings of a program. */
final class SqlInStrings {
  private static final Pattern KEYWORD =
      Pattern.compile(
          "select|\\bjoin\\s|\\b(?:alter\\s+table|delete\\s+from)\\b|\"update\\s",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern JOIN_OR_SUBQUERY =
      Pattern.compile(
          "\\bjoin\\s+\\S+(?:\\s+\\S+){0,3}?\\s+(?:on\\s+\\(?[\\w.`\"]+\\s*=|using\\s*\\()"
              + "|\\bin\\s*\\(\\s*select\\s",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern SENTENCE = Pattern.compile("\\s*[A-Z][a-z]+ ");

  /** For each first word, another that a statement must hold. */
  private static final Map<String, String> SECOND_WORDS =
      Map.of(
          "SELECT", "FROM",
          "WITH", "SELECT",
          "INSERT", "SELECT",
          "CREATE", "SELECT",
          "EXPLAIN", "SELECT",
          "ALTER", "WHERE",
          "DELETE", "WHERE",
          "UPDATE", "WHERE");

  private SqlInStrings() {}

  /** False when a Java file need not be parsed for its own sake. */
  static boolean mayBeIn(SourceFile file) {
    return file.text().indexOf('"') >= 0 && KEYWORD.matcher(file.text()).find();
  }

  static boolean isScript(String text) {
    return text.startsWith("<script>");
  }

  static boolean isStatement(String text) {
    Lexer scanner = new Lexer(text);
    do {
      scanner.next();
    } while (scanner.is("("));
    String second =
        scanner.kind() == TokenKind.WORD
            ? SECOND_WORDS.get(scanner.value().toUpperCase(Locale.ROOT))
            : null;
    if (second == null) {
      return false;
    }
    while (scanner.next() != TokenKind.END) {
      if (scanner.is(second)) {
        // "Select a file from the list" is for people.
        boolean sentence = SENTENCE.matcher(text).lookingAt() && scanner.value().matches("[a-z]+");
        return !sentence || joinOrSubquery(text) >= 0;
      }
    }
    return false;
  }

  /** Where the text holds what can only be a JOIN or an IN subquery, or -1. */
  static int joinOrSubquery(String text) {
    Matcher match = JOIN_OR_SUBQUERY.matcher(text);
    return match.find() ? match.start() : -1;
  }
}
