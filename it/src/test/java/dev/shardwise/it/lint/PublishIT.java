package dev.shardwise.it.lint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.shardwise.driver.catalog.LiveCatalog;
import dev.shardwise.driver.catalog.ShardRows;
import dev.shardwise.it.Fixture;
import dev.shardwise.it.planner.Annex;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.testkit.QueryResult;
import dev.shardwise.testkit.ShardedCluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What {@code verify} says of misplaced rows, and what drivers make of the result that it
 * publishes.
 */
@Tag("long")
class PublishIT {
  private static final ShardedCluster CLUSTER = Fixture.cluster();
  private static final String JOIN = "SELECT count() FROM a JOIN a AS b ON a.id = b.id";

  @TempDir Path folder;

  @BeforeEach
  void createTable() {
    CLUSTER.executeOnEveryNode(
        """
        CREATE DATABASE fleet;
        CREATE TABLE fleet.a_l (id Int32, p UInt16) ENGINE = MergeTree PARTITION BY p ORDER BY id;
        CREATE TABLE fleet.a AS fleet.a_l ENGINE = Distributed(main, fleet, a_l, id)
        """);
    CLUSTER.node(1).execute("INSERT INTO fleet.a SELECT number - 100, 2024 FROM numbers(20000)");
  }

  @AfterEach
  void dropTable() {
    CLUSTER.executeOnEveryNode("DROP DATABASE fleet");
  }

  @Test
  void verifyNamesThePartitionsAndItsConstraintsRefuseMoreMisplacedRows() {
    CLUSTER.node(2).execute("INSERT INTO fleet.a_l VALUES (0, 2020), (4, 2020), (1, 2021)");

    assertThat(verify().out())
        .contains("  2020: 2 rows\n", "/* shard 4 */ ALTER TABLE")
        .doesNotContain("2021");
    JsonNode table = verify("--format=json").json().get("tables").get(0);
    assertThat(table.get("misplacedByPartition")).hasToString("{\"2020\":2}");
    CLUSTER
        .nodes()
        .forEach(node -> node.execute(table.get("constraints").get(node.shard() - 1).asText()));

    CLUSTER.node(1).execute("INSERT INTO fleet.a SELECT number - 10, 2025 FROM numbers(20)");
    assertThatThrownBy(() -> CLUSTER.node(2).execute("INSERT INTO fleet.a_l VALUES (0, 2020)"))
        .hasMessageContaining("VIOLATED_CONSTRAINT");
  }

  @Test
  void aDriverAndTheNextVerifyGoOnFromWhatWasPublished() throws SQLException {
    assertThat(verify("--publish=fleet.checks").err()).contains("fleet.a is published");
    CLUSTER.node(1).execute("INSERT INTO fleet.a SELECT number + 20000, 2025 FROM numbers(8)");
    long before = rowsReadByChecks();

    assertThat(count()).isEqualTo("20008");
    assertThat(verify("--publish=fleet.checks").exitCode()).isZero();
    assertThat(rowsReadByChecks() - before).isBetween(16L, 100L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "DROP TABLE fleet.checks",
        "ALTER TABLE fleet.checks UPDATE ledger = replaceRegexpAll(ledger, '(part 2024_1)_1', '\\\\1_9') WHERE 1 SETTINGS mutations_sync = 1",
        "ALTER TABLE fleet.checks UPDATE ledger = 'x' WHERE 1 SETTINGS mutations_sync = 1"
      })
  void aResultThatIsStaleOrDamagedHidesNoRow(String damage) throws SQLException {
    verify("--publish=fleet.checks");
    CLUSTER.node(1).execute(damage);
    CLUSTER.node(2).execute("INSERT INTO fleet.a_l VALUES (0, 2024)");

    assertThat(count()).isEqualTo("20003");
  }

  /**
   * The text is as the first release that published would have written it, for these very nodes.
   */
  @Test
  void aResultOfVersionOneIsStillUsed() throws SQLException {
    verify("--publish=fleet.checks");
    String basis = CLUSTER.node(1).value("SELECT splitByChar('\\n', ledger)[2] FROM fleet.checks");
    String identity =
        "cityHash64(uuid, metadata_modification_time, name, shardNum(), shardCount(), hostName(), tcpPort())";
    String nodes =
        CLUSTER
            .node(1)
            .query(
                "SELECT concat('replica ', hostName(), '%3A', toString(tcpPort()), ' ', toString(shardNum()), ' ', toString("
                    + identity
                    + "), ' ', toString(toUInt32(nowInBlock() - uptime())), ' false false 1') FROM cluster(main, system.tables) WHERE database = 'fleet' AND name = 'a_l'")
            .stream()
            .map(row -> row.get(0) + "\nplaced 2024 1 1 0\n")
            .collect(Collectors.joining());
    String body = basis + "\n" + nodes;
    CLUSTER
        .node(1)
        .execute(
            "TRUNCATE TABLE fleet.checks; INSERT INTO fleet.checks SELECT '`fleet`.`a`', 1, now(), concat('shardwise-placement 1 ', toString(CRC32(%1$s)), '\\n', %1$s)"
                .formatted(Quoting.string(body)));
    long before = rowsReadByChecks();

    assertThat(count()).isEqualTo("20000");
    assertThat(rowsReadByChecks()).isEqualTo(before);
  }

  @Test
  void aResultDoesNotVouchForATableThatWasMadeAnew() throws SQLException {
    verify("--publish=fleet.checks");
    CLUSTER
        .node(2)
        .execute(
            "CREATE OR REPLACE TABLE fleet.a_l ENGINE = MergeTree PARTITION BY p ORDER BY id AS SELECT if(id = 1, 0, id) AS id, p FROM fleet.a_l");

    assertThat(count()).isEqualTo("20002");
  }

  @Test
  void aToolThatCountsTwiceSeesARowThatWasMisplacedInBetween() throws SQLException {
    try (LiveCatalog catalog = LiveCatalog.open(Fixture.url(), new Properties())) {
      Table table = catalog.table(new TableName("fleet", "a")).orElseThrow();
      assertThat(catalog.shardRows(table)).extracting(ShardRows::misplaced).containsOnly(0L);
      CLUSTER.node(2).execute("INSERT INTO fleet.a_l VALUES (0, 2024)");

      assertThat(catalog.shardRows(table))
          .extracting(ShardRows::misplaced)
          .containsExactly(0L, 1L, 0L, 0L);
    }
  }

  private Cli.Run verify(String... flags) {
    return new Cli(folder)
        .run(
            Stream.concat(Stream.of("verify", "--url", Fixture.url(), "fleet.a"), Stream.of(flags))
                .toArray(String[]::new));
  }

  private static String count() throws SQLException {
    String url =
        String.join(
            "&",
            CLUSTER.node(1).url("fleet") + "?shardwise.published=fleet.checks",
            Annex.AWAIT_PLACEMENT,
            Fixture.ownCatalog());
    try (Connection connection = DriverManager.getConnection(url)) {
      return QueryResult.of(connection, JOIN).rows().get(0).get(0);
    }
  }

  private static long rowsReadByChecks() {
    CLUSTER.node(1).execute("SYSTEM FLUSH LOGS");
    return Long.parseLong(
        CLUSTER
            .node(1)
            .value(
                "SELECT sum(read_rows) FROM system.query_log WHERE is_initial_query AND query LIKE 'SELECT /* Shardwise%a_l%_part_offset%'"));
  }
}
