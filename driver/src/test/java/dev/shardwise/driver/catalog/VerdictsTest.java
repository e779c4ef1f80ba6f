package dev.shardwise.driver.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class VerdictsTest {
  private final AtomicInteger verdict = new AtomicInteger();
  private final Workers workers = new Workers();
  private final Verdicts<String, Integer> verdicts =
      new Verdicts<>(
          (key, task) -> workers.check("main", task),
          Duration.ofHours(1),
          value -> value > 0,
          () -> {});

  @BeforeEach
  void start() {
    workers.start(() -> {}, Duration.ofHours(1));
  }

  @AfterEach
  void stop() {
    workers.stop(() -> {});
  }

  @Test
  void aVerdictHoldsUntilWhatItRestsOnChanges() {
    assertThat(ask("four shards", 1)).isEqualTo(1);
    assertThat(ask("four shards", 2)).isEqualTo(1);

    assertThat(verdicts.known("table", "five shards")).isNull();
    assertThat(ask("five shards", 3)).isEqualTo(3);
  }

  @Test
  void aVerdictCanBeVoidedByItsValue() {
    ask("basis", 0);
    verdicts.forget("table"::equals, verdict -> verdict == 0);
    assertThat(ask("basis", 1)).isEqualTo(1);

    verdicts.forget("table"::equals, verdict -> verdict == 0);
    assertThat(verdicts.known("table", "basis")).isEqualTo(1);

    verdicts.forget("table"::equals);
    assertThat(verdicts.known("table", "basis")).isNull();
  }

  private Integer ask(String basis, int verdictNow) {
    verdict.set(verdictNow);
    return verdicts.get("table", basis, verdict::get, new Wait(Duration.ofDays(1), () -> false));
  }
}
