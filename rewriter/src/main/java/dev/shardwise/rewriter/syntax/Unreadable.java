package dev.shardwise.rewriter.syntax;

/** The text is not a statement that Shardwise can read. The message holds no literal. */
public final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int token;

  public Unreadable(int token, String problem) {
    super(problem, null, false, false);
    this.token = token;
  }

  /** Where reading stopped. */
  public int token() {
    return token;
  }
}
