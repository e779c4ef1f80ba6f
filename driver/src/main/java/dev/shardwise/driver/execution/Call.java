package dev.shardwise.driver.execution;

import dev.shardwise.driver.planning.Caller;
import dev.shardwise.driver.planning.Planned;
import dev.shardwise.driver.validation.Report;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * One call of the application's, as the vendor would carry it out.
 *
 * @param <T> the reply
 */
public interface Call<T extends @Nullable Object> extends Caller {
  /** Told of each plan that is about to count as the statement's. */
  void planned(Planned planned);

  /** Hands a planned text to the vendor, and returns when the server has begun to answer. */
  T send(Planned planned) throws SQLException;

  /** Whether another text could be sent after an error. */
  boolean canSendAgain() throws SQLException;

  /** The same after a reply. */
  default boolean canDiscard() throws SQLException {
    return canSendAgain();
  }

  /** Ends on the server what was sent last. Called from any thread. */
  void interrupt() throws SQLException;

  /** Lets go of a reply that the application will not get. */
  void discard(T reply) throws SQLException;

  /**
   * The first value of a query, run with the statement's settings and parameters; null if it gives
   * no row.
   */
  @Nullable String valueOf(Report.PartitionTest test) throws SQLException;

  /** Told of the end, also of a failure, since the statement may have taken effect in part. */
  void ended(Planned first, @Nullable SQLException error);
}
