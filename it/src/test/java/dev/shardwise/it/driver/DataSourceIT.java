package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.driver.ShardwiseDataSource;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@link ShardwiseDataSource} around other DataSources. */
@Timeout(120)
class DataSourceIT {
  private static final Map<String, String> PATIENT =
      Map.of("shardwise.verify_wait", "60s", "shardwise.catalog_timeout", "60s");

  @Test
  void itPlansTheVendorsDataSourceForEachUser() throws SQLException {
    com.clickhouse.jdbc.DataSourceImpl vendor = new com.clickhouse.jdbc.DataSourceImpl();
    vendor.setUrl(Fixture.plainUrl("school"));
    vendor.setProperties(new Properties());
    String twinClusters = "SELECT count() FROM student JOIN locker USING id";
    try (ShardwiseDataSource source = new ShardwiseDataSource(vendor, PATIENT);
        Connection admin = source.getConnection();
        Connection restricted =
            source.getConnection(Fixture.RESTRICTED.name(), Fixture.RESTRICTED.password())) {
      assertThat(value(admin, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);
      assertThat(strategyOf(admin, twinClusters)).isEqualTo(Strategy.COLOCATE);
      assertThat(strategyOf(restricted, twinClusters)).isEqualTo(Strategy.BROADCAST);
      assertThat(source.unwrap(vendor.getClass())).isSameAs(vendor);
    }
  }

  @Test
  void aPoolOfOneConnectionDoesNotWaitForItself() throws Exception {
    try (HikariDataSource pool = Fixture.pool(Fixture.plainUrl("school"))) {
      pool.setMaximumPoolSize(1);
      try (ShardwiseDataSource source =
          new ShardwiseDataSource(
              pool, Map.of("shardwise.verify_wait", "100ms", "shardwise.catalog_timeout", "60s"))) {
        eventually(
            "colocation",
            () -> {
              try (Connection connection = source.getConnection()) {
                assertThat(value(connection, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);
                return strategyOf(connection, Jdbc.JOIN) == Strategy.COLOCATE;
              }
            });
      }
      eventually("all is given back", () -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
    }
  }

  @Test
  void aMutationIsJudgedThoughItHoldsThePoolsOnlyConnection() throws SQLException {
    Pair pair = Pair.create();
    Lab.node(3).execute(pair.misplaceARow());
    String delete =
        "DELETE FROM %s_l WHERE id NOT IN (SELECT id FROM %s_l)"
            .formatted(pair.left(), pair.right());
    try (HikariDataSource pool = Fixture.pool(Lab.node(1).plainUrl("lab"))) {
      pool.setMaximumPoolSize(1);
      try (ShardwiseDataSource source = new ShardwiseDataSource(pool, PATIENT);
          Connection connection = source.getConnection()) {
        assertThatThrownBy(() -> Jdbc.execute(connection, delete))
            .hasMessageContaining("would be wrong");
      }
    }
  }

  @Test
  void aValidationNeedsNoSpareConnectionOfThePool() throws Exception {
    String union = Jdbc.JOIN + " HAVING 0 UNION ALL " + Jdbc.JOIN;
    try (HikariDataSource pool = Fixture.pool(Fixture.plainUrl("school"));
        ShardwiseDataSource source = new ShardwiseDataSource(pool, PATIENT);
        Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      assertThat(Jdbc.explain(connection, union).get(0).get("sql")).contains("score_l");
      try (Connection last = pool.getConnection()) {
        assertThat(last.isClosed()).isFalse();

        assertThat(value(statement.executeQuery(union))).isEqualTo(Jdbc.JOIN_COUNT);
        assertThat(Jdbc.warnings(statement)).hasSize(2).allMatch(one -> one.contains(": colocate"));
      }
    }
  }

  @Test
  void closingItEndsItsCatalogAndLeavesThePoolOpen() throws SQLException {
    Counters counters = new Counters();
    try (HikariDataSource pool = Fixture.pool(Fixture.plainUrl("school"))) {
      ShardwiseDataSource source = new ShardwiseDataSource(pool, PATIENT);
      try (Connection connection = source.getConnection()) {
        source.close();
        assertThat(value(connection, Jdbc.JOIN)).isEqualTo(Jdbc.JOIN_COUNT);
      }

      assertThat(counters.added()).isEmpty();
      assertThatThrownBy(source::getConnection).hasMessageContaining("closed");
      assertThat(pool.isClosed()).isFalse();
    }
  }
}
