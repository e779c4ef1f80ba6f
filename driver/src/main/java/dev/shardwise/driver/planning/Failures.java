package dev.shardwise.driver.planning;

import dev.shardwise.driver.lookup.ErrorCodes;
import java.sql.SQLException;
import java.util.Set;

/** What a server's error says about its cause. */
public final class Failures {
  public static final int QUERY_WAS_CANCELLED = 394;

  private static final int DOUBLE_DISTRIBUTED = 288;

  /** The server rejects a query's names, types or form. */
  private static final Set<Integer> REJECTIONS =
      Set.of(
          1, 8, 10, 16, 36, 43, 47, 48, 49, 53, 60, 62, 81, 115, 164, 179, 184, 207, 215, 288, 352,
          386, 403, 452, 497);

  /**
   * No answer, a time-out, a cancellation, a quota, a busy server or session, a lost node, the
   * user's own throwIf, or a wrong password. Another text would fare no better, or take as long
   * again.
   */
  private static final Set<Integer> NOT_OF_THE_TEXT =
      Set.of(0, 159, 160, 194, 201, 202, 209, 210, 279, 373, 394, 395, 516, 519);

  /** Syntax, read-only mode and missing grants: the server has done nothing. */
  private static final Set<Integer> NOT_STARTED = Set.of(62, 164, 497);

  private static final int MEMORY_LIMIT_EXCEEDED = 241;
  private static final int THROW_IF = 395;
  private static final int TOO_MANY_QUERIES = 202;

  private Failures() {}

  /** What is sent as the user wrote it fails by their text, unless it needed a rewrite. */
  static boolean mayBeFromStaleCatalog(SQLException error, boolean rewritten) {
    int code = ErrorCodes.of(error);
    return rewritten ? REJECTIONS.contains(code) : code == DOUBLE_DISTRIBUTED;
  }

  static boolean mayBeFromOptimisation(SQLException error) {
    return !NOT_OF_THE_TEXT.contains(ErrorCodes.of(error));
  }

  /** Wrong rows could also reach the user's own {@code throwIf}. */
  public static boolean mayBeFromStalePlan(SQLException error) {
    return mayBeFromOptimisation(error) || ErrorCodes.of(error) == THROW_IF;
  }

  /** Whether the server turned it away for the queries that were running beside it. */
  public static boolean isCrowdedOut(SQLException error) {
    return ErrorCodes.of(error) == TOO_MANY_QUERIES;
  }

  static boolean lacksMemory(SQLException error) {
    return ErrorCodes.of(error) == MEMORY_LIMIT_EXCEEDED;
  }

  static boolean changedNothing(SQLException error) {
    return NOT_STARTED.contains(ErrorCodes.of(error));
  }
}
