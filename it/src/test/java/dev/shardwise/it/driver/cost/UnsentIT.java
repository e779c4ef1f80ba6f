package dev.shardwise.it.driver.cost;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.shardwise.it.planner.Annex;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No other test would notice that {@code bin/bench-driver} has stopped working. */
@Tag("long")
class UnsentIT {
  @Test
  void theBenchmarksStatementIsPlannedOverItsIdleConnection() throws SQLException {
    try (Unsent shardwise = new Unsent("jdbc:clickhouse://" + Annex.server() + "/school")) {
      assertThatCode(() -> shardwise.requireRewrite(Planning.JOIN)).doesNotThrowAnyException();
    }
  }
}
