package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.placement.ledger.Part;
import dev.shardwise.driver.placement.ledger.PartCheck;
import dev.shardwise.driver.placement.ledger.Piece;
import dev.shardwise.driver.placement.ledger.Replica;
import dev.shardwise.driver.placement.ledger.ReplicaLedger;
import dev.shardwise.testkit.ClusterBuilder;
import dev.shardwise.testkit.Script;
import dev.shardwise.testkit.ShardedCluster;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/**
 * The ledger against the parts of a server that really replicates. The embedded engine cannot, so
 * this runs in containers only; {@code .ci/testcontainers} runs it on Debian's server.
 */
class ReplicatedPartsIT {
  private static final String TABLES =
      """
      CREATE TABLE item ON CLUSTER main (id UInt32, p UInt8, k UInt32)
        ENGINE = ReplicatedMergeTree('/tables/{shard}/item', '{replica}') PARTITION BY p ORDER BY id;
      CREATE TABLE source (id UInt32, p UInt8, k UInt32) ENGINE = MergeTree PARTITION BY p ORDER BY id;
      INSERT INTO source VALUES (9, 1, 9);
      """;

  private ShardedCluster cluster;
  private ReplicaLedger ledger =
      ReplicaLedger.empty(new Replica("second", 1, 1, "1", true, true), "");

  @Test
  void everyChangeButAMergeOfCheckedPartsGivesAPartThatIsNotCovered() throws Exception {
    Assumptions.assumeTrue("testcontainers".equals(System.getenv("SHARDWISE_TESTKIT_BACKEND")));
    ClusterBuilder builder =
        ShardedCluster.builder().shards(1).replicas(2).internalReplication(true);
    try (ShardedCluster started = builder.onFirstNode(Script.of(TABLES)).start()) {
      cluster = started;
      assertThat(
              after(
                  "INSERT INTO item SELECT number, 1, 1 FROM numbers(100000); INSERT INTO item VALUES (2, 1, 2)"))
          .isNotEmpty();
      assertThat(after("OPTIMIZE TABLE item PARTITION 1 FINAL")).isEmpty();
      assertThat(after("INSERT INTO item VALUES (3, 2, 3)"))
          .as("numbered by partition")
          .containsExactly("2_0_0_0");
      assertThat(after("INSERT INTO item VALUES (4, 1, 4); OPTIMIZE TABLE item PARTITION 1 FINAL"))
          .hasSize(1);
      assertThat(after("ALTER TABLE item DETACH PARTITION 2; ALTER TABLE item ATTACH PARTITION 2"))
          .hasSize(1);
      assertThat(after("ALTER TABLE item REPLACE PARTITION 1 FROM source")).hasSize(1);
      assertThat(after("ALTER TABLE item DROP PARTITION 2; INSERT INTO item VALUES (5, 2, 5)"))
          .hasSize(1);

      cluster.node(1).execute("ALTER TABLE item UPDATE k = 0 WHERE 1");
      Jdbc.eventually(
          "the mutation", () -> cluster.node(2).value("SELECT sum(k) FROM item").equals("0"));
      assertThat(after("SELECT 1")).hasSize(2);
    }
  }

  /** The second replica's parts that the ledger does not cover, which it then reads. */
  private List<String> after(String statements) {
    cluster.node(1).execute(statements);
    cluster.node(2).execute("SYSTEM SYNC REPLICA item");
    List<Part> parts =
        cluster
            .node(2)
            .query(
                "SELECT name, rows, toInt64(cityHash64(path, modification_time)) FROM system.parts WHERE active AND rows > 0 AND table = 'item'")
            .stream()
            .map(
                row ->
                    Part.named(row.get(0), Long.parseLong(row.get(1)), Long.parseLong(row.get(2))))
            .toList();
    ledger = ledger.listed(parts);
    Piece piece = ledger.nextPiece(1_000_000, 100);
    ledger =
        ledger.read(
            piece,
            piece.parts().stream()
                .collect(Collectors.toMap(Part::name, part -> new Piece.Count(part.rows(), 0))),
            true);
    assertThat(ledger.checks()).isNotEmpty().allMatch(PartCheck::looksPlaced);
    return piece.parts().stream().map(Part::name).toList();
  }
}
