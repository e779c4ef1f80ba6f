package dev.shardwise.driver.planning;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One run of a planned statement: the one path on which a first and a second plan are sent. */
public interface Execution extends Caller {
  /** Hands a planned text to the vendor. */
  interface Sender<T extends @Nullable Object> {
    T send(Planned planned) throws SQLException;
  }

  ConnectionPlanner planner();

  /** Told of each plan before it is sent. */
  void sending(Planned planned);

  /** Whether a failed read could be sent again. */
  boolean canSendAgain() throws SQLException;

  /** Throws if the caller has been cancelled: the vendor can only cancel what it has been sent. */
  default void checkNotCancelled() throws SQLException {
    if (isCancelled()) {
      throw new SQLException(
          "The statement was cancelled before it was sent.", "HY008", Failures.QUERY_WAS_CANCELLED);
    }
  }

  /** Told of the end, also of a failure, since the statement may have taken effect in part. */
  default void afterSending(Planned planned, String database, @Nullable SQLException error) {
    planner().afterSending(planned, database, error);
  }

  /** Sends a statement. A read that fails by its plan may be sent again under another. */
  default <T extends @Nullable Object> T send(Planned planned, String database, Sender<T> sender)
      throws SQLException {
    ConnectionPlanner planner = planner();
    Planned first = planner.confirm(planned, this);
    sending(first);
    checkNotCancelled();
    planner.beforeSending(first);
    Planned current = first;
    SQLException failure = null;
    try {
      while (true) {
        try {
          T result = sender.send(current);
          planner.afterLaterPlan(first, current);
          return result;
        } catch (SQLException error) {
          failure = error;
          Planned next = planner.afterError(current, error, this);
          next = next == null ? null : planner.confirm(next, this);
          if (next == null || isCancelled() || !canSendAgain()) {
            throw current.explain(error);
          }
          current = next;
          sending(current);
          planner.admit(current);
        }
      }
    } finally {
      afterSending(first, database, failure);
    }
  }
}
