package dev.shardwise.lint.source;

/** How much of a statement can be read from the source, from most to least. */
public enum Known {
  /** All but its bound parameters. */
  EVERYTHING,
  /** Values, or the final sort order, are spliced in at run time. */
  CLAUSES,
  /** Conditions or whole clauses may be added at run time. */
  TABLES,
  /** The kind of a join may be chosen at run time. */
  TOO_LITTLE;

  public Known least(Known other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
