package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.client.api.Client;
import dev.shardwise.driver.client.ShardwiseClient;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a statement makes sure that its rows are in place, and what happens when they are not. */
@Timeout(300)
class ValidationIT {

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
      assertThat(connection.nativeSQL(sql)).contains("_l`");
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
      assertThat(connection.nativeSQL(sql)).contains("_l`");
      Lab.node(3).execute(pair.misplaceARow());

      assertThat(QueryResult.of(connection, sql).rows()).isEmpty();
    }
  }

  /** The last shard has no row to apply the IN to. */
  @ParameterizedTest
  @ValueSource(strings = {"", " AND id < 2"})
  void aShardWithNoRowsOfTheFirstTableIsValidatedToo(String filter) throws SQLException {
    Pair pair = Pair.empty("main", "UInt32", "id");
    Lab.node(1)
        .execute(
            "INSERT INTO %s VALUES (0); INSERT INTO %s VALUES (1)"
                .formatted(pair.left(), pair.right()));
    String sql =
        "SELECT count() FROM %s WHERE id IN (SELECT id FROM %s)%s"
            .formatted(pair.left(), pair.right(), filter);
    try (Connection connection = Lab.connect()) {
      assertThat(connection.nativeSQL(sql)).contains("WHERE id IN (SELECT id FROM `lab`");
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
              first -> assertThat(first).contains("_l`"),
              second -> assertThat(second).contains("GLOBAL"));
      assertThat(Lab.node(1).value("SELECT arraySort(groupArray(n)) FROM " + sink))
          .isEqualTo("[60,61]");
    }
  }

  @Test
  @Tag("long")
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
      assertThat(warnings(statement)).singleElement().asString().contains(": colocate");
    }
  }

  @Test
  @Tag("long")
  void aBlockNumberThatARestartGivesOutAgainIsNotTakenForChecked() throws Exception {
    Pair pair = Pair.of("main", BY_MONTH).fill("number, '2024-01-01'");
    String local = pair.right() + "_l";
    Lab.node(3).execute("INSERT INTO " + local + " VALUES (62, '2020-01-01')");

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
      assertThat(periodic.nativeSQL(pair.join())).contains("_l`");
      assertThat(trusting.nativeSQL(pair.join())).contains("_l`");
    }
  }

  @Test
  void aUserWhoCannotReachEveryReplicaIsToldOfTheGrant() throws SQLException {
    Pair pair = Pair.on("mirrored");
    try (Connection connection = Lab.connect(Fixture.as(Lab.NARROW_READONLY))) {
      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.BROADCAST);
      assertThat(Jdbc.reason(connection, pair.join())).contains("GRANT REMOTE ON *.*");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"user=default", "clickhouse_setting_readonly=1", "user=narrow&password=n"})
  void aRowThatOneReplicaAloneHasIsFoundWhicheverRunsTheStatement(String user) throws SQLException {
    Pair pair = Pair.on("mirrored");
    try (Connection connection = Lab.connect(user);
        Statement statement = connection.createStatement()) {
      value(statement.executeQuery(pair.join()));
      assertThat(warnings(statement)).singleElement().asString().contains(": colocate");
      Lab.node(3).execute(pair.misplaceARow());

      value(statement.executeQuery(pair.join()));
      assertThat(warnings(statement))
          .last()
          .asString()
          .contains(": broadcast", "1 row is on the wrong shard");
    }
  }

  /**
   * The new part has the name and the size of one that was checked, and no statement ran in
   * between.
   */
  @ParameterizedTest
  @ValueSource(strings = {"user=default", "user=narrow&password=n"})
  void aPartThatTakesTheNameOfACheckedOneIsRead(String user) throws Exception {
    Pair pair = Pair.of("main", "(id UInt32) ENGINE = MergeTree ORDER BY id").fill("number", 3);
    String local = pair.right() + "_l";
    String name = Lab.node(2).value("SELECT _part FROM " + local);
    try (Connection connection = Lab.connect(user)) {
      assertThat(value(connection, pair.join())).isEqualTo("3");
      Lab.node(2)
          .execute(
              "TRUNCATE TABLE %1$s; DETACH TABLE %1$s SYNC; ATTACH TABLE %1$s; INSERT INTO %1$s VALUES (0)"
                  .formatted(local));
      assertThat(Lab.node(2).value("SELECT _part FROM " + local)).isEqualTo(name);

      assertThat(value(connection, pair.join())).isEqualTo("3");
    }
  }

  @Test
  void aMisplacedRowThatARowPolicyNoLongerHidesIsFound() throws SQLException {
    Lab.cluster()
        .executeOnEveryNode(
            "CREATE TABLE screened_l (id UInt32, shown UInt8) ENGINE = MergeTree ORDER BY id; CREATE TABLE screened AS screened_l ENGINE = Distributed(main, lab, screened_l, id)");
    Lab.node(1)
        .execute(
            "INSERT INTO screened SELECT number, 1 FROM numbers(60); INSERT INTO screened_l VALUES (1, 0)");
    String sql = "SELECT count() FROM screened a JOIN screened b ON a.id = b.id";
    try (Connection connection = Lab.connect(Fixture.as(Lab.FILTERED))) {
      assertThat(strategyOf(connection, sql)).isEqualTo(Strategy.COLOCATE);
      Lab.node(1)
          .execute("ALTER TABLE screened_l UPDATE shown = 1 WHERE 1 SETTINGS mutations_sync = 1");

      assertThat(value(connection, sql)).isEqualTo("63");
    }
  }

  @Test
  void aTableOfManyPartsIsValidatedByItsDigest() throws SQLException {
    Pair pair = Pair.of("main", "(id UInt32) ENGINE = MergeTree PARTITION BY id ORDER BY id");
    for (int from = 0; from < 540; from += 270) {
      pair.fill("number + " + from, 270);
    }
    try (Spy spy = new Spy();
        Connection connection = DriverManager.getConnection(spy.inside(Lab.url()))) {
      assertThat(value(connection, pair.join())).isEqualTo("540");
      assertThat(spy.sent())
          .filteredOn(sql -> sql.contains("system.parts"))
          .last()
          .asString()
          .contains("sum(cityHash64(path");
      Lab.node(2).execute(pair.misplaceARow());

      assertThat(value(connection, pair.join())).isEqualTo("541");
    }
  }

  @Test
  void aStatementThatIsStillRunningWhenItsValidationFailsIsCancelled() throws SQLException {
    Pair pair = Pair.create();
    String sql = pair.join() + " WHERE sleepEachRow(0.02) + a.id >= 0";
    try (Connection connection = Lab.connect("clickhouse_setting_log_comment=" + pair.left())) {
      connection.nativeSQL(sql);
      Lab.node(2).execute(pair.misplaceARow());

      assertThat(value(connection, sql)).isEqualTo("61");
      Lab.node(1).execute("SYSTEM FLUSH LOGS");
      assertThat(
              Lab.node(1)
                  .value(
                      "SELECT count() FROM system.query_log WHERE is_initial_query AND exception_code = 394 AND log_comment = '%s'"
                          .formatted(pair.left())))
          .isEqualTo("1");
    }
  }

  @Test
  void aValidationThatIsCutShortByTheLastCloseCostsTheNextConnectionNothing() throws Exception {
    Pair pair = Pair.create();
    String catalog = Fixture.ownCatalog();
    AtomicBoolean hangs = new AtomicBoolean();
    CompletableFuture<Void> listing = new CompletableFuture<>();
    CompletableFuture<Void> closed = new CompletableFuture<>();
    try (Imitation slow =
        new Imitation(
            (request, server) -> {
              if (request.sql().contains("doomed")) {
                listing.join();
                return Imitation.Reply.error(159);
              }
              if (request.sql().contains("system.parts") && hangs.getAndSet(false)) {
                listing.complete(null);
                closed.join();
                return Imitation.Reply.error(394);
              }
              return server.apply(request);
            })) {
      try (Connection connection = slow.connect(catalog)) {
        assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.COLOCATE);
        hangs.set(true);
        // A time-out does not wait for its validation.
        assertThatThrownBy(() -> value(connection, pair.join() + " /* doomed */"))
            .isInstanceOf(SQLTimeoutException.class);
      } finally {
        closed.complete(null);
      }
      try (Connection connection = slow.connect(catalog)) {
        assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.COLOCATE);
      }
    }
  }

  @Test
  void aClientIsValidatedToo() {
    Pair pair = Pair.create();
    try (Client client = Lab.client(Lab.node(1), "lab").build();
        ShardwiseClient shardwise =
            new ShardwiseClient(client, Map.of("shardwise.verify_wait", "60s"))) {
      assertThat(shardwise.queryAll(pair.join()).get(0).getString(1)).isEqualTo("60");
      Lab.node(1)
          .execute(
              "CREATE OR REPLACE TABLE %s AS %s_l ENGINE = Memory"
                  .formatted(pair.right(), pair.right()));

      assertThat(shardwise.queryAll(pair.join()).get(0).getString(1)).isEqualTo("0");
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
      assertThat(connection.nativeSQL(sql)).contains("_l`");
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
        assertThat(connection.nativeSQL(sql)).contains("score_l").doesNotContain("GLOBAL");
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
  void aTableIsBroadcastWhereValidationWouldCostMore() throws SQLException {
    Pair pair = Pair.create();
    String insert =
        "INSERT INTO %s_l SELECT 3 * number FROM numbers(1500000)".formatted(pair.left());
    Lab.node(1).execute(insert);
    // Fewer rows would be sent in less time than any validation takes.
    Lab.node(1)
        .execute(
            "INSERT INTO %s SELECT number + 1000 FROM numbers(600000)".formatted(pair.right()));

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
    }
  }
}
