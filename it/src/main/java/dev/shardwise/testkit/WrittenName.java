package dev.shardwise.testkit;

import dev.shardwise.rewriter.text.Tokens;

/** A table's name as a statement gives it, and the token after it. */
record WrittenName(String database, String table, int end) {
  static WrittenName at(Tokens tokens, int at, String currentDatabase) {
    return tokens.is(at + 1, ".")
        ? new WrittenName(tokens.value(at), tokens.value(at + 2), at + 3)
        : new WrittenName(currentDatabase, tokens.value(at), at + 1);
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}
