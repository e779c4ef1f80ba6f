package dev.shardwise.rewriter.catalog;

/** A column, with its type spelled as {@code system.columns} spells it. */
public record Column(String name, String type, Kind kind) {
  /** How the column gets its value. {@code SELECT *} returns only ordinary columns. */
  public enum Kind {
    /** With or without a DEFAULT. */
    ORDINARY,
    MATERIALIZED,
    ALIAS,
    EPHEMERAL
  }

  /** An ordinary column. */
  public static Column of(String name, String type) {
    return new Column(name, type, Kind.ORDINARY);
  }
}
