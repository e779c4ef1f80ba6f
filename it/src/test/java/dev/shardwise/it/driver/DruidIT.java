package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.druid.pool.DruidDataSource;
import dev.shardwise.driver.ShardwiseDataSource;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Alibaba Druid, which knows drivers and dialects by a list of URL prefixes. */
class DruidIT {
  private static final String CURE = "url=jdbc:shardwise:clickhouse://";

  private static DruidDataSource pool(String url, String filters) throws SQLException {
    DruidDataSource pool = new DruidDataSource();
    pool.setUrl(url);
    pool.setFilters(filters);
    pool.setValidationQuery("SELECT 1");
    pool.setMaxWait(30_000);
    return pool;
  }

  @ParameterizedTest
  @CsvSource({
    ",",
    "com.clickhouse.jdbc.ClickHouseDriver,",
    ",'stat,wall'",
    "com.clickhouse.jdbc.ClickHouseDriver,wall",
    "dev.shardwise.driver.ShardwiseDriver,mergeStat"
  })
  void onlyTheUrlChanges(String driverClass, String filters) throws SQLException {
    try (DruidDataSource pool = pool(Fixture.url(Jdbc.PATIENT), filters)) {
      pool.setDriverClassName(driverClass);
      try (Connection connection = pool.getConnection()) {
        assertThat(value(connection, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);
        assertThat(Jdbc.strategyOf(connection, Jdbc.JOIN)).isEqualTo(Strategy.COLOCATE);
      }
      assertThat(pool.getDbType()).isEqualTo("clickhouse");
    }
  }

  @Test
  void theWallStillChecksTheApplicationsText() throws SQLException {
    try (DruidDataSource pool = pool(Fixture.url(Jdbc.PATIENT), "wall");
        Connection connection = pool.getConnection()) {
      assertThatThrownBy(() -> value(connection, Jdbc.JOIN + " /* a comment */"))
          .hasMessageStartingWith("sql injection violation");
    }
  }

  @Test
  void aPoolWithAnotherUrlGetsNoFilterAndKeepsItsDriver() throws SQLException {
    try (DruidDataSource pool = pool(Fixture.plainUrl("school"), null);
        Connection connection = pool.getConnection()) {
      assertThat(value(connection, "SELECT 1")).isEqualTo("1");
      assertThat(pool.getProxyFilters()).isEmpty();
      assertThat(pool.getDriverClassName()).startsWith("com.clickhouse.");
    }
  }

  @Test
  void springBootNeedsOnlyTheUrlToo() throws SQLException {
    try (var context =
            Boot.run(
                "spring.datasource.type=" + DruidDataSource.class.getName(),
                "spring.datasource.url=" + Fixture.url(Jdbc.PATIENT));
        Connection connection = context.getBean(DruidDataSource.class).getConnection()) {
      assertThat(value(connection, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);
    }
  }

  @Test
  void aShardwiseDataSourceWorksAroundAPoolWithoutAWall() throws SQLException {
    try (DruidDataSource pool = pool(Fixture.plainUrl("school"), "stat");
        ShardwiseDataSource planned = new ShardwiseDataSource(pool);
        Connection connection = planned.getConnection()) {
      assertThat(value(connection, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);
    }
  }

  @Test
  void aroundAWallItFailsAtOnceWithTheCure() throws SQLException {
    try (DruidDataSource pool = pool(Fixture.plainUrl("school"), "wall");
        ShardwiseDataSource planned = new ShardwiseDataSource(pool)) {
      assertThatThrownBy(planned::getConnection).hasMessageContaining(CURE);
      assertThat(pool.getActiveCount()).isZero();
    }
  }

  @Test
  void withLookUpsOutsideTheWallAColocatedStatementPassesIt() throws SQLException {
    try (DruidDataSource walled = pool(Fixture.plainUrl("school"), "wall");
        DruidDataSource open = pool(Fixture.plainUrl("school"), null);
        ShardwiseDataSource planned =
            new ShardwiseDataSource(walled, open, Map.of("shardwise.verify_wait", "60s"));
        Connection connection = planned.getConnection()) {
      String in = "SELECT count() FROM student WHERE id IN (SELECT id FROM score)";
      assertThat(connection.nativeSQL(in)).contains("score_l");
      assertThat(value(connection, in)).isEqualTo(Fixture.truth(in).rows().get(0).get(0));
    }
  }
}
