package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.clickhouse.jdbc.ConnectionImpl;
import com.clickhouse.jdbc.PreparedStatementImpl;
import com.clickhouse.jdbc.ResultSetImpl;
import com.clickhouse.jdbc.StatementImpl;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The wrappers hide the vendor's objects, and keep its errors, time-outs and cancellation. */
@Timeout(120)
class WrappersIT {
  /** Rewritten, and runs for minutes unless it is stopped. */
  private static final String ENDLESS =
      "SELECT count() FROM numbers(3000) WHERE sleepEachRow(0.05) = 0 AND number < ("
          + Jdbc.JOIN
          + ") + 3000 SETTINGS max_block_size = 1";

  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = Jdbc.school();
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void everyWayBackLeadsToShardwise() throws SQLException {
    Statement statement = connection.createStatement();
    PreparedStatement prepared = connection.prepareStatement("SELECT 1");
    statement.execute("SELECT 1");

    assertThat(statement.getResultSet().getStatement()).isSameAs(statement);
    assertThat(statement.getResultSet()).isSameAs(statement.getResultSet());
    assertThat(statement.executeQuery("SELECT 1").getStatement()).isSameAs(statement);
    assertThat(prepared.executeQuery().getStatement()).isSameAs(prepared);
    assertThat(statement.getConnection()).isSameAs(connection);
    assertThat(prepared.getConnection()).isSameAs(connection);
    assertThat(connection.unwrap(Connection.class)).isSameAs(connection);
  }

  @Test
  void metadataLeadsBackToShardwiseToo() throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    assertThat(metadata.getConnection()).isSameAs(connection);
    assertThat(metadata.unwrap(DatabaseMetaData.class)).isSameAs(metadata);

    try (ResultSet schemas = metadata.getSchemas();
        ResultSet tables = metadata.getTables(null, "school", "student", null)) {
      assertThat(tables.next()).isTrue();
      for (ResultSet result : List.of(schemas, tables)) {
        Statement owner = result.getStatement();
        assertThat(owner == null ? connection : owner.getConnection()).isSameAs(connection);
      }
    }
  }

  @Test
  void unwrapReachesTheVendorsClasses() throws SQLException {
    Statement statement = connection.createStatement();

    assertUnwraps(connection, ConnectionImpl.class);
    assertUnwraps(statement, StatementImpl.class);
    assertUnwraps(statement.executeQuery("SELECT 1"), ResultSetImpl.class);
    assertUnwraps(connection.prepareStatement(Jdbc.JOIN), PreparedStatementImpl.class);
    assertUnwraps(
        connection.getMetaData(), com.clickhouse.jdbc.metadata.DatabaseMetaDataImpl.class);
    assertThat(connection.isWrapperFor(String.class)).isFalse();
    assertThatThrownBy(() -> connection.unwrap(String.class)).isInstanceOf(SQLException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT nonsense FROM student", "SELECT 1 FROM missing", "SELECT (", ""})
  void anErrorIsTheVendorsOwn(String sql) throws SQLException {
    try (Connection plain = DriverManager.getConnection(Fixture.plainUrl("school"))) {
      assertSameFailure(() -> value(connection, sql), () -> value(plain, sql));
    }
  }

  @Test
  void misuseFailsAsItDoesWithTheVendor() throws SQLException {
    List<JdbcPathsIT.Call> misuses =
        List.of(
            (c, sql) -> c.prepareCall(sql),
            (c, sql) -> c.prepareStatement(sql).executeQuery(sql),
            (c, sql) -> c.prepareStatement(sql).addBatch(sql),
            (c, sql) -> c.prepareStatement(sql + " WHERE s.id = ?").executeQuery(),
            (c, sql) -> closed(c.createStatement()).executeQuery(sql),
            (c, sql) -> closed(c.createStatement()).executeBatch(),
            (c, sql) -> closed(c.prepareStatement(sql)).executeQuery());
    try (Connection plain = DriverManager.getConnection(Fixture.plainUrl("truth"))) {
      for (JdbcPathsIT.Call misuse : misuses) {
        assertSameFailure(
            () -> misuse.send(connection, Jdbc.JOIN), () -> misuse.send(plain, Jdbc.JOIN));
      }
    }
  }

  @Test
  void aStatementThatWasLeftAsWrittenFailsWithTheReason() throws SQLException {
    String sql = "SELECT count() FROM student JOIN missing USING id";
    try (Connection plain = DriverManager.getConnection(Fixture.plainUrl("school"))) {
      SQLException vendors = catchThrowableOfType(SQLException.class, () -> value(plain, sql));
      SQLException ours = catchThrowableOfType(SQLException.class, () -> value(connection, sql));

      assertThat((Throwable) ours)
          .hasSameClassAs(vendors)
          .hasMessageContainingAll(
              "UNKNOWN_TABLE", "\nShardwise sent this statement unchanged:", "[unknown-table]");
      assertThat(ours.getErrorCode()).isEqualTo(vendors.getErrorCode());
      assertThat(ours.getSQLState()).isEqualTo(vendors.getSQLState());
    }
  }

  @Test
  void inWarnModeTheErrorSaysWhatWouldHaveBeenDone() throws SQLException {
    try (Connection warning = Jdbc.school("shardwise.mode=warn")) {
      SQLException error =
          catchThrowableOfType(SQLException.class, () -> value(warning, Jdbc.JOIN));

      assertThat(error.getErrorCode()).isEqualTo(288);
      assertThat(error.getMessage()).contains("sent this statement unchanged", "would colocate");
    }
  }

  @Test
  void aRejectedRewriteKeepsItsCodeAndShowsWhatWasChanged() {
    SQLException error =
        catchThrowableOfType(
            SQLException.class, () -> value(connection, Jdbc.JOIN + " WHERE nonsense(s.name)"));

    assertThat(error.getErrorCode()).isEqualTo(46);
    assertThat(error.getMessage())
        .contains("UNKNOWN_FUNCTION", "Shardwise rewrote this statement", "colocate")
        .containsPattern("It was sent as: .*score_l");
  }

  @Test
  void aTimeOutEndsARewrittenQueryAsItEndsAnyOther() throws SQLException {
    assertThat(strategyOf(connection, ENDLESS)).isEqualTo(Strategy.COLOCATE);
    try (Connection plain = DriverManager.getConnection(Fixture.plainUrl("truth"))) {
      assertSameFailure(() -> withTimeOut(connection), () -> withTimeOut(plain));
    }
  }

  @Test
  void cancelEndsARunningQuery() throws Exception {
    String mark = UUID.randomUUID().toString();
    String running =
        "SELECT count() FROM system.processes WHERE query LIKE '%%%s%%' AND query_id != queryID()"
            .formatted(mark);
    try (PreparedStatement statement =
        connection.prepareStatement("/* " + mark + " */ " + ENDLESS)) {
      CompletableFuture<SQLException> failure =
          CompletableFuture.supplyAsync(
              () ->
                  catchThrowableOfType(SQLException.class, () -> value(statement.executeQuery())));
      eventually("the query runs", () -> !Fixture.cluster().node(1).value(running).equals("0"));

      statement.cancel();

      assertThat(failure.get().getErrorCode()).isEqualTo(394);
    }
  }

  @Test
  void closingTwiceLeavesOtherConnectionsTheirCatalog() throws SQLException {
    String catalog = Fixture.ownCatalog();
    try (Connection other = Jdbc.school(catalog)) {
      Connection closed = Jdbc.school(catalog);
      closed.close();
      closed.close();

      assertThat(closed.isClosed()).isTrue();
      assertThat(value(other, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);
    }
  }

  private static void withTimeOut(Connection on) throws SQLException {
    try (Statement statement = on.createStatement()) {
      statement.setQueryTimeout(1);
      value(statement.executeQuery(ENDLESS));
    }
  }

  private static <S extends Statement> S closed(S statement) throws SQLException {
    statement.close();
    return statement;
  }

  private static void assertUnwraps(Wrapper wrapper, Class<?> type) throws SQLException {
    assertThat(wrapper).isNotInstanceOf(type);
    assertThat(wrapper.isWrapperFor(type)).isTrue();
    assertThat((Object) wrapper.unwrap(type)).isInstanceOf(type);
  }

  private static void assertSameFailure(ThrowingCallable ours, ThrowingCallable vendors) {
    SQLException expected = catchThrowableOfType(SQLException.class, vendors);
    SQLException actual = catchThrowableOfType(SQLException.class, ours);
    assertThat((Throwable) actual).hasSameClassAs(expected);
    assertThat(actual.getErrorCode()).as(actual.getMessage()).isEqualTo(expected.getErrorCode());
    assertThat(actual.getSQLState()).as(actual.getMessage()).isEqualTo(expected.getSQLState());
  }
}
