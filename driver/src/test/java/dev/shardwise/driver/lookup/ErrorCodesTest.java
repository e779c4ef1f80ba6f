package dev.shardwise.driver.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ErrorCodesTest {
  @Test
  void theServersCodeIsFoundAlsoWhereOnlyTheMessageHasIt() {
    assertThat(ErrorCodes.of(new SQLException("denied", "22000", 497))).isEqualTo(497);
    assertThat(ErrorCodes.of(new SQLException("Code: 497. DB::Exception: denied"))).isEqualTo(497);
    assertThat(ErrorCodes.of(new SQLException("Timed out in SELECT 'Code: 60'"))).isZero();
  }
}
