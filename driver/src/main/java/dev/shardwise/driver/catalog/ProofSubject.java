package dev.shardwise.driver.catalog;

import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What "in place" means for one Distributed table. A ledger holds for as long as this stays equal.
 *
 * @param cluster null when the user may not read it
 * @param keyColumns the table with only the columns that its sharding key reads
 */
record ProofSubject(
    Engine.Distributed engine, @Nullable Cluster cluster, Table keyColumns, String fingerprint) {

  static ProofSubject of(
      Table table, Engine.Distributed engine, @Nullable Cluster cluster, String fingerprint) {
    Set<String> read = KeyStorage.namesIn(Objects.requireNonNull(engine.shardingKey()));
    List<Column> columns =
        table.columns().stream().filter(column -> read.contains(column.name())).toList();
    return new ProofSubject(engine, cluster, new Table(table.name(), engine, columns), fingerprint);
  }

  /**
   * A scalar subquery that is 1, and throws if one of these Distributed tables has been given
   * another key, cluster or local table since the catalog was read.
   */
  static String areUnchanged(List<ProofSubject> subjects) {
    String found =
        "countIf(has(%s, %s))"
            .formatted(
                subjects.stream().map(ProofSubject::fingerprint).toList(), Definition.FINGERPRINT);
    return "(SELECT 1 + %s FROM system.tables WHERE %s AND %s)"
        .formatted(
            LedgerSql.throwIf(found + " != " + subjects.size()),
            Row.among(
                "database",
                subjects.stream().map(one -> one.table().database()).distinct().toList()),
            Row.among("name", subjects.stream().map(one -> one.table().table()).toList()));
  }

  TableName table() {
    return keyColumns.name();
  }

  TableName local() {
    return engine.local();
  }

  /**
   * A condition on a row of the local table, on the shard that has it. The count is written out, as
   * the old analyzer tries the condition on the initiator, where {@code shardCount()} is 0.
   */
  String misplaced(int shards) {
    return ShardFormula.isMisplaced(
        Objects.requireNonNull(engine.shardingKey()),
        keyColumns,
        cluster,
        Integer.toString(shards));
  }

  /** For a published ledger. */
  String basis(int shards) {
    return local().sql() + " " + misplaced(shards);
  }
}
