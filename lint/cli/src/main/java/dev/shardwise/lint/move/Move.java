package dev.shardwise.lint.move;

import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.ShardFormula;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One table that is to be placed anew, and the queries that tell how far its copy has come.
 *
 * @param local the table that holds its rows on each shard
 */
record Move(Table table, Table local, Cluster cluster, Layout layout) {
  /** Their bytes depend on how they were stored. */
  private static final Pattern UNSTABLE =
      Pattern.compile(".*\\b(AggregateFunction|JSON|Object|Dynamic)\\b.*");

  /** Whatever the user's profile says, every stored row is read. */
  static final String READ_ALL = "skip_unavailable_shards = 0, final = 0, max_execution_time = 0";

  Engine.Distributed engine() {
    return (Engine.Distributed) table.engine();
  }

  Engine.Plain localEngine() {
    return (Engine.Plain) local.engine();
  }

  boolean changesKey() {
    return !layout.isCopy() && !Objects.equals(layout.key(), engine().shardingKey());
  }

  /** The name that the new table takes in the end. */
  TableName replaced() {
    return layout.isCopy() ? table.name() : local.name();
  }

  TableName copy() {
    return new TableName(replaced().database(), replaced().table() + "_moving");
  }

  static TableName beforeMove(TableName name) {
    return new TableName(name.database(), name.table() + "_before_move");
  }

  String clusterName() {
    return Quoting.string(engine().cluster());
  }

  /** The arguments by which {@code cluster()} reads that table on each shard. */
  String onShards(TableName name) {
    return String.join(
        ", ", clusterName(), Quoting.string(name.database()), Quoting.string(name.table()));
  }

  /** MATERIALIZED columns too, which might come out differently a second time. */
  List<Column> stored() {
    return local.columns().stream()
        .filter(
            column ->
                column.kind() == Column.Kind.ORDINARY || column.kind() == Column.Kind.MATERIALIZED)
        .toList();
  }

  List<Column> unchecked() {
    return stored().stream().filter(column -> UNSTABLE.matcher(column.type()).matches()).toList();
  }

  static String names(List<Column> columns) {
    return columns.stream()
        .map(column -> Quoting.name(column.name()))
        .collect(Collectors.joining(", "));
  }

  String partitions() {
    return "SELECT DISTINCT _partition_id FROM cluster(%s)".formatted(onShards(local.name()));
  }

  /** The partitions whose copy has other rows than the table, or has any on the wrong shard. */
  String differingPartitions() {
    List<Column> checked =
        stored().stream().filter(column -> !unchecked().contains(column)).toList();
    String checksum =
        checked.isEmpty()
            ? "0"
            : "sum(cityHash64(formatRow('RowBinary', %s)))".formatted(names(checked));
    String side =
        "SELECT _partition_id AS _id, %s AS _copied, count() AS _rows, %s AS _misplaced, %s AS _checksum FROM cluster(%s) GROUP BY _id%s";
    String key = layout.key();
    String misplaced =
        key == null
            ? "0"
            : "countIf(%s)"
                .formatted(
                    ShardFormula.isMisplaced(
                        key, local, cluster, String.valueOf(cluster.shards().size())));
    return "SELECT DISTINCT _id FROM (%s UNION ALL %s) GROUP BY _id, _rows, _misplaced, _checksum HAVING sum(_copied) != %d OR min(_copied) != 0"
        .formatted(
            side.formatted(0, 0, checksum, onShards(local.name()), ""),
            side.formatted(
                1, misplaced, checksum, onShards(copy()), key == null ? ", _shard_num" : ""),
            key == null ? cluster.shards().size() : 1);
  }
}
