package dev.shardwise.driver.execution;

import dev.shardwise.driver.planning.Planned;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One sending of one plan, and what came of it. */
final class Attempt<T extends @Nullable Object> {
  private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

  private record Reply<T extends @Nullable Object>(T value) {}

  private final Call<T> call;
  private final Planned planned;
  private @Nullable Reply<T> reply;
  private @Nullable SQLException error;
  private boolean returned;
  private boolean interrupted;

  Attempt(Call<T> call, Planned planned) {
    this.call = call;
    this.planned = planned;
  }

  void send() {
    try {
      reply = new Reply<>(call.send(planned));
    } catch (SQLException e) {
      error = e;
    } finally {
      // Waits for an interruption, which must not strike the next attempt.
      synchronized (this) {
        returned = true;
      }
    }
  }

  /** Does nothing once the server has begun to answer. */
  synchronized void interruptIfRunning() {
    if (!returned) {
      interrupted = true;
      interrupt();
    }
  }

  synchronized boolean wasInterrupted() {
    return interrupted;
  }

  /** Whether its reply, or its error, is also that of the other plan. */
  boolean answers(Planned other) {
    return !wasInterrupted() && planned.sendsSameAs(other);
  }

  @Nullable SQLException error() {
    return error;
  }

  T reply() {
    return Objects.requireNonNull(reply).value();
  }

  /** Closing a reply alone would have the vendor read all the rest of it. */
  void discard() {
    if (reply != null) {
      interrupt();
      try {
        call.discard(reply.value());
      } catch (SQLException | RuntimeException e) {
        LOG.debug("A reply that was not needed did not close", e);
      }
      reply = null;
    }
  }

  private void interrupt() {
    try {
      call.interrupt();
    } catch (SQLException | RuntimeException e) {
      LOG.debug("A statement that was not needed could not be cancelled", e);
    }
  }
}
