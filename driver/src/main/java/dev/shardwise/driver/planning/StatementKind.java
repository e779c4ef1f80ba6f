package dev.shardwise.driver.planning;

import dev.shardwise.rewriter.text.Lexer;
import java.util.List;

/** What a statement may change, by its first word. */
enum StatementKind {
  /** Nothing that a plan rests on. */
  NEUTRAL,
  INSERT,
  DDL,
  /** Clusters, macros or grants. */
  ADMINISTRATION,
  SET,
  USE,
  /** {@code EXPLAIN SHARDWISE}. */
  EXPLAIN;

  private static final List<String> DDL_WORDS =
      List.of(
          "CREATE",
          "ALTER",
          "DROP",
          "RENAME",
          "EXCHANGE",
          "TRUNCATE",
          "ATTACH",
          "DETACH",
          "UNDROP",
          "REPLACE",
          "RESTORE",
          "UPDATE",
          "DELETE");

  static StatementKind of(String sql) {
    Lexer scanner = new Lexer(sql);
    scanner.next();
    if (scanner.is("SELECT") || scanner.is("WITH")) {
      return NEUTRAL;
    }
    if (scanner.is("INSERT")) {
      return INSERT;
    }
    if (scanner.is("SET") || scanner.is("USE")) {
      return scanner.is("SET") ? SET : USE;
    }
    if (scanner.is("SYSTEM") || scanner.is("GRANT") || scanner.is("REVOKE")) {
      return ADMINISTRATION;
    }
    if (scanner.is("EXPLAIN")) {
      scanner.next();
      return scanner.is("SHARDWISE") ? EXPLAIN : NEUTRAL;
    }
    return DDL_WORDS.stream().anyMatch(scanner::is) ? DDL : NEUTRAL;
  }
}
