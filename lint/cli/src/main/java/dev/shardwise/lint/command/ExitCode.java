package dev.shardwise.lint.command;

/** What a run ends with. Scripts rely on these. */
final class ExitCode {
  static final int CLEAN = 0;
  static final int FINDINGS = 1;
  static final int CANNOT_RUN = 2;

  private ExitCode() {}
}
