package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.explain;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.shardwise.driver.planning.StatisticsMXBean;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.text.Quoting;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Large and deep statements, bounded caches, and names that try to be SQL. */
class LimitsIT {
  @Test
  @Tag("long")
  void anInListOfAHundredThousandValuesIsOrdinary() throws SQLException {
    String ids =
        IntStream.range(50, 100_050).mapToObj(Integer::toString).collect(Collectors.joining(","));
    String sql = Jdbc.JOIN + " WHERE s.id IN (" + ids + ")";
    try (Connection connection =
        Jdbc.school("shardwise.mode=strict", "clickhouse_setting_max_query_size=5000000")) {
      assertThat(strategyOf(connection, sql)).isEqualTo(Strategy.COLOCATE);
      assertThat(value(connection, sql)).isEqualTo("150");
      assertThat(explain(connection, sql).get(0).get("sql")).endsWith("returns all of it)");
    }
  }

  @Test
  void anInListOfAHundredThousandParametersIsPlannedToo() throws SQLException {
    String sql = Jdbc.JOIN + " WHERE s.id IN (" + "?, ".repeat(99_999) + "?)";
    try (Connection connection = Jdbc.school("shardwise.mode=strict")) {
      assertThat(strategyOf(connection, sql)).isEqualTo(Strategy.COLOCATE);
    }
  }

  static Stream<Named<String>> pastALimit() {
    return Stream.of(
        named(
            "nests deeper than 256",
            Jdbc.JOIN + " WHERE " + "(".repeat(257) + "1" + ")".repeat(257)),
        named("longer than 33554432", Jdbc.JOIN + " --" + "-".repeat(Rewriter.MAX_LENGTH)));
  }

  @ParameterizedTest
  @MethodSource("pastALimit")
  void pastALimitAStatementIsLeftAsItIsOrRefusedInStrictMode(String sql) throws SQLException {
    try (Connection connection = Jdbc.school();
        Connection strict = Jdbc.school("shardwise.mode=strict")) {
      assertThat(strategyOf(connection, sql)).isEqualTo(Strategy.KEEP);
      assertThat(Jdbc.reason(connection, sql))
          .containsPattern("deeper than 256|longer than 33554432");
      assertThatThrownBy(() -> value(strict, sql)).hasMessageContaining("[unparsed]");
    }
  }

  @Test
  void aStatementThatCannotBeReadReachesTheServerWithAWarning() throws SQLException {
    try (Connection connection = Jdbc.school();
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute(Jdbc.JOIN + " JOIN"))
          .hasFieldOrPropertyWithValue("errorCode", 62);
      assertThat(warnings(statement))
          .singleElement()
          .asString()
          .contains("[unparsed]", "cannot be read");
    }
  }

  @Test
  void thePlanCacheStaysWithinItsBytesAndHoldsNoInsertOfValues() throws SQLException {
    Counters counters = new Counters();
    try (Connection connection = Jdbc.school("shardwise.plan_cache_bytes=100000")) {
      StatisticsMXBean bean = counters.ofNewCatalog();
      connection.nativeSQL("INSERT INTO student VALUES " + "(1, 'a', 2), ".repeat(1000));
      assertThat(List.of(bean.getPlanCacheBytes(), bean.getLookups())).containsOnly(0L);

      for (int n = 0; n < 300; n++) {
        assertThat(strategyOf(connection, Jdbc.JOIN.replace("count()", "count() AS n" + n)))
            .isEqualTo(Strategy.COLOCATE);
      }
      assertThat(bean.getPlanCacheBytes()).isBetween(1L, 100_000L);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"x'); DROP TABLE y; --", "tick`\"\\", "a.b ? {fn c} %s $1", "/* два\nслова 😀"})
  void aHostileNameStaysAName(String name) throws SQLException {
    Pair pair = new Pair(name + "1", name + "2").define("main", "UInt32", "id").fill("number");
    String sql = new Pair(Quoting.name(pair.left()), Quoting.name(pair.right())).join();
    try (Connection connection = Lab.connect("shardwise.mode=strict");
        PreparedStatement statement = connection.prepareStatement(sql + " WHERE a.id < ?")) {
      statement.setInt(1, 40);

      assertThat(value(statement.executeQuery())).isEqualTo("40");
      assertThat(explain(connection, sql).get(0))
          .containsEntry("strategy", "colocate")
          .containsEntry("sql", connection.nativeSQL(sql));
    }
  }
}
