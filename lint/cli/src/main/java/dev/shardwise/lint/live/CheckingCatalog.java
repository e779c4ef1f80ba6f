package dev.shardwise.lint.live;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A catalog that checks placement for mere advice too, so that no finding depends on what ran
 * first.
 */
public record CheckingCatalog(Catalog live) implements Catalog {
  @Override
  public Placement knownPlacement(Table distributed) {
    return live.placement(distributed);
  }

  @Override
  public Placement placement(Table distributed) {
    return live.placement(distributed);
  }

  @Override
  public ServerVersion version() {
    return live.version();
  }

  @Override
  public Optional<Table> table(TableName name) {
    return live.table(name);
  }

  @Override
  public Optional<String> sqlFunction(String name) {
    return live.sqlFunction(name);
  }

  @Override
  public ViewAccess access(Table view) {
    return live.access(view);
  }

  @Override
  public Optional<String> aliasExpression(Table table, String column) {
    return live.aliasExpression(table, column);
  }

  @Override
  public List<Table> tables(String database) {
    return live.tables(database);
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    return live.distributedOver(local);
  }

  @Override
  public Optional<Cluster> cluster(String name) {
    return live.cluster(name);
  }

  @Override
  public String expandMacros(String clusterName) {
    return live.expandMacros(clusterName);
  }

  @Override
  public Presence presence(TableName table, String cluster, @Nullable Table through) {
    return live.presence(table, cluster, through);
  }

  @Override
  public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    return live.sample(table, columns);
  }

  @Override
  public OptionalLong rowsToRead(Table table, String condition) {
    return live.rowsToRead(table, condition);
  }

  @Override
  public boolean mayCallCluster(String cluster) {
    return live.mayCallCluster(cluster);
  }

  @Override
  public Optional<TableSize> size(Table table) {
    return live.size(table);
  }
}
