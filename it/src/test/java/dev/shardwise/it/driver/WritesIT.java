package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.clickhouse.client.api.Client;
import dev.shardwise.driver.client.ShardwiseClient;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A write that fails half way is not sent again, as the vendor's client would send it. */
class WritesIT {
  private static final int STORED_BY_ONE_RUN = 4;

  private static Pair pair;
  private String target;

  enum Way {
    STATEMENT,
    PREPARED,
    BATCH,
    PREPARED_BATCH
  }

  @BeforeAll
  static void createTables() {
    pair = Pair.create();
  }

  /** The table has its rows by the time that a view over it runs out of memory. */
  @BeforeEach
  void createATargetThatFailsLate() {
    target = Lab.newName("written");
    Lab.node(1)
        .execute(
            """
            CREATE TABLE %1$s (id UInt32) ENGINE = MergeTree ORDER BY id;
            CREATE MATERIALIZED VIEW %1$s_hog ENGINE = Null AS SELECT length(groupArray(range(10000000 + id))) AS n FROM %1$s
            """
                .formatted(target));
  }

  private String insert() {
    return "INSERT INTO %s SELECT a.id FROM %s a JOIN %s b ON a.id = b.id WHERE a.id < %d SETTINGS max_memory_usage = 100000000"
        .formatted(target, pair.left(), pair.right(), STORED_BY_ONE_RUN);
  }

  private int stored() {
    return Integer.parseInt(Lab.node(1).value("SELECT count() FROM " + target));
  }

  @ParameterizedTest
  @EnumSource(Way.class)
  void aPlannedWriteRunsOnce(Way way) throws SQLException {
    try (Connection connection = Lab.connect()) {
      assertThatThrownBy(() -> send(connection, way)).hasMessageContaining("Code: 241");
    }
    assertThat(stored()).isEqualTo(STORED_BY_ONE_RUN);
  }

  private void send(Connection connection, Way way) throws SQLException {
    try (Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(insert())) {
      switch (way) {
        case STATEMENT -> plain.executeUpdate(insert());
        case PREPARED -> prepared.executeUpdate();
        case BATCH -> {
          plain.addBatch(insert());
          plain.executeBatch();
        }
        case PREPARED_BATCH -> {
          prepared.addBatch();
          prepared.executeBatch();
        }
      }
    }
  }

  @Test
  void soDoesOneThroughTheClient() {
    try (Client client = Lab.client(Lab.node(1), "lab").build();
        ShardwiseClient planned =
            new ShardwiseClient(client, Map.of("shardwise.catalog_timeout", "60s"))) {
      assertThatThrownBy(() -> planned.queryAll(insert())).hasStackTraceContaining("Code: 241");
    }
    assertThat(stored()).isEqualTo(STORED_BY_ONE_RUN);
  }

  @Test
  void theNextWriteOfTheSameStatementHasTheVendorsRetriesAgain() throws SQLException {
    try (Connection connection = Lab.connect();
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute(insert())).hasMessageContaining("Code: 241");
      String unplanned =
          "INSERT INTO %s SELECT number FROM numbers(4) SETTINGS max_memory_usage = 100000000"
              .formatted(target);
      assertThatThrownBy(() -> statement.execute(unplanned)).hasMessageContaining("Code: 241");
    }
    assertThat(stored()).isEqualTo(5 * STORED_BY_ONE_RUN);
  }
}
