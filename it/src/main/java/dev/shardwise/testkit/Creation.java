package dev.shardwise.testkit;

import static dev.shardwise.testkit.Clauses.areAt;
import static dev.shardwise.testkit.Clauses.isAny;

import dev.shardwise.rewriter.text.Tokens;
import java.util.Optional;
import java.util.stream.IntStream;

/** A statement that creates a table or a materialized view, and has no {@code ON CLUSTER}. */
record Creation(
    Tokens tokens, String database, WrittenName name, boolean isView, boolean ifNotExists) {

  static Optional<Creation> in(Tokens tokens, String database) {
    if (!isAny(tokens, 0, "CREATE", "REPLACE")) {
      return Optional.empty();
    }
    int kind = areAt(tokens, 1, "OR", "REPLACE") ? 3 : 1;
    if (isAny(tokens, kind, "DEFINER", "SQL")) {
      kind += (int) Clauses.upTo(tokens, kind, "MATERIALIZED", "VIEW").count();
    }
    boolean isView = areAt(tokens, kind, "MATERIALIZED", "VIEW");
    if (!isView && !tokens.is(kind, "TABLE")) {
      return Optional.empty();
    }
    int next = kind + (isView ? 2 : 1);
    boolean ifNotExists = areAt(tokens, next, "IF", "NOT", "EXISTS");
    WrittenName name = WrittenName.at(tokens, ifNotExists ? next + 3 : next, database);
    return Optional.of(new Creation(tokens, database, name, isView, ifNotExists));
  }

  Optional<EngineCall> replicatedEngine() {
    return EngineCall.in(tokens).filter(EngineCall::isReplicatedMergeTree);
  }

  /** For {@code CREATE TABLE a AS b}, the table whose engine it takes. */
  Optional<WrittenName> engineSource() {
    return isView || EngineCall.in(tokens).isPresent() ? Optional.empty() : nameAfter("AS");
  }

  /** Whether it is a view that swaps its table for a new one at each refresh. */
  boolean swapsItsTable() {
    return isView
        && head().anyMatch(at -> tokens.is(at, "REFRESH"))
        && head().noneMatch(at -> tokens.is(at, "APPEND"));
  }

  /** For a view, the table that it writes to. */
  Optional<WrittenName> target() {
    return nameAfter("TO");
  }

  /** Whether the server first creates the table under a name of its own making. */
  boolean hasGeneratedName() {
    return isView || tokens.is(0, "REPLACE") || tokens.is(1, "OR");
  }

  Optional<String> uuid() {
    return tokens.is(name.end(), "UUID")
        ? Optional.of(tokens.value(name.end() + 1))
        : Optional.empty();
  }

  private Optional<WrittenName> nameAfter(String word) {
    return head()
        .filter(at -> tokens.is(at, word) && !isAny(tokens, at + 1, "SELECT", "WITH", "("))
        .mapToObj(at -> WrittenName.at(tokens, at + 1, database))
        .filter(found -> !tokens.is(found.end(), "("))
        .findFirst();
  }

  private IntStream head() {
    return Clauses.upTo(tokens, name.end(), "SELECT", "WITH");
  }
}
