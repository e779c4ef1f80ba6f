package dev.shardwise.it.driver;

import static dev.shardwise.it.Results.assertSameResult;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The current database, SET and temporary tables are followed as the vendor applies them. */
class SessionIT {
  /** Colocated under the new analyzer. The old one runs only the first join on the shards. */
  private static final String TWO_JOINS = Jdbc.JOIN + " JOIN fee f ON f.student_id = s.id";

  @Test
  void useMovesItsOwnStatementAndNoOther() throws SQLException {
    try (Connection connection = in("truth");
        Statement moved = connection.createStatement();
        Statement other = connection.createStatement()) {
      moved.execute("USE school");

      assertRunsIn("school", moved);
      assertRunsIn("truth", other);
      moved.execute("use `truth`");
      assertRunsIn("truth", moved);
    }
  }

  @Test
  void aUseThatFailsMovesNothing() throws SQLException {
    try (Connection connection = in("school");
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute("USE missing")).isInstanceOf(SQLException.class);

      assertRunsIn("school", statement);
    }
  }

  @Test
  void setSchemaMovesLaterStatements() throws SQLException {
    try (Connection connection = in("truth");
        Statement earlier = connection.createStatement()) {
      connection.setSchema("school");

      assertRunsIn("school", connection.createStatement());
      assertRunsIn("truth", earlier);
      assertThat(strategyOf(connection, Jdbc.JOIN)).isEqualTo(Strategy.COLOCATE);
    }
  }

  @Test
  void aPreparedStatementStaysInItsDatabaseWhenItIsPlannedAgain() throws SQLException {
    Pair pair = Pair.create();
    try (Connection connection = Lab.connect();
        PreparedStatement prepared = connection.prepareStatement(pair.join())) {
      for (String ddl : pair.reshardRight("id + 1")) {
        Jdbc.execute(connection, ddl);
      }
      connection.setSchema("system");

      assertThat(value(prepared.executeQuery())).isEqualTo(Pair.MATCHES);
      assertThat(connection.getSchema()).isEqualTo("system");
    }
  }

  @Test
  void setInsideASessionChangesThePlanOfEachConnectionInIt() throws SQLException {
    String session = newSession();
    try (Connection connection = Jdbc.school(session);
        Connection sameSession = Jdbc.school(session);
        PreparedStatement prepared = connection.prepareStatement(TWO_JOINS)) {
      assertThat(sameSession.nativeSQL(TWO_JOINS)).contains("fee_l");

      Jdbc.execute(connection, "SET enable_analyzer = 0");

      assertThat(sameSession.nativeSQL(TWO_JOINS)).doesNotContain("fee_l");
      assertSameResult(
          QueryResult.of(prepared.executeQuery()), Fixture.truth(TWO_JOINS), TWO_JOINS);
    }
  }

  @Test
  void setOutsideASessionDoesNotLastAndChangesNoPlan() throws SQLException {
    try (Connection connection = Jdbc.school()) {
      Jdbc.execute(connection, "SET enable_analyzer = 0");

      assertThat(connection.nativeSQL(TWO_JOINS)).contains("fee_l");
    }
  }

  @Test
  void aTemporaryTableShadowsADistributedOneUntilItIsDropped() throws SQLException {
    try (Connection connection = Jdbc.school(newSession())) {
      assertThat(value(connection, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);

      Jdbc.execute(
          connection,
          "CREATE TEMPORARY TABLE score AS SELECT toUInt32(number) AS id FROM numbers(7)");
      assertThat(value(connection, Jdbc.JOIN)).isEqualTo("7");

      Jdbc.execute(connection, "DROP TABLE score");
      assertThat(value(connection, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);
    }
  }

  @Test
  void lookUpsRunOutsideASessionThatIsBusy() throws SQLException {
    try (Connection connection = Jdbc.school(newSession(), Fixture.ownCatalog());
        Statement streaming = connection.createStatement();
        ResultSet rows = streaming.executeQuery("SELECT rand64() FROM numbers(20000000)")) {
      assertThat(rows.next()).isTrue();
      assertThatThrownBy(() -> value(connection, "SELECT 1"))
          .hasMessageContaining("SESSION_IS_LOCKED");

      assertThat(strategyOf(connection, Jdbc.JOIN)).isEqualTo(Strategy.COLOCATE);
    }
  }

  @Test
  void aTableFilterIsNotEscapedThroughTheLocalTable() throws SQLException {
    try (Connection connection = Jdbc.school(newSession())) {
      Jdbc.execute(connection, "SET additional_table_filters = {'school.score': 'score > 40'}");

      assertThat(strategyOf(connection, Jdbc.JOIN)).isEqualTo(Strategy.BROADCAST);
    }
  }

  private static String newSession() {
    return "clickhouse_setting_session_id=" + UUID.randomUUID();
  }

  private static Connection in(String database) throws SQLException {
    return DriverManager.getConnection(
        Fixture.cluster().node(1).url(database) + "?" + Jdbc.PATIENT);
  }

  /** In {@code school} the join runs only if it is rewritten; in {@code truth} it must not be. */
  private static void assertRunsIn(String database, Statement statement) throws SQLException {
    assertThat(value(statement.executeQuery(Jdbc.JOIN))).isEqualTo(Jdbc.JOIN_COUNT);
    assertThat(warnings(statement)).hasSize(database.equals("school") ? 1 : 0);
    assertThat(value(statement.executeQuery("SELECT currentDatabase()"))).isEqualTo(database);
  }
}
