package dev.shardwise.lint.fix;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Keys;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers as another catalog does, but gives no proofs, since fixed source can carry none. */
public interface ForwardingCatalog extends Catalog {
  Catalog catalog();

  @Override
  default Placement placement(Table distributed) {
    return catalog().placement(distributed);
  }

  @Override
  default ServerVersion version() {
    return catalog().version();
  }

  @Override
  default Optional<Table> table(TableName name) {
    return catalog().table(name);
  }

  @Override
  default Optional<String> sqlFunction(String name) {
    return catalog().sqlFunction(name);
  }

  @Override
  default ViewAccess access(Table view) {
    return catalog().access(view);
  }

  @Override
  default Optional<String> aliasExpression(Table table, String column) {
    return catalog().aliasExpression(table, column);
  }

  @Override
  default List<Table> tables(String database) {
    return catalog().tables(database);
  }

  @Override
  default List<Table> distributedOver(TableName local) {
    return catalog().distributedOver(local);
  }

  @Override
  default Optional<Cluster> cluster(String name) {
    return catalog().cluster(name);
  }

  @Override
  default String expandMacros(String clusterName) {
    return catalog().expandMacros(clusterName);
  }

  @Override
  default Presence presence(TableName table, String cluster, @Nullable Table through) {
    return catalog().presence(table, cluster, through);
  }

  @Override
  default Set<String> clockColumns(TableName table, String cluster, @Nullable Table through) {
    return catalog().clockColumns(table, cluster, through);
  }

  @Override
  default Locality locality(Keys left, Keys right) {
    return catalog().locality(left, right);
  }

  @Override
  default List<String> versionColumns(Table table) {
    return catalog().versionColumns(table);
  }

  @Override
  default Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    return catalog().sample(table, columns);
  }

  @Override
  default OptionalLong rowsToRead(Table table, String condition) {
    return catalog().rowsToRead(table, condition);
  }

  @Override
  default boolean mayShuffle(Table distributed, String onto) {
    return catalog().mayShuffle(distributed, onto);
  }

  @Override
  default Optional<Duration> roundTrip(Table distributed) {
    return catalog().roundTrip(distributed);
  }

  @Override
  default boolean isSlowToValidate(Table distributed) {
    return catalog().isSlowToValidate(distributed);
  }

  @Override
  default boolean mayCallCluster(String cluster) {
    return catalog().mayCallCluster(cluster);
  }

  @Override
  default Optional<TableSize> size(Table table) {
    return catalog().size(table);
  }

  @Override
  default Placement knownPlacement(Table distributed) {
    return placement(distributed);
  }

  @Override
  default boolean provesPlacement() {
    return false;
  }

  @Override
  default PlacementProof proof(Table distributed) {
    return PlacementProof.none(placement(distributed));
  }
}
