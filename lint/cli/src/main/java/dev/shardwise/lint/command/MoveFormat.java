package dev.shardwise.lint.command;

/** How a command prints what it has found about placement. */
enum MoveFormat {
  TEXT,
  JSON,
  /** The script that moves the rows. */
  SQL
}
