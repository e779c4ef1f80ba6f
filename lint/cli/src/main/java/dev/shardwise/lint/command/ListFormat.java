package dev.shardwise.lint.command;

/** The values of {@code --format} for the commands that list things. */
enum ListFormat {
  TEXT,
  JSON
}
