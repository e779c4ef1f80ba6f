package dev.shardwise.driver.planning;

import dev.shardwise.rewriter.SqlScanner;
import dev.shardwise.rewriter.TokenType;
import dev.shardwise.rewriter.catalog.TableName;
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
    SqlScanner scanner = new SqlScanner(sql);
    for (int read = 0; read < MOST_TOKENS && scanner.next() != TokenType.END; read++) {
      if (scanner.kind().isName()) {
        names.add(scanner.value());
      }
    }
    return names;
  }

  static String secondWord(String sql) {
    return after(sql, 2).value();
  }

  /** The text after that many tokens. */
  static String rest(String sql, int tokens) {
    return sql.substring(after(sql, tokens).end()).strip();
  }

  /** The table of {@code INSERT INTO [TABLE] [database.]table}. */
  static TableName insertTarget(String sql, String database) {
    SqlScanner scanner = after(sql, 3);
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
    SqlScanner scanner = after(sql, 1);
    if (!scanner.is("SELECT") && !scanner.is("WITH") && !scanner.is("(")) {
      return false;
    }
    while (scanner.next() != TokenType.END) {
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
    SqlScanner scanner = new SqlScanner(sql);
    while (scanner.next() != TokenType.END) {
      count += scanner.kind() == TokenType.QUESTION_MARK ? 1 : 0;
    }
    return count;
  }

  private static boolean hasMore(SqlScanner scanner) {
    return scanner.next() != TokenType.END;
  }

  private static SqlScanner after(String sql, int tokens) {
    SqlScanner scanner = new SqlScanner(sql);
    for (int read = 0; read < tokens; read++) {
      scanner.next();
    }
    return scanner;
  }
}
