package dev.shardwise.driver.lookup;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.config.Option;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The time that one statement may still spend waiting. Used by one thread. */
public final class Wait {
  private static final long CANCEL_NOTICED_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Ticker ticker;
  private final long limit;
  private final BooleanSupplier cancelled;
  private long left;

  public Wait(Ticker ticker, Duration limit, BooleanSupplier cancelled) {
    this.ticker = ticker;
    this.cancelled = cancelled;
    this.limit = limit.toNanos();
    this.left = this.limit;
  }

  long limitNanos() {
    return limit;
  }

  /**
   * The result, or null if it does not come in time. A read that has already run for the whole
   * limit is not waited for, so that a slow server delays the first statements and not every one.
   *
   * @throws LookupException if the read failed
   */
  public <T> @Nullable T on(Future<T> result, long askedAt) {
    long now = ticker.read();
    try {
      return until(now + Math.min(left, limit - (now - askedAt)), result);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    } catch (ExecutionException e) {
      throw LookupException.causedBy(Objects.requireNonNullElse(e.getCause(), e));
    } finally {
      left -= ticker.read() - now;
    }
  }

  /** The same for a read that has only just been asked for. */
  public <T> @Nullable T on(Future<T> result) {
    return on(result, ticker.read());
  }

  private <T> @Nullable T until(long deadline, Future<T> result)
      throws InterruptedException, ExecutionException {
    while (true) {
      long rest = deadline - ticker.read();
      try {
        return result.get(Math.min(rest, CANCEL_NOTICED_NANOS), TimeUnit.NANOSECONDS);
      } catch (TimeoutException e) {
        if (rest <= CANCEL_NOTICED_NANOS || cancelled.getAsBoolean()) {
          return null;
        }
      }
    }
  }

  /** For an answer without which nothing can be planned. */
  public <T> T required(@Nullable T answer) {
    if (answer == null) {
      throw expired();
    }
    return answer;
  }

  public LookupException expired() {
    return new LookupException(
        "The catalog was not read within %d ms (%s)."
            .formatted(TimeUnit.NANOSECONDS.toMillis(limit), Option.CATALOG_TIMEOUT.key()),
        null);
  }
}
