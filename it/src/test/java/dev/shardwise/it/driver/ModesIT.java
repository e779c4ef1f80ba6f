package dev.shardwise.it.driver;

import static dev.shardwise.it.Results.assertSameResult;
import static dev.shardwise.it.driver.Jdbc.explain;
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
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The four modes, the comments that steer a statement, and the options that steer a plan. */
class ModesIT {
  private static final String BROADCAST =
      "SELECT count() FROM student s JOIN score c ON s.cls = c.course";
  private static final String IN_DOUBT =
      "SELECT count() FROM student s JOIN course_l k ON s.cls + 1 = k.course";

  @Test
  void rewriteSendsThePlanAndSaysSo() throws SQLException {
    try (Connection connection = Jdbc.school();
        Statement statement = connection.createStatement()) {
      assertThat(value(statement.executeQuery(Jdbc.JOIN))).isEqualTo(Jdbc.JOIN_COUNT);
      assertThat(Fixture.cluster().cost(statement).sql())
          .isEqualTo(connection.nativeSQL(Jdbc.JOIN));
      assertThat(warnings(statement))
          .singleElement()
          .asString()
          .startsWith("01S10 Shardwise: JOIN school.score at 1:31: colocate [double-distributed].");

      statement.clearWarnings();
      assertThat(warnings(statement)).isEmpty();
    }
  }

  @Test
  void rewriteSendsWhatItOnlyDoubtsWithAWarning() throws SQLException {
    try (Connection connection = Jdbc.school();
        Statement statement = connection.createStatement()) {
      statement.executeQuery(IN_DOUBT).close();
      assertThat(warnings(statement))
          .singleElement()
          .asString()
          .startsWith("01S11")
          .contains("local-join-not-colocated");

      statement.executeQuery("SELECT 1").close();
      assertThat(warnings(statement)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"warn,''", "rewrite,/* shardwise: off */"})
  void whatIsKnownToBeWrongIsRefusedUnlessTheUserInsists(String mode, String comment)
      throws SQLException {
    Pair pair = Pair.empty("main", "UInt32", "id").fill("number + 1");
    Lab.node(1).execute("INSERT INTO " + pair.left() + " VALUES (0)");
    Lab.node(3).execute(pair.misplaceARow());
    String delete =
        "DELETE FROM %s_l WHERE id NOT IN (SELECT id FROM %s_l)"
            .formatted(pair.left(), pair.right());
    String matched = "SELECT count() FROM " + pair.left() + " WHERE id = 0";
    try (Connection byDefault = Lab.connect();
        Connection insisting = Lab.connect("shardwise.mode=" + mode)) {
      assertThatThrownBy(() -> Jdbc.execute(byDefault, delete))
          .hasFieldOrPropertyWithValue("SQLState", "42000")
          .hasMessageContainingAll("would be wrong", "Place both tables", "shardwise: off");
      assertThat(value(byDefault, matched)).isEqualTo("1");

      Jdbc.execute(insisting, comment + delete);
      assertThat(value(byDefault, matched)).isEqualTo("0");
    }
  }

  @Test
  void warnSendsTheTextUnchangedAndSaysWhatItWouldDo() throws SQLException {
    try (Connection connection =
            Jdbc.school(
                "shardwise.mode=warn", "clickhouse_setting_distributed_product_mode=allow");
        Statement statement = connection.createStatement()) {
      assertThat(value(statement.executeQuery(Jdbc.JOIN))).isEqualTo(Jdbc.JOIN_COUNT);
      assertThat(Fixture.cluster().cost(statement).sql()).isEqualTo(Jdbc.JOIN);
      assertThat(warnings(statement)).singleElement().asString().contains("would colocate");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        IN_DOUBT,
        "SELECT 1 FROM student JOIN",
        "SELECT 1 FROM student JOIN missing USING id"
      })
  void strictRewritesButSendsNothingThatItCannotShowToBeRight(String sql) throws SQLException {
    try (Spy spy = new Spy();
        Connection connection =
            DriverManager.getConnection(
                spy.inside(Fixture.url(Jdbc.PATIENT, "shardwise.mode=strict")))) {
      assertThat(value(connection, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);

      assertThatThrownBy(() -> value(connection, sql))
          .hasMessageContaining("refuses the statement")
          .hasFieldOrPropertyWithValue("SQLState", "42000");
      assertThatThrownBy(() -> connection.prepareStatement(sql).execute())
          .hasMessageContaining("refuses");
      assertThatThrownBy(() -> connection.nativeSQL(sql)).hasMessageContaining("refuses");
      assertThat(spy.sent()).doesNotContain(sql);
      assertThat(explain(connection, sql)).anyMatch(row -> row.get("safe").equals("no"));
    }
  }

  @Test
  void offAsksTheServerNothingAndChangesNothing() throws SQLException {
    try (Spy spy = new Spy();
        Connection connection =
            DriverManager.getConnection(spy.inside(Fixture.url("shardwise.mode=off")))) {
      assertThatThrownBy(() -> value(connection, Jdbc.JOIN))
          .hasFieldOrPropertyWithValue("errorCode", 288);
      assertThat(spy.sent()).containsExactly(Jdbc.JOIN);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/* shardwise: off */,KEEP",
    "/*+ SHARDWISE: Broadcast */,BROADCAST",
    "-- shardwise: gather,GATHER",
    "/* shardwise: gahter */,COLOCATE"
  })
  void aCommentSteersItsOwnStatementOnly(String comment, Strategy expected) throws SQLException {
    try (Connection connection = Jdbc.school("clickhouse_setting_distributed_product_mode=allow")) {
      String sql = comment + "\n" + Jdbc.JOIN;
      assertThat(strategyOf(connection, Jdbc.JOIN)).isEqualTo(Strategy.COLOCATE);

      assertThat(strategyOf(connection, sql)).isEqualTo(expected);
      assertThat(value(connection, sql)).isEqualTo(Jdbc.JOIN_COUNT);
      assertThat(strategyOf(connection, Jdbc.JOIN + " ")).isEqualTo(Strategy.COLOCATE);
    }
  }

  @Test
  void aCommentLetsAStatementPastStrictMode() throws SQLException {
    try (Connection connection = Jdbc.school("shardwise.mode=strict")) {
      assertThat(strategyOf(connection, "/* shardwise: off */ " + IN_DOUBT))
          .isEqualTo(Strategy.KEEP);
    }
  }

  @Test
  void aCommentCannotColocateOnAnotherKey() throws SQLException {
    try (Connection connection = Jdbc.school()) {
      assertSameResult(
          QueryResult.of(connection, "/* shardwise: colocate */ " + BROADCAST),
          Fixture.truth(BROADCAST),
          BROADCAST);
    }
  }

  @Test
  void aLargeBroadcastIsWarnedAboutAndRefusedInStrictMode() throws SQLException {
    String limit = "shardwise.max_broadcast_rows=100";
    String strict = "shardwise.mode=strict";
    try (Connection lenient = Jdbc.school(limit);
        Connection refusing = Jdbc.school(limit, strict, "shardwise.disable=all");
        Connection unlimited = Jdbc.school(limit, strict, "shardwise.disable=large-broadcast");
        Statement statement = lenient.createStatement()) {
      assertSameResult(
          QueryResult.of(statement.executeQuery(BROADCAST)), Fixture.truth(BROADCAST), BROADCAST);
      assertThat(warnings(statement)).anyMatch(warning -> warning.contains("[large-broadcast]"));

      assertThatThrownBy(() -> value(refusing, BROADCAST)).hasMessageContaining("the limit is 100");
      assertThat(strategyOf(refusing, Jdbc.JOIN)).isEqualTo(Strategy.COLOCATE);
      assertThat(strategyOf(unlimited, BROADCAST)).isEqualTo(Strategy.BROADCAST);
    }
  }

  @Test
  void optimisationsAreExplainedAndCanBeSwitchedOff() throws SQLException {
    String sql = BROADCAST + " WHERE c.score > 50";
    String forced = "shardwise.small_table_rows=0";
    try (Connection on = Jdbc.school(forced, "shardwise.disable=aggregate-early");
        Connection off = Jdbc.school(forced, "shardwise.disable=all")) {
      assertThat(explain(on, sql)).extracting(row -> row.get("rule")).contains("large-right-table");
      assertThat(explain(off, sql))
          .extracting(row -> row.get("rule"))
          .containsExactly("double-distributed");
      assertThat(value(on, sql)).isEqualTo(value(off, sql));
    }
  }

  @Test
  void warningsCanBeSwitchedOffThroughTheProperties() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("shardwise.sql_warnings", "off");
    try (Connection connection =
            DriverManager.getConnection(Fixture.url(Jdbc.PATIENT), properties);
        Statement statement = connection.createStatement()) {
      assertThat(value(statement.executeQuery(Jdbc.JOIN))).isEqualTo(Jdbc.JOIN_COUNT);
      assertThat(warnings(statement)).isEmpty();
    }
  }
}
