package dev.shardwise.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shardwise.it.Fixture;
import dev.shardwise.it.lint.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The benchmarks of {@code advise}, on little data and with no clock. */
@Tag("long")
class AdviceIT {
  @AfterAll
  static void dropData() {
    FollowedAdvice.drop(Fixture.cluster());
  }

  @Test
  void itsScriptKeepsEveryAnswerAndSavesAboutTheBytesThatItPredicts()
      throws IOException, SQLException {
    FollowedAdvice followed = FollowedAdvice.run(Fixture.cluster(), 0.05, Duration.ZERO);

    assertThat(followed.faults()).isEmpty();
    assertThat(followed.moves()).containsEntry("nation", "every node").containsKey("lineitem");
    double measured = followed.measured(Outcome.Right::bytesSent);
    assertThat(measured).as(followed.report()).isGreaterThan(1.5);
    assertThat(followed.predicted("bytes") / measured)
        .as(followed.report())
        .isBetween(1 / 3.0, 3.0);

    LongLog.fill(Fixture.cluster().node(1), FollowedAdvice.DATABASE, 6_000, 12_000);
    JsonNode report =
        new Cli(Path.of(""))
            .run(
                "advise",
                "--url",
                Fixture.url(),
                "--database",
                FollowedAdvice.DATABASE,
                "--format=json")
            .json();
    assertThat(report.get("shapes").asInt()).isBetween(300, 5_000);
    assertThat(report.get("runs").asInt() + report.get("runsLeftOut").asInt()).isEqualTo(12_000);
  }
}
