package dev.shardwise.lint.template;

/** A tag that is never closed, or that closes nothing. */
public final class TemplateException extends Exception {
  private static final long serialVersionUID = 1;

  private final int offset;

  TemplateException(int offset, String message) {
    super(message);
    this.offset = offset;
  }

  /** Where the tag starts. */
  public int offset() {
    return offset;
  }
}
