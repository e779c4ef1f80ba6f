package dev.shardwise.driver.lookup;

import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One answer of the server: read once however many threads ask, and never served past its lifespan.
 * Age counts from the start of the read, since the server may change while it answers.
 */
public final class Fact<V> {
  /** A value, with when its read started and how long that took, in nanoseconds. */
  public record Reading<V>(V value, long startedAt, long took) {}

  private final class Attempt {
    final CompletableFuture<Reading<V>> result = new CompletableFuture<>();
    final long askedAt = ticker.read();
    boolean started;
    long startedAt;
  }

  private final Ticker ticker;
  private final Callable<V> read;
  private final Executor executor;
  private final Function<V, Duration> lifespan;
  private final Runnable changed;

  private volatile @Nullable Reading<V> current;
  private volatile @Nullable Reading<V> last;
  private volatile long usedAt;
  private @Nullable Attempt attempt;
  private long lastStartedAt;

  /** {@code changed} runs whenever the value may have changed. */
  public Fact(
      Ticker ticker,
      Callable<V> read,
      Executor executor,
      Function<V, Duration> lifespan,
      Runnable changed) {
    this.ticker = ticker;
    this.usedAt = ticker.read();
    this.lastStartedAt = usedAt;
    this.read = read;
    this.executor = executor;
    this.lifespan = lifespan;
    this.changed = changed;
  }

  /** The reading, if there is one that may still be served. */
  @Nullable Reading<V> fresh() {
    long now = ticker.read();
    // Threads on the hot path would otherwise fight over this field's cache line.
    if (now - usedAt > TimeUnit.SECONDS.toNanos(1)) {
      usedAt = now;
    }
    return servedAt(now);
  }

  private @Nullable Reading<V> servedAt(long now) {
    Reading<V> reading = current;
    return reading != null && isAliveAt(now, reading) ? reading : null;
  }

  private boolean isAliveAt(long time, Reading<V> reading) {
    return time - reading.startedAt() < lifespan.apply(reading.value()).toNanos();
  }

  /** The latest reading, even if it is old or forgotten. */
  public @Nullable Reading<V> last() {
    return last;
  }

  /** A fresh reading; null if the wait ends first. */
  public @Nullable Reading<V> await(Wait wait) {
    Reading<V> reading = fresh();
    if (reading != null) {
      return reading;
    }
    long askedAt = ticker.read();
    Attempt joined;
    synchronized (this) {
      reading = fresh();
      if (reading != null) {
        return reading;
      }
      joined = attempt == null ? begin() : attempt;
    }
    reading = wait.on(joined.result, joined.askedAt);
    // A slow read may have outlived its lifespan before this caller joined it.
    return reading == null || isAliveAt(askedAt, reading) ? reading : awaitSince(askedAt, wait);
  }

  /** A reading that started no earlier than that; null if the wait ends first. */
  public @Nullable Reading<V> awaitSince(long time, Wait wait) {
    Attempt joined;
    synchronized (this) {
      Reading<V> reading = fresh();
      if (reading != null && reading.startedAt() - time >= 0) {
        return reading;
      }
      joined =
          attempt == null || (attempt.started && attempt.startedAt - time < 0) ? begin() : attempt;
    }
    return wait.on(joined.result, joined.askedAt);
  }

  /** Voids the value, and any read that has started and so may have missed the change. */
  public void forget() {
    synchronized (this) {
      current = null;
      if (attempt != null && attempt.started) {
        attempt = null;
      }
    }
    changed.run();
  }

  /** Lets go of a read whose worker has been stopped. */
  public synchronized void abandonRead() {
    attempt = null;
  }

  /** Starts a read if none has started for that long. The old value is served meanwhile. */
  public synchronized void refreshEvery(Duration interval) {
    if (attempt == null && ticker.read() - lastStartedAt >= interval.toNanos()) {
      begin();
    }
  }

  /** Whether no statement has asked for so long that the server should be left in peace. */
  public boolean isDisused() {
    return ticker.read() - usedAt > TimeUnit.MINUTES.toNanos(5);
  }

  private Attempt begin() {
    Attempt begun = new Attempt();
    attempt = begun;
    try {
      executor.execute(() -> run(begun));
    } catch (RejectedExecutionException e) {
      attempt = null;
      begun.result.completeExceptionally(e);
    }
    return begun;
  }

  private void run(Attempt running) {
    synchronized (this) {
      running.started = true;
      running.startedAt = ticker.read();
      lastStartedAt = running.startedAt;
    }
    try {
      V value = read.call();
      Reading<V> reading =
          new Reading<>(value, running.startedAt, ticker.read() - running.startedAt);
      finish(running, reading);
      running.result.complete(reading);
    } catch (Exception | Error e) {
      finish(running, null);
      running.result.completeExceptionally(e);
    }
  }

  private void finish(Attempt finished, @Nullable Reading<V> reading) {
    synchronized (this) {
      if (reading != null) {
        last = reading;
      }
      if (attempt == finished) {
        attempt = null;
        current = reading == null ? current : reading;
      }
    }
    changed.run();
  }
}
