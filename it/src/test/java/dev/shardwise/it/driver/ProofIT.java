package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a statement makes sure that its rows are in place, and what happens when they are not. */
@Timeout(300)
class ProofIT {
  private static final String GUARD = "throwIf";
  private static final String BY_MONTH =
      "(id UInt32, day Date) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id";

  /** The other shards have far more to say than the server holds back. */
  @ParameterizedTest
  @ValueSource(strings = {"", " LIMIT 1000000"})
  void aLargeResultIsNotBegunBeforeEveryShardIsKnownToBeInPlace(String limit) throws SQLException {
    Pair pair = Pair.empty("main", "UInt32", "id").fill("number", 600_000);
    String sql =
        "SELECT a.id FROM %s a JOIN %s b ON a.id = b.id%s"
            .formatted(pair.left(), pair.right(), limit);
    try (Connection connection = Lab.connect();
        Statement statement = connection.createStatement()) {
      assertThat(connection.nativeSQL(sql)).contains("_l`").doesNotContain(GUARD, "ORDER BY");
      Lab.node(3).execute(pair.misplaceARow());

      assertThat(QueryResult.of(statement.executeQuery(sql)).rows().size()).isEqualTo(600_001);
      assertThat(warnings(statement))
          .satisfiesExactly(
              first -> assertThat(first).startsWith("01S09"),
              second -> assertThat(second).contains(": broadcast", "1 row is on the wrong shard"));
    }
  }

  /** The first shard would at once give 0 as unmatched, and the LIMIT would end the statement. */
  @Test
  void aLimitDoesNotEndASmallStatementBeforeEveryShardIsChecked() throws SQLException {
    Pair pair = Pair.empty("main", "UInt32", "id").fill("number + 1");
    Lab.node(1).execute("INSERT INTO " + pair.left() + " VALUES (0)");
    String sql =
        "SELECT id FROM %s WHERE id NOT IN (SELECT id FROM %s) LIMIT 1"
            .formatted(pair.left(), pair.right());
    try (Connection connection = Lab.connect()) {
      assertThat(connection.nativeSQL(sql)).contains("_l`").doesNotContain(GUARD, "ORDER BY");
      Lab.node(3).execute(pair.misplaceARow());

      assertThat(QueryResult.of(connection, sql).rows()).isEmpty();
    }
  }

  /** The guard stands inside the IN, which the last shard has no row to apply to. */
  @ParameterizedTest
  @ValueSource(strings = {"", " AND id < 2"})
  void aShardWithNoRowsOfTheFirstTableStillRunsItsGuard(String filter) throws SQLException {
    Pair pair = Pair.empty("main", "UInt32", "id");
    Lab.node(1)
        .execute(
            "INSERT INTO %s VALUES (0); INSERT INTO %s VALUES (1)"
                .formatted(pair.left(), pair.right()));
    String sql =
        "SELECT count() FROM %s WHERE id IN (SELECT id FROM %s)%s"
            .formatted(pair.left(), pair.right(), filter);
    try (Connection connection = Lab.connect()) {
      assertThat(connection.nativeSQL(sql)).contains("WHERE id IN (SELECT id FROM `lab`", GUARD);
      Lab.node(3).execute(pair.misplaceARow());

      assertThat(value(connection, sql)).isEqualTo("1");
    }
  }

  @Test
  void aWriteIsCheckedFirstAndSentOnce() throws SQLException {
    Pair pair = Pair.create();
    String sink = Lab.newName("sink");
    Lab.node(1).execute("CREATE TABLE " + sink + " (n UInt64) ENGINE = Memory");
    String insert = "INSERT INTO " + sink + " " + pair.join();
    try (Spy spy = new Spy();
        Connection connection = DriverManager.getConnection(spy.inside(Lab.url()))) {
      Jdbc.execute(connection, insert);
      Lab.node(2).execute(pair.misplaceARow());
      Jdbc.execute(connection, insert);

      assertThat(spy.sent())
          .filteredOn(sql -> sql.startsWith("INSERT"))
          .satisfiesExactly(
              first -> assertThat(first).contains("_l`").doesNotContain(GUARD),
              second -> assertThat(second).contains("GLOBAL"));
      assertThat(Lab.node(1).value("SELECT arraySort(groupArray(n)) FROM " + sink))
          .isEqualTo("[60,61]");
    }
  }

  @Test
  void aBatchOfWritesIsCheckedFirstToo() throws Exception {
    Pair pair = Pair.create();
    String sink = Lab.newName("sink");
    Lab.node(1).execute("CREATE TABLE " + sink + " (n UInt64) ENGINE = Memory");
    String insert = "INSERT INTO " + sink + " " + pair.join() + " WHERE a.id >= ";
    try (Connection connection = Lab.connect();
        Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(insert + "?")) {
      prepared.setInt(1, 0);
      prepared.addBatch();
      Lab.node(2).execute(pair.misplaceARow());
      prepared.executeBatch();

      Lab.node(2).execute("DELETE FROM " + pair.right() + "_l WHERE id = 0");
      eventually("colocation", () -> strategyOf(connection, insert + "0") == Strategy.COLOCATE);
      Lab.node(2).execute(pair.misplaceARow());
      plain.addBatch(insert + "0");
      plain.executeBatch();

      assertThat(Lab.node(1).value("SELECT groupArray(n) FROM " + sink)).isEqualTo("[61,61]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"user=default", Fixture.OLD_ANALYZER, "user=narrow_readonly&password=r"})
  void aQueryThatReadsOnlyWellPlacedPartitionsIsColocated(String option) throws SQLException {
    Pair pair = Pair.of("main", BY_MONTH).fill("number, today()").fill("number, '2020-01-01'");
    Lab.node(2).execute("INSERT INTO " + pair.right() + "_l VALUES (0, '2020-01-02')");
    String join = pair.join() + " WHERE a.day >= today() AND b.day >= ";
    try (Connection connection = Lab.connect(option);
        PreparedStatement since = connection.prepareStatement(join + "?");
        Statement statement = connection.createStatement()) {
      assertThat(value(statement.executeQuery(join + "today() - INTERVAL 1 DAY"))).isEqualTo("60");
      assertThat(warnings(statement)).singleElement().asString().contains(": colocate");
      assertThat(Jdbc.reason(connection, pair.join()))
          .contains("1 row is on the wrong shard, in partition 202001");

      since.setString(1, "2021-01-01");
      assertThat(value(since.executeQuery())).isEqualTo("60");
      assertThat(warnings(since)).singleElement().asString().contains(": colocate");
      since.setString(1, "2019-01-01");
      assertThat(value(since.executeQuery())).isEqualTo("121");
      assertThat(warnings(since).get(0)).startsWith("01S09");
    }
  }

  @Test
  void aFilterThatMustWaitForTheJoinPicksNoPartitions() throws SQLException {
    Pair pair = Pair.of("main", BY_MONTH).fill("number, today()");
    Lab.node(2).execute("INSERT INTO " + pair.right() + "_l VALUES (0, '2020-01-02')");
    String sql = pair.join().replace("JOIN", "LEFT JOIN") + " WHERE b.day < '2000-01-01'";
    try (Connection connection = Lab.connect()) {
      assertThat(strategyOf(connection, sql)).isEqualTo(Strategy.BROADCAST);
    }
  }

  @Test
  void aTableThatIsMadeAnewWithRightRowsStaysColocated() throws SQLException {
    Pair pair = Pair.create();
    try (Connection connection = Lab.connect();
        Statement statement = connection.createStatement()) {
      value(connection, pair.join());
      Lab.node(2)
          .execute(
              "CREATE OR REPLACE TABLE %1$s_l ENGINE = MergeTree ORDER BY id AS SELECT * FROM %1$s_l"
                  .formatted(pair.right()));

      assertThat(value(statement.executeQuery(pair.join()))).isEqualTo(Pair.MATCHES);
      assertThat(warnings(statement).get(0)).startsWith("01S09");
      assertThat(warnings(statement).get(1)).contains(": colocate");
    }
  }

  @Test
  void aBlockNumberThatARestartGivesOutAgainIsNotTakenForChecked() throws Exception {
    Pair pair = Pair.of("main", BY_MONTH).fill("number, '2024-01-01'");
    String local = pair.right() + "_l";
    Lab.node(3).execute("INSERT INTO " + local + " VALUES (62, '2020-01-01')");
    eventually(
        "the node is older than the slack",
        () -> Integer.parseInt(Lab.node(3).value("SELECT uptime()")) > 4);
    try (Connection connection = Lab.connect()) {
      value(connection, pair.join());
      Lab.node(3).execute("ALTER TABLE " + local + " DROP PARTITION 202001");
      Lab.node(3).stop();
      Lab.node(3).restart();
      Lab.node(3).execute("INSERT INTO " + local + " VALUES (0, '2021-01-01')");

      assertThat(value(connection, pair.join())).isEqualTo("61");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ENGINE = Memory | has no parts",
        "ENGINE = SummingMergeTree ORDER BY day | a merge may change",
        "ENGINE = MergeTree ORDER BY day SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1 | a lightweight UPDATE may change"
      })
  void aTableThatCanHaveNoProofIsColocatedOnlyOnRequest(String engine, String reason)
      throws SQLException {
    Pair pair = Pair.of("main", "(id UInt32, day Date) " + engine).fill("number, toDate(number)");
    try (Connection proving = Lab.connect();
        Connection periodic = Lab.connect(Jdbc.NO_PROOF);
        Connection trusting =
            Lab.connect("shardwise.trust=lab.%s,lab.%s".formatted(pair.left(), pair.right()))) {
      assertThat(strategyOf(proving, pair.join())).isEqualTo(Strategy.BROADCAST);
      assertThat(Jdbc.reason(proving, pair.join())).contains(reason, "shardwise.trust");
      assertThat(periodic.nativeSQL(pair.join())).contains("_l`").doesNotContain(GUARD);
      assertThat(trusting.nativeSQL(pair.join())).contains("_l`").doesNotContain(GUARD);
    }
  }

  @Test
  void aUserWhoCannotChooseAReplicaIsGuardedOnWhicheverAnswers() throws SQLException {
    Pair pair = Pair.on("mirrored");
    try (Connection connection = Lab.connect(Fixture.as(Lab.NARROW_READONLY))) {
      assertThat(connection.nativeSQL(pair.join())).contains(GUARD);
      for (int round = 0; round < 6; round++) {
        assertThat(value(connection, pair.join())).isEqualTo(Pair.MATCHES);
      }
      Lab.node(2).execute(pair.misplaceARow());
      Lab.node(3).execute(pair.misplaceARow());

      assertThat(value(connection, pair.join())).isEqualTo("61");
    }
  }

  @Test
  void aUserWithARowPolicyIsColocated() throws SQLException {
    Lab.cluster()
        .executeOnEveryNode(
            """
            CREATE TABLE watched_l (id UInt32) ENGINE = MergeTree ORDER BY id;
            CREATE TABLE watched AS watched_l ENGINE = Distributed(main, lab, watched_l, id)
            """);
    Lab.node(1).execute("INSERT INTO watched SELECT number FROM numbers(60)");
    String sql = "SELECT count() FROM watched a JOIN watched b ON a.id = b.id";
    try (Connection connection = Lab.connect(Fixture.as(Lab.FILTERED))) {
      assertThat(connection.nativeSQL(sql)).contains(GUARD);
      // The policy holds on the initiator's own shard, where it hides the first row of the part.
      assertThat(value(connection, sql)).isEqualTo("59");
    }
  }

  @Test
  void aWrittenGlobalIsPlannedAfreshUnlessTheUserKeepsIt() throws SQLException {
    String join = Jdbc.JOIN.replace("JOIN", "GLOBAL JOIN");
    String in = "SELECT count() FROM student WHERE id GLOBAL IN (SELECT id FROM score)";
    try (Connection connection = Jdbc.school();
        Connection keeping = Jdbc.school("shardwise.written_global=keep");
        Connection periodic = Jdbc.school(Jdbc.NO_PROOF);
        Connection trusting = Jdbc.school("shardwise.colocate=trust")) {
      for (String sql : List.of(join, in)) {
        assertThat(connection.nativeSQL(sql)).contains("score_l", GUARD).doesNotContain("GLOBAL");
        assertThat(strategyOf(connection, "/* shardwise: broadcast */ " + sql))
            .isEqualTo(Strategy.KEEP);
        for (Connection other : List.of(keeping, periodic, trusting)) {
          assertThat(strategyOf(other, sql)).isEqualTo(Strategy.KEEP);
        }
      }
      for (String table : List.of("shortlist", "imported")) {
        String sql =
            "SELECT count() FROM student WHERE id GLOBAL IN (SELECT id FROM " + table + ")";
        assertThat(strategyOf(connection, sql)).as(table).isEqualTo(Strategy.KEEP);
      }
    }
  }

  @Test
  void aSmallTableIsBroadcastWhereTheProofWouldCostMore() throws SQLException {
    Pair pair = Pair.create();
    String insert =
        "INSERT INTO %s_l SELECT 3 * number FROM numbers(300000)".formatted(pair.left());
    Lab.node(1).execute(insert);
    String rows =
        "SELECT a.id FROM %s a JOIN %s b ON a.id = b.id".formatted(pair.left(), pair.right());
    try (Connection connection = Lab.connect()) {
      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.COLOCATE);

      Jdbc.execute(connection, insert);
      assertThat(Jdbc.reason(connection, pair.join()))
          .as("many rows arrive")
          .contains("would cost more");

      Jdbc.execute(connection, "INSERT INTO %s_l VALUES (3)".formatted(pair.left()));
      assertThat(strategyOf(connection, pair.join()))
          .as("few have since")
          .isEqualTo(Strategy.COLOCATE);
      assertThat(Jdbc.reason(connection, rows))
          .as("it needs a check first")
          .contains("would cost more");
    }
  }

  @Test
  void anAliasOfWithDoesNotTakeThePlaceOfTheKeyInAGuard() throws SQLException {
    Pair pair = Pair.create();
    String sql = "WITH 1 AS name, 0 AS id " + pair.join();
    try (Connection connection = Lab.connect(Fixture.OLD_ANALYZER)) {
      assertThat(connection.nativeSQL(sql)).doesNotContain(GUARD);
      Lab.node(2).execute(pair.misplaceARow());

      assertThat(value(connection, sql)).isEqualTo("61");
    }
  }
}
