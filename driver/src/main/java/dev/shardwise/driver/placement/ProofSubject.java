package dev.shardwise.driver.placement;

import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.SchemaCatalog;
import dev.shardwise.rewriter.catalog.ShardFormula;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What "in place" means for one Distributed table. A ledger holds for as long as this stays equal.
 *
 * @param cluster null when the user may not read it
 * @param keyColumns the table with only the columns that a check reads
 * @param localEngine that of the initiator's local table; null if it has none that holds rows
 * @param remoteColumns where the initiator has no local table, those that the shards' must have;
 *     else empty
 * @param skipsShards whether the table's own settings may let a read pass over a shard
 * @param obstacle why the initiator's definitions alone rule out a validation, or null
 */
public record ProofSubject(
    Engine.Distributed engine,
    @Nullable Cluster cluster,
    Table keyColumns,
    @Nullable String localEngine,
    List<Column> remoteColumns,
    boolean skipsShards,
    @Nullable String obstacle) {
  public static ProofSubject of(
      Table table, Engine.Distributed engine, SchemaCatalog catalog, boolean skipsShards) {
    Set<String> key = Tokens.of(Objects.requireNonNullElse(engine.shardingKey(), "")).bareNames();
    List<Column> columns =
        table.columns().stream()
            .filter(column -> key.contains(column.name()) || column.name().equals("_shard_num"))
            .toList();
    // A gateway's table may have the name of the one that it stands for.
    Table local =
        catalog.table(engine.local()).filter(own -> !own.name().equals(table.name())).orElse(null);
    String localEngine =
        local != null && local.engine() instanceof Engine.Plain plain ? plain.name() : null;
    String obstacle;
    if (engine.shardingKey() == null) {
      obstacle = "it has no sharding key";
    } else if (!catalog.version().atLeast(23, 8)) {
      obstacle = "the parts of a server before 23.8 cannot be checked";
    } else if (skipsShards) {
      obstacle = "its own settings let a read pass over a shard";
    } else if (local == null) {
      obstacle =
          columns.stream()
                  .anyMatch(
                      column ->
                          column.kind() == Column.Kind.ALIAS || column.name().equals("_shard_num"))
              ? "the initiator shows this user no table " + engine.local()
              : null;
    } else if (localEngine == null) {
      obstacle = "its table " + engine.local() + " holds no rows itself";
    } else if (!localEngine.endsWith("MergeTree")) {
      obstacle = "its engine " + localEngine + " has no parts";
    } else if (local.column("_shard_num").isPresent()) {
      obstacle = "a column of its own hides _shard_num";
    } else {
      obstacle =
          key.stream().allMatch(name -> isSame(name, table, local, catalog))
              ? null
              : "the columns of its sharding key differ in its local table";
    }
    return new ProofSubject(
        engine,
        catalog.cluster(engine.cluster()).orElse(null),
        new Table(table.name(), engine, columns),
        localEngine,
        local != null
            ? List.of()
            : table.columns().stream()
                .filter(column -> column.kind() != Column.Kind.ALIAS)
                .toList(),
        skipsShards,
        obstacle);
  }

  private static boolean isSame(String column, Table table, Table local, SchemaCatalog catalog) {
    Optional<String> alias = catalog.aliasExpression(table, column);
    return table.column(column).map(Column::type).equals(local.column(column).map(Column::type))
        && (alias.isEmpty() || alias.equals(catalog.aliasExpression(local, column)));
  }

  public TableName table() {
    return keyColumns.name();
  }

  public TableName local() {
    return engine.local();
  }

  public Target target() {
    return new Target(
        engine.cluster(),
        cluster,
        table(),
        localEngine != null && localEngine.endsWith("MergeTree"),
        local().database().isEmpty());
  }

  /** Whether only the shards can tell what their table is. */
  boolean isRemote() {
    return !remoteColumns.isEmpty();
  }

  /** Whether the engine itself keeps the replicas of a shard alike. */
  boolean replicated() {
    return localEngine != null && new Engine.Plain(localEngine, List.of()).replicated();
  }

  /** Such a column is in no part, so an ALTER changes its values and leaves no trace there. */
  boolean hasAliasInKey() {
    return keyColumns.columns().stream().anyMatch(column -> column.kind() == Column.Kind.ALIAS);
  }

  /** SQL for the shard that a row belongs on, of so many. */
  public String shardOfRow(int shards) {
    return ShardFormula.shardOf(
        Objects.requireNonNull(engine.shardingKey()),
        keyColumns,
        cluster,
        Integer.toString(shards));
  }

  /** For a published ledger. */
  String basis(int shards) {
    return local().sql()
        + " "
        + ShardFormula.isMisplaced(
            Objects.requireNonNull(engine.shardingKey()),
            keyColumns,
            cluster,
            Integer.toString(shards));
  }
}
