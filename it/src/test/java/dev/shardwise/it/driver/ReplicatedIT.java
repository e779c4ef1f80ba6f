package dev.shardwise.it.driver;

import static dev.shardwise.it.driver.Jdbc.eventually;
import static dev.shardwise.it.driver.Jdbc.strategyOf;
import static dev.shardwise.it.driver.Jdbc.value;
import static dev.shardwise.it.driver.Jdbc.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.testkit.Backend;
import dev.shardwise.testkit.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A real ReplicatedMergeTree. The embedded engine can read one and not write to it, so its parts
 * are written by a plain table and put into its directory, under names such as {@code
 * ReplicatedPartsIT} sees a replicating server give.
 */
@Timeout(300)
@Tag("long")
class ReplicatedIT {

  @BeforeAll
  static void needsTheNodesFiles() {
    Assumptions.assumeTrue(Lab.cluster().backend() == Backend.EMBEDDED);
  }

  @Test
  void aBlockWithALowNumberIsNotTakenForChecked() throws Exception {
    Pair pair = replicated("main");
    deliver(pair, "1_7_7_0", "(61, 1)");
    deliver(pair, "1_9_9_0", "(64, 1)");
    try (Connection connection = Lab.connect(Fixture.as(Lab.NARROW));
        Statement statement = connection.createStatement()) {
      assertThat(value(statement.executeQuery(pair.join()))).isEqualTo("60");
      assertThat(warnings(statement)).singleElement().asString().contains(": colocate");

      deliver(pair, "2_0_0_0", "(0, 2)");
      assertThat(value(connection, pair.join()))
          .as("the first block of a new partition")
          .isEqualTo("61");

      Path parts = directory(pair.right() + "_l");
      Files.move(parts.resolve("2_0_0_0"), parts.resolve("detached/2_0_0_0"));
      deliver(pair, "3_0_0_0", "(67, 3)");
      eventually("colocation", () -> strategyOf(connection, pair.join()) == Strategy.COLOCATE);
      deliver(pair, "1_8_8_0", "(0, 1)");
      assertThat(value(connection, pair.join()))
          .as("a block that comes after a later one")
          .isEqualTo("61");
    }
  }

  /** A replica without Keeper reports that it has never caught up. */
  @Test
  void aReplicaThatLagsIsNotReadLocally() throws SQLException {
    Pair pair = replicated("mirrored");
    String anyLag = "clickhouse_setting_max_replica_delay_for_distributed_queries=";
    try (Connection connection = Lab.connect();
        Connection narrow = Lab.connect(Fixture.as(Lab.NARROW));
        Connection careless = Lab.connect(anyLag + "0");
        Connection lenient = Lab.connect(anyLag + "4000000000");
        Statement statement = lenient.createStatement()) {
      assertThat(Jdbc.reason(connection, pair.join()))
          .contains("lags further than max_replica_delay");
      assertThat(Jdbc.reason(narrow, pair.join())).contains("GRANT SELECT ON system.replicas");
      assertThat(strategyOf(careless, pair.join())).isEqualTo(Strategy.COLOCATE);

      assertThat(value(statement.executeQuery(pair.join()))).isEqualTo("60");
      assertThat(warnings(statement)).singleElement().asString().contains(": colocate");
      String strict = pair.join() + " SETTINGS max_replica_delay_for_distributed_queries = 300";
      assertThat(value(statement.executeQuery(strict))).isEqualTo("60");
      assertThat(warnings(statement).get(0)).as("the validation sees the lag").startsWith("01S09");
      assertThat(warnings(statement).get(1)).contains(": broadcast");
    }
  }

  private static Pair replicated(String cluster) {
    Pair pair =
        Pair.of(cluster, "(id UInt32, p UInt8) ENGINE = MergeTree PARTITION BY p ORDER BY id")
            .fill("number, 1");
    Lab.cluster()
        .executeOnEveryNode(
            "DETACH TABLE %1$s_l; ATTACH TABLE %1$s_l AS REPLICATED".formatted(pair.right()));
    return pair;
  }

  /** As if the second node had fetched this part of the right table from another replica. */
  private static void deliver(Pair pair, String part, String rows) throws IOException {
    String local = pair.right() + "_l";
    String source = Lab.newName("source");
    Node node = Lab.node(2);
    node.execute(
        "CREATE TABLE %1$s AS %2$s_l; INSERT INTO %1$s VALUES %3$s"
            .formatted(source, pair.left(), rows));
    Path written = directory(source).resolve(node.value("SELECT _part FROM " + source));
    Path target = directory(local).resolve(part);
    node.execute("DETACH TABLE %s SYNC; DETACH TABLE %s PERMANENTLY SYNC".formatted(local, source));
    Files.move(written, target);
    node.execute("ATTACH TABLE " + local);
  }

  private static Path directory(String table) {
    return Path.of(
        Lab.node(2)
            .value(
                "SELECT data_paths[1] FROM system.tables WHERE database = 'lab' AND name = '"
                    + table
                    + "'"));
  }
}
