package dev.shardwise.testkit.backend;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A network of one speed between the nodes. All connections share it, once for each direction, as
 * they would the initiator's network card.
 */
public final class Link {
  public static final Link LOOPBACK = new Link(Long.MAX_VALUE, Duration.ZERO);

  private final double nanosAByte;
  private final long delayNanos;
  private final AtomicLong toNodesFreeAt = new AtomicLong(System.nanoTime());
  private final AtomicLong fromNodesFreeAt = new AtomicLong(System.nanoTime());

  public Link(long bitsASecond, Duration delay) {
    this.nanosAByte = 8e9 / bitsASecond;
    this.delayNanos = delay.toNanos();
  }

  /**
   * When bytes that are sent now arrive, by {@link System#nanoTime}.
   *
   * @param queued whether they were already waiting behind others, with which they have shared the
   *     delay
   */
  long arrival(boolean toNode, int bytes, boolean queued) {
    long now = System.nanoTime();
    long takes = (long) (bytes * nanosAByte);
    long sent =
        (toNode ? toNodesFreeAt : fromNodesFreeAt)
            .updateAndGet(free -> (free - now > 0 ? free : now) + takes);
    return queued ? sent : sent + delayNanos;
  }
}
