package dev.shardwise.driver.lookup;

import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The server's error codes that the driver acts on. */
public final class ErrorCodes {
  public static final int UNKNOWN_IDENTIFIER = 47;
  public static final int UNKNOWN_TABLE = 60;
  static final int READONLY = 164;

  static final int SETTING_CONSTRAINT_VIOLATION = 452;
  public static final int ACCESS_DENIED = 497;
  public static final int QUERY_CACHE_USED_WITH_SYSTEM_TABLE = 719;

  private static final Pattern IN_MESSAGE = Pattern.compile("Code: (\\d{1,9})\\b");

  /** Too many rows, too much time, too slow, and too many bytes. */
  private static final Set<Integer> OVER_LIMIT = Set.of(158, 159, 160, 307);

  /** No answer, a time-out, a busy server or a lost node. */
  private static final Set<Integer> OF_THE_NODES = Set.of(0, 159, 202, 209, 210, 279, 519);

  private ErrorCodes() {}

  /** Whether a query over other tables would fare no better. */
  public static boolean isOfTheNodes(SQLException error) {
    return OF_THE_NODES.contains(of(error));
  }

  /** Whether the user lacks a right that the query needs. */
  public static boolean isForbidden(SQLException error) {
    return of(error) == ACCESS_DENIED || of(error) == READONLY;
  }

  /** Whether a query that read less might succeed. */
  public static boolean isOverLimit(SQLException error) {
    return OVER_LIMIT.contains(of(error));
  }

  /** The server's code, or 0. Older versions of clickhouse-jdbc give it in the message alone. */
  public static int of(SQLException error) {
    if (error.getErrorCode() != 0) {
      return error.getErrorCode();
    }
    Matcher code = IN_MESSAGE.matcher(String.valueOf(error.getMessage()));
    return code.lookingAt() ? Integer.parseInt(code.group(1)) : 0;
  }
}
