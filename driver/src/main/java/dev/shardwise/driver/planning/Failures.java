package dev.shardwise.driver.planning;

import dev.shardwise.driver.catalog.ErrorCodes;
import dev.shardwise.driver.ledger.LedgerSql;
import java.sql.SQLException;
import java.util.Set;

/** What a server's error says about its cause. */
final class Failures {
  static final int QUERY_WAS_CANCELLED = 394;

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

  /**
   * What a guard can cause other than by throwing: a fault of the server's, a longer and deeper
   * text, more rows or memory, or a grant that has gone.
   */
  private static final Set<Integer> OF_GUARDS =
      Set.of(8, 10, 49, 62, 158, 162, 167, 168, 241, 307, 352, 497);

  private static final int THROW_IF = 395;

  private Failures() {}

  /**
   * A message names the call that threw, unless the vendor driver could not read it, as in 0.9.1.
   */
  static boolean isFailedProof(SQLException error) {
    String message = String.valueOf(error.getMessage());
    return ErrorCodes.of(error) == THROW_IF
        && (message.contains(LedgerSql.NOT_PROVEN) || !message.contains("throwIf"));
  }

  static boolean mayBeFromGuard(SQLException error) {
    return OF_GUARDS.contains(ErrorCodes.of(error));
  }

  /** What is sent as the user wrote it fails by their text, unless it needed a rewrite. */
  static boolean mayBeFromStaleCatalog(SQLException error, boolean rewritten) {
    int code = ErrorCodes.of(error);
    return rewritten ? REJECTIONS.contains(code) : code == DOUBLE_DISTRIBUTED;
  }

  static boolean mayBeFromOptimisation(SQLException error) {
    return !NOT_OF_THE_TEXT.contains(ErrorCodes.of(error));
  }

  static boolean changedNothing(SQLException error) {
    return NOT_STARTED.contains(ErrorCodes.of(error));
  }
}
