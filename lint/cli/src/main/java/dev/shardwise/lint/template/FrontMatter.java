package dev.shardwise.lint.template;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The YAML between two lines of {@code ---} at the top of a file. */
public final class FrontMatter {
  /** To SQL such a line is a comment, so a key must follow, which starts no statement. */
  private static final Pattern START =
      Pattern.compile("\\s*+---\\h*+\\R(?:\\s++|#.*+)*+[\"']?\\w[\\w.-]*+[\"']?\\h*+:");

  private static final Pattern END = Pattern.compile("(?m)^(?:---|\\.\\.\\.)\\h*+$");

  private FrontMatter() {}

  /** The offset after it, or {@code from} if there is none. */
  public static int end(String text, int from) {
    Matcher start = START.matcher(text).region(from, text.length());
    Matcher end = END.matcher(text);
    return start.lookingAt() && end.find(start.end()) ? end.end() : from;
  }
}
