package dev.shardwise.driver.lookup;

import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Where look-ups reach the server, outside the user's session. */
public interface LookupSource extends AutoCloseable {
  /**
   * Does the work on a channel that nothing else uses meanwhile.
   *
   * @param urgent whether, just now, a statement cannot go on until it is done
   * @param limit how long the channel waits for an answer
   */
  <T> T run(BooleanSupplier urgent, Duration limit, Channel.Work<T> work) throws SQLException;

  /** The same for a validation, which runs while the statements that wait for it are running. */
  default <T> T runBeside(Duration limit, Channel.Work<T> work) throws SQLException {
    return run(() -> true, limit, work);
  }

  /** Closes all that it has opened, also what is in use. */
  @Override
  void close();
}
