package dev.shardwise.driver.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.FakeTicker;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class VerdictsTest {
  private static final Duration INTERVAL = Duration.ofMinutes(2);

  private final FakeTicker ticker = new FakeTicker();
  private final Verdicts<String, Integer> verdicts =
      new Verdicts<>(ticker, (key, task) -> task.run(), INTERVAL, value -> value > 0, () -> {});
  private int verdict;

  @Test
  void aVerdictHoldsUntilWhatItRestsOnChanges() {
    assertThat(ask("four shards", 1)).isEqualTo(1);
    assertThat(ask("four shards", 2)).isEqualTo(1);
    assertThat(ask("five shards", 3)).isEqualTo(3);
  }

  @Test
  void aVerdictCanBeVoidedByItsValue() {
    ask("basis", 0);
    verdicts.forget("table"::equals, value -> value == 0);
    assertThat(ask("basis", 1)).isEqualTo(1);
    verdicts.forget("table"::equals, value -> value == 0);
    assertThat(ask("basis", 2)).isEqualTo(1);
    verdicts.forget("table"::equals);
    assertThat(verdicts.last("table")).isEqualTo(1);
    assertThat(ask("basis", 3)).isEqualTo(3);
  }

  @Test
  void anOldVerdictIsServedOnceMoreAndOneTwiceAsOldIsNot() {
    ask("basis", 1);
    ticker.advance(INTERVAL);
    assertThat(ask("basis", 2)).isEqualTo(1);
    assertThat(ask("basis", 3)).isEqualTo(2);
    ticker.advance(INTERVAL.multipliedBy(2));
    assertThat(ask("basis", 4)).isEqualTo(4);
  }

  private Integer ask(String basis, int verdictNow) {
    verdict = verdictNow;
    return verdicts.get("table", basis, () -> verdict, ticker.noWait());
  }
}
