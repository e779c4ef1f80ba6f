package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.explain;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.testkit.Node;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When rows count as placed, and for how long. */
@Timeout(300)
class PlacementIT {
  @Test
  void aTableIsCheckedWhenAPlanFirstNeedsItAndAtLowPriority() throws SQLException {
    Pair pair = Pair.create();
    try (Spy spy = new Spy();
        Connection connection = DriverManager.getConnection(spy.inside(Lab.url()))) {
      value(connection, "SELECT count() FROM " + pair.left());
      value(connection, pair.join().replace("= b.id", "= b.id + 1"));
      assertThat(spy.sent()).noneMatch(sql -> sql.contains("id % 3 + 1"));

      value(connection, pair.join());
      value(connection, pair.join() + " WHERE a.id > 5");

      assertThat(spy.sent())
          .filteredOn(sql -> sql.contains("id % 3 + 1"))
          .hasSize(2)
          .allSatisfy(
              sql -> assertThat(sql).contains("priority = 1000", "max_execution_time = 30"));
    }
  }

  @Test
  void withoutProofsAdviceAboutAGlobalJoinStartsNoCheck() throws SQLException {
    Counters counters = new Counters();
    try (Connection connection = Jdbc.school(Fixture.ownCatalog(), Jdbc.NO_PROOF)) {
      value(connection, "SELECT count() FROM student s GLOBAL JOIN score c ON s.id = c.id");

      assertThat(counters.ofNewCatalog().getPlacementChecks()).isZero();
    }
  }

  @Test
  void untilTheVerdictIsInAJoinIsBroadcast() throws Exception {
    Pair pair = Pair.create().stall();
    try (Connection connection = Lab.connect("shardwise.verify_wait=100ms", Fixture.ownCatalog());
        PreparedStatement statement = connection.prepareStatement(pair.join())) {
      assertThat(warnings(statement)).singleElement().asString().contains(": broadcast");

      pair.endStall();
      Jdbc.execute(
          connection, "ALTER TABLE " + pair.right() + " MODIFY COMMENT 'voids the stalled check'");

      eventually(
          "colocation",
          () -> {
            assertThat(value(statement.executeQuery())).isEqualTo(Pair.MATCHES);
            return warnings(statement).get(0).contains(": colocate");
          });
    }
  }

  @Test
  void anEmptyTableProvesNothing() throws SQLException {
    Pair pair = Pair.empty("main", "UInt32", "id");
    try (Connection connection = Lab.connect()) {
      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.BROADCAST);
      assertThat(Jdbc.reason(connection, pair.join())).contains("empty");

      Jdbc.execute(connection, "INSERT INTO " + pair.left() + " VALUES (1)");
      Jdbc.execute(connection, "INSERT INTO " + pair.right() + " VALUES (1)");

      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.COLOCATE);
    }
  }

  @Test
  void aTableWithoutPartsIsNotCheckedOverTheRowBudget() throws SQLException {
    Pair pair = Pair.of("main", "(id UInt32) ENGINE = Memory").fill("number");
    try (Connection connection = Lab.connect("shardwise.verify_max_rows=50", Jdbc.NO_PROOF)) {
      assertThat(strategyOf(connection, pair.join())).isEqualTo(Strategy.BROADCAST);
      assertThat(Jdbc.reason(connection, pair.join())).contains("shardwise.verify_max_rows");
    }
  }

  @Test
  void aCheckOverTheTimeBudgetProvesNothing() throws Exception {
    Pair pair = Pair.create().stall();
    try (Connection connection =
        Lab.connect("shardwise.verify_timeout=1s", "shardwise.trust=lab." + pair.left())) {
      assertThat(explain(connection, pair.join()).get(0))
          .containsEntry("strategy", "broadcast")
          .extractingByKey("reason")
          .asString()
          .contains("the check failed");
      eventually("the check has ended", () -> !pair.isBeingRead());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "main,Int8,id",
    "main,Int32,id",
    "main,Int64,id",
    "weighted,Int16,id",
    "weighted,Int64,intHash32(id)",
    "main,LowCardinality(String),cityHash64(id)"
  })
  void rowsThatTheServerPlacedAreVerifiedForEachKindOfKey(String cluster, String type, String key)
      throws SQLException {
    Pair pair = Pair.empty(cluster, type, key).fill("toInt64(number) - 30");
    try (Connection connection = Lab.connect()) {
      assertThat(strategyOf(connection, pair.join()))
          .as(Jdbc.reason(connection, pair.join()))
          .isEqualTo(Strategy.COLOCATE);
      assertThat(value(connection, pair.join())).isEqualTo(Pair.MATCHES);
    }
  }

  @Test
  void aMisplacedRowOnOneReplicaIsFoundWithOrWithoutTheLayout() throws SQLException {
    Pair good = Pair.on("mirrored");
    Pair bad = Pair.on("mirrored");
    Lab.node(3).execute(bad.misplaceARow());
    for (String user : List.of("user=default", Fixture.as(Lab.NARROW))) {
      try (Connection connection = Lab.connect(user)) {
        assertThat(strategyOf(connection, good.join())).as(user).isEqualTo(Strategy.COLOCATE);
        assertThat(Jdbc.reason(connection, bad.join())).contains("1 row is on the wrong shard");
      }
    }
  }

  @Test
  void aWriteToALocalTableThroughTheDriverVoidsTheVerdictAtOnce() throws SQLException {
    Pair pair = Pair.create();
    try (Connection reader = Lab.connect();
        Connection loader = DriverManager.getConnection(Lab.node(2).url())) {
      assertThat(strategyOf(reader, pair.join())).isEqualTo(Strategy.COLOCATE);

      Jdbc.execute(loader, pair.misplaceARow());

      assertThat(value(reader, pair.join())).isEqualTo("61");
    }
  }

  @Test
  void trustedTablesAreColocatedWithoutACheck() throws SQLException {
    String sql = "SELECT count() FROM student JOIN imported USING id";
    Counters counters = new Counters();
    String catalog = Fixture.ownCatalog();
    try (Connection named = Jdbc.school(catalog, "shardwise.trust=school.student,school.imported");
        Connection all = Jdbc.school(catalog, "shardwise.colocate=trust");
        Connection none = Jdbc.school(catalog, "shardwise.colocate=off")) {
      assertThat(strategyOf(named, sql)).isEqualTo(Strategy.COLOCATE);
      assertThat(strategyOf(all, sql)).isEqualTo(Strategy.COLOCATE);
      assertThat(strategyOf(all, "/* shardwise: colocate */ " + sql)).isEqualTo(Strategy.COLOCATE);
      assertThat(strategyOf(none, Jdbc.JOIN)).isEqualTo(Strategy.BROADCAST);
      assertThat(counters.ofNewCatalog().getPlacementChecks()).isZero();
    }
  }

  @Test
  void tablesThatALoaderPlacesAlikeAreColocatedOnceDeclared() throws SQLException {
    Pair pair = Pair.empty("main", "UInt32", "rand()");
    for (Node node : Lab.cluster().nodes()) {
      for (String table : List.of(pair.left(), pair.right())) {
        node.execute(
            "INSERT INTO %s_l SELECT number FROM numbers(%d, 20)"
                .formatted(table, 20 * node.number()));
      }
    }
    try (Connection undeclared = Lab.connect();
        Connection declared =
            Lab.connect(
                "shardwise.placed_alike=lab.%s.id,lab.%s.id"
                    .formatted(pair.left(), pair.right()))) {
      assertThat(strategyOf(undeclared, pair.join())).isEqualTo(Strategy.BROADCAST);
      assertThat(strategyOf(declared, pair.join())).isEqualTo(Strategy.COLOCATE);
      assertThat(value(declared, pair.join())).isEqualTo(Pair.MATCHES);
    }
  }
}
