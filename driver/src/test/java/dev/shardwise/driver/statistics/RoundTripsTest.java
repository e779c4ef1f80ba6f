package dev.shardwise.driver.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundTripsTest {
  @ParameterizedTest
  @CsvSource({"-3, 1", "0.2, 1", "1.9, 1", "2.1, 4", "7.9, 4", "8.1, 16", "90, 64"})
  void timesThatAreMuchAlikeGiveOneValue(double measured, long millis) {
    assertThat(RoundTrips.rounded((long) (measured * 1e6))).hasMillis(millis);
  }
}
