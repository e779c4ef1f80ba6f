package dev.shardwise.it.lint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shardwise.it.Fixture;
import dev.shardwise.testkit.QueryResult;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The queries run from a database of their own, which sets them apart in the shared log. */
@Tag("long")
class AuditIT {
  private static final String DATABASE = "lint_audit";
  private static final String OFF_KEY =
      "SELECT count() FROM school.student s %s school.course k ON s.cls = k.course WHERE name != '%s'";

  private static Cli cli;

  @BeforeAll
  static void runAWorkload(@TempDir Path folder) throws SQLException {
    cli = new Cli(folder);
    Fixture.cluster().executeOnEveryNode("CREATE DATABASE " + DATABASE);
    send(1, "allow", OFF_KEY.formatted("JOIN", "alice"), OFF_KEY.formatted("JOIN", "bob"));
    send(1, "allow", "SELECT count() FROM school.student JOIN school.score USING id");
    send(
        1,
        "deny",
        OFF_KEY.formatted("GLOBAL RIGHT JOIN", "carol"),
        OFF_KEY.formatted("GLOBAL JOIN", "dave"));
    assertThatThrownBy(() -> send(1, "deny", OFF_KEY.formatted("LEFT JOIN", "erin")))
        .hasMessageContaining("288");
    send(
        1,
        "allow",
        "CREATE VIEW fan_out AS SELECT s.id FROM school.student s JOIN school.score c ON s.id = c.id");
    send(
        1,
        "deny",
        "SELECT count() FROM school.student s JOIN school.course_l k ON s.cls = k.course");
    // Both are right, and as cheap as can be.
    send(1, "deny", "SELECT count() FROM school.student JOIN school.score_l USING id");
    send(1, "local", "SELECT max(score) FROM school.student JOIN school.score USING id");
    send(2, "local", OFF_KEY.formatted("JOIN", "frank"));
    Fixture.cluster().executeOnEveryNode("SYSTEM FLUSH LOGS");
  }

  @AfterAll
  static void dropTheDatabase() {
    Fixture.cluster().executeOnEveryNode("DROP DATABASE " + DATABASE);
  }

  private static void send(int node, String productMode, String... queries) throws SQLException {
    String url =
        Fixture.cluster().node(node).plainUrl(DATABASE)
            + "?clickhouse_setting_distributed_product_mode="
            + productMode;
    try (Connection vendor = DriverManager.getConnection(url)) {
      for (String query : queries) {
        try (Statement statement = vendor.createStatement()) {
          if (statement.execute(query)) {
            QueryResult.of(statement.getResultSet());
          }
        }
      }
    }
  }

  private static String summary(JsonNode entry) {
    return "%s %s: %s finished, %s failed, %s sent, %s wasted"
        .formatted(
            entry.get("harm").asText(),
            entry.at("/findings/0/rule").asText(),
            entry.get("finished"),
            entry.get("failed"),
            entry.get("partials"),
            entry.get("wastedPartials"));
  }

  @Test
  void wrongRowsRankFirstThenDefinitionsThenWastedPartialQueries() {
    Cli.Run run = cli.run("audit", "--url", Fixture.url(), "--database", DATABASE, "--format=json");

    assertThat(run.json().get("ranked"))
        .as(run.toString())
        .map(AuditIT::summary)
        .containsExactly(
            "possibly-wrong unsafe-global-join: 1 finished, 0 failed, 6 sent, 0 wasted",
            "possibly-wrong local-join-not-colocated: 1 finished, 0 failed, 3 sent, 0 wasted",
            "possibly-wrong stored-distributed-subquery: 1 finished, 0 failed, 0 sent, 0 wasted",
            "wasteful double-distributed: 2 finished, 0 failed, 30 sent, 18 wasted",
            "wasteful double-distributed: 1 finished, 0 failed, 15 sent, 12 wasted",
            "always-fails double-distributed: 0 finished, 1 failed, null sent, 0 wasted");
  }

  @Test
  void theWholeClustersLogShowsAJoinThatTheServerMadeLocal() {
    Cli.Run run =
        cli.run(
            "audit",
            "--url",
            Fixture.url(),
            "--database",
            DATABASE,
            "--cluster=main",
            "--format=json");

    assertThat(run.json().get("ranked"))
        .as(run.toString())
        .map(AuditIT::summary)
        .anyMatch(entry -> entry.startsWith("possibly-wrong double-distributed: 1 finished"));
  }

  @Test
  void aReadOnlyUserGetsTheReportAndItShowsNoLiteral() {
    Cli.Run run =
        cli.run(
            "audit", "--url", Fixture.url(Fixture.as(Fixture.READONLY)), "--database", DATABASE);

    assertThat(run.out())
        .as(run.err())
        .startsWith("1. possibly wrong: 1 run in " + DATABASE)
        .doesNotContain("alice", "bob", "carol", "erin");
  }

  @Test
  void theTextTellsCountsFromEstimates() {
    assertThat(cli.run("audit", "--url", Fixture.url(), "--database", DATABASE).out())
        .contains(
            "0 failed, 30 partial queries (an estimated 18 wasted)",
            "1 failed, partial queries not counted");
  }

  @Test
  void aTeamOnPreferGlobalSeesWhatLeavingItWouldGain() throws SQLException {
    Fixture.cluster()
        .executeOnEveryNode(
            """
        CREATE DATABASE leaving;
        CREATE TABLE leaving.a_l (id UInt32, n UInt32) ENGINE = MergeTree ORDER BY id;
        CREATE TABLE leaving.a AS leaving.a_l ENGINE = Distributed(main, leaving, a_l, id)
        """);
    try (Connection vendor =
        DriverManager.getConnection(
            Fixture.plainUrl("leaving", "clickhouse_setting_prefer_global_in_and_join=1"))) {
      Fixture.cluster()
          .node(1)
          .execute("INSERT INTO leaving.a SELECT number, number % 5 FROM numbers(1000000)");
      QueryResult.of(vendor, "SELECT sum(x.n * y.n) FROM a x JOIN a y ON x.id = y.id");
      QueryResult.of(vendor, "SELECT count() FROM a WHERE n = 3");
      Fixture.cluster().executeOnEveryNode("SYSTEM FLUSH LOGS");

      JsonNode gain =
          cli.run("audit", "--url", Fixture.url(), "--database=leaving", "--format=json")
              .json()
              .get("leavingPreferGlobal");

      assertThat(gain.get("runs").asInt()).isEqualTo(2);
      assertThat(gain.get("better"))
          .singleElement()
          .satisfies(one -> assertThat(one.get("statement").asText()).contains("JOIN a y"));
      assertThat(gain.at("/after/millis").asDouble())
          .isLessThan(gain.at("/before/millis").asDouble());
      assertThat(gain.at("/after/bytes").asDouble())
          .isLessThan(gain.at("/before/bytes").asDouble() / 100);
      assertThat(cli.run("audit", "--url", Fixture.url(), "--database=leaving").out())
          .contains("2 statements ran under prefer_global_in_and_join=1. Estimated");
    } finally {
      Fixture.cluster().executeOnEveryNode("DROP DATABASE leaving");
    }
  }

  @Test
  void shardwisesOwnLookUpsAreLeftOut() {
    String url = Fixture.plainUrl(DATABASE);
    assertThat(
            cli.run(
                    "explain",
                    "--url",
                    url,
                    "SELECT 1 FROM school.student WHERE id IN school.shortlist")
                .out())
        .contains("initiator-only-table");
    Fixture.cluster().node(1).execute("SYSTEM FLUSH LOGS");

    assertThat(
            cli.run("audit", "--url", url, "--since=1m", "--limit=100000", "--disable=all").out())
        .contains("query shape")
        .doesNotContain("groupArrayArray");
  }

  @Test
  void aUserWithoutTheGrantIsToldWhichItNeeds() {
    Cli.Run run = cli.run("audit", "--url", Fixture.url(Fixture.as(Fixture.RESTRICTED)));

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("GRANT SELECT ON system.query_log");
  }
}
