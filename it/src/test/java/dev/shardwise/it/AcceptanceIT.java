package dev.shardwise.it;

import static dev.shardwise.it.Results.assertSameResult;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.testkit.QueryCost;
import dev.shardwise.testkit.QueryResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every case of acceptance/cases.txt, through the Shardwise URL and a HikariCP pool. */
class AcceptanceIT {
  /** The driver broadcasts while a placement check runs, and a busy machine makes one slow. */
  private static final String WAIT_FOR_CHECKS = "shardwise.verify_wait=60s";

  private static HikariDataSource pool;
  private static HikariDataSource oldAnalyzerPool;

  @BeforeAll
  static void openPools() {
    pool = Fixture.pool(Fixture.url(WAIT_FOR_CHECKS, Fixture.COUNT_EVERY_SHARD));
    oldAnalyzerPool = Fixture.pool(Fixture.url(WAIT_FOR_CHECKS, Fixture.OLD_ANALYZER));
  }

  @AfterAll
  static void closePools() {
    pool.close();
    oldAnalyzerPool.close();
  }

  @Test
  void everyCaseIsRead() {
    assertThat(Fixture.cases()).extracting(Case::name).hasSize(75).doesNotHaveDuplicates();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.shardwise.it.Fixture#cases")
  void returnsTheRightRowsWithinItsBudget(Case given) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      QueryResult result = QueryResult.of(statement.executeQuery(given.query()));
      QueryCost cost = Fixture.cluster().cost(statement);
      String sent = given + ": " + cost.sql();

      assertSameResult(result, Fixture.truth(given.query()), sent);
      assertThat(cost.partialQueries()).as(sent).isLessThanOrEqualTo(given.partials());
      if (given.plan().equals("keep")) {
        assertThat(cost.sql()).as(given.name()).isEqualTo(given.query());
      }
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.shardwise.it.Fixture#cases")
  void getsItsPlanForItsReasons(Case given) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      Decisions.assertAsRecorded(connection, given.query(), given);
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.shardwise.it.Fixture#cases")
  void returnsTheRightRowsWithTheOldAnalyzer(Case given) throws SQLException {
    try (Connection connection = oldAnalyzerPool.getConnection()) {
      assertSameResult(
          QueryResult.of(connection, given.query()),
          Fixture.truth(given.query(), Fixture.OLD_ANALYZER),
          given + ": " + connection.nativeSQL(given.query()));
    }
  }
}
