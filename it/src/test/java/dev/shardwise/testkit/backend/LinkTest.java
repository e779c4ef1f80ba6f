package dev.shardwise.testkit.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class LinkTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  @Test
  void bytesWaitForThoseBeforeThemInTheirOwnDirection() {
    Link link = new Link(8, Duration.ofSeconds(5));
    long first = link.arrival(true, 1_000, false);

    assertThat(link.arrival(true, 200, false) - first).isEqualTo(200 * SECOND);
    assertThat(link.arrival(true, 100, true) - first).isEqualTo((300 - 5) * SECOND);
    assertThat(link.arrival(false, 1, false) - first).isNegative();
  }
}
