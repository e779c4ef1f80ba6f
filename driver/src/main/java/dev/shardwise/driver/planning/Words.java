package dev.shardwise.driver.planning;

import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.HashSet;
import java.util.Set;

/** Small facts about a statement that its tokens alone can tell. */
final class Words {
  /** DDL names its tables first; what follows may be a very long query. */
  private static final int MOST_TOKENS = 2_000;

  private Words() {}

  /** The names and keywords near the start of a statement. */
  static Set<String> names(String sql) {
    Set<String> names = new HashSet<>();
    Lexer scanner = new Lexer(sql);
    for (int read = 0; read < MOST_TOKENS && scanner.next() != TokenKind.END; read++) {
      if (scanner.kind().isName()) {
        names.add(scanner.value());
      }
    }
    return names;
  }

  /** Counts from 1. */
  static String word(String sql, int number) {
    return after(sql, number).value();
  }

  /** The text after that many tokens. */
  static String rest(String sql, int tokens) {
    return sql.substring(after(sql, tokens).end()).strip();
  }

  /** The table of {@code INSERT INTO [TABLE] [database.]table}. */
  static TableName insertTarget(String sql, String database) {
    Lexer scanner = after(sql, 3);
    if (scanner.is("TABLE")) {
      scanner.next();
    }
    String first = scanner.kind().isName() ? scanner.value() : "";
    scanner.next();
    return scanner.is(".") && scanner.next().isName()
        ? new TableName(first, scanner.value())
        : new TableName(database, first);
  }

  /** Whether sending the statement twice can do no harm. WITH may also begin an INSERT. */
  static boolean onlyReads(String sql) {
    Lexer scanner = after(sql, 1);
    if (!scanner.is("SELECT") && !scanner.is("WITH") && !scanner.is("(")) {
      return false;
    }
    while (scanner.next() != TokenKind.END) {
      if (scanner.is("INSERT") || scanner.is("INTO") || (scanner.is(";") && hasMore(scanner))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether it is {@code WITH ... INSERT}. Reads no more of any other query than its first word.
   */
  static boolean insertsAfterWith(String sql) {
    return after(sql, 1).is("WITH") && !onlyReads(sql);
  }

  static int parameterCount(String sql) {
    int count = 0;
    Lexer scanner = new Lexer(sql);
    while (scanner.next() != TokenKind.END) {
      count += scanner.kind() == TokenKind.QUESTION_MARK ? 1 : 0;
    }
    return count;
  }

  private static boolean hasMore(Lexer scanner) {
    return scanner.next() != TokenKind.END;
  }

  private static Lexer after(String sql, int tokens) {
    Lexer scanner = new Lexer(sql);
    for (int read = 0; read < tokens; read++) {
      scanner.next();
    }
    return scanner;
  }
}
