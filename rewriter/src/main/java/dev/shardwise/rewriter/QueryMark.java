package dev.shardwise.rewriter;

import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.TokenKind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/**
 * The comment that tells a rewritten statement in the server's log. It holds a fingerprint of the
 * statement as it was written, which is also that of the text that the server logs without
 * Shardwise, where the vendor driver has put a value in place of each {@code ?}.
 */
public final class QueryMark {
  /** Finds the fingerprint at the start of a logged text, for Java and for the server. */
  public static final String PATTERN = "^/\\* Shardwise rewrote ([0-9a-f]{16}) \\*/";

  private static final String CONSTANT = "?";
  private static final Set<String> CONSTANT_WORDS = Set.of("null", "true", "false", "nan", "inf");

  /** A bracket after one of these is no call. */
  private static final Set<String> KEYWORDS =
      Set.of(
          "in",
          "and",
          "or",
          "not",
          "between",
          "like",
          "ilike",
          "select",
          "with",
          "where",
          "prewhere",
          "having",
          "on",
          "by",
          "when",
          "then",
          "else",
          "limit",
          "offset",
          "join");

  private QueryMark() {}

  /** The comment to put before the rewrite of this statement. */
  public static String of(String sql) {
    return "/* Shardwise rewrote " + fingerprint(sql) + " */ ";
  }

  /** Whether a text that has no mark shows by an alias that a plan wrote it. */
  public static boolean showsRewrite(String sql) {
    Lexer scanner = new Lexer(sql);
    boolean afterAs = false;
    while (scanner.next() != TokenKind.END) {
      if (afterAs && scanner.kind().isName() && OwnNames.includes(scanner.value())) {
        return true;
      }
      afterAs = scanner.is("AS");
    }
    return false;
  }

  /**
   * Equal for statements that differ only in comments, spacing, letter case and constants. A
   * constant is a literal, a parameter, or a list or call of constants. It hashes no literal.
   */
  public static String fingerprint(String sql) {
    List<String> words = new ArrayList<>();
    Lexer scanner = new Lexer(sql);
    while (scanner.next() != TokenKind.END) {
      String word =
          scanner.kind().isLiteral() ? CONSTANT : scanner.value().toLowerCase(Locale.ROOT);
      if (scanner.kind() == TokenKind.WORD ? CONSTANT_WORDS.contains(word) : isValue(scanner)) {
        addConstant(words);
      } else if (scanner.is(")") || scanner.is("]")) {
        close(words, word);
      } else if (!scanner.is(";")) {
        words.add(word);
      }
    }
    UUID hash = UUID.nameUUIDFromBytes(String.join(" ", words).getBytes(StandardCharsets.UTF_8));
    return "%016x".formatted(hash.getMostSignificantBits() ^ hash.getLeastSignificantBits());
  }

  private static boolean isValue(Lexer scanner) {
    return scanner.kind().isLiteral()
        || scanner.kind() == TokenKind.QUESTION_MARK
        || scanner.kind() == TokenKind.SERVER_PARAMETER
        || scanner.kind() == TokenKind.UNCLOSED;
  }

  /** {@code -1} is one constant, and so is {@code 1, 2}. */
  private static void addConstant(List<String> words) {
    while (fromEnd(words, 1).equals("-")) {
      drop(words, 1);
    }
    if (fromEnd(words, 1).equals(",") && fromEnd(words, 2).equals(CONSTANT)) {
      drop(words, 1);
    } else {
      words.add(CONSTANT);
    }
  }

  private static void close(List<String> words, String closer) {
    String opener = closer.equals(")") ? "(" : "[";
    if (fromEnd(words, 1).equals(CONSTANT) && fromEnd(words, 2).equals(opener)) {
      drop(words, opener.equals("(") && isFunction(fromEnd(words, 3)) ? 3 : 2);
      addConstant(words);
    } else if (opener.equals("[") && fromEnd(words, 1).equals(opener)) {
      drop(words, 1);
      addConstant(words);
    } else {
      words.add(closer);
    }
  }

  private static boolean isFunction(String word) {
    return !word.isEmpty()
        && Character.isJavaIdentifierStart(word.charAt(0))
        && !KEYWORDS.contains(word);
  }

  private static String fromEnd(List<String> words, int back) {
    return back > words.size() ? "" : words.get(words.size() - back);
  }

  private static void drop(List<String> words, int count) {
    words.subList(words.size() - count, words.size()).clear();
  }
}
