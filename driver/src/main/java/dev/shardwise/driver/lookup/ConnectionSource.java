package dev.shardwise.driver.lookup;

import dev.shardwise.driver.config.Address;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Look-ups on JDBC connections. */
public interface ConnectionSource extends LookupSource {
  /** Something to do with a connection. */
  interface Work<T> {
    T with(Connection connection) throws SQLException;
  }

  /** Opens a connection. */
  interface Opener {
    Connection open() throws SQLException;
  }

  /**
   * Does the work on a connection that nothing else uses meanwhile.
   *
   * @param urgent whether, just now, a statement cannot go on until it is done
   */
  <T> T use(BooleanSupplier urgent, Work<T> work) throws SQLException;

  @Override
  default <T> T run(BooleanSupplier urgent, Duration limit, Channel.Work<T> work)
      throws SQLException {
    return use(
        urgent,
        connection -> {
          try (StatementChannel channel = StatementChannel.within(limit, connection)) {
            prepare(channel.statement());
            return work.on(channel);
          }
        });
  }

  /** Called with the statement of each look-up, before it runs. */
  default void prepare(Statement lookup) throws SQLException {}

  /** Connections of its own, outside the user's session. */
  static ConnectionSource at(Address address) {
    return new OwnConnections(address.forLookups());
  }
}
