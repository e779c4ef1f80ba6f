package dev.shardwise.driver.planning;

import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.text.Tokens;
import java.sql.SQLException;
import java.util.Arrays;

/** Adds to the vendor's exception what Shardwise did to the statement, or why it did not. */
final class ErrorNotes {
  private static final String UNCHANGED = "Shardwise sent this statement unchanged";

  private static final int SYNTAX_ERROR = 62;

  private ErrorNotes() {}

  /**
   * The very same exception when there is nothing to say.
   *
   * @param amidRows whether rows had begun to come. The vendor then cannot read the server's code.
   */
  static SQLException addTo(SQLException error, Planned planned, boolean amidRows) {
    int code = ErrorCodes.of(error);
    // No plan explains a lost connection, or a typo in a text that was sent as it was written.
    boolean explicable = amidRows || (code != 0 && code != SYNTAX_ERROR);
    if (planned.basis() instanceof Planned.Unplanned fault && explicable) {
      return with(error, UNCHANGED + ". " + Reports.describe(fault.cause()), Reports.FAULT);
    }
    if (!(planned.basis() instanceof Planned.ByPlan byPlan)) {
      return error;
    }
    Plan plan = byPlan.cached().plan();
    String decisions =
        Reports.lines(planned.original(), Reports.noteworthy(plan), byPlan.applied());
    if (byPlan.applied() && plan.rewritten()) {
      String note =
          "Shardwise rewrote this statement:%s\nIt was sent as: %s"
              .formatted(decisions, Reports.shortened(Tokens.of(plan.sql()).shape()));
      return with(error, note, Reports.REWRITTEN);
    }
    return decisions.isEmpty() || !explicable
        ? error
        : with(error, UNCHANGED + ":" + decisions + Reports.alternative(plan), Reports.FINDING);
  }

  /** A subclass cannot be made anew with a longer message, so it carries the note instead. */
  private static SQLException with(SQLException error, String note, String state) {
    if (error.getClass() != SQLException.class) {
      error.addSuppressed(Reports.warning(note, state));
      return error;
    }
    SQLException noted =
        new SQLException(
            String.valueOf(error.getMessage()).stripTrailing() + "\n" + note,
            error.getSQLState(),
            error.getErrorCode(),
            error.getCause());
    noted.setStackTrace(error.getStackTrace());
    noted.setNextException(error.getNextException());
    Arrays.stream(error.getSuppressed()).forEach(noted::addSuppressed);
    return noted;
  }
}
