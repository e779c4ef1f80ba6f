package dev.shardwise.it.differential;

import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How the cluster's answer to a query compares with that of one node.
 *
 * @param code the server's error code, or empty
 */
record Verdict(Kind kind, String code, String detail) {
  private static final Pattern CODE = Pattern.compile("Code: (\\d+)");
  private static final int DETAIL_LENGTH = 600;

  enum Kind {
    AGREES(false, "the same rows, labels and types"),
    NEEDLESSLY_UNSAFE(false, "the same, but marked as not shown to be right"),
    INVALID(false, "an error on one node too"),
    ONE_NODE_FAULT(false, "as on one node with its optimiser off, which there changes the answer"),
    MARKED_UNSAFE(false, "wrong or an error, and marked as not shown to be right"),
    WITHOUT_JOIN(false, "an error with no IN, EXISTS or JOIN, with or without Shardwise"),
    UNSAFE_WITHOUT_JOIN(false, "marked only for a fault that the server has with no IN or JOIN"),
    WRONG_ROWS(true, "wrong rows"),
    WRONG_COLUMNS(true, "wrong labels or types"),
    ERROR(true, "an error that one node does not give");

    private final boolean fails;
    private final String meaning;

    Kind(boolean fails, String meaning) {
      this.fails = fails;
      this.meaning = meaning;
    }

    String meaning() {
      return meaning;
    }
  }

  static Verdict of(Kind kind, String detail) {
    return new Verdict(kind, "", detail);
  }

  static Verdict of(Kind kind, SQLException error) {
    // The report shows the rewrite, which the driver adds to the message.
    String message = String.valueOf(error.getMessage()).split("\nShardwise", 2)[0];
    Matcher code = CODE.matcher(message);
    return new Verdict(
        kind,
        code.find() ? code.group(1) : "",
        message.substring(0, Math.min(DETAIL_LENGTH, message.length())));
  }

  boolean fails() {
    return kind.fails;
  }

  String fault() {
    return kind + code;
  }
}
