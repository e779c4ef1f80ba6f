package dev.shardwise.driver.catalog;

import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What "in place" means for one Distributed table. A ledger holds for as long as this stays equal.
 *
 * @param cluster null when the user may not read it
 * @param misplaced a condition on a row of the local table, on the shard that has it
 * @param keyColumns those that the sharding key reads
 */
record ProofSubject(
    TableName table,
    TableName local,
    String clusterName,
    @Nullable Cluster cluster,
    String misplaced,
    List<String> keyColumns) {

  static ProofSubject of(Table table, Engine.Distributed engine, @Nullable Cluster cluster) {
    String key = Objects.requireNonNull(engine.shardingKey());
    return new ProofSubject(
        table.name(),
        engine.local(),
        engine.cluster(),
        cluster,
        ShardFormula.isMisplaced(key, table, cluster),
        List.copyOf(KeyStorage.namesIn(key)));
  }

  /** For a published ledger. The number of shards is part of each replica's identity. */
  String basis() {
    return local.sql() + " " + misplaced;
  }
}
