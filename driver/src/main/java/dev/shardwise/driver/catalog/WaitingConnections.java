package dev.shardwise.driver.catalog;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.ReentrantLock;

/** The connections whose owners wait for a plan just now, and which a look-up may use meanwhile. */
public final class WaitingConnections {
  /** One owner's offer. Closing it waits for a look-up that has the connection. */
  public final class Offer implements AutoCloseable {
    private final Connection connection;
    private final ReentrantLock inUse = new ReentrantLock();
    private boolean withdrawn;

    private Offer(Connection connection) {
      this.connection = connection;
    }

    @Override
    public void close() {
      offers.removeFirstOccurrence(this);
      inUse.lock();
      try {
        withdrawn = true;
      } finally {
        inUse.unlock();
      }
    }
  }

  private final Deque<Offer> offers = new ConcurrentLinkedDeque<>();

  public Offer offer(Connection connection) {
    Offer offer = new Offer(connection);
    offers.addFirst(offer);
    return offer;
  }

  /** Does the work on a connection that is on offer and idle; empty if there is none. */
  <T> Optional<T> use(ConnectionSource.Work<T> work) throws SQLException {
    for (Offer offer : offers) {
      if (offer.inUse.tryLock()) {
        try {
          if (!offer.withdrawn) {
            return Optional.of(work.with(offer.connection));
          }
        } finally {
          offer.inUse.unlock();
        }
      }
    }
    return Optional.empty();
  }
}
