package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.it.Fixture;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Parameters keep their meaning when a plan copies or moves them, and when the plan changes. */
class ParametersIT {
  private static final String FORCED = "shardwise.small_table_rows=0";

  /** The last filter is copied into the broadcast side, which comes before the other two. */
  private static final String COPIED =
      "SELECT count() + ? AS n FROM student s JOIN course k ON s.cls = k.course WHERE s.id > ? AND k.title != ?";

  @Test
  void parameterMetaDataDescribesTheTextAsItWasWritten() throws SQLException {
    try (Connection connection = Jdbc.school(FORCED);
        PreparedStatement statement = connection.prepareStatement(COPIED)) {
      assertThat(marks(connection.nativeSQL(COPIED))).isGreaterThan(3);
      assertThat(statement.getParameterMetaData().getParameterCount()).isEqualTo(3);
      assertThatThrownBy(() -> statement.setInt(4, 1)).hasMessageContaining("has 3");
    }
  }

  @Test
  void aCopiedParameterFollowsEachNewValue() throws SQLException {
    try (Connection connection = Jdbc.school(FORCED);
        Connection truth = DriverManager.getConnection(Fixture.plainUrl("truth"));
        PreparedStatement ours = connection.prepareStatement(COPIED);
        PreparedStatement expected = truth.prepareStatement(COPIED)) {
      for (String title : List.of("c1", "it's ? none")) {
        for (PreparedStatement statement : List.of(ours, expected)) {
          statement.setInt(1, 1000);
          statement.setLong(2, 30);
          statement.setCharacterStream(3, new StringReader(title));
        }
        assertThat(value(ours.executeQuery())).isEqualTo(value(expected.executeQuery()));
      }
    }
  }

  /** clickhouse-jdbc 0.9.1 finds no parameter after {@code view(SELECT}. */
  @Test
  void aParameterIsBoundWhereverAnOptimisationPutsIt() throws SQLException {
    String sql =
        "SELECT sum(a.cls + c.score) FROM (SELECT id, cls FROM student WHERE id <= ?) a"
            + " JOIN score c ON a.id = c.id WHERE c.score > ?";
    try (Connection connection = Jdbc.school(FORCED);
        Connection truth = DriverManager.getConnection(Fixture.plainUrl("truth"));
        PreparedStatement ours = connection.prepareStatement(sql);
        PreparedStatement expected = truth.prepareStatement(sql)) {
      assertThat(connection.nativeSQL(sql)).contains("view(SELECT");
      for (PreparedStatement statement : List.of(ours, expected)) {
        statement.setInt(1, 40);
        statement.setInt(2, 10);
      }
      assertThat(value(ours.executeQuery())).isEqualTo(value(expected.executeQuery()));
    }
  }

  @Test
  void aMissingParameterIsNamedByItsOwnPosition() throws SQLException {
    try (Connection connection = Jdbc.school(FORCED);
        PreparedStatement statement = connection.prepareStatement(COPIED)) {
      statement.setInt(1, 1);
      statement.setInt(2, 1);
      statement.setString(3, "");
      statement.clearParameters();
      statement.setInt(1, 1);
      statement.setString(3, "");

      assertThatThrownBy(statement::executeQuery).hasMessageContaining("'2'");
    }
  }

  @Test
  void eachRowOfABatchIsMappedAlsoAfterThePlanHasChanged() throws SQLException {
    Pair pair = Pair.create();
    String sink = Lab.newName("sink");
    Lab.node(1).execute("CREATE TABLE " + sink + " (n UInt64) ENGINE = Memory");
    String sql =
        "INSERT INTO "
            + sink
            + " "
            + pair.join().replace("count()", "count() + ?")
            + " WHERE a.id >= ? AND b.id < ?";
    try (Connection connection =
            Lab.connect(FORCED, "shardwise.disable=cut-to-left-keys,aggregate-early");
        PreparedStatement statement = connection.prepareStatement(sql)) {
      assertThat(marks(connection.nativeSQL(sql))).isEqualTo(3);
      addRow(statement, 100, 10, 20);
      for (String ddl : pair.reshardRight("id + 1")) {
        Jdbc.execute(connection, ddl);
      }
      assertThat(marks(connection.nativeSQL(sql))).isGreaterThan(3);
      addRow(statement, 200, 5, 8);
      assertThat(statement.executeBatch()).hasSize(2);

      addRow(statement, 300, 0, 40);
      addRow(statement, 400, 58, 99);
      assertThat(statement.executeBatch()).hasSize(2);
    }
    assertThat(Lab.node(1).value("SELECT arraySort(groupArray(n)) FROM " + sink))
        .isEqualTo("[110,203,340,402]");
  }

  @Test
  void aLongLivedStatementDropsAVoidedPlanAndKeepsItsValuesAndSettings() throws SQLException {
    Pair pair = Pair.create();
    String sql = pair.join().replace("count()", "a.id") + " WHERE has(?, a.id) ORDER BY a.id";
    try (Connection connection = Lab.connect();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      int[] ids = {7, 8, 9};
      statement.setObject(1, ids);
      statement.setMaxRows(1);
      assertThat(value(statement.executeQuery())).isEqualTo("7");
      assertThat(warnings(statement)).singleElement().asString().contains(": colocate");

      ids[0] = 1;
      for (String ddl : pair.reshardRight("id + 1")) {
        Jdbc.execute(connection, ddl);
      }

      assertThat(value(statement.executeQuery())).isEqualTo("7");
      assertThat(warnings(statement)).singleElement().asString().contains(": broadcast");
    }
  }

  @Test
  void explainTakesAStatementWithParametersSetOrNot() throws SQLException {
    try (Connection connection = Jdbc.school();
        PreparedStatement statement = connection.prepareStatement("EXPLAIN SHARDWISE " + COPIED)) {
      statement.setInt(2, 5);
      ResultSet result = statement.executeQuery();

      assertThat(result.next()).isTrue();
      assertThat(result.getString("sql")).isEqualTo(connection.nativeSQL(COPIED));
    }
  }

  private static long marks(String sql) {
    return sql.chars().filter(c -> c == '?').count();
  }

  private static void addRow(PreparedStatement statement, int... values) throws SQLException {
    for (int at = 0; at < values.length; at++) {
      statement.setInt(at + 1, values[at]);
    }
    statement.addBatch();
  }
}
