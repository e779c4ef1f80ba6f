package dev.shardwise.rewriter;

/** How much a rule's finding matters, from least to most. */
public enum Severity {
  /** Not a finding: the statement is right as it is. */
  NONE,
  INFO,
  /** The statement runs, but may be wrong or wasteful. */
  WARNING,
  /** The server refuses the statement, or returns wrong rows for it. */
  ERROR
}
