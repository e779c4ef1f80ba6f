package dev.shardwise.driver.lookup;

import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The connections whose owners wait for a plan just now, and which a look-up may use meanwhile. */
public final class WaitingConnections {
  /** One owner's offer. Closing it waits for a look-up that has the connection. */
  public final class Offer implements AutoCloseable {
    private final Connection connection;
    private final ReentrantLock inUse = new ReentrantLock();
    private final boolean patient;
    private boolean withdrawn;

    private Offer(Connection connection, boolean patient) {
      this.patient = patient;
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
  private volatile WeakReference<Connection> shared = new WeakReference<>(null);

  /** Names a physical connection that can run a look-up whatever its owner is doing. */
  public void share(Connection physical) {
    shared = new WeakReference<>(physical);
  }

  @Nullable Connection shared() {
    return shared.get();
  }

  /** A {@code patient} owner would rather wait for a whole check than go on without it. */
  public Offer offer(Connection connection, boolean patient) {
    Offer offer = new Offer(connection, patient);
    offers.addFirst(offer);
    return offer;
  }

  /** Does the work on a connection that is on offer and idle; empty if there is none. */
  <T> Optional<T> use(boolean urgent, ConnectionSource.Work<T> work) throws SQLException {
    for (Offer offer : offers) {
      if ((urgent || offer.patient) && offer.inUse.tryLock()) {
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
