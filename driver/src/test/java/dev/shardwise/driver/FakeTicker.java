package dev.shardwise.driver;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.Wait;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Time that passes only when a test says so. */
public final class FakeTicker implements Ticker {
  private final AtomicLong nanos = new AtomicLong();

  @Override
  public long read() {
    return nanos.get();
  }

  public void advance(Duration time) {
    nanos.addAndGet(time.toNanos());
  }

  public Wait noWait() {
    return new Wait(this, Duration.ZERO, () -> false);
  }
}
