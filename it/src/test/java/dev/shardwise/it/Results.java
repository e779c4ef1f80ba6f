package dev.shardwise.it;

import dev.shardwise.testkit.QueryResult;

/** Compares results. */
public final class Results {
  private Results() {}

  /** Fails unless the labels, the types and the rows, in any order, are the same. */
  public static void assertSameResult(QueryResult actual, QueryResult expected, String query) {
    actual
        .differenceFrom(expected)
        .ifPresent(
            difference -> {
              throw new AssertionError(query + "\n" + difference);
            });
  }
}
