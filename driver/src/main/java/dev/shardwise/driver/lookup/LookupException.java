package dev.shardwise.driver.lookup;

import org.jspecify.annotations.Nullable;

/** The server could not be asked, or did not answer in time. */
public final class LookupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public LookupException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  public static LookupException causedBy(Throwable cause) {
    return new LookupException(
        "The catalog could not be read: " + summary(cause) + DruidWall.cureFor(cause), cause);
  }

  /** The start of a message; the rest is the query and the server's stack. */
  public static String summary(Throwable failure) {
    String line = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    return line.length() > 300 ? line.substring(0, 300) + "..." : line;
  }
}
