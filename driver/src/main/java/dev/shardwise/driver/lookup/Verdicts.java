package dev.shardwise.driver.lookup;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The results of one kind of check on the shards. A check starts when a plan first needs it, and is
 * repeated when a plan needs an old verdict.
 *
 * @param <K> what is checked
 * @param <V> the verdict
 */
public final class Verdicts<K, V> {
  private static final int MOST = 20_000;
  private static final Duration RETRY = Duration.ofSeconds(5);
  private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A verdict, and what it rests on. */
  private record Entry<V>(Object basis, Fact<V> fact) {}

  private final BiConsumer<K, Runnable> executor;
  private final Ticker ticker;
  private final Duration interval;
  private final Predicate<V> conclusive;
  private final Runnable changed;
  private final Cache<K, Entry<V>> entries =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST).build();

  /** A verdict that is not {@code conclusive} is tried again soon. */
  public Verdicts(
      Ticker ticker,
      BiConsumer<K, Runnable> executor,
      Duration interval,
      Predicate<V> conclusive,
      Runnable changed) {
    this.ticker = ticker;
    this.executor = executor;
    this.interval = interval;
    this.conclusive = conclusive;
    this.changed = changed;
  }

  /** The verdict, or null while it is not in. One with another basis is void. */
  public @Nullable V get(K key, Object basis, Callable<V> check, Wait wait) {
    Entry<V> entry = entries.getIfPresent(key);
    if (entry == null || !entry.basis().equals(basis)) {
      Entry<V> made =
          new Entry<>(
              basis,
              new Fact<>(
                  ticker, check, task -> executor.accept(key, task), this::lifespan, changed));
      entry = entries.asMap().merge(key, made, (a, b) -> a.basis().equals(basis) ? a : b);
    }
    Fact<V> fact = Objects.requireNonNull(entry).fact();
    Fact.Reading<V> reading = fact.fresh();
    if (reading != null) {
      if (ticker.read() - reading.startedAt() >= interval.toNanos()) {
        fact.refreshEvery(interval);
      }
      return reading.value();
    }
    Fact.Reading<V> last = fact.last();
    if (last == null || last.took() < Math.max(SLOW_NANOS, wait.limitNanos() / 2)) {
      reading = fact.await(wait);
      return reading == null ? null : reading.value();
    }
    // A slow check that keeps failing or being voided must neither hold up statements nor run
    // back to back.
    fact.refreshEvery(min(interval, Duration.ofNanos(10 * last.took())));
    return conclusive.test(last.value()) ? null : last.value();
  }

  /** The latest verdict, however old or void. */
  public @Nullable V last(K key) {
    Entry<V> entry = entries.getIfPresent(key);
    Fact.Reading<V> reading = entry == null ? null : entry.fact().last();
    return reading == null ? null : reading.value();
  }

  /** Voids the verdicts that the test picks. */
  public void forget(Predicate<K> test) {
    entries
        .asMap()
        .forEach(
            (key, entry) -> {
              if (test.test(key)) {
                entry.fact().forget();
              }
            });
  }

  /** The same, but only for those whose last value the second test picks. */
  public void forget(Predicate<K> test, Predicate<V> voided) {
    entries
        .asMap()
        .forEach(
            (key, entry) -> {
              Fact.Reading<V> last = entry.fact().last();
              if (last != null && voided.test(last.value()) && test.test(key)) {
                entry.fact().forget();
              }
            });
  }

  public void abandonReads() {
    entries.asMap().values().forEach(entry -> entry.fact().abandonRead());
  }

  private Duration lifespan(V verdict) {
    return conclusive.test(verdict) ? interval.multipliedBy(2) : min(interval, RETRY);
  }

  private static Duration min(Duration a, Duration b) {
    return a.compareTo(b) < 0 ? a : b;
  }
}
