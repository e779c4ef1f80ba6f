package dev.shardwise.it.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shardwise.it.Fixture;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code explain} and {@code verify}, and how a command reaches the cluster. */
class CommandsIT {
  private static final String ON_KEY = "SELECT name FROM student s JOIN score c ON s.id = c.id";

  @TempDir Path folder;

  private Cli.Run run(String... arguments) {
    return new Cli(folder).run(arguments);
  }

  @Test
  void explainPrintsWhatTheDriverSendsButForTheProof() throws SQLException {
    try (Connection driver =
        DriverManager.getConnection(
            Fixture.url("shardwise.verify_wait=60s", "shardwise.proof=off"))) {
      assertThat(run("explain", "--url", Fixture.url(), ON_KEY).out())
          .contains("colocate [double-distributed]", "(20 against 4 on 4 shards)")
          .endsWith("Rewritten:\n" + driver.nativeSQL(ON_KEY) + "\n");
    }
  }

  @Test
  void anOptionInTheUrlAppliesUnlessAFlagOverridesIt() {
    String url = Fixture.url("shardwise.colocate=off");

    assertThat(run("explain", "--url", url, ON_KEY).out()).contains("GLOBAL JOIN");
    assertThat(run("explain", "--url", url, "--colocate=verify", ON_KEY).out()).contains("score_l");
  }

  @Test
  void aHandWrittenGlobalIsCheckedForColocation() {
    assertThat(run("explain", "--url", Fixture.url(), ON_KEY.replace("JOIN", "GLOBAL JOIN")).out())
        .contains("[global-could-colocate]");
  }

  @Test
  void verifyFailsOnMisplacedRowsAndCountsThem() {
    Cli.Run run = run("verify", "--url", Fixture.url(), "--database=school", "--format=json");
    // The fixture writes all of these rows to the first shard.
    String misplaced =
        Fixture.cluster().node(1).value("SELECT countIf(id % 4 != 0) FROM school.imported_l");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.json().get("tables"))
        .filteredOn(table -> table.get("placement").asText().equals("misplaced"))
        .singleElement()
        .satisfies(
            table -> {
              assertThat(table.get("table").asText()).isEqualTo("school.imported");
              assertThat(table.get("misplaced").asText()).isEqualTo(misplaced);
              assertThat(table.get("skew").asDouble()).isEqualTo(4);
            });
    assertThat(run.json().get("joinable"))
        .map(
            (JsonNode group) ->
                String.join(" ", group.findValuesAsText("table")).replace("school.", ""))
        .containsExactly("attendance badge", "enrolment grade", "fee locker profile score student");
  }

  @Test
  void verifyPassesPlacedWeightedAndRandomTables() {
    Cli.Run run =
        run("verify", "--url", Fixture.url(), "school.student", "school.meal", "school.course");

    assertThat(run.exitCode()).as(run.toString()).isZero();
    assertThat(run.out())
        .containsPattern("school.student +main +id +100 +1.00 +by its key")
        .containsPattern("school.meal +weighted +id +60 +1.00 +by its key")
        .containsPattern("school.course .* no fixed key");
  }

  @Test
  void thePasswordComesFromTheEnvironmentAndIsNeverPrinted() {
    String[] call = {
      "explain", "--url", Fixture.url(), "--user", Fixture.RESTRICTED.name(), ON_KEY
    };

    assertThat(
            new Cli(folder, Map.of("SHARDWISE_PASSWORD", Fixture.RESTRICTED.password()))
                .run(call)
                .out())
        .contains("score_l");

    Cli.Run refused = new Cli(folder, Map.of("SHARDWISE_PASSWORD", "not-the-secret")).run(call);
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("Authentication failed").doesNotContain("not-the-secret");
  }

  @Test
  void aMistypedDatabaseInTheUrlDoesNotPass() throws IOException {
    new Cli(folder).write("a.sql", ON_KEY);

    Cli.Run run = run("lint", "--url", Fixture.plainUrl("shcool"), "a.sql");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("shcool");
  }
}
