package dev.shardwise.driver.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.benmanes.caffeine.cache.Ticker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Reads run only when the test says so, which makes each race exact. */
class FactTest {
  private final Queue<Runnable> reads = new ArrayDeque<>();
  private final AtomicInteger server = new AtomicInteger();
  private Duration lifespan = Duration.ofHours(1);
  private Callable<Integer> read = server::incrementAndGet;
  private final Fact<Integer> fact =
      new Fact<>(Ticker.systemTicker(), () -> read.call(), reads::add, value -> lifespan, () -> {});

  @Test
  void allWhoAskShareOneRead() {
    assertThat(fact.await(noWait())).isNull();
    assertThat(fact.await(noWait())).isNull();
    assertThat(reads).hasSize(1);

    reads.remove().run();

    assertThat(fact.await(noWait()).value()).isEqualTo(1);
    assertThat(reads).isEmpty();
  }

  @Test
  void theOldValueIsServedDuringARefreshButNeverPastItsLifespan() {
    load();
    fact.refreshEvery(Duration.ZERO);
    assertThat(fact.await(noWait()).value()).isEqualTo(1);

    lifespan = Duration.ZERO;

    assertThat(fact.await(noWait())).isNull();
    assertThat(reads).hasSize(1);
  }

  @Test
  void aReadThatAChangeOvertakesIsNotServed() {
    read =
        () -> {
          fact.forget();
          return 1;
        };

    load();

    assertThat(fact.fresh()).isNull();
  }

  @Test
  void aReadThatFailsIsTriedAgainByTheNextWhoAsks() {
    read =
        () -> {
          throw new SQLException("down");
        };
    Fact<Integer> direct =
        new Fact<>(
            Ticker.systemTicker(), () -> read.call(), Runnable::run, value -> lifespan, () -> {});
    assertThatThrownBy(() -> direct.await(noWait()))
        .isInstanceOf(LookupException.class)
        .hasMessageContaining("down");

    read = () -> 7;

    assertThat(direct.await(noWait()).value()).isEqualTo(7);
  }

  @Test
  void aReadingFromBeforeTheQuestionDoesNotAnswerIt() {
    load();

    assertThat(fact.awaitSince(fact.fresh().startedAt() + 1, noWait())).isNull();
    assertThat(reads).hasSize(1);
  }

  @Test
  @Timeout(60)
  void aSlowReadThatIsAlreadyTooOldIsNotServedToWhoeverJoinsIt() throws InterruptedException {
    CountDownLatch started = new CountDownLatch(1);
    CountDownLatch joined = new CountDownLatch(1);
    Callable<Integer> slowly =
        () -> {
          int value = server.incrementAndGet();
          started.countDown();
          joined.await();
          return value;
        };
    Fact<Integer> slow =
        new Fact<>(
            Ticker.systemTicker(),
            slowly,
            task -> new Thread(task).start(),
            value -> Duration.ZERO,
            () -> {});
    slow.await(noWait());
    started.await();

    // A statement looks for its cancellation only once it is waiting.
    Wait wait =
        new Wait(
            Ticker.systemTicker(),
            Duration.ofDays(1),
            () -> {
              joined.countDown();
              return false;
            });

    assertThat(slow.await(wait).value()).isEqualTo(2);
  }

  @Test
  @Timeout(60)
  void aCancelledStatementStopsWaiting() {
    assertThat(fact.await(new Wait(Ticker.systemTicker(), Duration.ofDays(1), () -> true)))
        .isNull();
  }

  private void load() {
    fact.await(noWait());
    reads.remove().run();
  }

  private static Wait noWait() {
    return new Wait(Ticker.systemTicker(), Duration.ZERO, () -> false);
  }
}
