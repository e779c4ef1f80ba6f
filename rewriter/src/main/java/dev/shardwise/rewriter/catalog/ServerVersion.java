package dev.shardwise.rewriter.catalog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A ClickHouse version, such as 26.7. */
public record ServerVersion(int major, int minor) {
  /** The version that Shardwise is tested on, and assumes where there is no server to ask. */
  public static final ServerVersion TESTED = new ServerVersion(26, 7);

  private static final Pattern FORMAT = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})(\\D.*)?");

  /** Reads what {@code version()} returns. */
  public static ServerVersion parse(String text) {
    Matcher matcher = FORMAT.matcher(text.strip());
    if (!matcher.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not a version such as 26.7");
    }
    return new ServerVersion(
        Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2)));
  }

  public boolean atLeast(int otherMajor, int otherMinor) {
    return major > otherMajor || (major == otherMajor && minor >= otherMinor);
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}
