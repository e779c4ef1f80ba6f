package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.execute;
import static dev.shardwise.it.driver.Jdbc.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.driver.ShardwiseDataSource;
import dev.shardwise.it.Fixture;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A view that the session's role is denied stays shut, though its plan would read only tables. */
@Timeout(120)
class RolesIT {
  private static final String OVER_THE_VIEW = "SELECT count() FROM ledger";

  /** The only connection is taken, so no check of placement could run. */
  private static final Map<String, String> PATIENT =
      Map.of(
          "shardwise.colocate",
          "off",
          "shardwise.verify_wait",
          "60s",
          "shardwise.catalog_timeout",
          "60s");

  @BeforeAll
  static void createTheView() {
    Lab.cluster()
        .executeOnEveryNode(
            """
            CREATE TABLE entry_l (id UInt32, other UInt32) ENGINE = MergeTree ORDER BY id;
            CREATE TABLE entry AS entry_l ENGINE = Distributed(main, lab, entry_l, id)
            """);
    Lab.node(1)
        .execute(
            """
            INSERT INTO entry SELECT number, 29 - number FROM numbers(30);
            CREATE VIEW ledger AS SELECT a.id AS id FROM entry a JOIN entry b ON a.id = b.other
            """);
  }

  @ParameterizedTest(name = "set through Shardwise: {0}")
  @ValueSource(booleans = {true, false})
  void aRoleOutlastsTheBorrowThatSetIt(boolean throughShardwise) throws SQLException {
    try (HikariDataSource pool = poolOfOne();
        ShardwiseDataSource source = new ShardwiseDataSource(pool, PATIENT)) {
      assertThat(borrowAndCount(source)).isEqualTo("30");

      try (Connection connection = (throughShardwise ? source : pool).getConnection()) {
        execute(connection, "SET ROLE teller");
      }
      assertDenied(source);
      assertDenied(pool);

      try (Connection connection = source.getConnection()) {
        execute(connection, "SET ROLE auditor");
        assertThat(value(connection, "SELECT count() FROM entry a JOIN entry b ON a.id = b.other"))
            .isEqualTo("30");
      }
    }
  }

  @Test
  void soDoesOneThatWasSetBeforeThePoolWasWrapped() throws SQLException {
    try (HikariDataSource pool = poolOfOne()) {
      try (Connection connection = pool.getConnection()) {
        execute(connection, "SET ROLE teller");
      }
      try (ShardwiseDataSource source = new ShardwiseDataSource(pool, PATIENT)) {
        assertDenied(source);
      }
    }
  }

  @Test
  void aRoleHoldsForItsOwnConnectionOfAUrl() throws SQLException {
    String url = Lab.url(Fixture.as(Lab.CLERK));
    try (Connection teller = DriverManager.getConnection(url);
        Connection other = DriverManager.getConnection(url)) {
      assertThat(value(teller, OVER_THE_VIEW)).isEqualTo("30");
      execute(teller, "SET ROLE teller");

      assertThatThrownBy(() -> value(teller, OVER_THE_VIEW)).hasMessageContaining("Code: 497");
      assertThat(value(other, OVER_THE_VIEW)).isEqualTo("30");
    }
  }

  private static HikariDataSource poolOfOne() {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(Lab.cluster().url().replace("shardwise:", "") + "?" + Fixture.as(Lab.CLERK));
    pool.setMaximumPoolSize(1);
    return pool;
  }

  private static String borrowAndCount(DataSource source) throws SQLException {
    try (Connection connection = source.getConnection()) {
      return value(connection, OVER_THE_VIEW);
    }
  }

  private static void assertDenied(DataSource source) {
    assertThatThrownBy(() -> borrowAndCount(source)).hasMessageContaining("Code: 497");
  }
}
