package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static java.sql.ResultSet.CLOSE_CURSORS_AT_COMMIT;
import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.TYPE_FORWARD_ONLY;
import static java.sql.Statement.NO_GENERATED_KEYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Named.named;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every call that carries SQL is planned. Unplanned, each of these fails with error 288. */
class JdbcPathsIT {
  interface Call {
    void send(Connection connection, String sql) throws SQLException;
  }

  interface OnStatement {
    void send(Statement statement, String sql) throws SQLException;
  }

  private static Pair pair;
  private static Connection connection;

  @BeforeAll
  static void connect() throws SQLException {
    pair = Pair.create();
    connection = Lab.connect();
  }

  @AfterAll
  static void close() throws SQLException {
    connection.close();
  }

  static Stream<Named<Call>> writes() {
    int[] indexes = {1};
    String[] names = {"n"};
    return Stream.of(
        plain("execute", (s, sql) -> s.execute(sql)),
        plain("execute, keys", (s, sql) -> s.execute(sql, NO_GENERATED_KEYS)),
        plain("execute, indexes", (s, sql) -> s.execute(sql, indexes)),
        plain("execute, names", (s, sql) -> s.execute(sql, names)),
        plain("executeUpdate", (s, sql) -> s.executeUpdate(sql)),
        plain("executeUpdate, keys", (s, sql) -> s.executeUpdate(sql, NO_GENERATED_KEYS)),
        plain("executeUpdate, indexes", (s, sql) -> s.executeUpdate(sql, indexes)),
        plain("executeUpdate, names", (s, sql) -> s.executeUpdate(sql, names)),
        plain("executeLargeUpdate", (s, sql) -> s.executeLargeUpdate(sql)),
        plain("executeLargeUpdate, keys", (s, sql) -> s.executeLargeUpdate(sql, NO_GENERATED_KEYS)),
        plain("executeLargeUpdate, indexes", (s, sql) -> s.executeLargeUpdate(sql, indexes)),
        plain("executeLargeUpdate, names", (s, sql) -> s.executeLargeUpdate(sql, names)),
        plain(
            "executeBatch",
            (s, sql) -> {
              s.addBatch(sql);
              s.executeBatch();
            }),
        plain(
            "executeLargeBatch",
            (s, sql) -> {
              s.addBatch(sql);
              s.executeLargeBatch();
            }),
        named(
            "createStatement, type",
            (c, sql) -> c.createStatement(TYPE_FORWARD_ONLY, CONCUR_READ_ONLY).execute(sql)),
        named(
            "createStatement, holdability",
            (c, sql) ->
                c.createStatement(TYPE_FORWARD_ONLY, CONCUR_READ_ONLY, CLOSE_CURSORS_AT_COMMIT)
                    .execute(sql)),
        named("prepare, execute", (c, sql) -> c.prepareStatement(sql).execute()),
        named("prepare, executeUpdate", (c, sql) -> c.prepareStatement(sql).executeUpdate()),
        named(
            "prepare, executeLargeUpdate",
            (c, sql) -> c.prepareStatement(sql).executeLargeUpdate()),
        named(
            "prepare, type",
            (c, sql) -> c.prepareStatement(sql, TYPE_FORWARD_ONLY, CONCUR_READ_ONLY).execute()),
        named(
            "prepare, holdability",
            (c, sql) ->
                c.prepareStatement(
                        sql, TYPE_FORWARD_ONLY, CONCUR_READ_ONLY, CLOSE_CURSORS_AT_COMMIT)
                    .execute()),
        named("prepare, keys", (c, sql) -> c.prepareStatement(sql, NO_GENERATED_KEYS).execute()),
        named("prepare, indexes", (c, sql) -> c.prepareStatement(sql, indexes).execute()),
        named("prepare, names", (c, sql) -> c.prepareStatement(sql, names).execute()),
        named("prepare, executeBatch", (c, sql) -> batched(c, sql).executeBatch()),
        named("prepare, executeLargeBatch", (c, sql) -> batched(c, sql).executeLargeBatch()));
  }

  /** Where the vendor driver has no such call, Shardwise must refuse it as the vendor does. */
  @ParameterizedTest
  @MethodSource("writes")
  void aWriteIsPlannedAndSentOnce(Call call) throws SQLException {
    String sink = newSink();
    String sql = "INSERT INTO " + sink + " " + pair.join();
    try (Connection plain = DriverManager.getConnection(Lab.cluster().plainUrl())) {
      SQLException vendors = catchThrowableOfType(SQLException.class, () -> call.send(plain, sql));
      if (vendors instanceof SQLFeatureNotSupportedException) {
        assertThatThrownBy(() -> call.send(connection, sql)).hasSameClassAs(vendors);
        return;
      }
      assertThat(vendors.getErrorCode()).isEqualTo(288);
    }

    call.send(connection, sql);

    assertThat(Lab.node(1).value("SELECT groupArray(n) FROM " + sink)).isEqualTo("[60]");
  }

  @Test
  void aQueryIsPlannedOnEachPath() throws SQLException {
    try (Statement statement = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(pair.join())) {
      assertThat(value(statement.executeQuery(pair.join()))).isEqualTo(Pair.MATCHES);
      assertThat(statement.execute(pair.join())).isTrue();
      assertThat(value(statement.getResultSet())).isEqualTo(Pair.MATCHES);
      assertThat(value(prepared.executeQuery())).isEqualTo(Pair.MATCHES);
      assertThat(prepared.execute()).isTrue();
      assertThat(value(prepared.getResultSet())).isEqualTo(Pair.MATCHES);
    }
  }

  @Test
  void aPreparedJoinIsDescribedBeforeItRuns() throws SQLException {
    String sql = pair.join().replace("count()", "a.id AS n") + " WHERE b.id > ?";
    try (PreparedStatement prepared = connection.prepareStatement(sql)) {
      assertThat(prepared.getMetaData().getColumnLabel(1)).isEqualTo("n");
      assertThat(prepared.getMetaData().getColumnTypeName(1)).isEqualTo("UInt32");
    }
  }

  @Test
  void eachTextOfABatchIsPlannedAfterThoseBeforeItHaveRun() throws SQLException {
    String sink = newSink();
    String late = Lab.newName("late");
    try (Statement statement = connection.createStatement()) {
      statement.addBatch("CREATE TABLE %s AS %s".formatted(late, pair.right()));
      statement.addBatch("INSERT INTO " + sink + " " + new Pair(pair.left(), late).join());
      statement.addBatch("INSERT INTO " + sink + " VALUES (1), (2)");

      assertThat(statement.executeBatch()).hasSize(3).endsWith(2);
      assertThat(statement.executeBatch()).isEmpty();
    }
    assertThat(Lab.node(1).value("SELECT arraySort(groupArray(n)) FROM " + sink))
        .isEqualTo("[1,2,60]");
  }

  @Test
  void aBatchThatFailedDoesNotRepeatItsFirstWrites() throws SQLException {
    String sink = newSink();
    try (Statement statement = connection.createStatement()) {
      statement.addBatch("INSERT INTO " + sink + " VALUES (1)");
      statement.addBatch("INSERT INTO missing VALUES (1)");

      assertThatThrownBy(statement::executeBatch).hasMessageContaining("missing");
      assertThat(statement.executeBatch()).isEmpty();
    }
    assertThat(Lab.node(1).value("SELECT count() FROM " + sink)).isEqualTo("1");
  }

  @Test
  void aPreparedInsertOfValuesWritesEachRowOfItsBatch() throws SQLException {
    String sink = newSink();
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + sink + " VALUES (?)")) {
      for (int n = 1; n <= 100; n++) {
        insert.setInt(1, n);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).hasSize(100);
    }
    assertThat(Lab.node(1).value("SELECT sum(n) FROM " + sink)).isEqualTo("5050");
  }

  private static String newSink() {
    String sink = Lab.newName("sink");
    Lab.node(1).execute("CREATE TABLE " + sink + " (n UInt64) ENGINE = Memory");
    return sink;
  }

  private static Named<Call> plain(String name, OnStatement call) {
    return named(name, (c, sql) -> call.send(c.createStatement(), sql));
  }

  private static PreparedStatement batched(Connection on, String sql) throws SQLException {
    PreparedStatement statement = on.prepareStatement(sql);
    statement.addBatch();
    return statement;
  }
}
