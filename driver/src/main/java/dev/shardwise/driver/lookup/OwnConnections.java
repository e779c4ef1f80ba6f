package dev.shardwise.driver.lookup;

import dev.shardwise.driver.config.Address;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens connections as look-ups need them, and keeps them: at most one for each worker. */
final class OwnConnections implements ConnectionSource {
  private static final Logger LOG = LoggerFactory.getLogger(OwnConnections.class);

  private final Address address;
  private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  OwnConnections(Address address) {
    this.address = address;
  }

  @Override
  public <T> T use(BooleanSupplier urgent, Work<T> work) throws SQLException {
    Connection connection = idle.pollFirst();
    if (connection == null) {
      connection = address.connect();
      open.add(connection);
    }
    boolean healthy = false;
    try {
      if (closed) {
        throw new SQLException("every connection has been closed");
      }
      // The URL's database may be dropped while connections to others still share the catalog.
      connection.setSchema("system");
      T result = work.with(connection);
      healthy = true;
      return result;
    } finally {
      if (healthy) {
        idle.addFirst(connection);
      } else {
        discard(connection);
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    open.forEach(this::discard);
  }

  private void discard(Connection connection) {
    if (open.remove(connection)) {
      try {
        connection.close();
      } catch (SQLException | RuntimeException e) {
        LOG.debug("A look-up connection did not close", e);
      }
    }
  }
}
