package dev.shardwise.driver.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LookupSettingsTest {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  @Test
  void aCheckNamesOnlySettingsThatTheServerHas() {
    LookupSettings settings =
        new LookupSettings(Map.of("priority", "0", "skip_unavailable_shards", "1"));

    assertThat(settings.forCheck(LIMIT, Map.of()))
        .isEqualTo(" SETTINGS priority = 1000, skip_unavailable_shards = 0");
  }

  @Test
  void aCheckNeverRaisesTheUsersOwnTimeLimit() {
    assertThat(new LookupSettings(Map.of("max_execution_time", "2.5")).forCheck(LIMIT, Map.of()))
        .isEmpty();
    assertThat(new LookupSettings(Map.of("max_execution_time", "90")).forCheck(LIMIT, Map.of()))
        .isEqualTo(" SETTINGS max_execution_time = 30");
  }

  @Test
  void aReadOnlyUserGetsNoClauseAndAnObstacleIsNamed() {
    LookupSettings settings =
        new LookupSettings(Map.of("readonly", "1", "priority", "0", "read_overflow_mode", "break"));

    assertThat(settings.forCheck(LIMIT, Map.of()) + settings.forLoad()).isEmpty();
    assertThat(settings.obstacle()).contains("read_overflow_mode");
  }
}
