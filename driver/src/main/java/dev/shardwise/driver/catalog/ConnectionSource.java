package dev.shardwise.driver.catalog;

import dev.shardwise.driver.config.Address;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;

/** Where look-ups get their connections. */
public interface ConnectionSource extends AutoCloseable {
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

  /** Closes every connection, also those in use. */
  @Override
  void close();

  /** Connections of its own, outside the user's session. */
  static ConnectionSource at(Address address) {
    return new OwnConnections(address.forLookups());
  }
}
