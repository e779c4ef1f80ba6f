package dev.shardwise.it.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shardwise.it.Case;
import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lint with no server, held against what the server says. */
@Tag("long")
class OfflineIT {
  private static final int DOUBLE_DISTRIBUTED_DENIED = 288;
  private static final String DDL =
      Path.of("src/test/resources/acceptance/every-node.sql").toAbsolutePath().toString();

  private static Cli cli;
  private static List<String> filesWithErrors;

  @BeforeAll
  static void lintWithTheDdl(@TempDir Path folder) throws IOException {
    cli = new Cli(folder);
    cli.writeCases();
    filesWithErrors =
        cli
            .run("lint", "--schema", DDL, "--database=school", "--format=json", "queries")
            .findings()
            .stream()
            .filter(finding -> finding.get("severity").asText().equals("error"))
            .map(finding -> finding.get("file").asText())
            .toList();
    Cli.Run snapshot =
        cli.run("snapshot", "--url", Fixture.url(), "--database=school", "-o", "snapshot.json");
    assertThat(snapshot.exitCode()).as(snapshot.err()).isZero();
  }

  @Test
  void everyQueryThatTheServerRefusesWith288IsAnError() throws SQLException {
    List<String> refused = new ArrayList<>();
    try (Connection vendor = DriverManager.getConnection(Fixture.plainUrl("school"))) {
      for (Case given : Fixture.cases()) {
        try {
          QueryResult.of(vendor, given.query());
        } catch (SQLException e) {
          if (e.getErrorCode() == DOUBLE_DISTRIBUTED_DENIED) {
            refused.add(Cli.file(given));
          }
        }
      }
    }

    assertThat(refused).hasSizeGreaterThan(40).isSubsetOf(filesWithErrors);
  }

  @Test
  void noQueryThatIsRightAsWrittenIsAnError() {
    assertThat(Fixture.cases())
        .filteredOn(given -> given.plan().equals("keep"))
        .map(Cli::file)
        .isNotEmpty()
        .doesNotContainAnyElementsOf(filesWithErrors);
  }

  @Test
  void aSnapshotGivesTheFindingsOfTheLiveCluster() {
    // A snapshot holds no placement, so both runs take that on trust.
    List<JsonNode> live =
        cli.run("lint", "--url", Fixture.url(), "--colocate=trust", "--format=json", "queries")
            .findings();

    assertThat(
            cli.run(
                    "lint",
                    "--schema=snapshot.json",
                    "--colocate=trust",
                    "--format=json",
                    "queries")
                .findings())
        .isNotEmpty()
        .containsExactlyElementsOf(live);
  }

  @Test
  void aSnapshotOfAnUnchangedClusterIsTheSameText() throws IOException {
    assertThat(cli.run("snapshot", "--url", Fixture.url(), "--database=school").out())
        .isEqualTo(cli.read("snapshot.json"));
  }
}
