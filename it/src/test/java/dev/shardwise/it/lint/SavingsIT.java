package dev.shardwise.it.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code shardwise.mark}, and what {@code audit} makes of it. */
class SavingsIT {
  private static final String DATABASE = "lint_savings";
  private static final String ON_KEY =
      "SELECT count() FROM school.student s JOIN school.score c ON s.id = c.id"
          + " WHERE s.name != ? AND s.id > ? AND today() > ? AND now() > ?";
  private static final String OFF_KEY =
      "SELECT count() FROM school.student s JOIN school.course k ON s.cls = k.course";
  private static final String PATIENT = "shardwise.verify_wait=60s&shardwise.catalog_timeout=60s";

  private static Cli cli;

  @BeforeAll
  static void runAWorkloadWithoutAndWith(@TempDir Path folder) throws SQLException {
    cli = new Cli(folder);
    Fixture.cluster().executeOnEveryNode("CREATE DATABASE " + DATABASE);
    try (Connection before =
        connect("shardwise.mode=warn&clickhouse_setting_distributed_product_mode=allow")) {
      runOnKey(before, 2);
    }
    try (Connection marked = connect("shardwise.mark=on")) {
      runOnKey(marked, 3);
      QueryResult.of(marked, OFF_KEY);
      QueryResult.of(marked, "SELECT count() FROM school.student");
    }
    try (Connection unmarked = connect("shardwise.mark=off")) {
      runOnKey(unmarked, 1);
    }
    Fixture.cluster().executeOnEveryNode("SYSTEM FLUSH LOGS");
  }

  @AfterAll
  static void dropTheDatabase() {
    Fixture.cluster().executeOnEveryNode("DROP DATABASE " + DATABASE);
  }

  private static Connection connect(String parameters) throws SQLException {
    return DriverManager.getConnection(
        String.join(
            "&",
            Fixture.cluster().node(1).url(DATABASE) + "?" + PATIENT,
            Fixture.COUNT_EVERY_SHARD,
            parameters));
  }

  private static void runOnKey(Connection connection, int times) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(ON_KEY)) {
      for (int run = 0; run < times; run++) {
        statement.setString(1, "secret" + run);
        statement.setInt(2, -run);
        statement.setDate(3, Date.valueOf("2020-01-01"));
        statement.setTimestamp(4, Timestamp.valueOf("2020-01-01 00:00:00"));
        QueryResult.of(statement.executeQuery());
      }
    }
  }

  @Test
  void eachMarkedStatementStandsBesideItsRunsAsWritten() {
    Cli.Run run = cli.run("audit", "--url", Fixture.url(), "--database", DATABASE, "--format=json");
    JsonNode compared = run.json().get("compared");

    assertThat(compared).as(run.toString()).hasSize(2);
    JsonNode onKey = compared.get(0);
    assertThat(onKey.get("shape").asText()).contains("JOIN school.score c");
    assertThat(onKey.at("/without/finished").asInt()).isEqualTo(2);
    assertThat(onKey.at("/without/partials").asDouble()).isEqualTo(20);
    assertThat(onKey.at("/with/finished").asInt()).isEqualTo(3);
    assertThat(onKey.at("/with/partials").asDouble()).isEqualTo(4);
    assertThat(onKey.at("/with/bytes").asDouble()).isPositive();
    assertThat(onKey.at("/with/millis").asDouble()).isPositive();
    assertThat(compared.at("/1/without").isNull()).isTrue();
    assertThat(compared.at("/1/with/partials").asDouble()).isEqualTo(8);
  }

  @Test
  void noRewriteIsTakenForAMistakeOfTheUsers() {
    JsonNode report =
        cli.run("audit", "--url", Fixture.url(), "--database", DATABASE, "--format=json").json();

    // The colocated run without a mark reads as a person would write it.
    assertThat(report.get("rewritten").asInt()).isEqualTo(4);
    assertThat(report.get("ranked"))
        .map(entry -> entry.get("harm").asText())
        .containsOnly("wasteful");
  }

  @Test
  void theTextHasARowForEachAndNoLiteral() {
    Cli.Run run = cli.run("audit", "--url", Fixture.url(), "--database", DATABASE);

    assertThat(run.out())
        .containsPattern("without +2 +0 +\\d+ ms +\\d+ kB +20\n +with +3 +0 +\\d+ ms +\\d+ kB +4\n")
        .doesNotContain("secret");
  }

  @Test
  void aMarkNeverTakesATextPastTheServersLimit() throws SQLException {
    try (Connection roomy = connect("shardwise.mark=on&clickhouse_setting_max_query_size=9000")) {
      String padded = OFF_KEY + " WHERE s.name != '" + "x".repeat(8_880) + "'";

      assertThat(roomy.nativeSQL(OFF_KEY)).startsWith("/* Shardwise rewrote ");
      assertThat(roomy.nativeSQL(padded)).startsWith("SELECT").contains("GLOBAL");
    }
  }
}
